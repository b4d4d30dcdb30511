import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Signal } from './signal.ts'

/** Where time comes from, so that a test can move it. */
export interface Clock {
  /** Milliseconds on a steady clock, for limits and durations. Setting the system's time does not move it. */
  now(): number
  /** Milliseconds since 1970, for what is stored or shown. Without it, `now` serves. */
  date?(): number
  /** Runs `task` after `ms`, and returns a function that calls it off. A `background` timer keeps no process alive. */
  after(ms: number, task: () => void, options?: { background?: boolean }): () => void
}

/** Node fires a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1

const PROMOTE_MS = 1000

/** A long timer that has not been set yet, in a ring with the others. */
interface Deferred {
  previous: Deferred
  next: Deferred
  set(): void
}

const deferred = {} as Deferred
deferred.previous = deferred.next = deferred
let promotion: NodeJS.Timeout | undefined

function promote(): void {
  promotion = undefined
  for (let timer = deferred.next; timer !== deferred; timer = timer.next) timer.set()
  deferred.previous = deferred.next = deferred
}

/** Each call has long time limits, and nearly all end within a second. Only the others are worth one of Node's timers. */
function afterLong(ms: number, task: () => void): () => void {
  const due = process.uptime() * 1000 + ms
  let real: NodeJS.Timeout | undefined | null
  const set = () => (real = setTimeout(task, Math.min(due - process.uptime() * 1000, MAX_TIMER_MS)).unref())
  const timer: Deferred = { previous: deferred.previous, next: deferred, set }
  deferred.previous.next = timer
  deferred.previous = timer
  promotion ??= setTimeout(promote, PROMOTE_MS).unref()
  return () => {
    if (real === undefined) {
      timer.previous.next = timer.next
      timer.next.previous = timer.previous
    } else if (real) clearTimeout(real)
    real = null
    // Once in the old heap, it would keep every later one alive through its neighbours.
    timer.previous = timer.next = timer
  }
}

export const systemClock: Clock = {
  now: () => Math.round(process.uptime() * 1000),
  date: () => Date.now(),
  after(ms, task, options) {
    if (options?.background && ms > 2 * PROMOTE_MS) return afterLong(ms, task)
    const timer = setTimeout(task, Math.min(ms, MAX_TIMER_MS))
    if (options?.background) timer.unref()
    return () => clearTimeout(timer)
  },
}

export const dateOf = (clock: Clock): number => clock.date?.() ?? clock.now()

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function sleep(clock: Clock, ms: number, signal?: Signal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve()
    const cancel = clock.after(ms, finish)
    signal?.addEventListener('abort', finish)
    function finish() {
      cancel()
      signal?.removeEventListener('abort', finish)
      resolve()
    }
  })
}

/** The value of `work`, or `undefined` once `ms` have passed. An abort throws. Either way, `work` goes on. */
export function within<T>(work: Promise<T>, clock: Clock, ms?: number, signal?: Signal): Promise<T | undefined> {
  if (ms === undefined && !signal) return work
  let release = () => {}
  const ended = new Promise<undefined>((resolve, reject) => {
    const abort = () => reject(new McpmoorError('cancelled', 'the wait was cancelled'))
    if (signal?.aborted) return abort()
    const cancel = ms === undefined ? undefined : clock.after(Math.max(ms, 0), () => resolve(undefined))
    signal?.addEventListener('abort', abort)
    release = () => {
      cancel?.()
      signal?.removeEventListener('abort', abort)
    }
  })
  return Promise.race([work, ended]).finally(release)
}

/** For work whose failure is reported elsewhere, or changes nothing. */
export const ignore = (): undefined => undefined
