const HOUR_MS = 3_600_000
/** A stream that closes sooner than this is failing; a later close is a host that limits how long a response lasts. */
const HEALTHY_MS = 10_000
const [MAX_QUICK_REOPENS, QUICK_DELAY_MS] = [3, 250]
const [MAX_HOURLY_REOPENS, REST_MS] = [5, 6 * HOUR_MS]

/**
 * The limits on reopening one notification stream. Call the result each time the stream has closed, with when it was
 * opened and the time now: it gives the milliseconds to wait, or `undefined` to leave it closed.
 */
export function reopenPolicy(): (openedAt: number, now: number) => number | undefined {
  let quick = 0
  let reopens: number[] = []
  return (openedAt, now) => {
    if (now - openedAt <= HEALTHY_MS) return quick < MAX_QUICK_REOPENS ? QUICK_DELAY_MS * 2 ** quick++ : undefined
    quick = 0
    reopens = reopens.filter((at) => now - at < HOUR_MS)
    if (reopens.length >= MAX_HOURLY_REOPENS) return REST_MS
    reopens.push(now)
    return 0
  }
}
