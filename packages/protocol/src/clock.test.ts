import { expect, test } from 'vitest'
import { SharedTimer } from './clock.ts'

test('a shared timer is set again only for an earlier time, and anew once it has run or was stopped', () => {
  let now = 0
  const timers = []
  const checks = []
  const after = (ms, run) => {
    const timer = { ms, run, isSet: true }
    timers.push(timer)
    return () => (timer.isSet = false)
  }
  const timer = new SharedTimer({ now: () => now, after }, (time) => checks.push(time))
  for (const due of [Infinity, 500, 900, 500, 200]) timer.wakeBy(due)
  expect(timers).toMatchObject([
    { ms: 500, isSet: false },
    { ms: 200, isSet: true },
  ])

  now = 200
  timers[1].run()
  expect(checks).toEqual([200])
  timer.wakeBy(900)
  timer.stop()
  timer.wakeBy(1000)
  expect(timers.slice(2)).toMatchObject([
    { ms: 700, isSet: false },
    { ms: 800, isSet: true },
  ])
})
