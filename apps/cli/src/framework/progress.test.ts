import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { createProgress } from './progress.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

async function shown(animated, ms, meanwhile = () => {}) {
  let written = ''
  const progress = createProgress({ write: (text) => (written += text) }, animated)
  const done = progress.during('Calling \x1b]0;title\x07slow', new Promise((resolve) => setTimeout(resolve, ms)))
  meanwhile(progress, done)
  await vi.advanceTimersByTimeAsync(ms)
  await done
  return written
}

test('a short wait shows nothing', async () => {
  expect([await shown(true, 400), await shown(false, 9000)]).toEqual(['', ''])
})

test('a terminal gets a spinner, which is erased at the end', async () => {
  const written = await shown(true, 1250)
  expect(written).toContain('1s Calling slow')
  expect(written.endsWith('\r\x1b[K')).toBe(true)
})

test('a log gets one plain line for each label', async () => {
  const later = (progress) => setTimeout(() => progress.update('Half done'), 25_000)
  expect(await shown(false, 60_000, later)).toBe('Calling slow…\nHalf done…\n')
})

test('nothing is drawn over a question', async () => {
  expect(await shown(true, 2000, (progress, done) => progress.pausedFor(() => done))).toBe('')
})
