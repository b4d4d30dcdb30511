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
