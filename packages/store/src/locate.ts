import { homedir } from 'node:os'
import path from 'node:path'

export interface LocateOptions {
  env: Readonly<Record<string, string | undefined>>
  /** What a relative folder in a variable is taken from. */
  cwd?: string
  platform?: NodeJS.Platform
}

/** Where the user's files are. None of them need exist. */
export interface Locations {
  home: string
  /** `~/.claude`, or `CLAUDE_CONFIG_DIR`. */
  configDir: string
  /** `~/.claude.json`: the user's and the local servers. */
  userFile: string
  userSettings: string
  plugins: string
  /** mcpmoor's own approvals, credentials and logs. */
  state: string
  /** mcpmoor's own files that can be rebuilt or that expire. */
  cache: string
}

/** Works out the user's folders from an environment. It touches no file. */
export function locate({ env, cwd, platform = process.platform }: LocateOptions): Locations {
  const paths = platform === 'win32' ? path.win32 : path.posix
  const home = paths.resolve(cwd ?? '', (platform === 'win32' && env.USERPROFILE) || env.HOME || homedir())
  const inHome = (...names: string[]) => paths.join(home, ...names)
  // A client that starts us without a shell leaves `~` as it was typed.
  const given = (folder?: string) =>
    folder &&
    paths.resolve(
      cwd ?? '',
      folder.replace(/^~(?=$|[\\/])/, () => home),
    )
  // The XDG specification says to ignore a relative path.
  const base = (folder: string | undefined, ...usual: string[]) =>
    paths.join(folder && paths.isAbsolute(folder) ? folder : inHome(...usual), 'mcpmoor')

  function ownFolders(): { state: string; cache: string } {
    const own = given(env.MCPMOOR_HOME)
    if (own) return { state: own, cache: paths.join(own, 'cache') }
    if (platform === 'win32') {
      const local = base(env.LOCALAPPDATA, 'AppData', 'Local')
      return { state: paths.join(local, 'State'), cache: paths.join(local, 'Cache') }
    }
    if (platform === 'darwin') {
      return { state: base(undefined, 'Library', 'Application Support'), cache: base(undefined, 'Library', 'Caches') }
    }
    return { state: base(env.XDG_STATE_HOME, '.local', 'state'), cache: base(env.XDG_CACHE_HOME, '.cache') }
  }

  const moved = given(env.CLAUDE_CONFIG_DIR)
  const configDir = moved || inHome('.claude')
  return {
    home,
    configDir,
    userFile: paths.join(moved || home, '.claude.json'),
    userSettings: paths.join(configDir, 'settings.json'),
    plugins: given(env.CLAUDE_CODE_PLUGIN_CACHE_DIR) || paths.join(configDir, 'plugins'),
    ...ownFolders(),
  }
}

/** The folders in `state` that hold the code of servers: locked npm packages, and unpacked bundles. */
export const installFolders = (state: string): { packages: string; bundles: string } => ({
  packages: path.join(state, 'packages'),
  bundles: path.join(state, 'bundles'),
})
