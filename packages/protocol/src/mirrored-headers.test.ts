import { RawJson } from '@mcpmoor/raw-json'
import { expect, test } from 'vitest'
import { mirroredParameters, parameterHeaders } from './mirrored-headers.ts'

test.each([
  ['42.0', '42'],
  ['1e3', '1000'],
  ['9007199254740993', '9007199254740993'],
  ['false', 'false'],
  ['"1.0"', '1.0'],
  ['null', undefined],
])('the argument %s is mirrored as %s', (text, expected) => {
  expect(parameterHeaders([{ header: 'h', path: ['a'] }], RawJson.parse(`{"a":${text}}`)).h).toBe(expected)
})

test('a mark at the bottom of a very deep schema is refused', () => {
  const schema = `${'{"properties":{"a":'.repeat(100_000)}{"type":"string","x-mcp-header":"A"}${'}}'.repeat(100_000)}`
  expect(mirroredParameters(RawJson.parse(schema))).toHaveProperty('invalid')
})
