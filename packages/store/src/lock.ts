// The lock is an empty folder beside the file, kept fresh by its time of change. Claude Code locks `~/.claude.json`
// that way, through proper-lockfile. That library installs signal handlers, and lets two waiters both take a stale lock.
import { mkdirSync, rmdirSync, type Stats, statSync, utimesSync } from 'node:fs'
import path from 'node:path'
import { McpmoorError, systemCode } from '@mcpmoor/diagnostics'

/** A lock that nobody has touched for this long belongs to a dead process. It is proper-lockfile's default. */
const STALE_MS = 10_000
const TOUCH_MS = 1000
const DEFAULT_WAIT_MS = 60_000
/** A queue that moves is waited for this many times longer than one holder is. */
const QUEUE_FACTOR = 8
const MAX_PAUSE_MS = 100

export interface LockOptions {
  /** How long to wait for one holder. */
  waitMs?: number
  signal?: AbortSignal
}

export interface Lock {
  /** Whether it was taken from a process that died. */
  readonly recovered: boolean
  /** False if this process stood still for so long that another took the lock. */
  isHeld(): boolean
}

/** A steady clock. The first use of `performance` would load a dozen of Node's modules. */
const elapsedMs = () => process.uptime() * 1000
const look = (folder: string) => statSync(folder, { throwIfNoEntry: false })
const isStale = (stats?: Stats) => stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > STALE_MS

function tryMake(folder: string): boolean {
  try {
    mkdirSync(folder)
    return true
  } catch (error) {
    if (systemCode(error) === 'EEXIST') return false
    throw error
  }
}

function removeFolder(folder: string): void {
  try {
    rmdirSync(folder)
  } catch (error) {
    if (systemCode(error) !== 'ENOENT') throw error
  }
}

/** A second lock lets one waiter at a time clear the first, so that none removes a lock that was just taken. */
function clearStale(folder: string): boolean {
  const guard = `${folder}.clearing`
  if (!tryMake(guard)) {
    if (isStale(look(guard))) removeFolder(guard)
    return false
  }
  try {
    const stale = isStale(look(folder))
    if (stale) removeFolder(folder)
    return stale
  } finally {
    removeFolder(guard)
  }
}

async function acquire(file: string, folder: string, { waitMs = DEFAULT_WAIT_MS, signal }: LockOptions) {
  const start = elapsedMs()
  let holder = { born: NaN, seen: start }
  let recovered = false
  for (let attempt = 1; ; attempt++) {
    if (signal?.aborted) throw new McpmoorError('cancelled', `the wait for ${file} was cancelled`)
    if (tryMake(folder)) return recovered
    const stats = look(folder)
    if (isStale(stats) && clearStale(folder)) {
      recovered = true
      continue
    }
    const now = elapsedMs()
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
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 })
  const recovered = await acquire(file, folder, options)
  let touched = look(folder)?.mtimeMs
  const isHeld = () => touched !== undefined && look(folder)?.mtimeMs === touched
  const timer = setInterval(() => {
    try {
      if (!isHeld()) return
      utimesSync(folder, new Date(), new Date())
      touched = look(folder)?.mtimeMs
    } catch {
      // The lock then goes stale, which `isHeld` reports if another process takes it.
    }
  }, TOUCH_MS).unref()
  try {
    return await work({ recovered, isHeld })
  } finally {
    clearInterval(timer)
    if (isHeld()) removeFolder(folder)
  }
}
