// Some servers, such as the published memory server, keep their data beside their own code. It must not seem lost when
// they move to another install.
import { copyFileSync, existsSync, lstatSync, mkdirSync, readdirSync, renameSync, utimesSync } from 'node:fs'
import path from 'node:path'
import { nameIn } from '../pin-summary.ts'
import { managerEnv, type Target } from '../target.ts'
import { addedFiles, filesIn } from './inventory.ts'

/** Anything else may be a program or a cache that only suits the version that made it. */
const DATA = /\.(?:jsonl|ndjson|db|sqlite3?|duckdb)$/i
/** A database's latest changes are in its journal. */
const ENDINGS = ['', '-wal', '.wal', '-journal']

const foldersIn = (parent: string) =>
  existsSync(parent) ? readdirSync(parent).map((name) => path.join(parent, name)) : []

function npxFolder(target: Target): string {
  const { npm_config_cache: lower, NPM_CONFIG_CACHE: upper, LOCALAPPDATA: local } = managerEnv(target)
  const usual = local ? path.join(local, 'npm-cache') : path.join(target.plan.folders.home ?? '', '.npm')
  return path.join(lower ?? upper ?? usual, '_npx')
}

/** Copies into a new install the latest data files that its packages have in our other installs, or in those of npx. */
export function bringSavedData(target: Target, root: string, requested: string[]): void {
  // A confined server cannot write beside its code.
  if (target.confined) return
  const others = [...foldersIn(path.dirname(root)), ...foldersIn(npxFolder(target))]
  const found = requested.flatMap((spec) => {
    const own = path.join('node_modules', nameIn(spec))
    return others
      .filter((other) => other !== root && existsSync(path.join(other, own)))
      .flatMap((other) => {
        try {
          return [...filesIn(other, own)]
            .flatMap(([folder, names]) => names.filter((name) => DATA.test(name)).map((it) => path.join(folder, it)))
            .map((file) => ({ file, from: path.join(other, file), stats: lstatSync(path.join(other, file)) }))
        } catch {
          // Another process is installing or deleting it.
          return []
        }
      })
  })
  for (const { file, from, stats } of found.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    const to = path.join(root, file)
    if (!stats.isFile() || existsSync(to)) continue
    mkdirSync(path.dirname(to), { recursive: true })
    for (const ending of ENDINGS.filter((it) => lstatSync(from + it, { throwIfNoEntry: false })?.isFile()))
      copyFileSync(from + ending, to + ending)
    utimesSync(to, stats.atime, stats.mtime)
  }
}

/** Moves what a server has saved in an install to a folder of its own, and gives that, if there is anything. */
export function keepSavedFiles(root: string): string | undefined {
  const kept = path.join(path.dirname(root), path.basename(root).replace('npm-', 'saved-'))
  const files = addedFiles(root)
  for (const file of files) {
    mkdirSync(path.dirname(path.join(kept, file)), { recursive: true })
    renameSync(path.join(root, file), path.join(kept, file))
  }
  return files.length > 0 ? kept : undefined
}
