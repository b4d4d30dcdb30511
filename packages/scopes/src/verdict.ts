import { SANDBOX_LIKE } from '@mcpmoor/config/internal'
import { type Advice, didYouMean, type ErrorCode, McpmoorError } from '@mcpmoor/diagnostics'
import type { Definition, PlannedServer, Verdict } from './plan.ts'
import type { Layers } from './layers.ts'
import type { Target } from './policy.ts'
import type { Snapshot, Unknown } from './snapshot.ts'

export interface ServerCandidate {
  definition: Definition
  target: Target
  /** Why the allow and deny lists block it. */
  refusal?: string
  /** Set for a project server that is pending or rejected. */
  unapproved?: Verdict
  /** What is wrong with its `envFile`, such as `does not exist`. */
  envFileProblem?: string
}

const covers = ({ blocks }: Unknown, { scope }: Definition) =>
  blocks === 'all' || (blocks === 'configured' ? scope !== 'flag' : scope === 'project')

/** What the files and the policy forbid, whatever the user chooses. */
function blocking({ definition, refusal }: ServerCandidate, snapshot: Snapshot, layers: Layers): Verdict | undefined {
  const { scope, entry } = definition
  const unknown = snapshot.unknown?.find((file) => covers(file, definition))
  if (unknown) return { kind: 'blocked', reason: unknown.reason, hint: `mend ${unknown.file}` }
  const spared = scope === 'connector' && layers.managed.some(({ settings }) => settings.allowAllClaudeAiMcps)
  if (snapshot.exclusive && scope !== 'managed' && !spared) {
    return {
      kind: 'blocked',
      reason: `only the servers of ${snapshot.exclusive} may run`,
      hint: 'ask your administrator',
    }
  }
  if (refusal) return { kind: 'blocked', reason: refusal }
  if (definition.lockProblem) return { kind: 'blocked', ...definition.lockProblem }
  // The user's own entry was meant to confine the server, so another of that name must not run in its place.
  const mistyped = snapshot.diagnostics?.find(({ severity, server, file, field = '' }) => {
    return (
      severity === 'error' &&
      server === definition.name &&
      file === snapshot.record?.file &&
      SANDBOX_LIKE.test(field.replace(/[.[].*/, ''))
    )
  })
  if (mistyped && scope !== 'local' && entry.type === 'stdio' && !entry.sandbox)
    return {
      kind: 'blocked',
      reason: `your own entry of that name has a wrong "${mistyped.field}"`,
      hint: mistyped.hint,
    }
  if (scope === 'plugin' && entry.type !== 'stdio' && entry.headersHelper?.includes('${user_config.')) {
    const reason = 'its headersHelper uses ${user_config.*}, which is never put into a shell command'
    return { kind: 'blocked', reason, hint: 'the plugin must move the reference to "headers"' }
  }
  return undefined
}

/** Whether a server may start. Of several reasons why not, it gives the one that is hardest to lift. */
export function verdictOf(candidate: ServerCandidate, snapshot: Snapshot, layers: Layers): Verdict {
  const { definition, target, unapproved, envFileProblem } = candidate
  const { name, scope, entry, file } = definition
  const blocked = blocking(candidate, snapshot, layers)
  if (blocked) return blocked
  if (unapproved?.kind === 'rejected') return unapproved
  const enable = { hint: 'switch it on', remedy: { action: 'enable', server: name } } as const
  if (entry.disabled) {
    const advice =
      scope === 'local' || scope === 'user' ? enable : { hint: `remove "disabled" from it${file ? ` in ${file}` : ''}` }
    return { kind: 'disabled', reason: 'its entry switches it off', ...advice }
  }
  if (snapshot.record?.disabledMcpServers?.includes(name)) {
    return { kind: 'disabled', reason: 'disabled for this project', ...enable }
  }
  if ('url' in target && target.url.trim() === '') {
    return { kind: 'not-configured', reason: 'no URL is configured for this server', hint: 'set its "url"' }
  }
  if (unapproved) return unapproved
  if (envFileProblem && entry.type === 'stdio') {
    const reason = `its envFile ${entry.envFile} ${envFileProblem}`
    return { kind: 'not-configured', reason, hint: 'mend the file, or the entry\'s "envFile"' }
  }
  return { kind: 'ready' }
}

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
    const { kind, reason, ...advice } = planned.verdict
    return new McpmoorError(REFUSALS[kind], `"${name}" cannot be used: ${reason}`, { server: name, ...advice })
  }
  const hint = didYouMean(name, names)
  const advice: Advice = hint
    ? { hint }
    : { hint: 'look at which servers there are', remedy: { action: 'list-servers' } }
  return new McpmoorError('unknown-server', `no server is named "${name}"`, advice)
}
