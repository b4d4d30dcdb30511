import { expect, test } from 'vitest'
import { oneLine, terminalSafe } from './terminal-text.ts'

test.each([
  ['\x1b[31mred\x1b[0m', 'red'],
  ['a\rb\x08c', 'a\ufffdb\ufffdc'],
  ['a\r\n\tb', 'a\n\tb'],
  ['a\u202eb', 'a\ufffdb'],
  ['日本語 👩‍💻', '日本語 👩‍💻'],
])('shows %j as %j', (text, shown) => expect(terminalSafe(text)).toBe(shown))

test('no escape character survives an unfinished sequence', () => {
  expect(terminalSafe('\x1b]52;c;\x1b\x1bP\x9b')).not.toMatch(/\p{Cc}/u)
})

test('oneLine folds line breaks', () => expect(oneLine(' a\n  b\n')).toBe('a b'))
