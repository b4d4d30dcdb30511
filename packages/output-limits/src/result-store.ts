import { chmod, type FileHandle, mkdir, open, readdir, rm, stat, utimes, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { McpmoorError, messageOf, systemCode } from '@mcpmoor/diagnostics'
import { type Page, type PageRequest, readPage, type ResultBytes } from './read-page.ts'
import { type Matches, searchFile } from './search-file.ts'

const DEFAULT_STORE_BYTES = 1024 ** 3
const DEFAULT_RESULT_TTL_MS = 24 * 60 * 60 * 1000
const MAX_SAVED_RESULTS = 2000
const SWEEP_INTERVAL_MS = 60 * 60 * 1000

/** A saved result is the bare content, for any program to open, so its folder carries the format's version. */
const FORMAT_FOLDER = 'v1'
const ID = /^[\da-f]{24}(?:\.([a-z\d]{1,8}))?$/
const FILE_NAME = /^[\da-f]{32}\.[a-z\d]{1,8}$/

/** Only the id of bytes has an extension. */
const isBinary = (id: string) => id.includes('.')

export interface ResultStoreOptions {
  folder: string
  clock?: { now(): number } | undefined
  /** For all results together. The oldest make room for a new one. */
  maxBytes?: number | undefined
  ttlMs?: number | undefined
}

export interface SavedResult {
  id: string
  /** Empty when the store keeps no files. */
  path: string
  /** In bytes. */
  size: number
}

/** `read` and `search` give `undefined` alike for an id that is unknown, has expired or is another owner's. */
export interface ResultStore {
  /** Saves text, or bytes with the extension of their kind. Throws `not-saved`, and then leaves no part of a file. */
  save(owner: string, content: string | { bytes: Uint8Array; extension: string }): Promise<SavedResult>
  read(owner: string, id: string, request?: PageRequest): Promise<Page | undefined>
  /** Finds literal text, in any case, from `offset` on. */
  search(
    owner: string,
    id: string,
    query: string,
    options?: { offset?: number | undefined },
  ): Promise<Matches | undefined>
  /** Deletes what has expired. Each save does so too, and so does a timer once something has been saved. */
  sweep(): Promise<void>
  close(): void
}

/** Runs `use` on a result, or gives `undefined` if this owner has none with that id. */
type UsingResult = <T>(
  owner: string,
  id: string,
  use: (bytes: ResultBytes, size: number) => Promise<T>,
) => Promise<T | undefined>

/** `read` and `search` for any store. An id with a dot in it is that of bytes, and any other that of text. */
export function resultReader(using: UsingResult): Pick<ResultStore, 'read' | 'search'> {
  return {
    read: (owner, id, request = {}) => using(owner, id, (file, size) => readPage(file, size, isBinary(id), request)),
    search: (owner, id, query, { offset = 0 } = {}) =>
      using(owner, id, (file, size) => {
        if (isBinary(id))
          throw new McpmoorError('invalid-arguments', 'That result is not text, so it cannot be searched')
        return searchFile(file, size, query, offset)
      }),
  }
}

/** Touches no file until it is used. Several processes may share a folder. */
export function createResultStore(options: ResultStoreOptions): ResultStore {
  const { clock = Date, maxBytes = DEFAULT_STORE_BYTES, ttlMs = DEFAULT_RESULT_TTL_MS } = options
  const folder = path.resolve(options.folder, FORMAT_FOLDER)
  const isExpired = ({ mtimeMs }: { mtimeMs: number }) => clock.now() - Math.round(mtimeMs) >= ttlMs
  let queue: Promise<unknown> = Promise.resolve()
  let timer: NodeJS.Timeout | undefined

  /** Saves take turns, or each would count on the same free room. */
  function inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = queue.then(task)
    queue = result.catch(() => {})
    return result
  }

  /** The name is a hash of owner and id together, so an id means nothing to anyone else, and no record is needed. */
  async function pathOf(owner: string, id: string): Promise<string> {
    const { createHash } = await import('node:crypto')
    const name = createHash('sha256')
      .update(JSON.stringify([owner, id]))
      .digest('hex')
      .slice(0, 32)
    return path.join(folder, `${name}.${ID.exec(id)?.[1] ?? 'txt'}`)
  }

  async function makeRoom(bytes: number, files: number): Promise<void> {
    const names = (await readdir(folder).catch(() => [])).filter((name) => FILE_NAME.test(name))
    const found = await Promise.all(
      names.map(async (name) => ({ name, stats: await stat(path.join(folder, name)).catch(() => undefined) })),
    )
    for (const { name, stats } of found.sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))) {
      if (!stats) continue
      bytes += stats.size
      if (bytes > maxBytes || ++files > MAX_SAVED_RESULTS || isExpired(stats)) {
        await rm(path.join(folder, name), { force: true })
      }
    }
  }

  async function write(file: string, data: string | Uint8Array, size: number): Promise<void> {
    await mkdir(folder, { recursive: true, mode: 0o700 })
    await chmod(folder, 0o700)
    await makeRoom(size, 1)
    await writeFile(file, data, { mode: 0o600, flag: 'wx' })
    await utimes(file, clock.now() / 1000, clock.now() / 1000)
  }

  async function using<T>(owner: string, id: string, use: (file: FileHandle, size: number) => Promise<T>) {
    if (!ID.test(id)) return undefined
    const file = await open(await pathOf(owner, id)).catch((error: unknown) => {
      if (systemCode(error) !== 'ENOENT') throw error
    })
    if (!file) return undefined
    try {
      const stats = await file.stat()
      return isExpired(stats) ? undefined : await use(file, stats.size)
    } finally {
      await file.close()
    }
  }

  const sweep = () => inTurn(() => makeRoom(0, 0))

  return {
    async save(owner, content) {
      const data = typeof content === 'string' ? content : content.bytes
      const size = Buffer.byteLength(data)
      if (size > maxBytes) {
        throw new McpmoorError('not-saved', `its ${size} bytes exceed the ${maxBytes} that saved results may take`)
      }
      const { randomBytes } = await import('node:crypto')
      const name = randomBytes(12).toString('hex')
      const wanted = typeof content === 'string' ? name : `${name}.${content.extension}`
      const id = ID.test(wanted) ? wanted : `${name}.bin`
      const file = await pathOf(owner, id)
      await inTurn(() => write(file, data, size)).catch(async (cause: unknown) => {
        await rm(file, { force: true }).catch(() => {})
        const full = ['ENOSPC', 'EDQUOT'].includes(systemCode(cause) ?? '')
        throw new McpmoorError('not-saved', full ? 'the disk is full' : messageOf(cause), {
          hint: `Make sure that ${folder} can be written and has room.`,
          cause,
        })
      })
      // A sweep that fails is made up for by the next one.
      timer ??= setInterval(() => void sweep().catch(() => {}), SWEEP_INTERVAL_MS).unref()
      return { id, path: file, size }
    },
    ...resultReader(using),
    sweep,
    close: () => clearInterval(timer),
  }
}
