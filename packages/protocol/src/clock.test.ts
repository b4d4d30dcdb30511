import { afterEach, expect, test, vi } from 'vitest'
import { systemClock } from './clock.ts'

afterEach(() => vi.restoreAllMocks())

test('long background timers run when they are due, unless they are called off before or after they are set', () => {
  vi.useFakeTimers()
  vi.spyOn(process, 'uptime').mockImplementation(() => Date.now() / 1000)
  const ran = []
  const after = (name, ms) => systemClock.after(ms, () => ran.push(name), { background: true })
  const [early, , late] = [after('early', 5000), after('kept', 5000), after('late', 5000), after('later', 9000)]
  early()
  early()
  vi.advanceTimersByTime(4990)
  late()
  expect(ran).toEqual([])
  vi.advanceTimersByTime(20)
  expect(ran).toEqual(['kept'])
  vi.advanceTimersByTime(4000)
  expect(ran).toEqual(['kept', 'later'])
  vi.useRealTimers()
})
