import { readdir, rm, stat } from 'node:fs/promises'
import path from 'node:path'
import type { Plan } from '@mcpmoor/scopes'
import { ignore } from './waiting.ts'

const MAX_AGE_MS = 30 * 24 * 60 * 60_000
/** File systems take 255 bytes, and an ending is still to come. */
const MAX_NAME = 200

const fileName = (text: string) =>
  text.replace(/[^\w-]/g, (char) => `%${char.charCodeAt(0).toString(16)}`).slice(-MAX_NAME)

/** The file in `folder` that belongs to one server of this project. */
export const serverFile = (folder: string, plan: Plan, server: string, ending: string): string =>
  path.join(folder, fileName(plan.folders.root), fileName(server) + ending)

/** Deletes the server files of any project that are old, and the oldest of the rest past `maxBytes`. */
export async function prune(folder: string, maxBytes: number, now: number): Promise<void> {
  const names = (await readdir(folder, { recursive: true }).catch(ignore)) ?? []
  const found = await Promise.all(
    names.map(async (name) => {
      const file = path.join(folder, name)
      const stats = await stat(file).catch(ignore)
      return stats?.isFile() ? [{ file, size: stats.size, time: stats.mtimeMs }] : []
    }),
  )
  let total = 0
  for (const { file, size, time } of found.flat().sort((a, b) => b.time - a.time)) {
    total += size
    if (total > maxBytes || now - time > MAX_AGE_MS) await rm(file, { force: true }).catch(ignore)
  }
}
