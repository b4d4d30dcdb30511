import { readdirSync, readFileSync } from 'node:fs'
import { readdir, rm, stat } from 'node:fs/promises'
import path from 'node:path'
import { isAbsent } from './system-error.ts'
import { writeAtomic } from './write-atomic.ts'

/** Texts by key. A key is a list of names, from the most general to the most particular. */
export interface KeyValueStore {
  get(key: string[]): Promise<string | undefined>
  /** A reader gets the old text or the new, never a part. */
  set(key: string[], text: string): Promise<void>
  delete(key: string[]): Promise<void>
  /** The last names of the keys that lie directly under `prefix`. */
  list(prefix: string[]): Promise<string[]>
  /** Deletes what is too old to keep. `date` is in milliseconds since 1970. */
  sweep?(date: number): Promise<void>
}

const MAX_AGE_MS = 30 * 24 * 60 * 60_000
/** File systems take 255 bytes, and an ending is still to come. */
const MAX_NAME = 200
const ENDING = '.json'

const fileName = (text: string) =>
  text.replace(/[^\w-]/g, (char) => `%${char.charCodeAt(0).toString(16)}`).slice(-MAX_NAME)

export const pathOfKey = (folder: string, key: string[]): string => path.join(folder, ...key.map(fileName))

/** Deletes the files under `folder` that are old, and the oldest of the rest past `maxBytes`. */
export async function prune(folder: string, maxBytes: number, date: number): Promise<void> {
  const names = await readdir(folder, { recursive: true }).catch(() => [])
  const found = await Promise.all(
    names.map(async (name) => {
      const file = path.join(folder, name)
      const stats = await stat(file).catch(() => undefined)
      return stats?.isFile() ? [{ file, size: stats.size, time: stats.mtimeMs }] : []
    }),
  )
  let total = 0
  for (const { file, size, time } of found.flat().sort((a, b) => b.time - a.time)) {
    total += size
    if (total > maxBytes || date - time > MAX_AGE_MS) await rm(file, { force: true }).catch(() => {})
  }
}

/** Reads at once, since a trip through the thread pool takes longer than these small reads. */
function ifPresent<T>(read: () => T): Promise<T | undefined> {
  return new Promise((resolve) => {
    try {
      resolve(read())
    } catch (error) {
      if (!isAbsent(error)) throw error
      resolve(undefined)
    }
  })
}

/** An owner-only file for each key. With `cacheBytes` it is a cache: writes do not wait for the disk, and files expire. */
export function fileStore(folder: string, { cacheBytes }: { cacheBytes?: number } = {}): KeyValueStore {
  const fileOf = (key: string[]) => pathOfKey(folder, key) + ENDING
  return {
    get: (key) => ifPresent(() => readFileSync(fileOf(key), 'utf8')),
    set: async (key, text) => void (await writeAtomic(fileOf(key), text, { durable: cacheBytes === undefined })),
    delete: (key) => rm(fileOf(key), { force: true }),
    async list(prefix) {
      const names = (await ifPresent(() => readdirSync(pathOfKey(folder, prefix)))) ?? []
      return names.filter((name) => name.endsWith(ENDING)).map((name) => name.slice(0, -ENDING.length))
    },
    ...(cacheBytes && { sweep: (date) => prune(folder, cacheBytes, date) }),
  }
}
