import { RawJson } from '@mcpmoor/raw-json'
import { expect, test } from 'vitest'
import { ResultShapes } from './result-shapes.ts'

function shapeOf(value: unknown, args = {}) {
  const shapes = new ResultShapes()
  shapes.note('tool', RawJson.from(args), RawJson.from({ structuredContent: value }))
  shapes.note('tool', RawJson.from(args), RawJson.from({ content: [], isError: true }))
  return shapes.get('tool')
}

test.each([
  [{ rows: [{ id: 1, note: null }, { id: 2n ** 60n }] }, '{ rows: Array<{ id: number | bigint; note?: null }> }'],
  [{ text: 'x'.repeat(9000), tags: [] }, '{ text: string; tags: Array<unknown> }'],
  [{ 'ann@example.com': 1 }, 'Record<string, number>'],
  [{ U024BE7LH: true }, 'Record<string, boolean>'],
  [{ ann: { age: 1 }, bob: { age: 2, city: 'x' } }, 'Record<string, { age: number; city?: string }>'],
  [[{ ann: 1 }, { bob: 2 }], 'Array<Record<string, number>>'],
])('shape %# has keys and types, and no data', (value, shape) => {
  expect(shapeOf(value)).toBe(shape)
})

test('a key that the caller gave as a value is data', () => {
  expect(shapeOf({ ann: 5 }, { users: ['ann'] })).toBe('Record<string, number>')
})
