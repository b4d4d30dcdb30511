import { isToolchainVariable } from '@mcpmoor/env/internal'
import { decidingVariables, rootUris } from '@mcpmoor/loader'
import { type Plan, type PlannedServer, resolveLaunch } from '@mcpmoor/scopes'

/** The parts that make a running server what it is, each under the words that name it to a person. It holds secrets. */
export type Identity = Record<string, string>

/** A server that is up may answer a caller only if the daemon and the caller work out the same identity for it. */
export function identityOf(plan: Plan, server: PlannedServer, startedWith = plan): Identity {
  const launch = resolveLaunch(plan, server)
  const { scope, entry } = server
  const parts: Record<string, unknown> = {
    'its entry': [scope, entry, server.toolControls],
    'its locked package': server.lock?.pin ?? '',
    'its folder': launch.type === 'stdio' ? launch.cwd : launch.helper?.cwd,
    'its roots': rootUris(plan, server),
    ...(launch.type === 'stdio'
      ? { 'its command': [launch.command, ...launch.args] }
      : { 'its URL': launch.url, 'its headers': [launch.headers, launch.helper?.command, launch.oauth] }),
  }
  const variables = decidingVariables(plan, launch.type === 'stdio' ? resolveLaunch(startedWith, server) : launch)
  for (const [name, value] of Object.entries(variables)) parts[`$${name}`] = value
  return Object.fromEntries(Object.entries(parts).map(([words, value]) => [words, JSON.stringify(value)]))
}

/**
 * The names of the parts that differ, and never their values. Agents start their servers with few variables. So a caller
 * may lack one that only locates a toolchain, or with `handedOver` any that the server has inherited.
 */
export function differences(ours: Identity, theirs: Identity, handedOver: boolean): string[] {
  const mayLack = (part: string) => part.startsWith('$') && (handedOver || isToolchainVariable(part.slice(1)))
  const differs = (part: string) => ours[part] !== theirs[part] && (part in theirs || !mayLack(part))
  return Object.keys({ ...ours, ...theirs }).filter(differs)
}
