import fc from 'fast-check'
import stringWidth from 'string-width'
import { expect, test } from 'vitest'
import { renderText, styled } from '../framework/text.ts'
import { fit, graphemes, wrap } from './layout.ts'
import { lineInput } from './line-input.ts'

const plain = (text) => renderText(text, false)
const PIECES = [
  'a',
  'word',
  ' ',
  '\n',
  '\t',
  '\r',
  '漢字',
  '👩‍👩‍👧',
  '🇯🇵',
  'e\u0301',
  '\x1b[2J',
  '\x1b',
  '\x9b',
  '\u202e',
  '\u2028',
]
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 40 }).map((pieces) => pieces.join(''))
const widths = fc.integer({ min: 2, max: 30 })

test('a fitted row has exactly its width, and no control character', () => {
  const check = (text, width) => {
    const row = plain(fit(['> ', styled('red', text)], width))
    expect([stringWidth(row), /[\p{Cc}\u202e\u2028]/u.test(row)]).toEqual([width, false])
  }
  fc.assert(fc.property(texts, widths, check), { seed: 1 })
})

test('wrapping loses nothing, and no row is too wide', () => {
  const check = (text, width) => {
    const rows = wrap(text, width).map(plain)
    expect(rows.filter((row) => stringWidth(row) > width)).toEqual([])
    expect(rows.join('')).toBe(wrap(text, Infinity).map(plain).join(''))
  }
  fc.assert(fc.property(texts, widths, check), { seed: 1 })
})

test('rows break after a space, and a long text is cut at the limit', () => {
  expect(wrap('high water at six', 11).map(plain)).toEqual(['high water ', 'at six'])
  expect(wrap('漢'.repeat(1_000_000), 4, 2).map(plain)).toEqual(['漢漢', '漢漢'])
})

test('no character is split in a long text', () => {
  for (const lead of ['', 'a', 'ab', 'abc']) {
    expect([...graphemes(lead + '👩‍👩‍👧'.repeat(100))].slice(lead.length)).toEqual(Array(100).fill('👩‍👩‍👧'))
  }
})

test.each([
  [['backspace'], 'one two '],
  [['left', 'left', 'backspace'], 'one tw 👩‍👩‍👧'],
  [['home', 'delete'], 'ne two 👩‍👩‍👧'],
  [['backspace', 'ctrl-w'], 'one '],
  [['ctrl-w', 'ctrl-w', 'ctrl-w', 'ctrl-w'], ''],
  [['left', 'ctrl-u'], '👩‍👩‍👧'],
])('the keys %j edit a line', (keys, expected) => {
  const input = lineInput('one two 👩‍👩‍👧')
  for (const name of keys) input.onKey({ name })
  expect(input.value).toBe(expected)
})
