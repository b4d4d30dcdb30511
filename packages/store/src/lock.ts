// The lock is an empty folder beside the file, kept fresh by its time of change. Claude Code locks `~/.claude.json`
// that way, through proper-lockfile. That library installs signal handlers, and lets two waiters both take a stale lock.
import fs, { type Stats } from 'node:fs'
import path from 'node:path'
import { McpmoorError, systemCode } from '@mcpmoor/diagnostics'
import { makeFolder } from './make-folder.ts'
import { isDiskFull, notSaved } from './system-error.ts'

/** A lock that nobody has touched for this long belongs to a dead process. It is proper-lockfile's default. */
const STALE_MS = 10_000
const TOUCH_MS = 1000
/** A step of the wall clock makes a lock look old, so one that does is first watched for its holder's next touch. */
const WATCH_MS = 2 * TOUCH_MS
const DEFAULT_WAIT_MS = 60_000
/** A queue that moves is waited for this many times longer than one holder is. */
const QUEUE_FACTOR = 8
const MAX_PAUSE_MS = 100

export interface LockOptions {
  /** How long to wait for one holder. */
  waitMs?: number
  signal?: AbortSignal
  /** A folder takes room on most disks. On a full one, lock with an empty file; only mcpmoor can clear that. */
  evenIfFull?: boolean
}

export interface Lock {
  /** Whether it was taken from a process that died. */
  readonly recovered: boolean
  /** False if this process stood still for so long that another took the lock. */
  isHeld(): boolean
}

/** A steady clock. The first use of `performance` would load a dozen of Node's modules. */
const elapsedMs = () => process.uptime() * 1000
const look = (folder: string) => fs.statSync(folder, { throwIfNoEntry: false })
const looksOld = (stats?: Stats) => stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > STALE_MS

function tryMake(folder: string, evenIfFull = false): boolean {
  try {
    try {
      fs.mkdirSync(folder)
    } catch (error) {
      if (!evenIfFull || !isDiskFull(error)) throw error
      fs.closeSync(fs.openSync(folder, 'wx', 0o600))
    }
    return true
  } catch (error) {
    if (systemCode(error) === 'EEXIST') return false
    throw error
  }
}

function remove(folder: string): void {
  try {
    if (look(folder)?.isFile()) fs.unlinkSync(folder)
    else fs.rmdirSync(folder)
  } catch (error) {
    if (systemCode(error) !== 'ENOENT') throw error
  }
}

/** Runs a short `work` if nobody holds the lock `folder`. One that looks old is cleared for the next try. */
function ifFree<T>(folder: string, work: () => T, evenIfFull?: boolean): T | undefined {
  if (!tryMake(folder, evenIfFull)) return void (looksOld(look(folder)) && remove(folder))
  try {
    return work()
  } finally {
    remove(folder)
  }
}

/** Runs a short `work` under the lock on `file`, or not at all if that is held. */
export const withFreeLock = <T>(file: string, work: () => T): T | undefined => ifFree(`${file}.lock`, work, true)

/** A second lock lets one waiter at a time clear the first, so that none removes a lock that was just taken. */
function clearStale(folder: string, touched: number, evenIfFull?: boolean): boolean {
  const clear = () => look(folder)?.mtimeMs === touched && (remove(folder), true)
  return ifFree(`${folder}.clearing`, clear, evenIfFull) ?? false
}

async function acquire(file: string, folder: string, { waitMs = DEFAULT_WAIT_MS, signal, evenIfFull }: LockOptions) {
  makeFolder(path.dirname(file), 0o700)
  const start = elapsedMs()
  let holder = { born: NaN, seen: start }
  let touch = { at: NaN, seen: start }
  let recovered = false
  for (let attempt = 1; ; attempt++) {
    if (signal?.aborted) throw new McpmoorError('cancelled', `the wait for ${file} was cancelled`)
    if (tryMake(folder, evenIfFull)) return recovered
    const stats = look(folder)
    const now = elapsedMs()
    if (stats && stats.mtimeMs !== touch.at) touch = { at: stats.mtimeMs, seen: now }
    const stale = now - touch.seen >= (looksOld(stats) ? WATCH_MS : STALE_MS)
    if (stale && clearStale(folder, touch.at, evenIfFull)) {
      recovered = true
      continue
    }
    if (stats && stats.birthtimeMs !== holder.born) holder = { born: stats.birthtimeMs, seen: now }
    if (now - holder.seen >= waitMs || now - start >= waitMs * QUEUE_FACTOR) {
      throw new McpmoorError('not-saved', `${file} was not saved: another program holds its lock`, {
        hint: `try again; the lock is ${folder}`,
      })
    }
    await new Promise((resolve) => setTimeout(resolve, Math.random() * Math.min(MAX_PAUSE_MS, attempt * 5)))
  }
}

/**
 * Runs `work` while no other process, and no other caller in this one, holds the lock on `file`. The file need not
 * exist; a missing folder is made for its owner only. The lock of a killed process is free again after ten seconds.
 */
export async function withLock<T>(
  file: string,
  work: (lock: Lock) => T | Promise<T>,
  options: LockOptions = {},
): Promise<T> {
  const folder = `${file}.lock`
  const recovered = await acquire(file, folder, options).catch((error: unknown) => {
    throw error instanceof McpmoorError ? error : notSaved(file, error)
  })
  let touched = look(folder)?.mtimeMs
  const isHeld = () => touched !== undefined && look(folder)?.mtimeMs === touched
  const timer = setInterval(() => {
    try {
      if (!isHeld()) return
      fs.utimesSync(folder, new Date(), new Date())
      touched = look(folder)?.mtimeMs
    } catch {
      // The lock then goes stale, which `isHeld` reports if another process takes it.
    }
  }, TOUCH_MS).unref()
  try {
    return await work({ recovered, isHeld })
  } finally {
    clearInterval(timer)
    try {
      if (isHeld()) remove(folder)
    } catch {
      // The disk has turned read-only. The lock goes stale, and the outcome of `work` still stands.
    }
  }
}
