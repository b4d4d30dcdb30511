import fc from 'fast-check'
import { expect, test } from 'vitest'
import { adapted, adaptSchema, ajv, doubling, INTEGER, object, STRING } from '../test/adapted.ts'

test('a root allOf is merged, and keeps what is required', () => {
  const allOf = [
    object({ a: STRING }, { required: ['a'] }),
    object({ a: { minLength: 2 }, b: INTEGER }, { required: ['b'] }),
  ]
  const { schema, description } = adapted({ allOf })
  expect(schema).toEqual(object({ a: { type: 'string', minLength: 2 }, b: INTEGER }, { required: ['a', 'b'] }))
  expect(description).toBe('Does it.')
})

test('a root choice is merged, and told before the description', () => {
  const closed = (properties, required) => object(properties, { required, additionalProperties: false })
  const { schema, description } = adapted({
    oneOf: [{ $ref: '#/$defs/ById' }, closed({ by: { const: 'name' }, name: STRING, team: STRING }, ['by', 'name'])],
    $defs: { ById: closed({ by: { const: 'id' }, id: INTEGER }, ['by', 'id']) },
  })
  expect(schema).toMatchObject(
    closed({ by: { anyOf: [{ const: 'id' }, { const: 'name' }] }, id: INTEGER, name: STRING }, ['by']),
  )
  expect(description).toBe(
    'Give the fields of exactly one of these groups: (by = "id", id) or (by = "name", name; optional: team).\n\nDoes it.',
  )
})

test('a property that an open branch does not mention still takes any value', () => {
  const { schema } = adapted({ anyOf: [object({ a: STRING }), object({ b: INTEGER })] })
  expect(schema.properties.a).toEqual({ anyOf: [STRING, {}] })
})

test('a root $ref is followed, and nested combinators are left alone', () => {
  const choice = { oneOf: [STRING, { allOf: [INTEGER] }] }
  const { schema } = adapted({ $ref: '#/definitions/a~1b%20c', definitions: { 'a/b c': object({ choice }) } })
  expect(schema).toMatchObject(object({ choice }))
  expect(schema).not.toHaveProperty('$ref')
})

test('a pointer into a branch still means the same once the branch is gone', () => {
  const { schema } = adapted({ allOf: [object({ a: INTEGER }), object({ b: { $ref: '#/allOf/0/properties/a' } })] })
  expect([{ b: 1 }, { b: 'x' }].map((args) => ajv.validate(schema, args))).toEqual([true, false])
})

test('a long list of groups leaves room for the description', () => {
  const anyOf = Array.from({ length: 400 }, (_, n) => ({ required: [`field${n}`] }))
  const { description } = adapted({ anyOf })
  expect(description).toHaveLength(2048)
  expect(description).toMatch(/…\n\nDoes it\.$/)
})

test('cycles and chains of references end', () => {
  const cycle = {
    $ref: '#/$defs/a',
    $defs: { a: { allOf: [{ $ref: '#/$defs/a' }, { $ref: '#' }], properties: { x: STRING } } },
  }
  expect(adapted(cycle).schema.properties).toEqual({ x: STRING })
  const links = Array.from({ length: 20_000 }, (_, n) => [`d${n}`, { $ref: `#/$defs/d${n + 1}` }])
  expect(adapted({ $ref: '#/$defs/d0', $defs: Object.fromEntries(links) }).schema.type).toBe('object')
})

test.each(['allOf', 'anyOf'])('an %s that doubles thirty times is refused, not expanded', (keyword) => {
  expect(adaptSchema(doubling((a, b) => ({ [keyword]: [a, b] })))).toEqual({
    ok: false,
    reason: 'its input schema has too many branches or references to merge',
  })
})

const names = fc.constantFrom('a', 'b', 'c')
const leaf = fc.constantFrom(
  ...[true, false, {}, STRING, INTEGER, { const: 1 }, { enum: ['x', 2] }, { minimum: 2 }, { description: 'd' }],
  ...[
    { $ref: '#' },
    { not: { $ref: '#' } },
    { $ref: '#/$defs/leaf' },
    { additionalProperties: false },
    object({ a: INTEGER }),
  ],
)
const plain = {
  type: fc.constantFrom('object', ['object', 'string']),
  properties: fc.dictionary(names, leaf),
  required: fc.uniqueArray(names, { maxLength: 1 }),
  additionalProperties: fc.constantFrom(false, true, INTEGER),
  patternProperties: fc.constant({ '^c': STRING }),
  unevaluatedProperties: fc.constant(false),
  not: fc.constant({ required: ['a', 'b'] }),
}
const some = (fields) =>
  fc
    .tuple(fc.record(fields), fc.subarray(Object.keys(fields), { maxLength: 3 }), fc.boolean())
    .map(([all, keys, listed]) =>
      Object.fromEntries([...keys, ...(listed ? ['properties'] : [])].map((key) => [key, all[key]])),
    )
const combined = (branch) => {
  const list = fc.array(branch, { minLength: 1, maxLength: 3 })
  return fc
    .tuple(some(plain), fc.dictionary(fc.constantFrom('allOf', 'anyOf', 'oneOf'), list, { minKeys: 1, maxKeys: 2 }))
    .map(([base, lists]) => ({ ...base, ...lists }))
}
const branch = fc.oneof(some(plain), some(plain), fc.constantFrom({ $ref: '#/$defs/shared' }, STRING, true, false))
const values = [undefined, 'x', 1, 2, { a: 1 }]
const INPUTS = values.flatMap((a) => values.flatMap((b) => values.map((c) => JSON.parse(JSON.stringify({ a, b, c })))))

/** Ajv's own code throws for some mixes of `patternProperties` and a failed choice, and so gives no verdict. */
function accepts(validate, input) {
  try {
    return validate(input)
  } catch {
    return false
  }
}

test('flattening never rejects an input that the original accepts', () => {
  let accepted = 0
  const property = fc.property(combined(fc.oneof(branch, branch, combined(branch))), some(plain), (root, shared) => {
    const original = { ...root, $defs: { shared, leaf: INTEGER } }
    const { schema } = adapted(original)
    const [before, after] = [ajv.compile(original), ajv.compile(schema)]
    const valid = INPUTS.filter((input) => accepts(before, input))
    accepted += valid.length
    expect(valid.filter((input) => !after(input))).toEqual([])
    expect(Object.keys(schema).filter((keyword) => /^(all|any|one)Of$|^\$ref$/.test(keyword))).toEqual([])
  })
  fc.assert(property, { seed: 4, numRuns: 250 })
  expect(accepted).toBeGreaterThan(3000)
})
