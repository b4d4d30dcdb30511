import { RawJson } from '@mcpmoor/raw-json'
import { expect, onTestFinished, test, vi } from 'vitest'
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
  [{ ann: 3, bob: 5 }, 'Record<string, number>'],
  [{ total: 8, paid: { Ann: true, Bob: false } }, '{ total: number; paid: Record<string, boolean> }'],
  [{ width: 3, girth: 5 }, '{ width: number; girth: number }'],
  [{ x: 3, y: 5 }, '{ x: number; y: number }'],
  [Array(2).fill({ girth: 3, span: 5 }), 'Array<{ girth: number; span: number }>'],
  [[{ ann: 1 }, { bob: 2 }], 'Array<Record<string, number>>'],
])('shape %# has keys and types, and no data', (value, shape) => {
  expect(shapeOf(value)).toBe(shape)
})

test('a key that the caller gave as a value is data', () => {
  expect(shapeOf({ ann: 5 }, { users: ['ann'] })).toBe('Record<string, number>')
})

test('of a run of large results only the last is read, later, and then it is let go', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const shapes = new ResultShapes()
  const [first, last] = [1, 2].map((id) => RawJson.from({ structuredContent: { id, text: 'x'.repeat(9000) } }))
  const [readFirst, readLast] = [vi.spyOn(first!, 'get'), vi.spyOn(last!, 'get')]
  for (const result of [first!, last!]) shapes.note('tool', RawJson.from({}), result)
  expect(readLast).not.toHaveBeenCalled()
  vi.runAllTimers()
  expect(readLast).toHaveBeenCalledOnce()
  expect(shapes.get('tool')).toBe('{ id: number; text: string }')
  expect(readLast).toHaveBeenCalledOnce()
  expect(readFirst).not.toHaveBeenCalled()
})
