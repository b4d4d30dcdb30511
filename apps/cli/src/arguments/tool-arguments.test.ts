import { RawJson } from '@mcpmoor/raw-json'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readArgumentObject, readAssignments } from './assignments.ts'
import { parseDuration } from './duration.ts'
import { toolArguments } from './tool-arguments.ts'

const [string, integer, number, boolean, nil] = ['string', 'integer', 'number', 'boolean', 'null'].map((type) => ({
  type,
}))
const read = async (file) => `text of ${file}`
const build = async (schema, ...words) => toolArguments(RawJson.from(schema), await readAssignments(words, read))
const holding = (v) => ({
  type: 'object',
  properties: { v },
  $defs: { 'a/b': integer, loop: { $ref: '#/$defs/loop' } },
})

test.each([
  [string, '007', '"007"'],
  [string, 'true', '"true"'],
  [string, '"quoted"', '"\\"quoted\\""'],
  [string, '{"a":1}', '"{\\"a\\":1}"'],
  [string, '@alice', '"@alice"'],
  [string, ' a=b ', '" a=b "'],
  [string, '', '""'],
  [integer, '007', '7'],
  [integer, '-12345678901234567890123', '-12345678901234567890123'],
  [number, '+.50', '0.50'],
  [number, '1e3', '1e3'],
  [boolean, 'False', 'false'],
  [{ $ref: '#/$defs/a~1b' }, '5', '5'],
  [{ $ref: '#/$defs/loop' }, '5', '5'],
  [{ allOf: [string, { minLength: 1 }] }, '5', '"5"'],
  [{ anyOf: [integer, nil] }, 'null', 'null'],
  [{ anyOf: [string, nil] }, '5', '"5"'],
  [{ type: ['string', 'number'] }, '5', '5'],
  [{ type: ['string', 'number'] }, '1.10', '"1.10"'],
  [{ type: ['string', 'number'] }, '007', '"007"'],
  [{ enum: ['1', 2] }, '1', '"1"'],
  [{ enum: ['1', 2] }, '2', '2'],
  [{ type: 'array', items: integer }, '[12345678901234567890]', '[12345678901234567890]'],
  [{ type: 'array', items: string }, '5', '["5"]'],
  [{ anyOf: [{ type: 'array', items: integer }, nil] }, '5', '[5]'],
  [{ anyOf: [{ type: 'array' }, string] }, 'a', '"a"'],
  [{ type: 'object' }, '{"a": 1.0}', '{"a": 1.0}'],
  [{}, 'plain', '"plain"'],
  [true, '[1]', '[1]'],
])('under %j, %j is %s', async (schema, text, json) => {
  expect((await build(holding(schema), `v=${text}`)).json.text).toBe(`{"v":${json}}`)
})

test.each([
  [integer, ['v=abc'], 'v must be an integer'],
  [integer, ['v=1.5'], 'v must be an integer'],
  [integer, ['v='], 'v must be an integer'],
  [number, ['v=1,5'], 'v must be a number'],
  [number, ['v=0x10'], 'v must be a number'],
  [boolean, ['v=yes'], 'v must be true or false'],
  [{ ...integer, maximum: 5 }, ['v=6'], 'v must be at most 5'],
  [{ ...string, minLength: 2 }, ['v=1'], 'v must have at least 2 characters'],
  [{ anyOf: [integer, nil] }, ['v=x'], 'v must be an integer or null'],
  [{ enum: ['asc', 'desc'] }, ['v=descr'], 'v must be one of "asc", "desc"', 'did you mean "desc"?'],
  [{ type: 'array', items: string }, ['v=[a,b]'], 'v must be a JSON array'],
  [{ type: 'array', items: string }, ['v=["a",1]'], 'v[1] must be a string'],
  [{ anyOf: [nil, { type: 'object', required: ['a'] }] }, ['v={}'], 'v.a is required'],
  [string, ['v=a', 'v=b'], 'v was given 2 times, and takes one value'],
  [string, ['v:=1'], 'v must be a string'],
  [string, ['V=a'], 'unknown argument "V"', 'did you mean "v"?'],
])('under %j, %j is refused', async (schema, words, message, hint = undefined) => {
  await expect(build(holding(schema), ...words)).rejects.toMatchObject({ code: 'invalid-arguments', message, hint })
})

test('a repeated key makes a list, := gives exact JSON, and @= reads a file', async () => {
  const schema = {
    properties: { ids: { type: 'array', items: integer }, note: { type: ['string', 'null'] }, body: string },
  }
  const { json } = await build(schema, 'ids=1', 'note:="null"', 'ids=2', 'body@=a=b.txt')
  expect(json.text).toBe('{"ids":[1,2],"note":"null","body":"text of a=b.txt"}')
})

test('names and requirements are found in the branches of a root combinator', async () => {
  const branch = (name, schema) => ({ properties: { [name]: schema }, required: [name] })
  const schema = { oneOf: [branch('id', string), { $ref: '#/$defs/page' }], $defs: { page: branch('page', integer) } }
  expect((await build(schema, 'id=1')).json.text).toBe('{"id":"1"}')
  expect((await build(schema, 'page=1')).json.text).toBe('{"page":1}')
  await expect(build(schema)).rejects.toThrow('id is required, or page is required')
})

test('a name that is not listed is refused, reported or typed, as the schema says', async () => {
  const schema = { properties: { path: string } }
  await expect(build({ ...schema, additionalProperties: false }, 'colour=1')).rejects.toThrow(
    'colour is not a known name',
  )
  expect((await build(schema, 'colour=1')).undeclared).toEqual(['colour'])
  expect((await build({ ...schema, additionalProperties: string }, 'pat=1', '__proto__=2')).json.text).toBe(
    '{"pat":"1","__proto__":"2"}',
  )
})

test('key=value overrides a member of --args, whose other members keep their digits', async () => {
  const base = await readArgumentObject('{"v": 1, "big": 9007199254740993}', read)
  expect(toolArguments(RawJson.from(holding(integer)), [{ key: 'v', text: '2' }], { base }).json.text).toBe(
    '{"v":2,"big":9007199254740993}',
  )
})

test.each(['2', '=2', '{"a":"b=c"}'])('%s is not taken for an argument', async (word) => {
  await expect(build({}, word)).rejects.toMatchObject({ code: 'usage' })
})

test('every value of a declared type comes through as it was typed', async () => {
  const typed = fc.oneof(
    fc.string({ unit: 'binary' }).map((text) => [string, text, JSON.stringify(text)]),
    fc
      .jsonValue({ maxDepth: 1 })
      .map((value) => [string, JSON.stringify(value), JSON.stringify(JSON.stringify(value))]),
    fc.bigInt().map((digits) => [integer, `${digits}`, `${digits}`]),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => [number, `${value}`, `${value}`]),
    fc
      .array(fc.jsonValue({ maxDepth: 2 }))
      .map((list) => [{ type: 'array' }, JSON.stringify(list), JSON.stringify(list)]),
  )
  await fc.assert(
    fc.asyncProperty(typed, async ([schema, text, json]) => {
      expect((await build(holding(schema), `v=${text}`)).json.text).toBe(`{"v":${json}}`)
    }),
    { seed: 3, numRuns: 500 },
  )
})

test('a schema that branches without end is checked in bounded time', () => {
  const schema = { anyOf: [{ $ref: '#' }, { $ref: '#' }, { allOf: [{ $ref: '#' }] }] }
  expect(toolArguments(RawJson.from(schema), [{ key: 'a', json: RawJson.from(1) }]).json.text).toBe('{"a":1}')
})

test.each([
  ['500', 500],
  ['30ms', 30],
  ['1.5s', 1500],
  ['5m', 300_000],
])('the time %s is %i ms', (text, ms) => {
  expect(parseDuration(text, '--timeout')).toBe(ms)
})

test.each(['30', '0s', '-1s', 'soon', '1000h'])('the time %s is refused', (text) => {
  expect(() => parseDuration(text, '--timeout')).toThrow('--timeout')
})

const book = { type: 'object', properties: { isbn: string, pages: integer, tags: { type: 'array', items: string } } }
const NESTED = {
  type: 'object',
  properties: {
    meta: book,
    'a.b': integer,
    books: { type: 'array', items: book },
    labels: { type: 'object', additionalProperties: string },
    free: { type: 'object' },
  },
}

test.each([
  ['meta.isbn=3 meta.pages=3', '{"meta":{"isbn":"3","pages":3}}'],
  ['meta.tags=a meta.tags=b', '{"meta":{"tags":["a","b"]}}'],
  ['meta:={"isbn":"1"} meta.pages:=2', '{"meta":{"isbn":"1","pages":2}}'],
  ['books[1].isbn=2 books.0.isbn=1 books[0].tags[0]=5', '{"books":[{"isbn":"1","tags":["5"]},{"isbn":"2"}]}'],
  ['a.b=1', '{"a.b":1}'],
  ['labels.example.com=1', '{"labels":{"example.com":"1"}}'],
  ['free.a.b=1 free.__proto__.c=2', '{"free":{"a":{"b":1},"__proto__":{"c":2}}}'],
])('the nested keys %s', async (line, json) => {
  expect((await build(NESTED, ...line.split(' '))).json.text).toBe(json)
})

test.each([
  ['meta.isbm=3', 'unknown argument "meta.isbm"'],
  ['mata.isbn=3', 'unknown argument "mata.isbn"'],
  ['books[4000000000].isbn=3', 'books[0] is missing'],
  ['books[].isbn=3', 'unknown argument "books[].isbn"'],
  ['meta[isbn]=3', 'unknown argument "meta[isbn]"'],
  [`free${'.a'.repeat(100)}=3`, 'more than 100 parts'],
  ['books.isbn=3', 'books is a list'],
  ['meta.pages=many', 'meta.pages must be an integer'],
])('the nested key %s is refused', async (word, message) => {
  await expect(build(NESTED, word)).rejects.toThrow(message)
})

test('unchecked arguments are typed, and nothing is refused or added', () => {
  const schema = RawJson.from({ properties: { count: integer, kind: { default: 'a' } }, required: ['kind'] })
  const given = [
    { key: 'count', text: 'many' },
    { key: 'cuont', text: '1' },
  ]
  expect(toolArguments(schema, given, { unchecked: true }).json.text).toBe('{"count":"many","cuont":1}')
})
