import { Ajv2020 } from 'ajv/dist/2020.js'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { checkValue } from './index.ts'

const [string, integer, number, boolean, nil] = ['string', 'integer', 'number', 'boolean', 'null'].map((type) => ({
  type,
}))

test.each([
  ['a pattern of another language', { type: 'string', pattern: '(?P<a>x)', format: 'email' }, 'a'],
  ['two branches that only a pattern tells apart', { oneOf: [{ pattern: '^a' }, { pattern: '^b' }] }, 'a'],
  ['a negated pattern', { not: { pattern: '^b' } }, 'a'],
  ['a name that a pattern allows', { patternProperties: { '^x': {} }, additionalProperties: false }, { x1: 1 }],
  ['null where it is nullable', { type: 'string', enum: ['a'], nullable: true }, null],
  ['a big integer above a bound that rounds to it', { exclusiveMinimum: 2 ** 53 }, JSON.parse('9007199254740993')],
  ['big integers that round to one', { uniqueItems: true }, JSON.parse('[9007199254740992,9007199254740993]')],
  ['a bound of draft 4', { minimum: 0, exclusiveMinimum: true }, 0.5],
  ['a reference to another document', { $ref: 'https://example.com/a.json' }, 1],
  [
    'a rule beside a reference of draft 7',
    { $schema: 'http://json-schema.org/draft-07/schema#', $ref: '#/a', a: {}, type: 'null' },
    1,
  ],
  [
    'keywords of the wrong type',
    { type: 'int', required: true, enum: 1, anyOf: [], properties: null, maxLength: null },
    'a',
  ],
  ['a name that is not valid Unicode', { additionalProperties: integer }, { '\ud83d': 1 }],
])('%s is not refused', (_, schema, value) => expect(checkValue(value, schema)).toBeUndefined())

test.each([
  [{ properties: { 'a/b ~%': { items: string } } }, { 'a/b ~%': ['', 1] }, 'a/b ~%[1] must be a string'],
  [
    { properties: { next: { $ref: '#' }, n: integer } },
    { next: { next: { n: '' } } },
    'next.next.n must be an integer',
  ],
  [{ properties: { a: { type: 'string', nullable: true } } }, { a: 1 }, 'a must be a string'],
  [{ properties: { a: { items: [string], additionalItems: false } } }, { a: ['', 1] }, 'a[1] is not allowed'],
  [{ properties: { a: { type: 'string', enum: ['x', 'y'] } } }, { a: 1 }, 'a must be one of "x", "y"'],
  [{ required: ['path'], additionalProperties: false }, { pth: 1 }, 'pth is not a known name'],
  [{ required: ['a', 'constructor'] }, {}, 'a and constructor are required'],
])('under %j, %j is refused: %s', (schema, value, message) => expect(checkValue(value, schema)?.message).toBe(message))

test('no schema makes the check throw', () => {
  const keyword = fc.constantFrom(
    ...'type enum const required properties items anyOf allOf $ref $schema minimum exclusiveMaximum'.split(' '),
  )
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, false, 1, 'null', '#/items', { toString: 1 }),
      fc.array(tie('schema'), { maxLength: 2 }),
      fc.dictionary(keyword, tie('schema')),
    ),
  }))
  const property = fc.property(schema, fc.jsonValue({ maxDepth: 2 }), (schema, value) => {
    expect(() => checkValue(value, schema)).not.toThrow()
  })
  fc.assert(property, { seed: 8, numRuns: 2000 })
})

test('the check agrees with a full validator on the keywords that it knows', () => {
  const ajv = new Ajv2020({ strict: false })
  const key = fc.constantFrom('a', 'b', 'c')
  const scalar = fc.constantFrom(null, true, 0, 1, 2.5, '', 'a', '😀', 'abc')
  const small = fc.nat(2)
  const { schema, value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      scalar,
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value'), { noNullPrototype: true }),
    ),
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(true, false, string, integer, number, boolean, nil, { type: ['array', 'object'] }),
      fc.record({ enum: fc.uniqueArray(scalar, { minLength: 1 }) }),
      fc.record({ minimum: small, exclusiveMaximum: small, maxLength: small, minItems: small }, { requiredKeys: [] }),
      fc.record({ items: tie('schema') }),
      fc.record({
        properties: fc.dictionary(key, tie('schema')),
        required: fc.subarray(['a', 'b']),
        additionalProperties: tie('schema'),
      }),
      fc.dictionary(fc.constantFrom('anyOf', 'allOf'), fc.array(tie('schema'), { minLength: 1, maxLength: 2 })),
    ),
  }))
  fc.assert(
    fc.property(schema, fc.array(value, { minLength: 10 }), (schema, values) => {
      const validate = ajv.compile(JSON.parse(JSON.stringify(schema)))
      for (const value of values) expect(checkValue(value, schema, schema) === undefined).toBe(validate(value))
    }),
    { seed: 4, numRuns: 200 },
  )
})
