/** A clock that moves only by `advance`. `waits()` gives the time left on each of its timers. */
export function manualClock() {
  const timers = new Set()
  let now = Date.now()
  return {
    now: () => now,
    after(ms, task) {
      const timer = { at: now + ms, task }
      timers.add(timer)
      return () => timers.delete(timer)
    },
    waits: () => [...timers].map(({ at }) => at - now),
    advance(ms) {
      const end = now + ms
      for (;;) {
        const [next] = [...timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at)
        if (!next) break
        timers.delete(next)
        now = Math.max(now, next.at)
        next.task()
      }
      now = end
    },
  }
}
