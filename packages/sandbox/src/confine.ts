import path from 'node:path'
import type { SandboxSettings } from '@mcpmoor/config'
import { isNetworkSetting } from '@mcpmoor/env'
import { locate } from '@mcpmoor/store'
import { isInside, realPath } from '@mcpmoor/store/internal'
import type { Denial } from './denials.ts'
import { confinedEnvironment, findProgram, linkIntoHome } from './environment.ts'
import { fileAccess } from './files/file-access.js'
import { type FileNeeds, fileRules, FOUND_BY_HOME } from './files/file-rules.ts'
import { type Env, textOf } from './files/paths.ts'
import { HostRules } from './network/host-rules.ts'
import { type Confined, type Job, unavailable } from './platform.ts'

export interface Command {
  command: string
  args: readonly string[]
  /** The program's whole environment. */
  env: Env
  /** The part of `env` that was set for this program, and that the sandbox leaves as it is. */
  ownEnv?: Record<string, string>
  cwd: string
}

export interface Confinement extends Partial<
  Pick<FileNeeds, 'roots' | 'project' | 'own' | 'secrets' | 'configuration' | 'programs'>
> {
  /** A publisher wrote the command line, so a path in it opens no hidden file of the user's. */
  isPublishers?: boolean
  settings: SandboxSettings
  /** The folder that the program gets as its HOME. It exists. */
  home: string
  /** Folders of its code, beside those that its command line names. */
  code?: string[]
  userEnv: Env
  folders: { state: string; cache: string }
}

/** The paths that a command line and its variables may name. */
export function namedPaths({ args, env, ownEnv = {}, cwd }: Command): string[] {
  const certificates = Object.keys(env)
    .filter(isNetworkSetting)
    .map((name) => env[name] ?? '')
  const words = [...args.map((word) => word.replace(/^--?[\w-]+=/, '')), ...Object.values(ownEnv), ...certificates]
  const files = words.filter((word) => /^\.{0,2}\/[^\0\n]{0,4000}$/.test(word))
  return [cwd, ...files].map((file) => path.resolve(cwd, file))
}

const programOf = ({ command, env, cwd }: Command) =>
  command.includes('/') ? path.resolve(cwd, command) : findProgram(command, env.PATH)

export function rulesFor(command: Command, confinement: Confinement) {
  const { home, userEnv, folders, code = [], own = [] } = confinement
  const isInstalled = (word: string) =>
    [folders.state, folders.cache].some((ours) => isInside(ours, path.resolve(command.cwd, word)))
  const counted = confinement.isPublishers
    ? { ...command, args: command.args.filter(isInstalled), env: userEnv, ownEnv: {} }
    : command
  const named = [...namedPaths(counted), ...code, ...[programOf(command) ?? []].flat()]
  const nothing = { roots: [], project: [], secrets: [], configuration: [], programs: [] }
  return { ...fileRules({ ...nothing, ...confinement, own: [home, ...own], named, env: userEnv }), named }
}

async function platformOf(name: string): Promise<(job: Job) => Promise<Confined>> {
  if (name === 'linux') return (await import('./linux/bubblewrap.ts')).bubblewrap
  if (name === 'darwin') return (await import('./macos/seatbelt.ts')).seatbelt
  throw unavailable('only Linux and macOS have one', 'on Windows, run mcpmoor in WSL 2 and install bubblewrap there')
}

/** Prepares a sandbox for one start of a program. It throws `not-configured` where there can be none. */
export async function confine(
  command: Command,
  confinement: Confinement,
  onDenial: (denial: Denial) => void,
): Promise<Confined> {
  const platform = await platformOf(process.platform)
  const { settings, userEnv, folders } = confinement
  const { rules, code, named } = rulesFor(command, confinement)
  const [home, userHome] = [realPath(confinement.home), locate({ env: userEnv }).home]
  const allowed = [confinement.roots, settings.allowWrite, settings.allowRead].flatMap((files) => files ?? [])
  linkIntoHome(home, userHome, [...allowed, ...FOUND_BY_HOME.map((name) => path.join(userHome, name))])

  // A runtime is large, so it is not read through the supervisor.
  const program = realPath(programOf(command) ?? '')
  const { read, write } = fileAccess(rules, textOf)
  const runtime = /\/(node|bun|deno|uvx?)$/.test(program) && !read(program) && write(program) ? [program] : []
  return platform({
    ...command,
    rules,
    code: [...code, ...runtime],
    needed: [...named, ...allowed, ...rules.own].flatMap((file) => [file, realPath(file)]),
    hosts: new HostRules(settings),
    userEnv,
    cache: folders.cache,
    environment: (given) => confinedEnvironment(command, { userHome, home, ...given }),
    onDenial,
  })
}
