// A file that is a mount point cannot be replaced, only overwritten, and a kill can stop that half-way. So its old and
// new content go into an undo file first: one line of JSON, then the old bytes, then the new.
import fs from 'node:fs'
import path from 'node:path'
import { systemCode } from '@mcpmoor/diagnostics'
import { withFreeLock, withLock } from './lock.ts'

const FORMAT_VERSION = 1
const MAX_LINKS = 40
/** Leaves room for our endings in the 255 bytes of a file name. */
const MAX_STEM_BYTES = 200
/** No write takes this long, so the writer's pid has gone to another process. */
const MAX_WRITE_MS = 10_000

interface Header {
  version: number
  pid: number
  inode: number
  before: number
  after: number
}

/** The file that a write must replace so that symbolic links stay links, even one that leads nowhere yet. */
export function linkTarget(file: string): string {
  for (let hops = 0; hops < MAX_LINKS && fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink(); hops++) {
    file = path.resolve(fs.realpathSync.native(path.dirname(file)), fs.readlinkSync(file))
  }
  return file
}

/** The path of a file of ours beside `target`. */
export function beside(target: string, ending: string): string {
  const stem = Buffer.from(path.basename(target)).subarray(0, MAX_STEM_BYTES).toString()
  return path.join(path.dirname(target), `${stem}.mcpmoor-${ending}`)
}

function withFile(descriptor: number, work: (descriptor: number) => void): void {
  try {
    work(descriptor)
  } finally {
    fs.closeSync(descriptor)
  }
}

/** The file grows first, so a full disk stops the write before an old byte changes. */
export function overwrite(file: string, bytes: Uint8Array): void {
  withFile(fs.openSync(file, fs.constants.O_RDWR | fs.constants.O_NOFOLLOW), (descriptor) => {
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

/** Overwrites `target` so that `restoreTornFile` can undo a write that stopped half-way. */
export async function writeInPlace(target: string, bytes: Uint8Array, confirm?: () => boolean): Promise<boolean> {
  const undo = beside(target, 'undo')
  if (fs.existsSync(undo)) await withLock(undo, () => rollBack(target, undo))
  if (confirm && !confirm()) return false
  const old = fs.readFileSync(target)
  const { ino: inode } = fs.statSync(target)
  const header: Header = { version: FORMAT_VERSION, pid: process.pid, inode, before: old.length, after: bytes.length }
  const descriptor = fs.openSync(undo, 'wx', 0o600)
  try {
    withFile(descriptor, () => {
      fs.writeFileSync(descriptor, Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), old, bytes]))
      fs.fsyncSync(descriptor)
    })
    overwrite(target, bytes)
  } catch (error) {
    rollBack(target, undo)
    throw error
  }
  fs.rmSync(undo, { force: true })
  return true
}

/** `old` is set if the file is torn: neither the old content nor the new, and yet made of nothing else. */
function inspect(target: string, undo: string): { pid?: number; old?: Buffer } {
  const record = fs.readFileSync(undo)
  const start = record.indexOf('\n') + 1
  if (start === 0) return {}
  const { version, pid, inode, before, after } = JSON.parse(record.toString('utf8', 0, start)) as Header
  if (version !== FORMAT_VERSION) throw new Error(`${undo} has another format`)
  const { ino, size } = fs.statSync(target)
  // An undo file that was copied here, as by a checkout, names another inode.
  if (record.length !== start + before + after || ino !== inode || size < before) return { pid }
  const [old, next] = [record.subarray(start, start + before), record.subarray(start + before)]
  const now = fs.readFileSync(target)
  const torn = !now.equals(old) && !now.equals(next) && now.every((byte, at) => byte === old[at] || byte === next[at])
  return { pid, old: torn ? old : undefined }
}

function rollBack(target: string, undo: string): void {
  if (!fs.existsSync(undo)) return
  const { old } = inspect(target, undo)
  if (old) overwrite(target, old)
  fs.rmSync(undo, { force: true })
}

/** Whether a process has that id, be it of another user. */
export function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0)
  } catch (error) {
    return systemCode(error) === 'EPERM'
  }
}

/**
 * Undoes a write in place that was killed. A file that anybody has saved since is left alone. Returns the old content
 * of a file that was torn, also where its writer is still at work or the disk is read-only, so that it cannot be mended.
 */
export function restoreTornFile(file: string): Buffer | undefined {
  let found: ReturnType<typeof inspect> = {}
  try {
    const target = linkTarget(file)
    const undo = beside(target, 'undo')
    const stats = fs.lstatSync(undo, { throwIfNoEntry: false })
    // Only one that this user made counts, and never one that others may write.
    if (!stats?.isFile() || (process.getuid && (stats.uid !== process.getuid() || stats.mode & 0o077))) return undefined
    found = inspect(target, undo)
    const mayBeWriting = !found.pid || (found.pid !== process.pid && isRunning(found.pid))
    const atWork = Math.abs(Date.now() - stats.mtimeMs) < MAX_WRITE_MS && mayBeWriting
    const isSame = () => fs.lstatSync(undo).mtimeMs === stats.mtimeMs
    if (!atWork) withFreeLock(undo, () => isSame() && rollBack(target, undo))
  } catch {
    // The caller's own read reports a file that cannot be read, and the next one tries again.
  }
  return found.old
}
