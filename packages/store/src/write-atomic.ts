import fs from 'node:fs'
import path from 'node:path'
import { promisify } from 'node:util'
import { systemCode } from '@mcpmoor/diagnostics'
import { beside, linkTarget, writeInPlace } from './in-place.ts'
import { makeFolder } from './make-folder.ts'

export interface WriteOptions {
  /** The mode of a new file; for its owner only by default. A file that exists keeps its own. */
  mode?: number
  /** Sets `mode` on a file that exists too. */
  forceMode?: boolean
  /** False skips the wait for the disk, for a file that can be rebuilt. */
  durable?: boolean
  /** False takes the path as it is, and refuses a symbolic link. */
  followLinks?: boolean
  /** Asked at the last moment. False leaves the file as it is. */
  confirm?: () => boolean
}

const OWNER_ONLY = 0o600
const TEMPORARY = 'tmp.'
/** On Windows a rename fails while a virus scanner or another reader has the file open. */
const WINDOWS_RENAME_TRIES = 10

/** A new folder is as private as the file that it is made for. */
export function makeFolderFor(file: string, mode = OWNER_ONLY): void {
  makeFolder(path.dirname(file), mode & 0o044 ? 0o777 : 0o700)
}

function keepOwner(descriptor: number, { uid, gid }: fs.Stats): void {
  try {
    fs.fchownSync(descriptor, uid, gid)
  } catch {
    // Only root can give a file away, and only root would otherwise take it from its owner unasked.
  }
}

/** Resolves to false for a file that is a mount point. */
async function replace(temporary: string, target: string): Promise<boolean> {
  for (let attempt = 1; ; attempt++) {
    try {
      fs.renameSync(temporary, target)
      return true
    } catch (error) {
      const code = systemCode(error) ?? ''
      const passing = process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(code)
      if (passing && attempt < WINDOWS_RENAME_TRIES) await new Promise((resolve) => setTimeout(resolve, attempt * 20))
      else if (code === 'EBUSY' || code === 'EXDEV') return false
      else throw error
    }
  }
}

async function write(file: string, bytes: Uint8Array, options: WriteOptions): Promise<boolean> {
  const { mode = OWNER_ONLY, forceMode = false, durable = true, followLinks = true, confirm } = options
  const target = followLinks ? linkTarget(file) : file
  const old = fs.lstatSync(target, { throwIfNoEntry: false })
  if (old && !old.isFile()) throw new Error('it is no regular file')
  if (old) fs.accessSync(target, fs.constants.W_OK)
  else makeFolderFor(target, mode)
  const temporary = beside(target, `${TEMPORARY}${process.pid}.${Math.random().toString(16).slice(2)}`)
  const descriptor = fs.openSync(temporary, 'wx', old ? 0o600 : mode)
  try {
    try {
      if (old) keepOwner(descriptor, old)
      if (old) fs.fchmodSync(descriptor, forceMode ? mode : old.mode & 0o7777)
      fs.writeFileSync(descriptor, bytes)
      if (durable) await promisify(fs.fsync)(descriptor)
    } finally {
      fs.closeSync(descriptor)
    }
    if (confirm && !confirm()) return false
    if (await replace(temporary, target)) return true
  } finally {
    if (fs.existsSync(temporary)) fs.unlinkSync(temporary)
  }
  return writeInPlace(target, bytes, confirm)
}

/**
 * Replaces a file so that a reader, a crash or a full disk finds it whole, old or new. Its mode, owner and symbolic
 * links stay. Resolves to false if `confirm` said no. It takes no lock, and throws the system's own errors, with `file`
 * as their `path`.
 */
export async function writeAtomic(
  file: string,
  data: string | Uint8Array,
  options: WriteOptions = {},
): Promise<boolean> {
  try {
    return await write(file, typeof data === 'string' ? Buffer.from(data) : data, options)
  } catch (error) {
    throw systemCode(error) ? Object.assign(error as Error, { path: file }) : error
  }
}

/** Removes the copies that a killed writer left beside `file`. Call it only under the file's lock. */
export function removeLeftovers(file: string): void {
  const target = linkTarget(file)
  const folder = path.dirname(target)
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    if (name.startsWith(path.basename(beside(target, TEMPORARY)))) fs.rmSync(path.join(folder, name), { force: true })
  }
}
