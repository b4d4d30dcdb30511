// What a gateway user's program gets when its entry says nothing of a sandbox: the machine as it is, less its secrets.
import { execFile } from 'node:child_process'
import { mkdirSync, realpathSync, statSync } from 'node:fs'
import path from 'node:path'
import { attempt, oneLine } from '@mcpmoor/diagnostics'
import { envFilePath, type Plan, type PlannedServer, resolveLaunch, userHome, variablesOf } from '@mcpmoor/scopes'
import { locate } from '@mcpmoor/store'
import { installFolders, isInside } from '@mcpmoor/store/internal'
import { namedPaths } from './confine.ts'
import { findProgram, npmRegistries } from './environment.ts'
import { knownStores, TOKEN } from './files/credential-stores.ts'
import { isBelow, textOf } from './files/paths.ts'
import { planFiles } from './files/plan-files.ts'
import { unavailable } from './platform.ts'

/** A user namespace of its own also closes the variables, memory and files of other processes under /proc. */
const OWN_NAMESPACE = ['--unshare-user', '--cap-drop', 'ALL', '--dev-bind', '/', '/']
const NEEDED_BY_ALL = ['/proc', '/dev/fd', '/etc/ssh']
const PROBE_MS = 10_000

/** By the path of bubblewrap, what it said if it could not run. */
const probes = new Map<string, Promise<string | undefined>>()

async function bubblewrapIn(searchPath: string | undefined): Promise<string> {
  const bwrap = process.platform === 'linux' && findProgram('bwrap', searchPath)
  if (!bwrap) throw unavailable('bubblewrap (bwrap) is not on the PATH', 'on Linux, install the package "bubblewrap"')
  const probe = (resolve: (failure: string | undefined) => void) =>
    execFile(bwrap, [...OWN_NAMESPACE, bwrap, '--version'], { env: {}, timeout: PROBE_MS }, (error, _, stderr) =>
      resolve(error ? oneLine(stderr || error.message) : undefined),
    )
  if (!probes.has(bwrap)) probes.set(bwrap, new Promise(probe))
  const failure = await probes.get(bwrap)
  if (failure) throw unavailable(failure, 'let the gateway make user namespaces')
  return bwrap
}

/** Where each really is. What cannot be reached needs no hiding. */
function existing(files: (string | undefined)[]): string[] {
  return files.flatMap((file) => (file ? (attempt(() => realpathSync.native(file)) ?? []) : []))
}

/** What the operator's entry names. A value that a user fills in opens nothing. */
function namedBy(plan: Plan, server: PlannedServer | undefined): { named: string[]; home?: string } {
  const launch = server && resolveLaunch(plan, server)
  if (!server || launch?.type !== 'stdio') return { named: [] }
  const words = [launch.command, ...launch.args].map((word) => path.resolve(launch.cwd, word))
  const named = existing([...namedPaths(launch), ...words, envFilePath(plan, server), server.plugin?.data])
  return { named, home: existing([launch.ownEnv.HOME])[0] }
}

/**
 * The words to put before a command of the plan's user, or of their `server`, so that it sees neither the gateway's files
 * nor the operator's credential stores. It throws `not-configured` where that cannot be had.
 */
export async function hidingFiles(plan: Plan, server?: PlannedServer): Promise<string[]> {
  const env = variablesOf(plan)
  const bwrap = await bubblewrapIn(env.PATH)
  const { state, cache } = plan.folders
  const { home: usualHome, userFile, userSettings } = locate({ env })
  const own = userHome(plan)
  const installs = Object.values(installFolders(state))
  for (const folder of [state, cache, own]) mkdirSync(folder, { recursive: true, mode: 0o700 })

  const { named, home } = namedBy(plan, server)
  const [ours, { secrets }] = [existing([state, cache]), planFiles(plan)]
  const settings = [...plan.inputs, userFile, userSettings].filter(
    (file) => file.endsWith('.json') && !(server?.plugin && isInside(server.plugin.root, file)),
  )
  const keychain = env.XDG_RUNTIME_DIR && path.join(env.XDG_RUNTIME_DIR, 'bus')
  const npmrc = existing([env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG ?? path.join(usualHome, '.npmrc')])
  const stores = [...knownStores(env, plan.roots, []).whole].filter((file) => !NEEDED_BY_ALL.includes(file))
  const isNeeded = (store: string) =>
    isInside('/proc', store) || (home && isInside(home, store)) || (npmrc.includes(store) && !TOKEN.test(textOf(store)))
  const closed = [...existing([...stores, keychain]).filter((one) => !isNeeded(one)), ...existing(secrets)]
  const all = [...closed, ...existing(settings)].filter((one) => !named.some((file) => isInside(one, file)))
  const hidden = [...new Set([...ours, ...all])].filter((one, _, list) => !list.some((top) => isBelow(top, one)))
  const opened = [...existing([own, ...installs]), ...named].filter((file) => hidden.some((top) => isBelow(top, file)))
  // With its tokens, `.npmrc` loses the registries that it names.
  const registries = npmrc.some((file) => hidden.includes(file)) ? npmRegistries(usualHome, env) : {}
  return [
    bwrap,
    ...OWN_NAMESPACE,
    ...hidden.flatMap((file) => (statSync(file).isDirectory() ? ['--tmpfs', file] : ['--dev-bind', '/dev/null', file])),
    ...opened.flatMap((file) => ['--bind', file, file]),
    ...Object.entries(registries).flatMap((variable) => ['--setenv', ...variable]),
    '--',
  ]
}
