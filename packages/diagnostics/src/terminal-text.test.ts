import { expect, test } from 'vitest'
import { oneLine, spelledOut, terminalSafe } from './terminal-text.ts'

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

test.each(['a\u009b]8;;rm\u009cb', 'a\u202eb', 'a\u200b\u2028\u00a0b', 'tag\u{e0041}', '\x7f'])(
  'spelledOut shows the whole of %j',
  (text) => {
    expect(spelledOut(text)).toMatch(/^[ -~]+$/)
    expect(JSON.parse(oneLine(spelledOut(text)))).toBe(text)
  },
)
