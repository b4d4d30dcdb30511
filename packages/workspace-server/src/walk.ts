import type { Dirent } from 'node:fs'
import { readdir } from 'node:fs/promises'
import path from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Access } from './access.ts'
import { compileGlob } from './glob-pattern.ts'
import { inFolder } from './open-folder.ts'

/** Searched only when the glob or the folder names them. */
const BULKY_FOLDERS = ['.git', 'node_modules']

/** Matching a large folder must not keep other clients waiting. */
const ENTRIES_PER_TURN = 200

export async function entriesOf(folder: string): Promise<Dirent[]> {
  const entries = await inFolder(folder, (opened) => readdir(opened, { withFileTypes: true }))
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1))
}

export interface Found {
  /** The path as the model would give it. */
  name: string
  real: string
  /** An ask rule covers it, and nobody has said yes. */
  unasked?: boolean
}

/** The files under `top` that match, by name. Linked folders are not entered, and what may not be read is left out. */
export async function* walk(top: Found, pattern: string, access: Access, signal: AbortSignal): AsyncGenerator<Found> {
  const glob = compileGlob(pattern)
  const skipped = BULKY_FOLDERS.filter((name) => !pattern.split(/[/{,}]/).includes(name))
  let seen = 0

  async function* visit(folder: string[], entries: Dirent[]): AsyncGenerator<Found> {
    for (const entry of entries) {
      if (++seen % ENTRIES_PER_TURN === 0) await nextTurn()
      signal.throwIfAborted()
      const names = [...folder, entry.name]
      const [name, file] = [path.join(top.name, ...names), path.join(top.real, ...names)]
      if (entry.isDirectory()) {
        const enters =
          !skipped.includes(entry.name) && glob.mayContain(names) && access.treatment(name, file, true) !== 'hidden'
        if (enters) yield* visit(names, await entriesOf(file).catch(() => []))
      } else if (glob.matches(names)) {
        const real = entry.isSymbolicLink() ? access.follow(file) : file
        if (real === undefined) continue
        const treatment = access.treatment(name, real, false)
        if (treatment !== 'hidden') yield { name, real, unasked: treatment === 'unasked' }
      }
    }
  }
  yield* visit([], await entriesOf(top.real))
}
