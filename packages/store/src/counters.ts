/** At most `calls` within a window, which opens with the first call after the last window has ended. */
export interface Quota {
  key: string
  calls: number
  windowMs: number
}

/** The counters behind rate limits. */
export interface CounterStore {
  /**
   * Counts one call against all the quotas, or against none if one is used up. For each quota it gives the milliseconds
   * until it has room, so a call that was counted gets only zeros.
   */
  take(quotas: Quota[]): number[] | Promise<number[]>
}

/** Counts in this process. `now` gives the milliseconds of a steady clock. */
export function memoryCounterStore(now = () => performance.now()): CounterStore {
  const windows = new Map<string, { used: number; end: number }>()
  let sweepAtSize = 1000
  return {
    take(quotas) {
      const time = now()
      if (windows.size >= sweepAtSize) {
        for (const [key, { end }] of windows) if (end <= time) windows.delete(key)
        sweepAtSize = Math.max(sweepAtSize, 2 * windows.size)
      }
      const waits = quotas.map(({ key, calls }) => {
        const window = windows.get(key)
        return window && window.used >= calls ? Math.max(0, window.end - time) : 0
      })
      if (waits.some(Boolean)) return waits
      for (const { key, windowMs } of quotas) {
        const window = windows.get(key)
        if (window && window.end > time) window.used++
        else windows.set(key, { used: 1, end: time + windowMs })
      }
      return waits
    },
  }
}
