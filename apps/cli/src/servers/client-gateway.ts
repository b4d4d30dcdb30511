import { exceptionPlanner, gatewayPlanner, guardCheck, planForOwnEntry } from '@mcpmoor/clients/served'
import type { ClientName } from '@mcpmoor/clients/traits'
import type { Middleware } from '@mcpmoor/host'
import { changePlan, type Plan, type PlanOptions } from '@mcpmoor/loader'
import type { StdioOptions } from '@mcpmoor/serve'
import { isAbsolute } from 'node:path'

const GUARDED = ['tools/call', 'resources/read', 'prompts/get']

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
  first: Plan,
  cwd: string,
): Promise<ClientGateway | undefined> {
  if (bareNames) {
    const [name, ...more] = wanted ?? []
    if (name === undefined || more.length > 0) return undefined
    const withExceptions = await exceptionPlanner(client, name, sources, first)
    return {
      served: (plan) => planForOwnEntry(withExceptions(plan), client, name, sources),
      options: { claudeCodeServers: 'include' },
    }
  }
  // The client applies the files of the folder that it works in, whatever `--project` says. Cursor names its folders.
  const opened = [cwd, ...(sources.env.WORKSPACE_FOLDER_PATHS?.split(',') ?? [])].filter((folder) => isAbsolute(folder))
  const withoutHeld = await gatewayPlanner(client, sources, opened)
  const check = guardCheck(client, sources, first.folders.state, opened)
  let configured = new Set<string>()
  const guards: Middleware = async (operation, _context, next) => {
    const { method, server, name = '' } = operation
    // The built-in tools can have no entry of their own, so no guard is about them by another name.
    if (configured.has(server) && GUARDED.includes(method))
      await check(server, method === 'tools/call' ? name : undefined)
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
