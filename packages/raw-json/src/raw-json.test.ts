import fc from 'fast-check'
import { expect, test } from 'vitest'
import { pretty, RawJson, singleLine, stringify } from './index.ts'

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 300 })
const indent = fc.constantFrom('', '  ', '\t')

test('a replaced member leaves the digits of its neighbours alone', () => {
  const message = RawJson.parse('{ "id": 1, "result": {"n": 12345678901234567890, "x": 1.0}, "old": null }')
  expect(message.with({ id: 2n ** 64n, old: undefined }).text).toBe(
    '{"id":18446744073709551616,"result":{"n": 12345678901234567890, "x": 1.0}}',
  )
})

test('text and value agree on repeated and escaped keys', () => {
  const name = RawJson.parse('{"name":"safe","n\\u0061me":"other"}').get('name')
  expect([name.text, name.value]).toEqual(['"other"', 'other'])
})

test.each(['1', '"{\\"a\\":1}"', 'null', '[]', '{}', '[ ]'])('%s has no members or items', (text) => {
  expect([RawJson.parse(text).entries(), RawJson.parse(text).items()]).toEqual([[], []])
})

test('the text of every member and item parses to its value', () => {
  check(fc.dictionary(fc.string(), fc.jsonValue()), indent, (object, space) => {
    const raw = RawJson.parse(JSON.stringify(object, null, space))
    expect(raw.entries().map(([key, { text }]) => [key, JSON.parse(text)])).toEqual(Object.entries(raw.value))
    const list = RawJson.parse(JSON.stringify(Object.values(object), null, space))
    expect(list.items().map(({ text }) => JSON.parse(text))).toEqual(list.value)
  })
})

test('writing and laying out agree with JSON.stringify', () => {
  check(fc.jsonValue(), indent, (value, space) => {
    const text = JSON.stringify(value, null, space)
    expect(stringify(value)).toBe(JSON.stringify(value))
    expect(pretty(text)).toBe(JSON.stringify(value, null, 2))
    expect(JSON.parse(singleLine(text))).toEqual(JSON.parse(text))
    expect(singleLine(text)).not.toContain('\n')
  })
})
