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

export const systemClock: Clock = {
  now: () => Math.round(process.uptime() * 1000),
  date: () => Date.now(),
  after(ms, task, options) {
    const timer = setTimeout(task, Math.min(ms, MAX_TIMER_MS))
    if (options?.background) timer.unref()
    return () => clearTimeout(timer)
  },
}

export const dateOf = (clock: Clock): number => clock.date?.() ?? clock.now()

/** One background timer for many time limits. Nearly every call ends long before its limits, and so sets no timer. */
export class SharedTimer {
  readonly #clock: Clock
  readonly #check: (now: number) => void
  #due = Infinity
  #cancel: (() => void) | undefined

  /** `check` acts on the limits that have passed, and calls `wakeBy` for each of the others. */
  constructor(clock: Clock, check: (now: number) => void) {
    this.#clock = clock
    this.#check = check
  }

  /** Has `check` run at the time `due`, or sooner. */
  wakeBy(due: number): void {
    if (due >= this.#due) return
    this.stop()
    this.#due = due
    this.#cancel = this.#clock.after(Math.max(due - this.#clock.now(), 0), this.#wake, { background: true })
  }

  stop(): void {
    this.#cancel?.()
    this.#due = Infinity
  }

  readonly #wake = (): void => {
    this.#due = Infinity
    this.#check(this.#clock.now())
  }
}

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
