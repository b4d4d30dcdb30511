import { RawJson } from '@mcpmoor/raw-json'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { adapted, adaptSchema, ajv, INTEGER, object, STRING } from '../test/adapted.ts'
import { adaptTool, truncate } from './index.ts'
import { SCHEMA_PROFILES } from './profiles.ts'

const BIG = '12345678901234567890'

describe('the definition', () => {
  test('is the same object when nothing is wrong with it', () => {
    const definition = RawJson.parse(`{"name":"t", "x":1.0, "inputSchema":{"type":"object", "maximum":${BIG}}}`)
    expect(adaptTool(definition).definition).toBe(definition)
  })

  test('keeps unknown fields and big integers through a repair', () => {
    const text = `{"name":"t","x":1.0,"inputSchema":{"x-a":1,"properties":{"n":{"maximum":${BIG}}}}}`
    expect(adaptTool(RawJson.parse(text)).definition.text).toBe(text.replace(/}}$/, ',"type":"object"}}'))
  })

  test('loses its output schema, and known fields of the wrong type', () => {
    const [inputSchema, annotations] = [object({}), { readOnlyHint: true, title: null, mine: null }]
    const wrong = { description: null, title: 7, icons: [{}], _meta: [], outputSchema: { type: 'nonsense' } }
    expect(adaptTool(RawJson.from({ name: 't', inputSchema, annotations, ...wrong })).definition.value).toEqual({
      name: 't',
      inputSchema,
      annotations: { readOnlyHint: true, mine: null },
    })
  })

  test('has its description cut, never inside a character', () => {
    const definition = RawJson.from({ name: 't', description: 'x'.repeat(3000) })
    expect(adaptTool(definition).definition.value.description).toBe(`${'x'.repeat(2047)}…`)
    expect(adaptTool(definition, { maxDescriptionLength: 5000 }).definition.value.description).toHaveLength(3000)
    expect([truncate('a😀bc', 3), truncate('a😀bc', 4), truncate('abc', 3), truncate('abc', 0)]).toEqual([
      'a…',
      'a😀…',
      'abc',
      '',
    ])
  })
})

describe('repairs', () => {
  test.each([[undefined], [null], [true], [[]], [{}], [{ properties: [] }], [{ type: ['object', 'null'] }]])(
    '%j becomes an object',
    (schema) => expect(adapted(schema).schema).toEqual(object({})),
  )

  test.each([
    [
      { minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false },
      { exclusiveMinimum: 0, maximum: 9 },
    ],
    [
      { type: 'STRING', description: null, default: null },
      { type: 'string', default: null },
    ],
    [
      { items: [STRING], additionalItems: false },
      { prefixItems: [STRING], items: false },
    ],
    [{ required: ['a', 'a'] }, { required: ['a'] }],
    [object({ a: { required: true }, b: { required: false } }), object({ a: {}, b: {} }, { required: ['a'] })],
    [true, {}],
    [false, { not: {} }],
  ])('%j becomes %j', (written, repaired) => {
    expect(adapted(object({ p: written })).schema).toEqual(object({ p: repaired }))
  })

  test('data and property names that look like keywords are left alone', () => {
    const schema = object({ required: STRING, type: { const: { exclusiveMinimum: true }, default: { title: null } } })
    expect(adapted(schema).schema).toEqual(schema)
  })

  test('repaired draft-04 no longer claims to be draft-04, and draft-07 keeps its tuples', () => {
    const dialect = (n, p) => object({ p }, { $schema: `http://json-schema.org/draft-0${n}/schema#` })
    expect(adapted(dialect(4, { minimum: 1, exclusiveMinimum: true })).schema).toEqual(
      object({ p: { exclusiveMinimum: 1 } }),
    )
    expect(adapted(dialect(7, { items: [STRING], type: 'odd' })).schema).toEqual(
      dialect(7, { items: [STRING], type: 'odd' }),
    )
  })
})

test.each([
  [object({ a: { type: 'text' } }), /not valid JSON Schema 2020-12: \/properties\/a\/type must be one of/],
  [object({}, { required: 'a' }), /\/required must be an array/],
  [STRING, /does not describe an object/],
  ['{}', /not a JSON object/],
  [object({}, { description: 'x'.repeat(2_000_000) }), /longer than 2,000,000 characters/],
  [RawJson.parse(`${'{"not":'.repeat(100_000)}{}${'}'.repeat(100_000)}`), /more than 256 levels/],
])('a schema that cannot be repaired is left out with the reason (%#)', (schema, reason) => {
  expect(adaptSchema(schema)).toEqual({ ok: false, reason: expect.stringMatching(reason) })
})

test('no JSON makes adapting throw, and what is listed is valid', () => {
  const keyword = fc.constantFrom(
    ...'type properties required items anyOf allOf $ref $defs enum const additionalProperties description a'.split(' '),
  )
  const { value, schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(keyword, tie('value'), { maxKeys: 3 }),
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, true, 1, 'object', 'array', '#', '#/%', '#/a'),
      tie('schema'),
      tie('schema'),
      fc.array(tie('value'), { maxLength: 2 }),
    ),
  }))
  const property = fc.property(
    schema,
    fc.boolean(),
    fc.constantFrom(...SCHEMA_PROFILES),
    value,
    (given, old, profile, args) => {
      const tool = adaptSchema(
        { ...given, ...(old && { $schema: 'http://json-schema.org/draft-07/schema#' }) },
        { profile },
      )
      if (!tool.ok) return
      const { inputSchema } = tool.definition.value
      expect(inputSchema.type).toBe('object')
      if (!inputSchema.$schema) expect(ajv.validateSchema(inputSchema)).toBe(true)
      tool.restoreArguments(RawJson.from({ a: args, type: JSON.stringify(args) }))
    },
  )
  fc.assert(property, { seed: 5, numRuns: 3000 })
})

describe('arguments', () => {
  test('that need nothing are the same object', () => {
    const args = RawJson.parse('{"q":"[1]","list":["{"]}')
    const tool = adaptSchema(object({ q: STRING, list: { type: 'array' }, 'a b': STRING }))
    expect(tool.restoreArguments(args)).toBe(args)
  })

  test('of a renamed property reach the server under its own name, with their digits', () => {
    const { schema, restore } = adapted(
      object({ 'sent<': STRING, 'sent>': INTEGER, größe: STRING }, { required: ['sent<'] }),
    )
    expect(Object.keys(schema.properties)).toEqual(['sent_lt', 'sent_gt', 'gro_e'])
    expect(schema.required).toEqual(['sent_lt'])
    expect(restore(`{"sent_gt":${BIG},"other":1.0}`).text).toBe(`{"sent>":${BIG},"other":1.0}`)
  })

  test('any property name is listed legally and mapped back, under every profile', () => {
    const name = fc.oneof(
      fc.string({ unit: fc.constantFrom('a', '_', ' ', '$', '1', '名', '.'), maxLength: 3 }),
      fc.string({ minLength: 60, maxLength: 70 }),
      fc.constantFrom('__proto__', 'constructor'),
    )
    const property = fc.property(
      fc.uniqueArray(name, { minLength: 1 }),
      fc.constantFrom(...SCHEMA_PROFILES),
      (names, profile) => {
        const given = object(Object.fromEntries(names.map((real) => [real, { enum: [`=${real}`] }])), {
          required: names,
        })
        const { schema, restore } = adapted(given, { profile })
        const listed = Object.entries(schema.properties)
        const legal = profile === 'gemini' ? /^[A-Za-z_]\w{0,63}$/ : /^[\w.-]{1,64}$/
        expect(listed.filter(([key]) => !legal.test(key))).toEqual([])
        const sent = restore(Object.fromEntries(listed.map(([key, { enum: values }]) => [key, values[0]])))
        expect(new Map(Object.entries(sent.value))).toEqual(new Map(names.map((real) => [real, `=${real}`])))
      },
    )
    fc.assert(property, { seed: 6, numRuns: 300 })
  })

  const JSON_TEXT = JSON.stringify(` {"n":\n${BIG}}`)
  test.each([
    [{ type: 'object' }, true],
    [{ anyOf: [{ $ref: '#/$defs/o' }, { type: 'null' }] }, true],
    [{ allOf: [{ $ref: '#/$defs/o' }] }, true],
    [{ type: ['object', 'string'] }, false],
    [{ anyOf: [{ type: 'object' }, { $ref: 'https://example.com/s' }] }, false],
    [{ properties: { n: INTEGER } }, false],
    [{ type: 'array' }, false],
    [{}, false],
  ])('an object sent as a string under %j is parsed: %s', (p, parsed) => {
    const { restore } = adapted(object({ p }, { $defs: { o: { type: 'object' } } }))
    expect(restore(`{"p":${JSON_TEXT}}`).text).toBe(`{"p":${parsed ? `{"n": ${BIG}}` : JSON_TEXT}}`)
  })

  test('strings are parsed at any depth, and one that is not JSON is left for the server', () => {
    const { restore } = adapted(
      object({ rows: { type: 'array', items: object({ tags: { type: 'array' }, note: STRING }) } }),
    )
    const rows = JSON.stringify([{ tags: '["a"]', note: '[1]' }, '{"tags":"[oops"}'])
    expect(restore({ rows }).value).toEqual({ rows: [{ tags: ['a'], note: '[1]' }, { tags: '[oops' }] })
  })
})

test('no half of a surrogate pair is listed', () => {
  const inputSchema = { type: 'object', properties: { a: { enum: ['\udc00'], description: '😀\ud83d' } } }
  const { definition } = adaptTool(RawJson.from({ name: 't', title: '\ud83d', description: 'a\ud83d', inputSchema }))
  expect(definition.value).toEqual({
    name: 't',
    title: '\ufffd',
    description: 'a\ufffd',
    inputSchema: { type: 'object', properties: { a: { enum: ['\ufffd'], description: '😀\ufffd' } } },
  })
})
