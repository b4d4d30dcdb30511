import { gatewayPlanner, guardCheck, planForOwnEntry } from '@mcpmoor/clients/served'
import type { ClientName } from '@mcpmoor/clients/traits'
import type { Middleware } from '@mcpmoor/host'
import { changePlan, type Plan, type PlanOptions } from '@mcpmoor/loader'
import type { StdioOptions } from '@mcpmoor/serve'

export interface ClientGateway {
  /** The part of a plan that is served. */
  served(plan: Plan): Plan
  options: Partial<StdioOptions>
}

/** What changes when the gateway is started for a named client, beside the client's other entries. */
export async function clientGateway(
  client: ClientName,
  sources: PlanOptions,
  { servers: wanted, bareNames }: Pick<StdioOptions, 'servers' | 'bareNames'>,
  state: string,
): Promise<ClientGateway | undefined> {
  if (bareNames) {
    const [name, ...more] = wanted ?? []
    if (name === undefined || more.length > 0) return undefined
    return { served: (plan) => planForOwnEntry(plan, client, name, sources), options: { claudeCodeServers: 'include' } }
  }
  const withoutHeld = await gatewayPlanner(client, sources)
  const check = guardCheck(client, sources, state)
  let configured = new Set<string>()
  const guards: Middleware = async (operation, _context, next) => {
    const { method, server, name = '' } = operation
    // The built-in tools can have no entry of their own, so no guard is about them by another name.
    if (method === 'tools/call' && configured.has(server)) await check(server, name)
    return next(operation)
  }
  function served(whole: Plan): Plan {
    const plan = withoutHeld(whole)
    const servers = plan.servers.filter(({ name }) => wanted?.includes(name) ?? true)
    configured = new Set([...configured, ...servers.map(({ name }) => name)])
    return changePlan(plan, { servers })
  }
  // A wanted server may have its own entry, or belong to another project.
  return { served, options: { servers: undefined, middleware: [guards] } }
}
