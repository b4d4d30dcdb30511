import type { Definition, Plan, PlannedServer, Scope, Verdict } from './plan.ts'
import { endpointKey } from './target.ts'
import type { ServerCandidate } from './verdict.ts'

const HIGHEST_FIRST: Scope[] = ['managed', 'flag', 'agent', 'local', 'project', 'user', 'plugin', 'connector']

/** Chooses one whole definition for each name and, among plugins and connectors, for each endpoint. */
export function chooseByPrecedence(
  candidates: ServerCandidate[],
  judge: (candidate: ServerCandidate) => Verdict,
): Pick<Plan, 'servers' | 'waiting'> {
  const byName = new Map<string, { server: PlannedServer; unapproved: boolean }>()
  const byEndpoint = new Map<string, PlannedServer>()
  const waiting: PlannedServer[] = []
  const ordered = HIGHEST_FIRST.flatMap((scope) => candidates.filter(({ definition }) => definition.scope === scope))

  for (const candidate of ordered) {
    const { definition } = candidate
    const endpoint = endpointKey(candidate.target)
    const holder = byName.get(definition.name)
    // Otherwise any clone could switch the user's own server off, just by using its name.
    const takesOver = holder?.unapproved && definition.scope !== 'project'
    const higher = (takesOver ? undefined : holder?.server) ?? duplicated(definition, byEndpoint.get(endpoint))
    if (higher) {
      higher.shadows.push(definition)
      continue
    }
    if (holder) waiting.push(holder.server)
    const server: PlannedServer = { ...definition, verdict: judge(candidate), shadows: [] }
    byName.set(server.name, { server, unapproved: candidate.unapproved !== undefined })
    if (server.verdict.kind === 'ready' && !byEndpoint.has(endpoint)) byEndpoint.set(endpoint, server)
  }
  return { servers: [...byName.values()].map(({ server }) => server), waiting }
}

/** One plugin may run the same program twice on purpose, with different variables. */
function duplicated({ scope, plugin }: Definition, sameEndpoint: PlannedServer | undefined): PlannedServer | undefined {
  if (scope !== 'plugin' && scope !== 'connector') return undefined
  return plugin && plugin.id === sameEndpoint?.plugin?.id ? undefined : sameEndpoint
}
