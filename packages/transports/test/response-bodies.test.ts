import * as zlib from 'node:zlib'
import { remoteServer } from '@mcpmoor/testkit'
import { describe, expect, test } from 'vitest'
import { failure } from './peer.ts'
import { connect, isCall, json, sent, stream } from './remote-peer.ts'

const result = (id) => JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text: 'é ok' }] } })
const head = (res, type, more = {}) => res.writeHead(200, { 'content-type': type, ...more })

/** A session whose server answers each call with `answer`. */
async function answering(answer, options = {}) {
  const intercept = (req, res) => isCall(req) && (answer(res, result(req.message.id), req.message.id), true)
  const server = await remoteServer({ intercept, ...options })
  return { server, peer: await connect(server.entry).initialize() }
}

describe('compression', () => {
  const encoded = (res, coding, type = 'application/json') => head(res, type, { 'content-encoding': coding })

  test.each([
    ['gzip', zlib.gzipSync],
    ['deflate', zlib.deflateSync],
    ['deflate', zlib.deflateRawSync],
    ['br', zlib.brotliCompressSync],
    ['gzip, br', (text) => zlib.brotliCompressSync(zlib.gzipSync(text))],
    ['UTF-8', (text) => text],
  ])('a body labelled %s is read (%#)', async (coding, encode) => {
    const { peer } = await answering((res, text) => encoded(res, coding).end(encode(text)))
    expect(await peer.call('echo')).toBe('é ok')
  })

  test.each([
    ['gzip', zlib.createGzip],
    ['br', zlib.createBrotliCompress],
  ])('a %s stream is read while it is open', async (coding, create) => {
    const { peer } = await answering((res, text) => {
      const encoder = create()
      encoder.pipe(encoded(res, coding, 'text/event-stream'))
      encoder.write(`data: ${text}\n\n`)
      encoder.flush()
    })
    expect(await peer.call('echo')).toBe('é ok')
  })

  test('a body that fills the decoder many times over is read whole', async () => {
    const text = Array.from({ length: 300_000 }, Math.random).join()
    const body = (id) => JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text }] } })
    const { peer } = await answering((res, _, id) => encoded(res, 'gzip').end(zlib.gzipSync(body(id), { level: 1 })))
    expect((await peer.call('echo')).length).toBe(text.length)
  })

  test('the size limit holds after decoding', async () => {
    const member = zlib.gzipSync(Buffer.alloc(2 ** 24, 'x'))
    const { peer } = await answering((res) => encoded(res, 'gzip').end(Buffer.concat(Array(20).fill(member))))
    expect((await failure(peer.call('echo'))).failure).toBe('too-large')
  })

  test('a wrong label is named', async () => {
    const { peer } = await answering((res, text) => encoded(res, 'gzip').end(text))
    expect((await failure(peer.call('echo'))).message).toMatch(/labelled as gzip/)
  })
})

test.each([
  ['JSON labelled as a stream', (res, text) => stream(res).end(text)],
  ['JSON labelled as text', (res, text) => head(res, 'text/plain').end(text)],
  ['a stream labelled as JSON', (res, text) => head(res, 'application/json').end(`event: message\ndata: ${text}\n\n`)],
  ['an open stream with no label', (res, text) => res.write(`: hello\n\ndata: ${text}\n\n`)],
  ['JSON that never ends', (res, text) => head(res, 'application/json').write(text)],
  ['JSON shorter than announced', (res, text) => head(res, 'application/json', { 'content-length': 999 }).write(text)],
  ['JSON on a connection that then breaks', (res, text) => res.write(text, () => res.destroy())],
  ['lines of JSON', (res, text) => res.end(`{"jsonrpc":"2.0","method":"notifications/message"}\n${text}\n`)],
  ['JSON after a warning', (res, text) => res.end(`Warning: old API\n${text}`)],
  ['an event with no blank line', (res, text) => stream(res).write(`data: ${text}\n`)],
  ['an event with no line end', (res, text) => stream(res).write(`data: ${text}`)],
  ['an event that the response ends', (res, text) => stream(res).end(`data:${text}`)],
  [
    'an event in CR lines',
    (res, text) => stream(res).write(`\ufeffevent\rdata:${text.replace(',', ',\r: no\rdata:')}\r\r`),
  ],
  ['an event with NaN', (res, text) => stream(res).end(`data: ${text.replace('"content"', '"n":NaN,"content"')}\n\n`)],
  ['an id sent back as a string', (res, _, id) => res.end(result(`${id}`))],
])('%s is read', async (_, answer) => {
  expect(await (await answering(answer)).peer.call('echo')).toBe('é ok')
})

test.each([null, undefined, 'server-error'])(
  'an error with the id %s answers the request of its response',
  async (id) => {
    const error = { code: -32603, message: 'Broken' }
    const { peer } = await answering((res) =>
      stream(res).write(`data: ${JSON.stringify({ jsonrpc: '2.0', id, error })}\n\n`),
    )
    expect((await peer.request('tools/call')).error).toEqual(error)
  },
)

test('an answer that is not JSON fails its request on a stream that stays open', async () => {
  const { peer } = await answering((res, text) => stream(res).write(`data: ${text.replace('"é ok"', 'oops')}\n\n`))
  expect((await peer.request('tools/call')).error.message).toMatch(/not valid JSON/)
})

test.each(['invalid API key', '{"error":"invalid API key"}'])('the body %s under a 200 is quoted', async (body) => {
  const { peer } = await answering((res) => res.end(body))
  expect((await failure(peer.call('echo'))).message).toMatch(/not MCP: invalid API key$/)
})

test('after a 202, the answer is taken from the GET stream', async () => {
  const { server, peer } = await answering((res, text) => {
    res.writeHead(202).end(() => [...server.sessions.values()][0].stream.write(`data: ${text}\n\n`))
  })
  await peer.transport.listen()
  expect(await peer.call('echo')).toBe('é ok')
})

test('a broken stream is resumed from an id that came with no data, and not from half an event', async () => {
  const { server, peer } = await answering((res) =>
    stream(res).write('id: a\nretry: 10\n\nid: b\ndata: {"jsonrpc', () => res.destroy()),
  )
  const cut = server.intercept
  server.intercept = (req, res) => (req.method === 'GET' ? stream(res).end(`data: ${result(2)}\n\n`) : cut(req, res))
  expect(await peer.call('echo')).toBe('é ok')
  expect(sent(server, 'GET')[0].headers['last-event-id']).toBe('a')
})

test('an SSE server may answer in the response to the POST', async () => {
  const { peer } = await answering((res, text) => json(res, 200, JSON.parse(text)), { type: 'sse' })
  expect(await peer.call('echo')).toBe('é ok')
})
