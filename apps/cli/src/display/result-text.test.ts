import { RawJson } from '@mcpmoor/raw-json'
import { expect, test } from 'vitest'
import { printableResult } from './result-text.ts'

const text = (text) => ({ type: 'text', text })
const image = { type: 'image', data: 'AA==', mimeType: 'image/png' }
const big = RawJson.parse('{"n":9007199254740993}')

test.each([
  ['one text is exact', { content: [text('a\r\nb')] }, 'a\r\nb'],
  ['texts start on lines of their own', { content: [text('a'), text('b\n'), text('c')] }, 'a\nb\nc'],
  ['nothing is nothing', {}, ''],
  ['structured content alone is JSON', { content: [], structuredContent: big }, '{\n  "n": 9007199254740993\n}\n'],
  [
    'a copy is printed once',
    { content: [text('{"b":2,"a":1}')], structuredContent: { a: 1, b: 2 } },
    '{\n  "a": 1,\n  "b": 2\n}\n',
  ],
  [
    'a wrapper of the text adds nothing',
    { content: [text('{"a":1}')], structuredContent: { content: '{"a":1}' } },
    '{"a":1}',
  ],
  ['a wrapper of its value adds nothing', { content: [text('5')], structuredContent: { result: 5 } }, '5'],
  [
    'a wrapper of the blocks adds nothing',
    { content: [image], structuredContent: { content: [image] } },
    'saved.png\n',
  ],
  [
    'both are kept when they differ',
    { content: [text('Found')], structuredContent: { n: 1 } },
    'Found\n{\n  "n": 1\n}\n',
  ],
  [
    'digits that differ are no copy',
    { content: [text('{"n":9007199254740992}')], structuredContent: big },
    '{"n":9007199254740992}\n{\n  "n": 9007199254740993\n}\n',
  ],
  [
    'a key with a meaning is kept',
    { content: [text('ok')], structuredContent: { db: 'ok' } },
    'ok\n{\n  "db": "ok"\n}\n',
  ],
  ['a resource is its body', { content: [{ type: 'resource', resource: { uri: 'a:b', text: 'body' } }] }, 'body'],
  ['a link is its URI', { content: [{ type: 'resource_link', uri: 'a:b' }] }, 'a:b\n'],
  ['an unknown block is JSON', { content: [{ type: 'video' }, null] }, '{\n  "type": "video"\n}\nnull\n'],
  ['nor is what stands beside an empty list', { content: [], n: 1 }, '{\n  "content": [],\n  "n": 1\n}\n'],
  ['content that is no list is not lost', { content: 'plain' }, '{\n  "content": "plain"\n}\n'],
])('%s', (_, result, expected) => {
  expect(printableResult(RawJson.from(result), () => 'saved.png')).toBe(expected)
})

const both = { content: [text('[1]')], structuredContent: { n: [1] } }
const JSON_OF_BOTH = '{\n  "n": [\n    1\n  ]\n}\n'

test.each([
  ['one', both, JSON_OF_BOTH],
  ['one', { ...both, isError: true }, '[1]'],
  ['one', { content: [text('a')], structuredContent: { content: 'a' } }, 'a'],
  ['one', { contents: 'a' }, '{\n  "contents": "a"\n}\n'],
  ['text', both, '[1]'],
  ['structured', both, JSON_OF_BOTH],
  ['structured', { content: [text('a')], structuredContent: { content: 'a' } }, '{\n  "content": "a"\n}\n'],
  ['structured', { content: [text('1.10')] }, '1.10\n'],
  ['structured', { content: [text('a')] }, undefined],
])('the part "%s" of %j', (part, result, expected) => {
  expect(printableResult(RawJson.from(result), () => 'saved.png', part)).toBe(expected)
})

test('beside JSON, the path of an image is told apart', () => {
  const paths = []
  const result = RawJson.from({ ...both, content: [image] })
  const printed = printableResult(
    result,
    () => 'saved.png',
    'one',
    (path) => paths.push(path),
  )
  expect([printed, paths]).toEqual([JSON_OF_BOTH, ['saved.png']])
})
