import { RawJson } from '@mcpmoor/raw-json'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { adaptTool } from './adapt-tool.ts'
import { checkOutput, withDefaults } from './arguments/index.ts'
import { toolFaults } from './tool-faults.ts'

const GOOD = {
  name: 'get',
  description: 'Gets it.',
  annotations: { readOnlyHint: true },
  inputSchema: { type: 'object' },
}
const faultsOf = (changes) => toolFaults(RawJson.from({ ...GOOD, ...changes }))
const holding = (schema, name = 'a', root = {}) => ({
  inputSchema: { type: 'object', properties: { [name]: { description: 'It.', ...schema } }, ...root },
})
const A = 'inputSchema.properties.a'

test('a sound tool has no fault', () => {
  expect(faultsOf(holding({ type: 'array', items: { type: 'string' } }))).toEqual([])
})

test.each([
  [{ name: 'get it' }, 'error illegal-name name', 'get_it'],
  [{ name: 'get.it' }, 'warning illegal-name name', 'get_it'],
  [{ name: 'x'.repeat(65) }, 'error long-name name', 'shorten'],
  [{ description: ' ' }, 'warning missing-description description', 'say'],
  [{ description: 'x'.repeat(3000) }, 'warning long-description description', 'shorten'],
  [{ description: 'a\ud83d' }, 'error lone-surrogate ', 'cut'],
  [{ annotations: undefined }, 'warning missing-annotations annotations', 'readOnlyHint'],
  [{ annotations: { readOnlyHint: 'yes' } }, 'error field-type annotations.readOnlyHint', 'true or false'],
  [
    { annotations: { readOnlyHint: true, destructiveHint: true } },
    'warning conflicting-annotations annotations',
    'one',
  ],
  [{ inputSchema: undefined }, 'error missing-schema inputSchema', '"type": "object"'],
  [{ inputSchema: {} }, 'error schema-root inputSchema.type', '"type": "object"'],
  [{ inputSchema: { type: 'string' } }, 'error invalid-schema inputSchema', 'correct'],
  [{ inputSchema: { type: 'object', oneOf: [{}] } }, 'error root-combinator inputSchema.oneOf', 'root'],
  [{ inputSchema: { type: 'object', properties: [] } }, 'error invalid-schema inputSchema.properties', '{}'],
  [holding({ type: 'STRING' }), `error invalid-schema ${A}.type`, 'write "type": "string"'],
  [holding({ type: 'text' }), `error invalid-schema ${A}.type`, 'correct'],
  [holding({ type: 'text' }, 'a', { $schema: 'draft-07' }), `error invalid-schema ${A}.type`, 'correct'],
  [holding({ type: 'string', title: null }), `error invalid-schema ${A}.title`, 'remove "title"'],
  [holding({ type: 'string', required: true }), `error invalid-schema ${A}.required`, 'remove "required"'],
  [
    holding({ type: 'number', minimum: 0, exclusiveMinimum: true }),
    `error invalid-schema ${A}.minimum`,
    '"exclusiveMinimum": 0',
  ],
  [holding({ type: 'array', items: [{ type: 'string' }] }), `error invalid-schema ${A}.items`, 'prefixItems'],
  [holding({ $ref: '#/$defs/gone' }), `error broken-reference ${A}.$ref`, '$defs'],
  [holding({ type: 'string', pattern: '(' }), `warning invalid-pattern ${A}.pattern`, 'ECMA'],
  [holding({ type: 'string', default: 1 }), `warning invalid-default ${A}.default`, 'correct'],
  [holding({ type: 'string' }, 'a', { required: ['b'] }), 'error undeclared-required inputSchema.required', 'declare'],
  [holding({ type: 'string' }, 'a<'), `error property-name ${A}<`, 'a_lt'],
  [holding({ type: 'string' }, 'a-b'), `warning property-name ${A}-b`, 'a_b'],
  [holding({ type: 'array' }), `warning provider-schema ${A}.items`, '"items"'],
  [holding({ type: 'integer', enum: [1, 2] }), `warning provider-schema ${A}`, 'description'],
  [holding({ type: 'string', description: undefined }), `warning missing-argument-description ${A}`, 'description'],
  [{ outputSchema: { type: 'OBJECT' } }, 'error invalid-schema outputSchema.type', '"object"'],
  [{ outputSchema: { type: 'array' } }, 'error schema-root outputSchema', 'object'],
  [holding({ type: 'Float' }), `error invalid-schema ${A}.type`, 'write "type": "number"'],
  [holding({ type: 'string', minLength: -1, maxLength: 'x' }), `error invalid-schema ${A}.maxLength`, 'correct'],
  [holding({ type: 'text' }, 'a/b'), `error invalid-schema ${A}/b.type`, 'correct'],
  [holding({ _def: { typeName: 'ZodString' } }), `error invalid-schema ${A}`, 'convert'],
  [holding({ type: 'string', enum: [] }), `error impossible-schema ${A}.enum`, 'list some'],
  [holding({ type: 'integer', enum: ['1', '2'] }), `error impossible-schema ${A}.enum`, '"type"'],
  [holding({ type: 'integer', minimum: 9, maximum: 1 }), `error impossible-schema ${A}.minimum`, 'swap'],
  [holding({ type: 'string', max_length: 9 }), `warning unknown-keyword ${A}.max_length`, '"maxLength"'],
  [holding({ type: 'string' }, 'a', { requried: ['a'] }), 'warning unknown-keyword inputSchema.requried', '"required"'],
  [{ inputSchema: { type: 'object', q: { type: 'string' } } }, 'warning unknown-keyword inputSchema.q', 'move'],
  [{ output_schema: { type: 'object' } }, 'warning unknown-field output_schema', '"outputSchema"'],
  [{ annotations: { readonlyHint: true } }, 'warning unknown-field annotations.readonlyHint', '"readOnlyHint"'],
  [{ destructiveHint: false }, 'warning unknown-field destructiveHint', 'move'],
  [{ description: 'Gets\u{e0041}' }, 'warning hidden-character description', 'remove'],
  [{ name: '検索' }, 'error illegal-name name', '"title"'],
])('fault %# is found, with its place and fix', (changes, where, fix) => {
  const found = faultsOf(changes).map(({ severity, code, field, hint }) => [`${severity} ${code} ${field}`, hint])
  expect(found).toContainEqual([where, expect.stringContaining(fix)])
})

test('the keywords of other tools, and a flag in a description, are no fault', () => {
  const description = 'In\t\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}\n'
  const schema = { type: 'string', description, example: 'a', enum: ['a', null], enumNames: ['A'], nullable: true }
  expect(faultsOf(holding(schema)).filter(({ code }) => code !== 'provider-schema')).toEqual([])
})

test('a tuple is no fault in a dialect that has it', () => {
  const tuple = holding({ type: 'array', items: [{ type: 'string' }] }, 'a', { $schema: 'draft-07' })
  expect(faultsOf(tuple)).toEqual([])
})

test.each([
  [{ type: 'integer' }, 1, undefined],
  [{ type: 'integer' }, 'x', 'error'],
  [{ type: 'string', pattern: '^a' }, 'b', 'error'],
  [{ type: 'array', uniqueItems: true }, [1, 1], 'error'],
  [{ type: 'string', format: 'date' }, 'soon', 'warning'],
  [{ type: 'string', pattern: '^(a+)+$' }, `${'a'.repeat(50)}!`, undefined],
])('under %j the output %j is judged', (v, value, severity) => {
  expect(checkOutput(RawJson.from({ v: value }), { type: 'object', properties: { v } })?.severity).toBe(severity)
})

test('only what is required gets its default, at any depth and with all its digits', () => {
  const item = '{"properties":{"n":{"default":9007199254740993},"m":{"default":1}},"required":["n"]}'
  const schema = `{"properties":{"list":{"items":${item}},"id":{"type":"string","default":null}},"required":["id"]}`
  const args = RawJson.parse('{"list":[{},{"n":1.10}]}')
  expect(withDefaults(args, RawJson.parse(schema)).text).toBe('{"list":[{"n":9007199254740993},{"n":1.10}]}')
})

test('no schema is changed without a fault being told', () => {
  const keyword = fc.constantFrom('type', 'properties', 'required', 'items', 'anyOf', 'exclusiveMinimum', 'a', 'a b')
  const leaf = fc.constantFrom('object', 'OBJECT', 'any', 'string', 'a', null, true, false, 1)
  const { schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(
      keyword,
      fc.oneof(
        { maxDepth: 3 },
        leaf,
        fc.array(leaf, { maxLength: 2 }),
        tie('schema'),
        fc.array(tie('schema'), { maxLength: 1 }),
      ),
      { maxKeys: 3 },
    ),
  }))
  const isTold = (rest, $schema) => {
    const definition = RawJson.from({ ...GOOD, inputSchema: { type: 'object', $schema, ...rest } })
    if (adaptTool(definition).definition === definition) return
    expect(toolFaults(definition).map(({ severity }) => severity)).toContain('error')
  }
  fc.assert(fc.property(schema, fc.constantFrom(undefined, 'draft-07', 'draft-04'), isTold), { seed: 1, numRuns: 1000 })
})
