import { readFileSync } from 'node:fs'
import { RawJson } from '@mcpmoor/raw-json'
import * as v2 from '@modelcontextprotocol/core'
import * as v1 from '@modelcontextprotocol/sdk/types.js'
import fc from 'fast-check'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import { log, temporaryStore, text } from '../test/temporary-store.ts'
import { limitPrompt, mendCompletion, mendResource } from './index.ts'

const drawn = (format, width = 30) =>
  sharp({ create: { width, height: 20, channels: 3, background: '#fbe' } })
    .toFormat(format)
    .toBuffer()
const PNG = await drawn('png')
const BASE64 = PNG.toString('base64')
const SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="100%"><text>é</text></svg>'
const image = (data, mimeType = 'image/png') => ({ type: 'image', data, mimeType })
const savedIn = (note) => readFileSync(/saved at (.+?);/.exec(note.text)[1])

async function mended(result, options?, { limit } = temporaryStore()) {
  const limited = await limit(result, options)
  return (limited.result ?? limited).value
}
const blocksFor = async (...content) => (await mended({ content })).content

test.each([
  ['null fields', { content: [{ ...text('a'), annotations: null, _meta: null }], isError: null, _meta: null }, ['a']],
  ['a bare string', 'a', ['a']],
  ['content that is a string', { content: 'a' }, ['a']],
  ['content that is one block', { content: text('a') }, ['a']],
  ['bare items', { content: ['a', 7, null, [1]] }, ['a', '7', '[1]']],
  ['no content', {}, []],
  ['text that is no string', { content: [text({ id: 12345678901234567890n })] }, ['{"id":12345678901234567890}']],
  ['a block without a type', { content: [{ text: 'a' }] }, ['a']],
  ['an unknown block', { content: [{ type: 'video', url: 'a' }] }, ['{"type":"video","url":"a"}']],
  ['an empty text beside another', { content: [text(''), text('a'), text(null)] }, ['a']],
  ['only an empty text', { content: [text('')] }, ['[The result is empty.]']],
  ['white space', { content: [text(' \n')] }, ['[Only white space: " \\n"]']],
  ['half a pair', { content: [text('😀\ud83d \\ud83d \\\udc00')] }, ['😀\ufffd \\ud83d \\\ufffd']],
  ['an SVG', { content: [image(Buffer.from(SVG).toString('base64'))] }, [SVG]],
  ['an SVG that is not encoded', { content: [image(SVG, 'image/svg+xml')] }, [SVG]],
  ['an SVG in a data URL', { content: [image(`data:image/svg+xml,${encodeURIComponent(SVG)}`, null)] }, [SVG]],
  ['data that is no base64', { content: [image('http://a/b.png')] }, [JSON.stringify(image('http://a/b.png'))]],
])('%s becomes plain text', async (_, result, texts) => {
  expect(await mended(result)).toEqual({ content: texts.map(text) })
})

test.each([
  ['true', true],
  [1, true],
  ['false', false],
  [0, false],
])('isError %j is %s', async (isError, expected) => {
  expect((await mended({ content: [text('a')], isError })).isError).toBe(expected)
})

test('a failure has something to say', async () => {
  expect((await mended({ content: [], isError: true })).content).toHaveLength(1)
})

test.each([
  [{ structuredContent: { a: 1 } }, '{"a":1}'],
  [{ content: null, answer: 42 }, '{"answer":42}'],
])('what %j holds in place of content is shown', async (result, shown) => {
  expect((await mended(result)).content).toEqual([text(shown)])
})

test('a bad annotation moves to _meta, and the good ones stay', async () => {
  const annotations = { priority: 5, audience: ['user'] }
  expect(await blocksFor({ ...text('a'), annotations, _meta: { b: 1 } })).toEqual([
    { ...text('a'), annotations: { audience: ['user'] }, _meta: { b: 1, 'mcpmoor/invalid': { annotations } } },
  ])
})

test('what is beside a fault keeps its digits', async () => {
  const data = '{"id":12345678901234567890,"price":1.10}'
  const block = `{"type":"resource","resource":{"text":"a","mimeType":null,"_meta":${data}},"annotations":null,"x":${data}}`
  const json = RawJson.parse(`{"content":[${block}],"_meta":null,"isError":0,"structuredContent":${data}}`)
  expect((await temporaryStore().limit(json)).result.text.split(data)).toHaveLength(4)
})

test('the answer to a call that started a task is left alone', () => {
  const result = RawJson.from({ task: { taskId: 'a' } })
  expect(temporaryStore().limit(result)).toBe(result)
})

test.each([
  ['a data URL', image(`data:image/png;base64,${BASE64}`)],
  ['URL-safe base64', image(PNG.toString('base64url'))],
  ['wrapped lines', image(BASE64.replace(/.{20}/g, '$&\r\n'))],
  ['padded chunks', image(PNG.subarray(0, 10).toString('base64') + PNG.subarray(10).toString('base64'))],
  ["Python's printed bytes", image(`b'${BASE64}'`)],
  ['the wrong type', image(BASE64, 'image/jpeg')],
  ['a type in another spelling', image(BASE64, 'Image/PNG; charset=binary')],
  ['half a type', image(BASE64, 'png')],
  ['no type', image(BASE64, null)],
  ["the form of Claude's API", { type: 'image', source: { type: 'base64', media_type: 'image/png', data: BASE64 } }],
])('an image with %s keeps its bytes', async (_, block) => expect(await blocksFor(block)).toEqual([image(BASE64)]))

test.each(['png', 'jpeg', 'gif', 'webp'])('a %s that is cut short is saved, and not shown', async (format) => {
  const bytes = (await drawn(format)).subarray(0, -6)
  const [note] = await blocksFor(image(bytes.toString('base64'), `image/${format}`))
  expect(note.text).toContain('cut short')
  expect(savedIn(note)).toEqual(bytes)
})

test.each([
  ['', 'image/png', 'it is empty'],
  [btoa('Not found'), 'image/png', 'its bytes are no image/png'],
  [btoa('BM....\0\0\0\0....'), 'image/bmp', 'does not take this format'],
])('the image %j of type %s becomes a note', async (data, mimeType, why) => {
  expect(await blocksFor(image(data, mimeType))).toEqual([text(expect.stringContaining(why))])
})

test.each([
  ['tiff', 'claude'],
  ['avif', 'claude'],
  ['gif', 'gemini'],
])('a %s becomes a PNG for %s, and the original is saved', async (format, profile) => {
  const bytes = await drawn(format)
  const { content } = await mended({ content: [image(bytes.toString('base64'), `image/${format}`)] }, { profile })
  expect(await sharp(Buffer.from(content[0].data, 'base64')).metadata()).toMatchObject({ format: 'png', width: 30 })
  expect(savedIn(content[1])).toEqual(bytes)
})

test('damaged images past the limit on files are not shown either', async () => {
  const blocks = await blocksFor(...Array(60).fill(image('AAAA')))
  expect(blocks.map(({ type }) => type)).not.toContain('image')
})

test('neither a preview nor a page holds half a pair', async () => {
  const temporary = temporaryStore()
  const { result, saved } = await temporary.limit({ content: [text(`a${'😀'.repeat(40_000)}\ud83d${log(1)}`)] })
  const texts = [result.value.content[0].text, ...(await temporary.pages(saved.id, { limit: 9999, maxTokens: 999 }))]
  expect(texts.filter((each) => !each.isWellFormed())).toEqual([])
})

test("a prompt's messages and images are mended", async () => {
  const wide = image((await drawn('png', 4000)).toString('base64'))
  const messages = [
    { role: 'system', content: 'a' },
    { role: 'assistant', content: [text(''), wide] },
  ]
  const { value } = await limitPrompt(RawJson.from({ messages }), { store: temporaryStore().store, owner: 'me' })
  expect(value.messages).toMatchObject([
    { role: 'user', content: text('a') },
    { role: 'assistant', content: { type: 'image' } },
    { role: 'assistant', content: text(expect.stringContaining('reduced')) },
  ])
})

test('completions past the hundredth are counted', () => {
  const { value } = mendCompletion(RawJson.from({ completion: { values: Array(150).fill(1), hasMore: null } }))
  expect(value).toEqual({ completion: { values: Array(100).fill('1'), hasMore: true, total: 150 } })
})

/** Results of each kind. `field` may put something else in the place of any valid value. */
function results(field) {
  const record = (required, optional = {}) => {
    const fields = Object.entries({ ...required, ...optional }).map(([name, value]) => [name, field(value)])
    return fc.record(Object.fromEntries(fields), { requiredKeys: field === same ? Object.keys(required) : [] })
  }
  const [is, list] = [fc.constantFrom, (item) => fc.array(field(item), { minLength: 1, maxLength: 3 })]
  const words = is('a', 'é😀', '\\ud83d', 'line\n')
  const free = is(
    {},
    { id: 12345678901234567890n, price: RawJson.parse('1.10'), face: RawJson.parse('"\\ud83d\\ude00"') },
  )
  const annotations = record(
    {},
    { audience: list(is('user')), priority: is(0, 0.5), lastModified: is('2024-02-29T10:00:00Z') },
  )
  const contents = fc.oneof(
    record({ uri: words, text: words }, { mimeType: is('text/plain'), _meta: free }),
    record({ uri: words, blob: is(BASE64) }, { mimeType: is('image/png') }),
  )
  const icons = list(record({ src: words }, { sizes: list(words), theme: is('dark') }))
  const block = fc.oneof(
    ...[
      [{ type: is('text'), text: words }],
      [{ type: is('image'), data: is(BASE64), mimeType: is('image/png') }],
      [{ type: is('audio'), data: is('AAAA'), mimeType: is('audio/webm; codecs=opus') }],
      [{ type: is('resource'), resource: contents }],
      [
        { type: is('resource_link'), uri: words, name: words },
        { size: is(1), title: words, icons },
      ],
    ].map(([required, optional]) => record(required, { ...optional, annotations, _meta: free, other: free })),
  )
  const task = record({ taskId: words })
  const common = {
    _meta: record({}, { progressToken: is(1), 'io.modelcontextprotocol/related-task': task }),
    other: free,
  }
  const messages = list(record({ role: is('user', 'assistant'), content: block }))
  return {
    CallToolResult: record({ content: list(block) }, { ...common, isError: fc.boolean(), structuredContent: free }),
    GetPromptResult: record({ messages }, { ...common, description: words }),
    ReadResourceResult: record({ contents: list(contents) }, common),
    CompleteResult: record(
      { completion: record({ values: list(words) }, { total: is(9), hasMore: is(true) }) },
      common,
    ),
  }
}
const same = (value) => value
const ODD = [
  null,
  '',
  ' ',
  'a\ud83d',
  '2023-02-30T10:00:00Z',
  'image',
  'AAAA',
  0,
  -1.5,
  1e20,
  true,
  [],
  [null],
  {},
  { '\udc00': 1 },
]
const sometimesOdd = (value) => fc.oneof({ arbitrary: value, weight: 5 }, fc.constantFrom(...ODD))

function menders() {
  const { limit, store } = temporaryStore()
  return {
    CallToolResult: (json) => Promise.resolve(limit(json)).then((limited) => limited.result ?? limited),
    GetPromptResult: (json) => limitPrompt(json, { store, owner: 'me' }),
    ReadResourceResult: (json) => mendResource(json, 'a://b'),
    CompleteResult: mendCompletion,
  }
}
const KINDS = Object.keys(results(same))

test.each(KINDS)('a valid %s comes back as the same object', async (kind) => {
  const mend = menders()[kind]
  const property = fc.asyncProperty(results(same)[kind], async (value) => {
    const json = RawJson.parse(` ${RawJson.from(value).text}`)
    expect(await mend(json)).toBe(json)
  })
  await fc.assert(property, { seed: 5, numRuns: 300 })
})

test.each(KINDS)('any %s is mended so that both SDKs and the model APIs take it', async (kind) => {
  const mend = menders()[kind]
  const property = fc.asyncProperty(sometimesOdd(results(sometimesOdd)[kind]), async (odd) => {
    const json = await mend(RawJson.parse(RawJson.from(odd).text))
    const value = JSON.parse(json.text, (key, member) => {
      expect(`${key} ${typeof member === 'string' ? member : ''}`.isWellFormed()).toBe(true)
      return member
    })
    v2[`${kind}Schema`].parse(value)
    // Structured content of any type is valid in the newest revision. The gateway wraps it for older clients.
    v1[`${kind}Schema`].parse({ ...value, structuredContent: undefined })
    const blocks = { CallToolResult: value.content, GetPromptResult: value.messages?.map(({ content }) => content) }
    for (const block of blocks[kind] ?? []) {
      if (block.type === 'text') expect(block.text).toMatch(/\S/)
      if (block.type === 'image') expect(block).toMatchObject(image(BASE64))
    }
  })
  await fc.assert(property, { seed: 6, numRuns: 1500 })
})
