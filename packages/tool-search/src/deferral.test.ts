import { expect, test } from 'vitest'
import { shouldDefer } from './deferral.ts'

const defers = (setting, tokens, more?) =>
  shouldDefer({ setting, denied: false, definitionTokens: () => tokens, ...more })

test.each([
  [undefined, 0, true],
  ['', 0, true],
  [' TRUE ', 0, true],
  ['false', 1e6, false],
  ['0', 1e6, false],
  ['auto', 20_000, false],
  ['auto', 20_001, true],
  ['auto:5', 10_000, false],
  ['auto:5', 10_001, true],
  ['auto:0', 1, true],
])('%j with %i tokens of definitions defers: %s', (setting, tokens, expected) =>
  expect(defers(setting, tokens)).toBe(expected),
)

test('the share is of the context given', () =>
  expect(defers('auto', 50_000, { contextTokens: 1_000_000 })).toBe(false))

test('a denial turns search off, and definitions are measured only under auto', () => {
  expect(['true', 'auto'].map((setting) => defers(setting, 1e6, { denied: true }))).toEqual([false, false])
  expect(defers('true', 0, { definitionTokens: expect.unreachable })).toBe(true)
})

test.each(['maybe', 'auto:', 'auto:101', 'auto:-1', 'auto:5%'])(
  '%j is refused with the values that work',
  (setting) => {
    expect(() => defers(setting, 0)).toThrow(
      expect.objectContaining({ code: 'invalid-config', hint: expect.stringContaining('auto:N') }),
    )
  },
)
