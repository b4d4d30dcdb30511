import type { Tool } from '@mcpmoor/protocol'
import { type Plan, type PlannedServer, toolAccess } from '@mcpmoor/scopes'
import { DiscoveryCache } from './discovery-cache.ts'

/** The tools that a server offered when it last ran, less hidden and denied ones. It starts nothing. */
export async function cachedTools(plan: Plan, server: PlannedServer): Promise<Tool[]> {
  if (server.verdict.kind !== 'ready') return []
  const found = await new DiscoveryCache(plan, server, undefined).read({ anySettings: true })
  const [listed = [], lock] = [found?.lists.tools, server.lock]
  const passed = lock ? (await import('./lock/lock-guard.ts')).lockedTools(plan, { ...server, lock }, listed) : listed
  const tools = passed.map(({ value }) => value)
  return tools.filter(({ name }) => !['hidden', 'deny'].includes(toolAccess(plan, server, name)))
}
