import type { Dirent } from 'node:fs'
import { readdir } from 'node:fs/promises'
import path from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { confine } from './confine.ts'
import { compileGlob } from './glob-pattern.ts'

/** Searched only when the glob or the folder names them. */
const BULKY_FOLDERS = ['.git', 'node_modules']

/** Matching a large folder must not keep other clients waiting. */
const ENTRIES_PER_TURN = 200

export async function entriesOf(folder: string): Promise<Dirent[]> {
  return (await readdir(folder, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1))
}

export interface Found {
  /** From the folder searched, with forward slashes. */
  relative: string
  real: string
}

/** The files under `top` that match, by name. Linked folders are not entered, and links that lead out are left out. */
export async function* walk(top: string, pattern: string, roots: string[], signal: AbortSignal): AsyncGenerator<Found> {
  const glob = compileGlob(pattern)
  const skipped = BULKY_FOLDERS.filter((name) => !pattern.split(/[/{,}]/).includes(name))
  let seen = 0

  async function* visit(folder: string[], entries: Dirent[]): AsyncGenerator<Found> {
    for (const entry of entries) {
      if (++seen % ENTRIES_PER_TURN === 0) await nextTurn()
      signal.throwIfAborted()
      const names = [...folder, entry.name]
      const file = path.join(top, ...names)
      if (entry.isDirectory()) {
        const enters = !skipped.includes(entry.name) && glob.mayContain(names)
        if (enters) yield* visit(names, await entriesOf(file).catch(() => []))
      } else if (glob.matches(names)) {
        const real = entry.isSymbolicLink() ? await confine(file, roots).catch(() => undefined) : file
        if (real !== undefined) yield { relative: names.join('/'), real }
      }
    }
  }
  yield* visit([], await entriesOf(top))
}
