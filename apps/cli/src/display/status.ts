import { oneLine } from '@mcpmoor/diagnostics'
import type { ServerState, ServerStatus } from '@mcpmoor/host'
import { counted, type Style, styled, type Text } from '../framework/text.ts'
import { hintOf } from './remedy.ts'

const WORDS: Record<ServerState['status'], [Style, string]> = {
  connected: ['green', '✔ Connected'],
  'needs-auth': ['yellow', '! Needs authentication'],
  failed: ['red', '✘ Failed to connect'],
  pending: ['yellow', '⏸ Pending approval'],
  rejected: ['dim', '✘ Rejected'],
  disabled: ['dim', '⊘ Disabled for this project'],
  blocked: ['red', '⊘ Blocked'],
  'not-configured': ['dim', 'not configured'],
  idle: ['dim', 'not started'],
  connecting: ['cyan', '… Connecting'],
  cached: ['cyan', 'cached'],
}

/** A server's status in a few words, such as `✔ Connected · 5 tools`. */
export function statusText({ state, toolCount }: ServerStatus): Text {
  const [style, words] = WORDS[state.status]
  const tools = toolCount === undefined ? '' : ` · ${counted(toolCount, 'tool')}`
  if (state.status === 'cached')
    return [styled(style, `${words} ${age(Date.now() - state.since)} ago`), ` · connects on first use${tools}`]
  if (state.status === 'connected') return [styled(style, words), state.details.capabilities.tools ? tools : '']
  if (state.status === 'failed' && state.error.code === 'connection-lost') return styled(style, '✘ Connection error')
  return styled(style, words)
}

/** Why a server is not connected, and what would change that. */
export function issueOf(state: ServerState): { issue?: string; hint?: string } {
  if ('error' in state) return { issue: state.error.message, hint: hintOf(state.error) }
  return 'reason' in state ? { issue: state.reason, hint: hintOf(state) } : {}
}

/** A server that is off by the user's own choice is not unhealthy. */
export function isUnhealthy({ status }: ServerState): boolean {
  return status === 'failed' || status === 'needs-auth' || status === 'pending' || status === 'blocked'
}

/** The status with its cause, on one line. */
export function statusLine(status: ServerStatus): Text {
  const { issue } = issueOf(status.state)
  const needsCause = status.state.status === 'failed' || status.state.status === 'blocked'
  return [statusText(status), issue && needsCause ? ` — ${oneLine(issue)}` : '']
}

function age(ms: number): string {
  const minutes = Math.max(0, Math.floor(ms / 60_000))
  if (minutes < 60) return `${minutes}m`
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / (24 * 60))}d`
}
