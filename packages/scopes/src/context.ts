import path from 'node:path'
import { expand, type Lookup, lookupIn, towardRemote } from '@mcpmoor/env'
import { resolvePath } from './layers.ts'
import { homeOf, isPersonal, USER_HOME } from './personal.ts'
import type { Definition, Folders, Plan } from './plan.ts'
import { unseal } from './sealed.ts'

/** As much of a plan as a server's references need. */
type Source = Pick<Plan, 'folders' | 'sealed' | 'user'>

/** Where a stdio server runs, and what its relative paths start from. */
export function baseFolder({ scope, file }: Definition, folders: Folders): string {
  if (scope === 'project' && file) return path.dirname(file)
  return scope === 'local' ? folders.top : folders.launch
}

/** The folder whose trust a project or local server needs. A `.mcp.json` above the checkout is not covered by it. */
export function declaringFolder(definition: Definition, folders: Folders): string {
  const folder = baseFolder(definition, folders)
  return path.relative(folders.top, folder).split(path.sep)[0] === '..' ? folder : folders.root
}

/** The variables that only a plugin's entries have. */
export function pluginVariables({ plugin }: Definition, folders: Folders): Record<string, string> {
  if (!plugin) return {}
  return { CLAUDE_PLUGIN_ROOT: plugin.root, CLAUDE_PLUGIN_DATA: plugin.data, CLAUDE_PROJECT_DIR: folders.top }
}

/** The absolute path of a server's `envFile`. The file has no say in its own path. */
export function envFilePath(plan: Source, server: Definition): string | undefined {
  const { entry } = server
  if (entry.type !== 'stdio' || !entry.envFile) return undefined
  const file = expand(entry.envFile, lookupFor(plan, { ...server, entry: { ...entry, envFile: undefined } })).text
  return resolvePath(baseFolder(server, plan.folders), file, plan.folders.home)
}

export const envFileOf = (plan: Source, server: Definition): Readonly<Record<string, string>> =>
  unseal(plan).envFiles[envFilePath(plan, server) ?? ''] ?? {}

/** The variables of one server's references. A stored secret is bound to that server, so no guard holds it back. */
export function lookupFor(
  plan: Source,
  server: Definition,
  { stored = {}, onWithheld }: { stored?: Record<string, string>; onWithheld?: (name: string) => void } = {},
): Lookup {
  const { variables, pluginOptions, ignoreCase } = unseal(plan)
  const options = (server.plugin && pluginOptions[server.plugin.id]) ?? {}
  const [fromPlugin, fromFile, fromEnvironment] = [
    pluginVariables(server, plan.folders),
    envFileOf(plan, server),
    variables,
  ].map((table) => lookupIn(table, { ignoreCase })) as [Lookup, Lookup, Lookup]
  const set: Lookup = (name) => {
    if (name === USER_HOME) return homeOf(plan, server)
    if (name.startsWith('user_config.')) return lookupIn(options)(name.slice('user_config.'.length))
    return fromPlugin(name) ?? fromFile(name) ?? fromEnvironment(name)
  }
  const guarded = server.entry.type === 'stdio' ? set : towardRemote(set, onWithheld)
  const usersOwn = isPersonal(plan, server) ? server.entry.userVariables : undefined
  return (name) => {
    if (usersOwn?.includes(name)) return lookupIn(stored)(name)
    const value = guarded(name)
    return value === set(name) && value !== undefined ? value : (lookupIn(stored)(name) ?? value)
  }
}
