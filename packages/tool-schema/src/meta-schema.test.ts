import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ajv } from '../test/adapted.ts'
import { metaSchemaFault } from './meta-schema.ts'

const META = 'https://json-schema.org/draft/2020-12'
const PARTS = ['core', 'applicator', 'unevaluated', 'validation', 'meta-data', 'format-annotation', 'content']
const validate = ajv.getSchema(`${META}/schema`)
const KEYWORDS = [`${META}/schema`, ...PARTS.map((part) => `${META}/meta/${part}`)]
  .flatMap((id) => Object.keys(ajv.getSchema(id).schema.properties))
  .concat('additionalItems', 'constructor', 'x-other')
const VALUES = [
  ...[null, true, false, 0, 1, -1, 1.5, '', 'string', 'a#', 'a#b', '1a', 'A.b-c', 'a\n'],
  ...[[], ['string'], ['string', 'string'], ['a', 'b'], [1], [{}], [true], [{ type: 1 }]],
  ...[
    {},
    { a: true },
    { a: 1 },
    { a: {} },
    { a: [] },
    { a: ['b'] },
    { a: ['b', 'b'] },
    { type: 1 },
    { a: { type: 1 } },
  ],
]

test('every keyword gets the verdict that Ajv gives, for every kind of value', () => {
  const schemas = KEYWORDS.flatMap((keyword) => VALUES.map((value) => ({ [keyword]: value })))
  expect(schemas.filter((schema) => validate(schema) !== (metaSchemaFault(schema) === undefined))).toEqual([])
})

test('nested schemas get the verdict that Ajv gives', () => {
  const { schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(fc.constantFrom(...KEYWORDS), tie('value'), { maxKeys: 2, noNullPrototype: true }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...VALUES),
      tie('schema'),
      tie('schema').map((inner) => [inner]),
      tie('schema').map((inner) => ({ a: inner })),
    ),
  }))
  const property = fc.property(schema, (given) => void expect(!metaSchemaFault(given)).toBe(validate(given)))
  fc.assert(property, { seed: 3, numRuns: 3000 })
})
