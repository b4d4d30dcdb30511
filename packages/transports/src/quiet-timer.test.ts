import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { quietTimer } from './quiet-timer.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

test('the silence counts from the last read', () => {
  const task = vi.fn()
  const timer = quietTimer(task, 100)
  for (let read = 0; read < 5; read++) {
    timer.restart(0)
    vi.advanceTimersByTime(60)
  }
  expect(task).not.toHaveBeenCalled()
  vi.advanceTimersByTime(1000)
  expect(task).toHaveBeenCalledOnce()
})

test('a short message does not wait as long as the long one before it, and a stopped timer stays silent', () => {
  const task = vi.fn()
  const timer = quietTimer(task, 100)
  timer.restart(500_000_000)
  timer.restart(10)
  vi.advanceTimersByTime(110)
  expect(task).toHaveBeenCalledOnce()
  timer.restart(10)
  timer.stop()
  vi.runAllTimers()
  expect(task).toHaveBeenCalledOnce()
})
