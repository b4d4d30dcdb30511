import { DEFAULT_MAX_OUTPUT_TOKENS } from '@mcpmoor/output-limits'
import { type Plan, variablesOf } from '@mcpmoor/scopes'
import { DEFAULT_MAX_DESCRIPTION_LENGTH, type SchemaProfile } from '@mcpmoor/tool-schema'
import { parseSearchSetting } from '@mcpmoor/tool-search'
import { numberSetting, switchSetting } from '../variables.ts'

const BACKGROUND_MS = 2 * 60_000

export interface ModelOptions {
  /** Whose rules the tools' schemas must meet. */
  profile?: SchemaProfile
  /** Lists the tools of a sole server under their own names. */
  bareNames?: boolean
  /** With `false`, the original of an image is not saved. */
  saveImages?: boolean
  /** Is told what the user should know, such as that a result was large or a tool is left out. */
  warn?(message: string): void
}

export interface ModelSettings {
  search: string | undefined
  /** Whether the size of all tools decides if they are listed. */
  searchIsAuto: boolean
  searchDenied: boolean
  waitForAll: boolean
  maxDescriptionLength: number
  maxTokens: number
  saveImages: boolean
  /** Absent when calls never move to the background. */
  backgroundMs: number | undefined
}

/** Throws for a variable that is mistyped. */
export function modelSettings(plan: Plan, options: ModelOptions): ModelSettings {
  const variables = variablesOf(plan)
  const backgroundMs = numberSetting(variables, 'CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS') ?? BACKGROUND_MS
  return {
    search: variables.ENABLE_TOOL_SEARCH,
    searchIsAuto: typeof parseSearchSetting(variables.ENABLE_TOOL_SEARCH) === 'number',
    searchDenied: plan.permissions.deny.includes('ToolSearch'),
    waitForAll: switchSetting(variables, 'MCP_CONNECTION_NONBLOCKING') === false,
    maxDescriptionLength:
      numberSetting(variables, 'CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH') || DEFAULT_MAX_DESCRIPTION_LENGTH,
    maxTokens: numberSetting(variables, 'MAX_MCP_OUTPUT_TOKENS') || DEFAULT_MAX_OUTPUT_TOKENS,
    saveImages: options.saveImages !== false && !switchSetting(variables, 'CLAUDE_CODE_SKIP_PROMPT_HISTORY'),
    backgroundMs: switchSetting(variables, 'CLAUDE_CODE_DISABLE_BACKGROUND_TASKS')
      ? undefined
      : backgroundMs || undefined,
  }
}
