import { remoteEverything, remoteProcess, remoteServer, until } from '@mcpmoor/testkit'
import { describe, expect, test } from 'vitest'
import { failure, manualClock } from './peer.ts'
import { connect, isCall, stream, TYPES } from './remote-peer.ts'

test.each(['http', 'sse'])('the published server-everything answers over %s', async (type) => {
  const peer = await connect((await remoteEverything(type)).entry).initialize()
  await peer.transport.listen?.()
  expect(await peer.call('echo', { message: 'héllo 🌍' })).toBe('Echo: héllo 🌍')
})

describe.each(TYPES)('%s', (type) => {
  test('carries headers, big integers, large messages and many calls at once', async () => {
    const server = await remoteServer({ type })
    const headers = { 'X-Key': ' abc\n', Connection: 'keep-alive' }
    const peer = await connect({ ...server.entry, headers }).initialize()
    const result = await peer.request('tools/call', {
      name: 'raw_result',
      arguments: { json: '{"n":\n9007199254740993}' },
    })
    expect(result.text).toContain('9007199254740993')
    const text = 'é🌍'.repeat(1e6)
    expect((await peer.call('echo', { text })) === text).toBe(true)
    const counts = await Promise.all(Array.from({ length: 30 }, () => peer.call('counter')))
    expect(new Set(counts).size).toBe(30)
    for (const request of server.requests)
      expect(request.headers).toMatchObject({ 'x-key': 'abc', 'user-agent': 'mcpmoor', 'accept-encoding': 'identity' })
  })

  test('headers that are too large for Node are named', async () => {
    const intercept = (_, res) => res.writeHead(200, { 'set-cookie': 'x'.repeat(20_000) }).end()
    const server = await remoteServer({ type: 'http', intercept })
    const error = await failure(connect({ ...server.entry, type }).initialize())
    expect([error.message, error.hint]).toEqual([expect.stringContaining('headers'), expect.stringContaining('--max')])
  })

  test('hears what the server sends unasked, and nothing while paused', async () => {
    const server = await remoteServer({ type })
    const peer = await connect(server.entry).initialize()
    await peer.transport.listen?.()
    peer.transport.pause()
    for (let n = 0; n < 40; n++) server.notify('note', { n, filler: 'x'.repeat(1e6) })
    // The socket fills up only if we really stopped reading.
    await connect(server.entry).initialize()
    expect([...server.sockets].some((socket) => socket.writableLength > 0)).toBe(true)
    expect(peer.messages).toHaveLength(1)
    peer.transport.resume()
    await until(() => peer.messages.length === 41)
    expect(peer.messages.slice(1).map(({ params }) => params.n)).toEqual([...Array(40).keys()])
  })

  test('a refused connection is unsent, and its error holds no address', async () => {
    const server = await remoteServer({ type })
    await server.close()
    const error = await failure(connect(server.entry).initialize())
    expect(error).toMatchObject({ failure: 'unreachable', details: { unsent: true } })
    expect(error.message).toBe('ECONNREFUSED: the connection was refused')
  })

  test('a call whose server dies may have run, and is not sent again', async () => {
    const server = await remoteServer({ type })
    const peer = await connect(server.entry).initialize()
    const error = await failure(peer.call('crash'))
    expect(error.failure).toBe('dropped')
    expect(error.details.unsent).toBeFalsy()
    expect(server.messages.filter((message) => message.method === 'tools/call')).toHaveLength(1)
  })

  test('a killed server is reported once, with no call to notice it', async () => {
    const server = await remoteProcess(type)
    const peer = await connect(server.entry).initialize()
    await peer.transport.listen?.()
    await server.close()
    expect((await peer.closed()).details.unsent).toBeFalsy()
    expect(await failure(peer.request('ping'))).toMatchObject({ details: { unsent: true } })
    expect(peer.closings).toMatchObject([{ failure: 'dropped' }])
  })

  test('a server that never responds meets the first-byte limit', async () => {
    const server = await remoteServer({ type, intercept: () => true })
    const clock = manualClock()
    const failed = failure(connect(server.entry, { clock }).initialize())
    await until(() => server.requests.length)
    await clock.pass(60_000)
    expect((await failed).message).toMatch(/^ETIMEDOUT: .* within 60 s$/)
  })

  test('closing gives up whatever waits, and reports nothing', async () => {
    const server = await remoteServer({ type, intercept: () => true })
    const peer = connect(server.entry)
    const failed = failure(peer.initialize())
    await until(() => server.requests.length)
    await peer.transport.close()
    expect((await failed).failure).toBe('dropped')
    expect(peer.closings).toEqual([])
  })

  test.each([
    [500, 'application/json', '{"error":{"message":"db down"}}', 'HTTP 500 Internal Server Error: db down'],
    [502, 'text/html', '<html><title>Tunnel offline</title>', 'HTTP 502 Bad Gateway: Tunnel offline'],
    [404, 'text/plain', 'Not Found', 'HTTP 404 Not Found'],
    [418, 'text/plain', '\x1b[2Jtea\ntime', "HTTP 418 I'm a Teapot: tea time"],
    [200, 'text/html', '<html>Welcome', 'HTTP 200: the response is a web page, not MCP'],
  ])('HTTP %i %s is explained', async (status, kind, body, message) => {
    const intercept = (_, res) => res.writeHead(status, { 'content-type': kind }).end(body)
    const error = await failure(connect((await remoteServer({ type, intercept })).entry).initialize())
    expect(error).toMatchObject({ failure: 'http', message, details: { status } })
  })

  test.each([
    [{ url: 'hunter22.example/mcp' }, '"url" is not a valid'],
    [{ url: 'file:///hunter22' }, '"url" is not a valid'],
    [{ headers: { 'X-Key': 'hunter22\r\nX-More: 1' } }, 'the header "X-Key" from the entry holds a line break'],
    [{ headers: { 'X-Key': 'hunter22…' } }, 'the header "X-Key"'],
    [{ headers: { 'X-Key: hunter22': '' } }, 'a header name from the entry'],
  ])('%j is refused without being quoted', async (change, words) => {
    const server = await remoteServer({ type })
    const error = await failure(connect({ ...server.entry, ...change }).initialize())
    expect(error).toMatchObject({ failure: 'unusable', message: expect.stringContaining(words) })
    expect(error.message).not.toContain('hunter22')
    expect(server.requests).toEqual([])
  })
})

describe('sse alone', () => {
  test('an endpoint on another origin gets nothing', async () => {
    const other = await remoteServer()
    const intercept = (_, res) => stream(res).write(`event: endpoint\ndata: ${other.url}\n\n`)
    const error = await failure(connect((await remoteServer({ type: 'sse', intercept })).entry).initialize())
    expect(error).toMatchObject({ failure: 'unusable', message: expect.stringContaining('another origin') })
    expect(other.requests).toEqual([])
  })

  test('a forgotten session is told apart from a failed message', async () => {
    const server = await remoteServer({ type: 'sse' })
    const peer = await connect(server.entry).initialize()
    server.intercept = (req, res) => isCall(req) && res.writeHead(500).end(`no ${req.url}`)
    const error = await failure(peer.call('counter'))
    expect(error.message).toBe('HTTP 500 Internal Server Error: no /messages?[REDACTED]')
    server.expireSessions()
    expect(await failure(peer.request('ping'))).toMatchObject({ failure: 'session-expired', details: { unsent: true } })
  })
})

describe('ws alone', () => {
  async function opened() {
    const server = await remoteServer({ type: 'ws' })
    const peer = await connect(server.entry).initialize()
    return { server, peer, socket: [...server.sockets][0] }
  }

  test('asks for the subprotocol, and leaves no socket', async () => {
    const { server, peer } = await opened()
    expect(server.requests[0].headers['sec-websocket-protocol']).toBe('mcp')
    await peer.transport.close()
    await expect.poll(() => server.sockets.size).toBe(0)
  })

  test('answers a ping', async () => {
    const { socket, peer } = await opened()
    await peer.request('ping')
    const frame = new Promise((resolve) => socket.once('data', resolve))
    socket.write(Buffer.from([0x89, 0]))
    expect((await frame)[0]).toBe(0x8a)
  })

  test.each([
    [[0x81, 127, 0, 0, 0, 0, 0x20, 0, 0, 0], 'too-large', 'limit of 256 MB'],
    [[0x88, 5, 0x03, 0xe9, ...Buffer.from('bye')], 'dropped', 'closed the WebSocket with code 1001: bye'],
    [[0x83, 0], 'dropped', 'invalid WebSocket frame'],
  ])('the frame %j ends the connection', async (bytes, kind, words) => {
    const { socket, peer } = await opened()
    socket.write(Buffer.from(bytes))
    expect(await peer.closed()).toMatchObject({ failure: kind, message: expect.stringContaining(words) })
  })
})
