import type { Entry } from '@mcpmoor/config'
import { McpmoorError } from '@mcpmoor/diagnostics'

type Variables = Readonly<Record<string, string>>

const START_MS = 30_000
/** About 28 hours. */
const WALL_MS = 100_000_000
const MIN_ENTRY_TIMEOUT_MS = 1000
const FIRST_BYTE_MS = 60_000
const IDLE_REMOTE_MS = 5 * 60_000
const IDLE_STDIO_MS = 30 * 60_000

/** A variable that holds a whole number. An empty one counts as unset. */
export function numberSetting(variables: Variables, name: string): number | undefined {
  const text = variables[name]?.trim()
  if (!text) return undefined
  if (/^\d+$/.test(text)) return Number(text)
  throw new McpmoorError('invalid-config', `${name} is not a whole number`, { hint: 'use digits only, or unset it' })
}

/** A variable that switches something on or off. */
export function switchSetting(variables: Variables, name: string): boolean | undefined {
  const text = variables[name]?.trim().toLowerCase()
  return text ? !['0', 'false', 'no', 'off'].includes(text) : undefined
}

function choiceSetting(variables: Variables, name: string, choices: string[]): string | undefined {
  const text = variables[name]?.trim().toLowerCase()
  if (!text || choices.includes(text)) return text || undefined
  throw new McpmoorError('invalid-config', `${name} has an unknown value`, { hint: `use ${choices.join(' or ')}` })
}

export interface Tuning {
  /** Whether the server is asked for revision 2026-07-28 before `initialize`. */
  askModern: boolean
  startMs: number
  wallMs: number
  idleMs: number | undefined
  firstByteMs: number
}

/** The runtime and time limits for one server. A server in this process has no entry. */
export function tuningFor(entry: Entry | undefined, variables: Variables): Tuning {
  const generation = choiceSetting(variables, 'MCP_SDK_GENERATION', ['v1', 'v2'])
  const negotiation = choiceSetting(variables, 'MCP_PROTOCOL_NEGOTIATION', ['auto', 'legacy'])
  const asked = entry?.type === 'http' ? negotiation !== 'legacy' : entry?.type === 'stdio' && negotiation === 'auto'

  const own = entry?.timeout !== undefined && entry.timeout >= MIN_ENTRY_TIMEOUT_MS ? entry.timeout : undefined
  const limit = own ?? (numberSetting(variables, 'MCP_TOOL_TIMEOUT') || undefined)
  const startMs = numberSetting(variables, 'MCP_TIMEOUT') || START_MS
  const usualIdle = entry?.type === 'stdio' ? IDLE_STDIO_MS : IDLE_REMOTE_MS
  const idle = numberSetting(variables, 'CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT') ?? usualIdle
  return {
    askModern: asked && generation !== 'v1',
    startMs,
    wallMs: limit ?? WALL_MS,
    idleMs: entry && idle > 0 ? Math.max(idle, own ?? 0) : undefined,
    firstByteMs: Math.max(FIRST_BYTE_MS, limit ?? 0, startMs),
  }
}
