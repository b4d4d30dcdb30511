import type { Tool } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { type Plan, type PlannedServer, toolAccess } from '@mcpmoor/scopes'
import { discoveryCache } from './discovery-cache.ts'

/** What a server offered when it last ran, less hidden and denied tools. It starts nothing. */
async function lastListed(plan: Plan, server: PlannedServer): Promise<RawJson<Tool>[]> {
  if (server.verdict.kind !== 'ready') return []
  const found = await discoveryCache(plan, server).read({ anySettings: true })
  return (found?.lists.tools ?? []).filter(
    ({ value }) => !['hidden', 'deny'].includes(toolAccess(plan, server, value.name)),
  )
}

/** The names of those tools. One that a lock holds back is among them, since a guard on its name is about this server. */
export const cachedToolNames = async (plan: Plan, server: PlannedServer): Promise<string[]> =>
  (await lastListed(plan, server)).map(({ value }) => value.name)

/** The definitions of those tools, less any that a lock holds back. */
export async function cachedTools(plan: Plan, server: PlannedServer): Promise<Tool[]> {
  const [listed, lock] = [await lastListed(plan, server), server.lock]
  const passed = lock ? (await import('./lock/lock-guard.ts')).lockedTools(plan, { ...server, lock }, listed) : listed
  return passed.map(({ value }) => value)
}
