import path from 'node:path'
import { type Lookup, lookupIn, towardRemote } from '@mcpmoor/env'
import type { Definition, Folders, Plan } from './plan.ts'
import type { Policy } from './policy.ts'

/** What a launch needs beyond the plan's public fields. It holds secrets, so it is not enumerable on a server. */
export interface Context {
  envFile?: Record<string, string>
  /** What the `env` blocks of settings files add to every program's environment. */
  settingsEnv?: Record<string, string>
  pluginOptions?: Record<string, string>
  /** Whether the folder that declares the server is trusted. */
  trusted?: boolean
  ignoreCase?: boolean
  policy?: Policy
}

const KEY = 'context'

export function withContext<T extends Definition>(server: T, context: Context): T {
  return Object.defineProperty(server, KEY, { value: context })
}

export const contextOf = (server: Definition): Context => (Reflect.get(server, KEY) as Context | undefined) ?? {}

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

/** The variables of one server's references. A stored secret is bound to that server, so no guard holds it back. */
export function lookupFor(
  { folders, variables }: Pick<Plan, 'folders' | 'variables'>,
  server: Definition,
  { stored = {}, onWithheld }: { stored?: Record<string, string>; onWithheld?: (name: string) => void } = {},
): Lookup {
  const { envFile = {}, pluginOptions = {}, ignoreCase } = contextOf(server)
  const [fromPlugin, fromFile, fromEnvironment] = [pluginVariables(server, folders), envFile, variables].map((table) =>
    lookupIn(table, { ignoreCase }),
  ) as [Lookup, Lookup, Lookup]
  const set: Lookup = (name) => {
    if (name.startsWith('user_config.')) return lookupIn(pluginOptions)(name.slice('user_config.'.length))
    return fromPlugin(name) ?? fromFile(name) ?? fromEnvironment(name)
  }
  const guarded = server.entry.type === 'stdio' ? set : towardRemote(set, onWithheld)
  return (name) => {
    const value = guarded(name)
    return value === set(name) && value !== undefined ? value : (lookupIn(stored)(name) ?? value)
  }
}
