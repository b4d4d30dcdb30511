import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseJsonc } from './document.ts'
import { editJsonc } from './edit.ts'

const set = (text, path, value) => editJsonc(text, [{ path, value }])

test.each([
  ['', '{\n  "b": {\n    "c": 1\n  }\n}\n'],
  ['// mine', '// mine\n{\n  "b": {\n    "c": 1\n  }\n}\n'],
  ['{"a":12345678901234567890}', '{"a":12345678901234567890,"b":{"c":1}}'],
  ['{ "a": 1.0 }', '{ "a": 1.0, "b": {"c":1} }'],
  ['\ufeff{\r\n\t"a": 1 // why\r\n}', '\ufeff{\r\n\t"a": 1, // why\r\n\t"b": {\r\n\t\t"c": 1\r\n\t}\r\n}'],
  ['{\n    "a": 1,\n}\n', '{\n    "a": 1,\n    "b": {\n        "c": 1\n    },\n}\n'],
  ['{\n  "b": null\n}', '{\n  "b": {\n    "c": 1\n  }\n}'],
  ['{\n  "b": { // none\n  }\n}', '{\n  "b": { // none\n    "c": 1\n  }\n}'],
  ['{"b":{},"b":{"c":0}}', '{"b":{},"b":{"c":1}}'],
])('sets a key in the style of %j', (before, after) => {
  expect(set(before, ['b', 'c'], 1)).toBe(after)
})

test.each([
  ['{\n  // about a\n  "a": 1,\n  // about b\n  "b": 2\n}', '{\n  // about a\n  // about b\n  "b": 2\n}'],
  ['{\n  "b": 2, // kept\n  "a": 1\n}', '{\n  "b": 2 // kept\n}'],
  ['{ // note\n  "a": 1 }', '{ // note\n   }'],
  ['{"a":1,"b":2,"a":3}', '{"b":2}'],
  ['{\n  "a": 1,\n}', '{}'],
  ['{"b":2}', '{"b":2}'],
])('removes a key, and no comment, from %j', (before, after) => {
  expect(set(before, ['a'], undefined)).toBe(after)
})

test('__proto__ is a key like any other', () => {
  const text = set('{"a":1}', ['__proto__', '__proto__'], 1)
  expect(text).toBe('{"a":1,"__proto__":{"__proto__":1}}')
  expect(set(text, ['__proto__'], undefined)).toBe('{"a":1}')
})

test('refuses to replace what it does not understand', () => {
  expect(() => set('{"a": [1]}', ['a', 'b'], 1)).toThrow('"a" must be an object')
  expect(() => set('{"a": ', ['a'], 1)).toThrow('line 1')
})

const key = fc.constantFrom('a', 'b', 'c', 'é "\\', '//')
const gap = fc.constantFrom('', ' ', '\n  ', '\r\n\t', '/*keep,}*/', ' //keep "\n')
const { object } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, fc.constantFrom('1', '"x,}"', '[1, {}]', 'true'), tie('object')),
  object: fc
    .tuple(fc.array(fc.tuple(gap, key, gap, tie('value'), gap), { maxLength: 4 }), fc.boolean(), gap)
    .map(([members, comma, end]) => {
      const texts = members.map(([a, name, b, value, c]) => `${a}${JSON.stringify(name)}:${b}${value}${c}`)
      return `{${texts.join(',')}${comma && texts.length > 0 ? ',' : ''}${end}}`
    }),
}))

test('an edit changes its own key and nothing else, in any layout', () => {
  const check = (text, name, value) => {
    const edited = set(text, [name], value)
    const expected = JSON.parse(JSON.stringify({ ...parseJsonc(text).document.value, [name]: value }))
    expect(parseJsonc(edited).document.value).toEqual(expected)
  }
  const value = fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined })
  fc.assert(fc.property(object, key, value, check), { seed: 1, numRuns: 1500 })
})

test('adding a key and removing it leaves the text as it was', () => {
  const check = (text, value) => {
    fc.pre(Object.keys(parseJsonc(text).document.value).length > 0)
    expect(set(set(text, ['new'], value), ['new'], undefined)).toBe(text)
  }
  fc.assert(fc.property(object, fc.jsonValue({ maxDepth: 2 }), check), { seed: 1, numRuns: 1500 })
})
