import type { Host, ServerStatus } from '@mcpmoor/host'
import type { PlannedServer } from '@mcpmoor/loader'
import { definitionJson } from '../display/entry.ts'
import { issueOf } from '../display/status.ts'

export type Health = ServerStatus & { planned: PlannedServer }

/** The status of a server that may not start, such as one of `plan.waiting`. */
export function heldBack(planned: PlannedServer): Health {
  const { name, verdict } = planned
  return { name, planned, state: verdict.kind === 'ready' ? { status: 'idle' } : { ...verdict, status: verdict.kind } }
}

/** Really connects to a server, if it may start. */
export async function checkHealth(host: Host, planned: PlannedServer, signal: AbortSignal): Promise<Health> {
  return planned.verdict.kind === 'ready'
    ? { ...(await host.connect(planned.name, { signal })), planned }
    : heldBack(planned)
}

/** One item of `list --json`. */
export function healthJson({ planned, state, toolCount }: Health) {
  const code = 'error' in state ? state.error.code : undefined
  return { ...definitionJson(planned), status: state.status, toolCount, code, ...issueOf(state) }
}
