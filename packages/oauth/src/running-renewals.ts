const DEFAULT_WAIT_MS = 5000

const running = new Set<Promise<unknown>>()

export function track<T>(renewal: Promise<T>): Promise<T> {
  running.add(renewal)
  return renewal.finally(() => running.delete(renewal))
}

/**
 * Waits a little for the refreshes that are under way in this process. Call it before exiting, or before closing the
 * HTTP client: a provider gives a rotated refresh token only once.
 */
export async function finishRenewals(waitMs = DEFAULT_WAIT_MS): Promise<void> {
  if (running.size === 0) return
  let timer: NodeJS.Timeout | undefined
  await Promise.race([Promise.allSettled(running), new Promise((resolve) => (timer = setTimeout(resolve, waitMs)))])
  clearTimeout(timer)
}
