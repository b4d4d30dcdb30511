import { McpmoorError } from '@mcpmoor/diagnostics'

/** A gateway is not told its client's context window, and this is the commonest. */
const DEFAULT_CONTEXT_TOKENS = 200_000

const DEFAULT_AUTO_PERCENT = 10

export interface DeferralInput {
  /** The value of `ENABLE_TOOL_SEARCH`. */
  setting: string | undefined
  /** Whether a permission rule denies `ToolSearch`. */
  denied: boolean
  /** The size of the definitions that could be deferred. Called only under `auto`. */
  definitionTokens: () => number
  contextTokens?: number | undefined
}

/** Reads `ENABLE_TOOL_SEARCH`: on, off, or the percentage of the context past which it is on. Throws for other text. */
export function parseSearchSetting(setting = ''): boolean | number {
  const value = setting.trim().toLowerCase()
  if (['', 'true', '1'].includes(value)) return true
  if (['false', '0'].includes(value)) return false
  const percent = value === 'auto' ? DEFAULT_AUTO_PERCENT : Number(/^auto:(\d+(?:\.\d+)?)$/.exec(value)?.[1])
  if (!(percent <= 100)) {
    throw new McpmoorError('invalid-config', `ENABLE_TOOL_SEARCH cannot be ${JSON.stringify(setting)}`, {
      hint: 'Set it to true, false, auto, or auto:N, where N is a percentage of the context from 0 to 100.',
    })
  }
  return percent
}

/** Whether tool definitions are kept back until they are searched for. Throws for a setting that means nothing. */
export function shouldDefer(input: DeferralInput): boolean {
  const { denied, definitionTokens, contextTokens = DEFAULT_CONTEXT_TOKENS } = input
  const setting = parseSearchSetting(input.setting)
  return !denied && (typeof setting === 'boolean' ? setting : definitionTokens() > (contextTokens * setting) / 100)
}
