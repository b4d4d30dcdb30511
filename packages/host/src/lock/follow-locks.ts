import { type PlanOptions, watchPlan } from '@mcpmoor/loader/internal'
import { changePlan, type Plan, type PlannedServer } from '@mcpmoor/scopes'
import type { Host } from '../api.ts'

const identity = ({ name, scope, file, entry }: PlannedServer) => JSON.stringify([name, scope, file, entry])

/** Keeps a host that does not follow the configuration in step with the locks of its servers, until it is closed. */
export function followLocks(host: Host, options: PlanOptions): Host {
  if (!host.plan.servers.some(({ lock }) => lock)) return host
  const adopt = (plan: Plan) => {
    const latest = new Map(plan.servers.map((server) => [identity(server), server]))
    const servers = host.plan.servers.map((server) => {
      const now = latest.get(identity(server))
      // The verdict comes too, since a package that somebody else has locked needs a new approval.
      const waits = server.lock && server.verdict.kind === 'pending' && now?.verdict.kind === 'ready'
      return now && (waits || now.lock?.text !== server.lock?.text) ? now : server
    })
    const isOther = servers.some((server, index) => server !== host.plan.servers[index])
    return isOther ? host.apply(changePlan(host.plan, { servers })) : undefined
  }
  const watcher = watchPlan(options, adopt)
  const close = host.close.bind(host)
  return Object.assign(host, { close: () => (watcher.close(), close()) })
}
