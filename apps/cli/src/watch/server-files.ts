import { attempt } from '@mcpmoor/diagnostics'
import { type Plan, type PlannedServer, resolveLaunch } from '@mcpmoor/scopes'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import path from 'node:path'

const MANIFESTS = ['package.json', 'deno.json', 'pyproject.toml', 'go.mod', 'Cargo.toml', 'composer.json', 'Gemfile']
const CODE = /\.([cm]?[jt]sx?|py|rb|php|sh|go|rs|java|kt|jar|cs|dll|swift|exs?|lua|wasm)$|^\.env(\.|$)|^\.mcp\.json$/
const DATA = /\.(jsonc?|ya?ml|toml|ini|md|html|sql|graphql)$/
const SKIPPED_FOLDER = /^(\..*|node_modules|venv|__pycache__|target|vendor|coverage)$/
const BUILD_FOLDER = /^(dist|build|out)$/
/** Of files and folders, in one look. */
export const MAX_ENTRIES = 10_000
const MAX_DIGESTED_BYTES = 1_000_000

/** Where a server's files are. */
export interface ServerFiles {
  /** The program or scripts that its command names. */
  named: string[]
  folders: string[]
}

export const isCode = (file: string): boolean =>
  CODE.test(path.basename(file)) || MANIFESTS.includes(path.basename(file))

const statOf = (file: string) => attempt(() => statSync(file, { throwIfNoEntry: false }))

const hasManifest = (folder: string) => MANIFESTS.some((name) => existsSync(path.join(folder, name)))

/** The project of a script. For compiled code it is the compiler's output, since that is what runs. */
function folderOf(script: string, home: string | undefined): string {
  for (
    let folder = path.dirname(script);
    folder !== home && folder !== path.dirname(folder);
    folder = path.dirname(folder)
  ) {
    if (hasManifest(folder) || BUILD_FOLDER.test(path.basename(folder))) return folder
  }
  return path.dirname(script)
}

/** The project of the scripts that a server's command names; if it names none, the folder that it runs in. */
export function serverFiles(plan: Plan, server: PlannedServer): ServerFiles {
  const launch = resolveLaunch(plan, server)
  if (launch.type !== 'stdio') return { named: [], folders: [plan.folders.launch] }
  const paths = launch.args.map((word) => path.resolve(launch.cwd, word))
  const scripts = paths.filter((file) => CODE.test(path.basename(file)) && statOf(file)?.isFile())
  if (scripts.length > 0)
    return { named: scripts, folders: [...new Set(scripts.map((file) => folderOf(file, plan.folders.home)))] }
  const program = /[\\/]/.test(launch.command) ? [path.resolve(launch.cwd, launch.command)] : []
  // As in `uv --directory DIR run` and `node DIR`.
  const project = paths.find(hasManifest)
  return {
    named: program,
    folders: [project ?? program.filter(isCode).map((file) => folderOf(file, plan.folders.home))[0] ?? launch.cwd],
  }
}

/** A stamp for each file that may matter. The nearest are looked at first, up to `MAX_ENTRIES`. */
export function stampFiles({ named, folders }: ServerFiles): { stamps: Map<string, string>; isWhole: boolean } {
  const stamps = new Map<string, string>()
  function stamp(file: string) {
    const stats = statOf(file)
    if (stats?.isFile()) stamps.set(file, `${stats.ino} ${stats.size} ${stats.mtimeMs}`)
  }
  named.forEach(stamp)
  let seen = 0
  const queue = [...folders]
  for (const folder of queue) {
    for (const entry of entriesOf(folder)) {
      if (++seen > MAX_ENTRIES) return { stamps, isWhole: false }
      const { name } = entry
      if (entry.isDirectory()) {
        if (!SKIPPED_FOLDER.test(name)) queue.push(path.join(folder, name))
        // Editors keep their locks and drafts in hidden files, such as `.#server.js`.
      } else if (/^\.(?!env|mcp)/.test(name)) continue
      else if (isCode(name) || DATA.test(name)) stamp(path.join(folder, name))
    }
  }
  return { stamps, isWhole: true }
}

/** Of a file's content; `undefined` for one that is large or cannot be read. */
export function digestOf(file: string): string | undefined {
  const content = attempt(() => (statSync(file).size > MAX_DIGESTED_BYTES ? undefined : readFileSync(file)))
  return content && createHash('sha256').update(content).digest('base64')
}

/** A build may delete a folder while it is read. */
const entriesOf = (folder: string) => attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []
