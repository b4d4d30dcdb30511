import { describe, expect, test } from 'vitest'
import { adapted, ajv, doubling, INTEGER, object, STRING } from '../test/adapted.ts'

const many = (count, make) => Array.from({ length: count }, (_, n) => make(n))
const nested = (depth) => (depth === 0 ? STRING : object({ inner: nested(depth - 1) }, { required: ['inner'] }))
const TREE = object({ name: STRING, children: { type: 'array', items: { $ref: '#' } } }, { required: ['name'] })

const AWKWARD = {
  'a recursive root': TREE,
  'references that double thirty times': doubling((a, b) => object({ a, b })),
  'choices that double thirty times': {
    ...doubling((a, b) => ({ anyOf: [a, b] })),
    $ref: null,
    properties: { p: { $ref: '#/$defs/d0' } },
  },
  'great depth': nested(100),
  'loose values': object({
    any: true,
    list: { type: 'array' },
    map: { type: 'object' },
    far: { $ref: 'https://example.com/s' },
  }),
  'type lists': object({
    a: { type: ['string', 'integer', 'null'] },
    b: { type: 'null' },
    c: { enum: [1, 'x', null] },
  }),
  'tuples and conditions': object({
    t: { prefixItems: [STRING, INTEGER] },
    c: { type: 'string', not: { const: 'a' }, format: 'uri' },
  }),
  'long enums': object(Object.fromEntries(many(4, (n) => [`e${n}`, { enum: many(400, (v) => `v${v}`) }]))),
  'too many nested properties': object({ wide: object(Object.fromEntries(many(6000, (n) => [`p${n}`, STRING]))) }),
  'an undeclared required name': { required: ['a'] },
}

/** Every schema inside, with how many objects and arrays enclose it. */
function nodes(schema, depth = 0) {
  const inner = [...Object.values(schema.properties ?? {}), ...(schema.items ? [schema.items] : [])]
  const options = schema.anyOf ?? []
  return [{ schema, depth }, ...inner.flatMap((s) => nodes(s, depth + 1)), ...options.flatMap((s) => nodes(s, depth))]
}
const SHARED = 'type description enum format pattern minimum maximum items minItems maxItems properties required anyOf'
const strays = (schema, more) => Object.keys(schema).filter((key) => !`${SHARED} ${more}`.split(' ').includes(key))

describe('openai', () => {
  const openai = (schema) => adapted(schema, { profile: 'openai' })

  test.each(Object.entries(AWKWARD))('%s meets the strict rules', (_, given) => {
    const all = nodes(openai(given).schema)
    const faults = all.filter(({ schema, depth }) => {
      const types = [schema.type].flat()
      const closed =
        schema.additionalProperties === false && `${schema.required}` === `${Object.keys(schema.properties)}`
      return (
        strays(schema, 'additionalProperties exclusiveMinimum exclusiveMaximum multipleOf').length > 0 ||
        depth > 10 ||
        !(schema.type || schema.anyOf) ||
        (types.includes('object') && !closed) ||
        (types.includes('array') && !schema.items)
      )
    })
    expect(faults).toEqual([])
    expect(all.flatMap(({ schema }) => schema.enum ?? []).length).toBeLessThanOrEqual(1000)
    expect(all.flatMap(({ schema }) => Object.keys(schema.properties ?? {})).length).toBeLessThanOrEqual(5000)
  })

  test('the nulls that it forces in are dropped, at any depth, and no others', () => {
    const row = object(
      { id: INTEGER, tag: { enum: ['a'] }, owner: { type: ['string', 'null'] } },
      { required: ['id', 'owner'] },
    )
    const { schema, restore } = openai(object({ rows: { type: 'array', items: row }, note: STRING }))
    const args = '{"rows":[{"id":12345678901234567890,"tag":null,"owner":null}],"note":null}'
    expect(ajv.validate(schema, JSON.parse(args))).toBe(true)
    expect(restore(args).text).toBe('{"rows":[{"id":12345678901234567890,"owner":null}]}')
  })

  test('an optional field that null would clear can be cleared, or left alone', () => {
    const { schema, restore } = openai(object({ milestone: { type: ['integer', 'null'] } }))
    expect(ajv.validate(schema, { milestone: '(omitted)' })).toBe(true)
    expect([null, '(omitted)'].map((milestone) => restore({ milestone }).value)).toEqual([{ milestone: null }, {}])
  })

  test('nulls are judged by the alternative that the model wrote', () => {
    const set = object({ op: { const: 'set' }, value: { type: ['string', 'null'] } }, { required: ['op', 'value'] })
    const { restore } = openai(object({ step: { oneOf: [set, object({ op: { const: 'get' }, value: STRING })] } }))
    expect(restore({ step: { op: 'set', value: null } }).value.step).toEqual({ op: 'set', value: null })
    expect(restore({ step: { op: 'get', value: null } }).value.step).toEqual({ op: 'get' })
  })

  test('an object with free keys can still be given', () => {
    const { schema, restore } = openai(object({ headers: { type: 'object' } }, { additionalProperties: INTEGER }))
    const args = { headers: '{"a":null}', other_fields: '{"n":1}' }
    expect(ajv.validate(schema, args)).toBe(true)
    expect(restore(args).value).toEqual({ headers: { a: null }, n: 1 })
  })
})

describe('gemini', () => {
  const gemini = (schema) => adapted(schema, { profile: 'gemini' })

  test.each(Object.entries(AWKWARD))('%s stays within its subset', (_, given) => {
    const faults = nodes(gemini(given).schema).filter(({ schema, depth }) => {
      if (schema.anyOf) return Object.keys(schema).length > 1
      return (
        strays(schema, 'nullable minLength maxLength').length > 0 ||
        typeof schema.type !== 'string' ||
        schema.type === 'null' ||
        (schema.enum && schema.type !== 'string') ||
        (schema.type === 'array' && !schema.items) ||
        (schema.type === 'object' && depth > 0 && Object.keys(schema.properties).length === 0) ||
        schema.required?.some((name) => !(name in schema.properties))
      )
    })
    expect(faults).toEqual([])
  })

  test('a rule that it cannot state is put into words', () => {
    const level = { anyOf: [{ $ref: '#/$defs/level' }, { type: 'null' }], description: 'How bad.', default: 1 }
    expect(gemini(object({ level }, { $defs: { level: { enum: [1, 2] } } })).schema.properties.level).toEqual({
      type: 'integer',
      nullable: true,
      description: 'How bad. (default: 1) (one of: [1,2])',
    })
  })

  test('alternatives keep their own descriptions', () => {
    const oneOf = [
      { const: 'd', description: 'Daily.' },
      { const: 'w', description: 'Weekly.' },
    ]
    expect(gemini(object({ p: { oneOf } })).schema.properties.p.anyOf).toEqual([
      { type: 'string', enum: ['d'], description: 'Daily.' },
      { type: 'string', enum: ['w'], description: 'Weekly.' },
    ])
  })

  test('recursion goes on as JSON text', () => {
    const { schema, restore } = gemini(TREE)
    const args = { name: 'a', children: [{ name: 'b', children: '[{"name":"c"}]' }] }
    expect(ajv.validate(schema, args)).toBe(true)
    expect(restore(args).value).toEqual({ name: 'a', children: [{ name: 'b', children: [{ name: 'c' }] }] })
  })
})
