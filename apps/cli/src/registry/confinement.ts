import { existsSync, statSync } from 'node:fs'
import { dirname, extname, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { SandboxSettings, StdioEntry } from '@mcpmoor/config'
import { attempt, oneLine } from '@mcpmoor/diagnostics'
import { type Plan, rootUris } from '@mcpmoor/loader'
import type { Draft } from '@mcpmoor/registry'
import { describeSandbox, sandboxProblem } from '@mcpmoor/sandbox'
import type { Definition } from '@mcpmoor/scopes'
import { isInside, realPath } from '@mcpmoor/store/internal'
import { withHint } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { pathOf } from '../framework/path-of.ts'
import { indexHosts } from './python-environment.ts'

const DATABASE = /\.(db|sqlite3?|duckdb|jsonl)$/i
/** A path from the home folder. */
const HIDDEN = /^(\.[^./\\]|Library\/)/

export interface Confinement {
  entry: StdioEntry
  /** What the server may touch. */
  lines: string[]
}

/** The folders and data files among the user's answers. A program is there to be run, not changed. */
function isForWriting({ path, declared }: Draft['paths'][number]): boolean {
  const found = attempt(() => statSync(path))
  return found ? found.isDirectory() || (declared && !(found.mode & 0o111)) : declared
}

/** A program saves its data through a temporary file or a journal beside it, so it needs the folder of such a file. */
function placeToWrite(path: string, home: string): string {
  const folder = dirname(path)
  const isData = existsSync(path) ? DATABASE.test(path) : extname(path) !== ''
  return isData && !isInside(folder, home) && !HIDDEN.test(relative(home, folder)) ? folder : path
}

/** The hosts that a server may reach, unless those are all the public ones. uvx downloads inside the sandbox. */
function hostsFor(cli: Invocation, { command, args = [], addedFrom }: StdioEntry): string[] | undefined {
  const chosen = cli.values('allow-domain')
  const isOffline = cli.flag('no-network')
  if (isOffline && chosen.length > 0) throw usage('--no-network cannot go with --allow-domain')
  if (command !== 'uvx') return isOffline || chosen.length > 0 ? chosen : undefined
  if (isOffline)
    throw usage('uvx needs the network for its package', 'allow no more than that with --allow-domain pypi.org')
  // A registry that the user chose may name an index on a private address. The official one names only PyPI.
  const named = addedFrom?.url && /^--index=(.*)/.exec(args[0] ?? '')?.[1]
  const indexes = indexHosts(cli, named ? [named] : [])
  if (chosen.length > 0) return [...new Set([...chosen, 'pypi.org', 'files.pythonhosted.org', ...indexes])]
  return indexes.length > 0 ? ['*', ...indexes] : undefined
}

/** Puts a new local server in a sandbox where one can be had. It may write only where the user said, and in the project. */
export async function confine(
  cli: Invocation,
  plan: Plan,
  server: Definition & { entry: StdioEntry },
  { paths, isContainer }: Pick<Draft, 'paths'> & { isContainer: boolean },
): Promise<Confinement> {
  const { entry } = server
  const rule = ['allow-write', 'allow-domain', 'no-network'].find((option) => cli.flag(option))
  const problem = isContainer || cli.flag('no-sandbox') ? undefined : await sandboxProblem(cli.env)
  if (isContainer || cli.flag('no-sandbox') || problem) {
    const why = problem?.message ?? `this one ${isContainer ? 'runs in a container' : 'has --no-sandbox'}`
    if (rule) throw usage(`--${rule} is for a server in a sandbox, and ${why}`, problem?.hint)
    const inContainer = ['It runs in a container. It may reach the network, and touch what its command line grants.']
    const lines = isContainer ? inContainer : describeSandbox(false)
    if (problem) cli.out.warn(withHint(problem.message, problem))
    return { entry, lines }
  }
  const allowedDomains = hostsFor(cli, entry)

  const { home = '' } = plan.folders
  const granted = cli.values('allow-write').map((one) => pathOf(cli, one))
  const own = [...paths.filter(isForWriting).map(({ path }) => placeToWrite(path, home)), ...granted]
  // A folder in the arguments becomes a root, and roots are writable. The publisher must not choose one.
  const code = entry.cwd ? [entry.cwd] : []
  const isAmong = (folders: string[], root: string) => folders.some((one) => isInside(realPath(one), realPath(root)))
  const project = rootUris(plan, undefined).map((uri) => fileURLToPath(uri))
  const inferred = rootUris(plan, server).map((uri) => fileURLToPath(uri))
  const named = inferred.filter((root) => !isAmong(code, root))
  const namesNone = named.join() === project.join() || (named.length === 0 && inferred.length > 0)
  const roots = namesNone ? project : named.filter((root) => isAmong([...own, ...project], root))
  const refused = named.filter((root) => !roots.includes(root))
  if (refused.length > 0)
    cli.out.warn(
      oneLine(`its publisher chose ${refused.join(', ')}, so it may not write there; --allow-write would let it`),
    )

  // A hidden folder of the home may hold keys. To name something in one lets the server read it, and no more.
  const isHidden = (path: string) => HIDDEN.test(relative(home, path)) && existsSync(path) && !isAmong(roots, path)
  const allowRead = [...new Set(paths.map(({ path }) => path))].filter(
    (path) => isHidden(path) && !granted.includes(path),
  )
  const allowWrite = [...new Set(own)].filter(
    (path) => !allowRead.includes(path) && (namesNone || !roots.includes(path)),
  )
  const settings: SandboxSettings = {
    ...(allowWrite.length > 0 && { allowWrite }),
    ...(allowRead.length > 0 && { allowRead }),
    ...(allowedDomains && { allowedDomains }),
  }
  const sandbox = Object.keys(settings).length > 0 ? settings : true
  return {
    entry: { ...entry, sandbox, ...(!namesNone && { roots }) },
    lines: describeSandbox(
      sandbox,
      namesNone && server.scope === 'user'
        ? ['the project that you use it in']
        : roots.filter((root) => !allowWrite.includes(root)),
    ),
  }
}
