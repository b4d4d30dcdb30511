import { randomUUID } from 'node:crypto'
import { createWriteStream, existsSync, lstatSync } from 'node:fs'
import { mkdir, readdir, readFile, rename, rm, stat } from 'node:fs/promises'
import path from 'node:path'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { crc32 } from 'node:zlib'
import { McpmoorError, messageOf, oneLine, spelledOut, systemCode } from '@mcpmoor/diagnostics'
import { makeFolder } from '@mcpmoor/store'
import { reasonOf } from '@mcpmoor/store/internal'
import yauzl, { type Entry, type ZipFile } from 'yauzl'
import { unusable } from '../shape.ts'

const MB = 2 ** 20
export const MAX_ARCHIVE_BYTES = 512 * MB
const MAX_UNPACKED_BYTES = 1024 * MB
/** Folders count too, since one long name can make hundreds. */
const MAX_FILES = 100_000
const [MAX_PATH_BYTES, MAX_NAME_BYTES] = [1024, 255]
/** Code and data shrink some five times. An archive that is small unpacked may shrink as much as it likes. */
const MAX_RATIO = 100
const SMALL_BYTES = 32 * MB
const WRITES_AT_ONCE = 16
/** A folder that a killed process left half filled is deleted after this long. */
const ABANDONED_MS = 3_600_000
const PARTIAL = '.partial-'

const [TYPE_BITS, FILE, FOLDER] = [0o170000, 0o100000, 0o040000]
/** Windows reads these as a stream of another file, a device, or a name with its ending cut off. */
const ODD_ON_WINDOWS = /[:*?"<>|]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.[^/]*)?(\/|$)/i

/** A ZIP file whose names and sizes have been checked. */
export interface Archive {
  /** The paths of its files, with `/` between folders. */
  files: string[]
  read(file: string, maxBytes: number): Promise<Buffer>
  /** Makes `folder`, whole or not at all. In one that exists, it restores the files that are gone or have changed. */
  unpack(folder: string, options?: { executable?: string[]; signal?: AbortSignal }): Promise<void>
}

const modeOf = (entry: Entry) => entry.externalFileAttributes >>> 16

/** `mcpb sign` appends a block, which some of its versions declare as the archive's comment and others do not. */
function openZip(bytes: Buffer): Promise<ZipFile> {
  const open = (part: Buffer) => yauzl.fromBufferPromise(part, { strictFileNames: true })
  return open(bytes).catch((error: unknown) => {
    const start = bytes.lastIndexOf('MCPB_SIG_V1')
    if (start < 0) throw error
    return open(bytes.subarray(0, start))
  })
}

/** The files of an archive. The library refuses absolute names, `..`, backslashes, and data that outgrows its size. */
async function listFiles(zip: ZipFile, archiveBytes: number, what: string): Promise<Map<string, Entry>> {
  const tooLarge = (why: string) => new McpmoorError('limit-exceeded', `${what} is too large: ${why}`)
  if (zip.entryCount > MAX_FILES) throw tooLarge(`it holds more than ${MAX_FILES} files`)
  const files = new Map<string, Entry>()
  const folders = new Set(['.'])
  let size = 0
  for await (const entry of zip.eachEntry()) {
    const name = path.posix.normalize(entry.fileName)
    const refuse = (why: string) => unusable(what, `${spelledOut(name.slice(0, 200))} ${why}`)
    const type = modeOf(entry) & TYPE_BITS
    if (![0, FILE, FOLDER].includes(type)) throw refuse('is a link or a device')
    if (name.endsWith('/') || type === FOLDER) continue
    if (name === '.' || /\p{Cc}/u.test(name) || (process.platform === 'win32' && ODD_ON_WINDOWS.test(name)))
      throw refuse('is no name for a file')
    const isLong = (text: string, limit: number) => Buffer.byteLength(text) > limit
    if (isLong(name, MAX_PATH_BYTES) || name.split('/').some((part) => isLong(part, MAX_NAME_BYTES)))
      throw refuse('has too long a name')
    if (files.has(name)) throw refuse('is in it twice')
    if (!entry.canDecodeFileData()) throw refuse('is encrypted, or compressed in an unusual way')
    files.set(name, entry)
    for (let above = name; !folders.has((above = path.posix.dirname(above)));) folders.add(above)
    if (files.size + folders.size > MAX_FILES) throw tooLarge(`it holds more than ${MAX_FILES} files and folders`)
    size += entry.uncompressedSize
    if (size > MAX_UNPACKED_BYTES) throw tooLarge(`it unpacks to more than ${MAX_UNPACKED_BYTES / MB} MB`)
    if (size > Math.max(SMALL_BYTES, archiveBytes * MAX_RATIO))
      throw tooLarge(`it unpacks to more than ${MAX_RATIO} times its size`)
  }
  return files
}

async function* contentOf(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  let checksum = 0
  for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
    if (chunk.length > 0) checksum = crc32(chunk, checksum)
    yield chunk
  }
  if (checksum !== entry.crc32) throw new Error(`${entry.fileName} is damaged`)
}

/** Clears the places of the files in `folder` that are not as in the archive, and gives those. No link is followed. */
async function clearDamaged(folder: string, files: Map<string, Entry>): Promise<[string, Entry][]> {
  const cleared: [string, Entry][] = []
  for (const [name, entry] of files) {
    let [place, found] = [folder, lstatSync(folder, { throwIfNoEntry: false })]
    const parts = name.split('/')
    while (parts.length > 0 && (place === folder || found?.isDirectory())) {
      place = path.join(place, parts.shift() ?? '')
      found = lstatSync(place, { throwIfNoEntry: false })
    }
    const fits = parts.length === 0 && found?.isFile() && found.size === entry.uncompressedSize
    if (fits && (found?.size === 0 || crc32(await readFile(place)) === entry.crc32)) continue
    await rm(place, { recursive: true, force: true })
    cleared.push([name, entry])
  }
  return cleared
}

async function deleteAbandoned(parent: string): Promise<void> {
  for (const name of (await readdir(parent)).filter((one) => one.startsWith(PARTIAL))) {
    const changed = (await stat(path.join(parent, name)).catch(() => undefined))?.mtimeMs ?? Infinity
    if (Date.now() - changed > ABANDONED_MS) await rm(path.join(parent, name), { recursive: true, force: true })
  }
}

/** Checks an archive without writing anything. `what` names it in errors. */
export async function openArchive(bytes: Buffer, what: string): Promise<Archive> {
  const damaged = (error: unknown): never => {
    throw error instanceof McpmoorError ? error : unusable(what, oneLine(messageOf(error)).slice(0, 300))
  }
  const zip = await openZip(bytes).catch(() => {
    throw new McpmoorError('invalid-config', `${what} is no ZIP archive, or is cut short`, {
      hint: 'download it again',
    })
  })
  const files = await listFiles(zip, bytes.length, what).catch(damaged)

  async function fill(folder: string, queue: [string, Entry][], executable: string[], signal?: AbortSignal) {
    async function writeNext(): Promise<void> {
      for (let next; (next = queue.pop());) {
        signal?.throwIfAborted()
        const [name, entry] = next
        const file = path.join(folder, name)
        await mkdir(path.dirname(file), { recursive: true })
        const mode = modeOf(entry) & 0o111 || executable.includes(name) ? 0o755 : 0o644
        // `wx` also refuses two names that only this file system takes for one.
        await pipeline(contentOf(zip, entry), createWriteStream(file, { flags: 'wx', mode }))
      }
    }
    const writers = Array.from({ length: WRITES_AT_ONCE }, writeNext)
    await Promise.all(writers).finally(() => ((queue.length = 0), Promise.allSettled(writers)))
  }

  return {
    files: [...files.keys()],
    async read(file, maxBytes) {
      const entry = files.get(file)
      if (!entry) throw unusable(what, `it has no ${file} at its top`)
      if (entry.uncompressedSize > maxBytes) throw unusable(what, `its ${file} is larger than ${maxBytes / MB} MB`)
      return buffer(contentOf(zip, entry)).catch(damaged)
    },
    async unpack(folder, { executable = [], signal } = {}) {
      const exists = existsSync(folder)
      const partial = path.join(path.dirname(folder), PARTIAL + randomUUID())
      try {
        if (exists) return await fill(folder, await clearDamaged(folder, files), executable, signal)
        makeFolder(partial, 0o700)
        await deleteAbandoned(path.dirname(folder))
        await fill(partial, [...files], executable, signal)
        await rename(partial, folder)
      } catch (error) {
        if (signal?.aborted) throw new McpmoorError('cancelled', 'cancelled')
        // Another process has unpacked the same archive meanwhile.
        if (!exists && existsSync(folder)) return
        const code = systemCode(error) ?? ''
        if (/^(EEXIST|ENOTDIR|EISDIR)$/.test(code) && existsSync(partial))
          throw unusable(what, 'two of its files have the same place')
        if (!/^E[A-Z]+$/.test(code)) damaged(error)
        throw new McpmoorError('not-saved', `${what} was not unpacked to ${folder}: ${oneLine(reasonOf(error))}`)
      } finally {
        await rm(partial, { recursive: true, force: true }).catch(() => {})
      }
    },
  }
}
