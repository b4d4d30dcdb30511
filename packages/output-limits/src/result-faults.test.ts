import { RawJson } from '@mcpmoor/raw-json'
import { expect, test } from 'vitest'
import { resultFaults } from './result-faults.ts'

const text = { type: 'text', text: 'a' }
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const image = { type: 'image', data: PIXEL, mimeType: 'image/png' }
const holding = (block) => ({ content: [text, block] })

test.each([
  { content: [] },
  {
    content: [
      { type: 'text', text: '' },
      { type: 'text', text: ' ' },
    ],
    isError: true,
  },
  { content: [image, { ...text, annotations: { priority: 1 } }], _meta: { a: 1 } },
  holding({ ...image, data: btoa('<svg xmlns="http://www.w3.org/2000/svg"/>'), mimeType: 'image/svg+xml' }),
  holding({ type: 'audio', data: 'AAAA', mimeType: 'audio/x-rare' }),
  holding({ type: 'resource', resource: { uri: 'a:b', blob: 'AAAA' } }),
  holding({ type: 'resource_link', uri: 'a:b', name: 'b' }),
])('the sound result %# has no fault', async (result) => {
  expect(await resultFaults(RawJson.from(result))).toEqual([])
})

test.each([
  [{ contents: [text] }, 'error', 'content', 'rename "contents" to "content"'],
  [{ content: [], contents: [text] }, 'error', 'content', 'rename "contents" to "content"'],
  [{ content: [], text: 'a' }, 'error', 'content', 'add "content"'],
  [{ structuredContent: {} }, 'warning', 'content', 'add "content"'],
  [{ content: text }, 'error', 'content', 'write ['],
  [{ content: [text], isError: 'false' }, 'warning', 'isError', 'leave it out'],
  [{ content: [text], is_error: true }, 'error', 'is_error', '"isError"'],
  [{ content: [text], structured_content: {} }, 'warning', 'structured_content', '"structuredContent"'],
  [holding('b'), 'error', 'content[1]', '"type": "text"'],
  [holding({ text: 'b' }), 'error', 'content[1]', 'write "type": "text"'],
  [holding({ type: 'text', text: { a: 1 } }), 'error', 'content[1]', 'give "text" as a string'],
  [holding({ type: 'json', json: 1 }), 'error', 'content[1]', 'must be one of'],
  [holding({ ...image, mimeType: undefined }), 'error', 'content[1]', '"mimeType": "image/png"'],
  [holding({ ...image, mimeType: 'image/jpeg' }), 'warning', 'content[1]', '"mimeType": "image/png"'],
  [holding({ ...image, data: `data:image/png;base64,${PIXEL}` }), 'warning', 'content[1]', 'plain base64'],
  [holding({ type: 'resource', resource: { text: 'b' } }), 'error', 'content[1].resource', '"uri"'],
  [holding({ ...text, annotations: null }), 'warning', 'content[1].annotations', 'leave the field out'],
])('the fault of result %# is told, with its place and fix', async (result, severity, field, fix) => {
  const hint = expect.stringContaining(fix)
  expect(await resultFaults(RawJson.from(result))).toMatchObject([{ severity, field, hint }])
})

test.each([
  ['resource', { contents: [{ uri: 'a:b', text: 'b' }] }, []],
  ['resource', { content: [text] }, ['content" to "contents']],
  ['resource', { contents: [{ text: 'b' }, {}] }, ['"uri" as a string', '"text"']],
  ['prompt', { messages: [{ role: 'user', content: text }] }, []],
  ['prompt', { messages: [{ role: 'system', content: 'a' }] }, ['"role": "user"', '"type": "text"']],
])('the %s %j is judged', async (kind, result, fixes) => {
  const hints = (await resultFaults(RawJson.from(result), kind)).map(({ hint }) => hint)
  expect(hints).toEqual(fixes.map((fix) => expect.stringContaining(fix)))
})
