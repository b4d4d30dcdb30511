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

test('a member is the same in a short text and in a long one', () => {
  const key = fc.constantFrom('a', 'ab', '"', '\\', '', '__proto__')
  check(fc.array(fc.tuple(key, fc.jsonValue({ maxDepth: 1 })), { maxLength: 4 }), key, (members, wanted) => {
    const text = `{${members.map((member) => member.map((part) => JSON.stringify(part)).join(' : ')).join()}}`
    const last = members.findLast(([name]) => name === wanted)
    for (const padding of ['', ' '.repeat(600)]) {
      expect(RawJson.parse(text + padding).get(wanted)?.text).toBe(last && JSON.stringify(last[1]))
    }
  })
})

test('any string is written as JSON.stringify writes it', () => {
  check(fc.oneof(fc.string({ unit: 'binary-ascii' }), fc.string({ unit: 'binary' })), (text) => {
    expect(stringify({ [text]: text })).toBe(JSON.stringify({ [text]: text }))
  })
})
