import fs from 'node:fs'
import path from 'node:path'
import { systemCode } from '@mcpmoor/diagnostics'
import { realPath } from './checkout.ts'

export interface WriteOptions {
  /** The mode of a new file; for its owner only by default. A file that exists keeps its own. */
  mode?: number
  /** Sets `mode` on a file that exists too. */
  forceMode?: boolean
  /** False skips the wait for the disk, for a file that can be rebuilt. */
  durable?: boolean
  /** Asked at the last moment. False leaves the file as it is. */
  confirm?: () => boolean
}

const OWNER_ONLY = 0o600
const TEMPORARY = '.mcpmoor-tmp.'
const MAX_LINKS = 40
/** On Windows a rename fails while a virus scanner or another reader has the file open. */
const WINDOWS_RENAME_TRIES = 10

/** The file that a write must replace so that symbolic links stay links, even one that leads nowhere yet. */
function targetOf(file: string): string {
  for (let hops = 0; hops < MAX_LINKS && fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink(); hops++) {
    file = path.resolve(realPath(path.dirname(file)), fs.readlinkSync(file))
  }
  return file
}

/** A new folder is as private as the file that it is made for. */
export function makeFolderFor(file: string, mode = OWNER_ONLY): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: mode & 0o044 ? 0o777 : 0o700 })
}

function withFile(descriptor: number, work: (descriptor: number) => void): void {
  try {
    work(descriptor)
  } finally {
    fs.closeSync(descriptor)
  }
}

function keepOwner(descriptor: number, { uid, gid }: fs.Stats): void {
  try {
    fs.fchownSync(descriptor, uid, gid)
  } catch {
    // Only root can give a file away, and only root would otherwise take it from its owner unasked.
  }
}

/** For a file that is a mount point. It grows first, so a full disk stops the write before an old byte changes. */
function writeInPlace(target: string, bytes: Uint8Array): void {
  withFile(fs.openSync(target, 'r+'), (descriptor) => {
    const write = (start: number, end: number) => {
      for (let at = start; at < end;) at += fs.writeSync(descriptor, bytes, at, end - at, at)
    }
    const { size } = fs.fstatSync(descriptor)
    try {
      write(size, bytes.length)
    } catch (error) {
      fs.ftruncateSync(descriptor, size)
      throw error
    }
    write(0, Math.min(size, bytes.length))
    fs.ftruncateSync(descriptor, bytes.length)
    fs.fsyncSync(descriptor)
  })
}

async function replace(temporary: string, target: string, bytes: Uint8Array): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return fs.renameSync(temporary, target)
    } catch (error) {
      const code = systemCode(error) ?? ''
      const passing = process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(code)
      if (passing && attempt < WINDOWS_RENAME_TRIES) await new Promise((resolve) => setTimeout(resolve, attempt * 20))
      else if (code === 'EBUSY' || code === 'EXDEV') return writeInPlace(target, bytes)
      else throw error
    }
  }
}

/**
 * Replaces a file so that a reader, a crash or a full disk finds it whole, old or new. Its mode, owner and symbolic
 * links stay. Resolves to false if `confirm` said no. It takes no lock, and throws the system's own errors.
 */
export async function writeAtomic(
  file: string,
  data: string | Uint8Array,
  options: WriteOptions = {},
): Promise<boolean> {
  const { mode = OWNER_ONLY, forceMode = false, durable = true, confirm } = options
  const target = targetOf(file)
  const old = fs.statSync(target, { throwIfNoEntry: false })
  if (old && !old.isFile()) throw new Error('it is no regular file')
  if (old) fs.accessSync(target, fs.constants.W_OK)
  else makeFolderFor(target, mode)
  const bytes = typeof data === 'string' ? Buffer.from(data) : data
  const temporary = `${target}${TEMPORARY}${process.pid}.${Math.random().toString(16).slice(2)}`
  try {
    withFile(fs.openSync(temporary, 'wx', old ? 0o600 : mode), (descriptor) => {
      if (old) keepOwner(descriptor, old)
      if (old) fs.fchmodSync(descriptor, forceMode ? mode : old.mode & 0o7777)
      fs.writeFileSync(descriptor, bytes)
      if (durable) fs.fsyncSync(descriptor)
    })
    if (confirm && !confirm()) return false
    await replace(temporary, target, bytes)
    return true
  } finally {
    if (fs.existsSync(temporary)) fs.unlinkSync(temporary)
  }
}

/** Removes the copies that a killed writer left beside `file`. Call it only under the file's lock. */
export function removeLeftovers(file: string): void {
  const target = targetOf(file)
  const folder = path.dirname(target)
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    if (name.startsWith(path.basename(target) + TEMPORARY)) fs.rmSync(path.join(folder, name), { force: true })
  }
}
