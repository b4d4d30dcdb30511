import type { Entry } from '@mcpmoor/config'
import { numberSetting, type Variables } from './variables.ts'

const START_MS = 30_000
/** About 28 hours. */
const WALL_MS = 100_000_000
const MIN_ENTRY_TIMEOUT_MS = 1000
const FIRST_BYTE_MS = 60_000
const IDLE_REMOTE_MS = 5 * 60_000
const IDLE_STDIO_MS = 30 * 60_000

export interface Timeouts {
  startMs: number
  wallMs: number
  idleMs: number | undefined
  firstByteMs: number
}

/** The time limits for one server. A server in this process has no entry. */
export function resolveTimeouts(entry: Entry | undefined, variables: Variables): Timeouts {
  const own = entry?.timeout !== undefined && entry.timeout >= MIN_ENTRY_TIMEOUT_MS ? entry.timeout : undefined
  const limit = own ?? (numberSetting(variables, 'MCP_TOOL_TIMEOUT') || undefined)
  const startMs = numberSetting(variables, 'MCP_TIMEOUT') || START_MS
  const usualIdle = entry?.type === 'stdio' ? IDLE_STDIO_MS : IDLE_REMOTE_MS
  const idle = numberSetting(variables, 'CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT') ?? usualIdle
  return {
    startMs,
    wallMs: limit ?? WALL_MS,
    idleMs: entry && idle > 0 ? Math.max(idle, own ?? 0) : undefined,
    firstByteMs: Math.max(FIRST_BYTE_MS, limit ?? 0, startMs),
  }
}
