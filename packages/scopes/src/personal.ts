// What differs for a server that one user of a gateway has to themselves.
import path from 'node:path'
import type { Definition, Plan } from './plan.ts'

/** An entry keeps a user's files under this variable. */
export const USER_HOME = 'MCPMOOR_USER_HOME'

/** Whether the server runs for one user of a gateway, with that user's own credentials. */
export const isPersonal = ({ user }: Pick<Plan, 'user'>, server: Pick<Definition, 'entry'> | undefined): boolean =>
  user !== undefined && server !== undefined && server.entry.shared !== true

/** Programs keep sign-ins and data in the home folder, so each user has their own. */
export const userHome = ({ user = '', folders }: Pick<Plan, 'user' | 'folders'>): string =>
  path.join(folders.state, 'users', user)

/** The home folder of a server's owner. */
export const homeOf = (plan: Pick<Plan, 'user' | 'folders'>, server: Definition): string | undefined =>
  isPersonal(plan, server) ? userHome(plan) : plan.folders.home

/** The variables that move a user's program into their home. Packages still come from the operator's registry and cache. */
export function homeVariables(
  plan: Plan,
  server: Definition,
  inherited: Record<string, string | undefined>,
): Record<string, string> {
  const own = isPersonal(plan, server) && homeOf(plan, server)
  if (!own) return {}
  const { home = plan.folders.cache } = plan.folders
  const isSet = (name: string) => Object.keys(inherited).some((other) => other.toUpperCase() === name)
  const { entry } = server
  // By default the published memory server writes beside its code, which all users run. A sandbox sees to that itself.
  const isMemory =
    entry.type === 'stdio' && !entry.sandbox && /server-memory\b/.test([entry.command, entry.args].join())
  return {
    HOME: own,
    ...(isMemory && { MEMORY_FILE_PATH: path.join(own, 'memory.jsonl') }),
    ...(isSet('USERPROFILE') && {
      USERPROFILE: own,
      APPDATA: path.join(own, 'AppData', 'Roaming'),
      LOCALAPPDATA: path.join(own, 'AppData', 'Local'),
    }),
    ...(!isSet('NPM_CONFIG_CACHE') && { npm_config_cache: path.join(home, '.npm') }),
    ...(!isSet('NPM_CONFIG_USERCONFIG') && { npm_config_userconfig: path.join(home, '.npmrc') }),
    ...(!isSet('UV_CACHE_DIR') && { UV_CACHE_DIR: path.join(home, '.cache', 'uv') }),
  }
}
