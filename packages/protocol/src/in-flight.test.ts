import fc from 'fast-check'
import { expect, test } from 'vitest'
import { InFlight } from './in-flight.ts'

test('it holds what a Map would, whatever the ids', () => {
  const step = fc.tuple(fc.constantFrom('1', '2', '"1"', '4294967295', '__proto__', 'constructor'), fc.boolean())
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      const [ours, map] = [new InFlight(), new Map()]
      for (const [at, [id, adds]] of steps.entries()) {
        for (const table of [ours, map]) table[adds ? 'set' : 'delete'](id, at)
        expect([ours.size, ours.get(id), new Set(ours.values())]).toEqual([
          map.size,
          map.get(id),
          new Set(map.values()),
        ])
      }
    }),
  )
})

test('a request that stays in flight outlasts thousands that come and go', () => {
  const requests = new InFlight()
  requests.set(0, 'slow')
  for (let id = 1; id <= 5000; id++) {
    requests.set(id, id)
    requests.delete(id - 1 || -1)
  }
  expect(requests.values()).toEqual(['slow', 5000])
})
