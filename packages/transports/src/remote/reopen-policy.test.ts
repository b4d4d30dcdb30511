import { expect, test } from 'vitest'
import { reopenPolicy } from './reopen-policy.ts'

const [MINUTE, HOUR] = [60_000, 3_600_000]

test.each([
  ['closes at once', [0, 10_000, 5, 5], [250, 500, 1000, undefined]],
  ['recovers in between', [5, 5, MINUTE, 5], [250, 500, 0, 250]],
  ['lasts a minute', Array(7).fill(MINUTE), [0, 0, 0, 0, 0, 6 * HOUR, 0]],
  ['lasts a quarter of an hour', Array(9).fill(15 * MINUTE), Array(9).fill(0)],
])('a stream that %s', (_, lifetimes, expected) => {
  const next = reopenPolicy()
  let now = 0
  const delays = lifetimes.map((lifetime) => {
    const delay = next(now, (now += lifetime))
    now += delay
    return delay
  })
  expect(delays).toEqual(expected)
})
