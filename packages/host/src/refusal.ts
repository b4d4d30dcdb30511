import { didYouMean, type ErrorCode, McpmoorError } from '@mcpmoor/diagnostics'
import type { PlannedServer, Verdict } from '@mcpmoor/scopes'

const REFUSALS: Record<Exclude<Verdict['kind'], 'ready'>, ErrorCode> = {
  pending: 'needs-approval',
  rejected: 'needs-approval',
  disabled: 'disabled',
  blocked: 'blocked',
  'not-configured': 'not-configured',
}

/** The error for someone who wants to use `name` when the plan does not let it start. */
export function refusal(name: string, planned: PlannedServer | undefined, names: Iterable<string>): McpmoorError {
  if (planned && planned.verdict.kind !== 'ready') {
    const { kind, reason, hint } = planned.verdict
    return new McpmoorError(REFUSALS[kind], `"${name}" cannot be used: ${reason}`, { server: name, hint })
  }
  return new McpmoorError('unknown-server', `no server is named "${name}"`, {
    hint: didYouMean(name, names) ?? 'see: mcpmoor list',
  })
}
