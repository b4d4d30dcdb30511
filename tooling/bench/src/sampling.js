/** A loop ends after its count or after this long, whichever comes first. */
const LOOP_MS = 3000

export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)]
}

export const median = (values) => quantile(values, 0.5)

export async function timed(task) {
  const start = performance.now()
  await task()
  return performance.now() - start
}

/** Runs `task(turn, lane)` up to `count` times in `lanes` parallel loops. */
export async function loop(count, task, lanes = 1) {
  const start = performance.now()
  const durations = []
  let turns = 0
  async function drive(_, lane) {
    for (let now = performance.now(); turns < count && now - start < LOOP_MS; now = performance.now()) {
      await task(turns++, lane)
      durations.push(performance.now() - now)
    }
  }
  await Promise.all(Array.from({ length: lanes }, drive))
  return { durations, perSecond: durations.length / ((performance.now() - start) / 1000) }
}
