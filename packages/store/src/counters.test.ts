import { expect, test } from 'vitest'
import { memoryCounterStore } from './counters.ts'

test('a quota that is used up gives the time until its window ends', () => {
  let time = 0
  const store = memoryCounterStore(() => time)
  const take = () => store.take([{ key: 'a', calls: 2, windowMs: 1000 }])
  expect([take(), take()]).toEqual([[0], [0]])
  time = 400
  expect(take()).toEqual([600])
  time = 1000
  expect([take(), take(), take()]).toEqual([[0], [0], [1000]])
})

test('a refused call counts against none of its quotas', () => {
  const store = memoryCounterStore(() => 0)
  const [tight, wide] = [1, 2].map((calls) => ({ key: `k${calls}`, calls, windowMs: 50 }))
  expect(store.take([tight, wide])).toEqual([0, 0])
  expect(store.take([tight, wide])).toEqual([50, 0])
  expect([store.take([wide]), store.take([wide])]).toEqual([[0], [50]])
})

test('dropping the windows that have ended keeps those that have not', () => {
  let time = 0
  const store = memoryCounterStore(() => time)
  const lasting = [{ key: 'lasting', calls: 1, windowMs: 10_000 }]
  store.take(lasting)
  for (; time < 3000; time++) store.take([{ key: `k${time}`, calls: 1, windowMs: 1 }])
  expect(store.take(lasting)).toEqual([7000])
})
