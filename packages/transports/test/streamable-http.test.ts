import { remoteServer, until } from '@mcpmoor/testkit'
import { describe, expect, test } from 'vitest'
import { failure, manualClock } from './peer.ts'
import { connect, isCall, json, sent, stream } from './remote-peer.ts'

async function session(options = {}, clock = undefined) {
  const server = await remoteServer(options)
  return { server, peer: await connect(server.entry, { clock }).initialize() }
}
const onCall = (answer) => ({ intercept: (req, res) => isCall(req) && (answer(res, req.message.id), true) })
const result = (id) => JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text: 'late' }] } })
const rpcError = (id, code, message) => ({ jsonrpc: '2.0', id, error: { code, message } })

describe('sessions', () => {
  test.each(['json', 'sse'])('with %s replies the id and revision are sent, and closing deletes it', async (reply) => {
    const { server, peer } = await session({ reply })
    const [id] = server.sessions.keys()
    await peer.call('log', { text: 'hi' })
    expect(peer.messages[1]).toMatchObject({ method: 'notifications/message', during: 2 })
    await peer.transport.close()
    expect(server.requests.at(-1).method).toBe('DELETE')
    for (const { headers } of server.requests.slice(1)) {
      expect(headers).toMatchObject({ 'mcp-session-id': id, 'mcp-protocol-version': '2025-11-25' })
    }
  })

  test('closing does not wait long for a DELETE that hangs', async () => {
    const clock = manualClock()
    const { peer } = await session({ intercept: (req) => req.method === 'DELETE' }, clock)
    const closed = peer.transport.close()
    await clock.pass(1000)
    await expect(closed).resolves.toBeUndefined()
  })

  test('only initialize starts one, and a request carries its own headers', async () => {
    const intercept = (req, res) => json(res, 200, { id: req.message.id, result: {} }, { 'mcp-session-id': 'stray' })
    const server = await remoteServer({ intercept })
    const peer = connect(server.entry)
    await peer.request('server/discover', { name: 'initialize' })
    await peer.request('tools/list', {}, { headers: { 'Mcp-Method': 'tools/list' } })
    await peer.transport.close()
    expect(server.requests).toHaveLength(2)
    expect(server.requests[1].headers['mcp-method']).toBe('tools/list')
    expect(server.requests[1].headers).not.toHaveProperty('mcp-session-id')
  })

  test.each([
    [404, () => undefined],
    [404, (id) => rpcError(id, -32001, 'Session not found')],
    [400, (id) => rpcError(id, -32000, 'Bad Request: No valid session ID provided')],
    [400, () => rpcError(null, -32000, 'Bad Request: Server not initialized')],
  ])('an expiry is recognised (%i, %#)', async (status, body) => {
    const { peer } = await session(onCall((res, id) => json(res, status, body(id))))
    expect(await failure(peer.call('echo'))).toMatchObject({ failure: 'session-expired', details: { unsent: true } })
  })

  test('a new initialize replaces an expired one', async () => {
    const { server, peer } = await session()
    server.expireSessions()
    expect((await failure(peer.call('counter'))).failure).toBe('session-expired')
    await peer.initialize()
    expect(await peer.call('counter')).toBe('1')
  })
})

describe('responses', () => {
  test.each([
    [404, (id) => rpcError(id, -32601, 'Method not found')],
    [400, (id) => rpcError(id, -32602, 'The browser session is closed')],
    [400, () => rpcError(null, -32022, 'Unsupported protocol version')],
    [500, (id) => rpcError(`${id}`, -32603, 'Broken')],
  ])('a JSON-RPC error on a %i is the answer (%#)', async (status, body) => {
    const { peer } = await session(onCall((res, id) => json(res, status, body(id))))
    expect(await peer.request('tools/call')).toMatchObject({ id: 2, error: body(2).error })
  })

  test('an error that answers no request stays an HTTP error', async () => {
    const error = await failure(connect((await remoteServer()).entry).request('server/discover'))
    expect(error).toMatchObject({ failure: 'http', details: { status: 400 } })
  })

  test.each([
    ['an empty 200', (res) => res.end()],
    ['a 202', (res) => res.writeHead(202).end('Accepted')],
    ['an empty stream', (res) => stream(res).end(': bye\n\n')],
    ['the answer to another request', (res) => stream(res).end(`data: ${result(99)}\n\n`)],
    ['half an event', (res, id) => stream(res).end(`data: ${result(id).slice(0, -1)}`)],
    ['half a body', (res) => res.writeHead(200, { 'content-length': 99 }).write('{"jsonrpc"', () => res.destroy())],
    ['a kept connection that is reset', (res) => res.socket.resetAndDestroy()],
  ])('%s is no answer, and the call may have run', async (_, answer) => {
    const { server, peer } = await session(onCall(answer))
    const error = await failure(peer.call('echo'))
    expect([error.failure, Boolean(error.details.unsent)]).toEqual(['dropped', false])
    expect(server.requests.filter(isCall)).toHaveLength(1)
  })

  test.each([
    ['a byte-order mark and no type', (res, id) => res.end(`\ufeff${result(id)}`)],
    ['a batch', (res, id) => res.end(`[${result(id)}]`)],
    [
      'CRLF, rubbish and other events',
      (res, id) =>
        stream(res).end(
          `data: ?\r\n\r\nevent: ping\r\ndata: {"id":${id},"error":{}}\r\n\r\ndata:${result(id)}\r\n\r\n`,
        ),
    ],
    ['a stream cut just after it', (res, id) => stream(res).write(`data: ${result(id)}\n\n`, () => res.destroy())],
    ['early hints', (res, id) => res.writeEarlyHints({ link: '</a>; rel=preload' }, () => res.end(result(id)))],
  ])('an answer with %s is read', async (_, answer) => {
    expect(await (await session(onCall(answer))).peer.call('echo')).toBe('late')
  })

  test('a stream that stays open after its answer is hung up', async () => {
    const clock = manualClock()
    let held
    const { peer } = await session(
      onCall((res, id) => stream((held = res)).write(`data: ${result(id)}\n\n`)),
      clock,
    )
    const answer = peer.call('echo')
    await clock.pass(1000)
    expect(await answer).toBe('late')
    await expect.poll(() => held.closed).toBe(true)
  })

  test('a signal hangs up, and one that came first sends nothing', async () => {
    let held
    const { server, peer } = await session(onCall((res) => (held = res)))
    const stop = new AbortController()
    const failed = failure(peer.call('echo', {}, { signal: stop.signal }))
    await until(() => held)
    stop.abort()
    expect((await failed).details.unsent).toBe(false)
    await expect.poll(() => held.closed).toBe(true)
    expect((await failure(peer.call('echo', {}, { signal: stop.signal }))).details.unsent).toBe(true)
    expect(server.requests.filter(isCall)).toHaveLength(1)
  })

  const megabyte = Buffer.alloc(2 ** 20, 'x')
  function flood(res) {
    while (res.write(megabyte));
    res.once('drain', () => flood(res))
  }
  test.each([
    ['an announced body', (res) => res.writeHead(200, { 'content-length': 3e8 }).write('{')],
    ['an endless body', flood],
    ['an endless event', (res) => stream(res).write('id: 1\ndata:\n\ndata: ', () => flood(res))],
  ])('%s past the limit fails that call alone', async (_, answer) => {
    const { peer } = await session(onCall(answer))
    expect((await failure(peer.call('echo'))).failure).toBe('too-large')
    expect(await peer.request('ping')).toHaveProperty('result')
  })
})

describe('resuming', () => {
  async function cutOff(answerGet) {
    const clock = manualClock()
    const intercept = (req, res) =>
      isCall(req) ? stream(res).end('id: a\nretry: 700\ndata: \n\n') : req.method === 'GET' && answerGet(req, res)
    return { clock, ...(await session({ intercept }, clock)) }
  }

  test('a cut stream is polled after its retry time, from its last event', async () => {
    const { clock, server, peer } = await cutOff((req, res) =>
      stream(res).end(req.headers['last-event-id'] === 'a' ? 'id: b\ndata:\n\n' : `data: ${result(2)}\n\n`),
    )
    const answer = peer.call('echo')
    await clock.pass(700)
    await clock.pass(700)
    expect(await answer).toBe('late')
    expect(sent(server, 'GET').map(({ headers }) => headers['last-event-id'])).toEqual(['a', 'b'])
    expect(server.requests.filter(isCall)).toHaveLength(1)
  })

  test.each([
    [404, 1],
    [401, 1],
    [503, 3],
  ])('a %i, after %i tries, never makes the call look unsent', async (status, tries) => {
    const { clock, server, peer } = await cutOff((_, res) => res.writeHead(status).end('Session not found'))
    const failed = failure(peer.call('echo'))
    for (let n = 0; n < tries; n++) await clock.pass(700)
    expect([(await failed).failure, (await failed).details.unsent]).toEqual(['dropped', undefined])
    expect(sent(server, 'GET')).toHaveLength(tries)
  })
})

describe('the GET stream', () => {
  test.each([400, 404, 405, 406])('a %i leaves POST working', async (status) => {
    const clock = manualClock()
    const { server, peer } = await session(
      { intercept: (req, res) => req.method === 'GET' && res.writeHead(status).end() },
      clock,
    )
    await peer.transport.listen()
    await peer.request('ping')
    clock.advance(5000)
    expect(await peer.call('counter')).toBe('1')
    expect([sent(server, 'GET').length, peer.closings]).toEqual([1, []])
  })

  test('headers that are held back do not hold up the start', async () => {
    const clock = manualClock()
    const { peer } = await session({ intercept: (req) => req.method === 'GET' }, clock)
    const tried = peer.transport.listen()
    await clock.pass(1000)
    await expect(tried).resolves.toBeUndefined()
  })

  test('one that closes at once is reopened three times, from its last event', async () => {
    const clock = manualClock()
    const intercept = (req, res) => req.method === 'GET' && stream(res).end('id: 7\ndata: {"jsonrpc":"2.0"}\n\n')
    const { server, peer } = await session({ intercept }, clock)
    await peer.transport.listen()
    for (const ms of [250, 500, 1000]) await clock.pass(ms)
    await until(() => peer.messages.length === 5)
    await peer.request('ping')
    clock.advance(1e9)
    await peer.request('ping')
    expect(sent(server, 'GET').map(({ headers }) => headers['last-event-id'])).toEqual([undefined, '7', '7', '7'])
    expect(peer.closings).toEqual([])
  })

  test('an expired session ends the connection, once calls in flight are through', async () => {
    const clock = manualClock()
    let finish
    const { server, peer } = await session(
      onCall((res, id) => (finish = () => res.end(result(id)))),
      clock,
    )
    await peer.transport.listen()
    const answer = peer.call('echo')
    await until(() => finish)
    const [{ stream }] = server.sessions.values()
    server.expireSessions()
    stream.end()
    await clock.pass(250)
    await until(() => sent(server, 'GET').length === 2)
    await failure(peer.request('ping'))
    finish()
    expect(await answer).toBe('late')
    expect((await peer.closed()).failure).toBe('session-expired')
    expect((await peer.closed()).details.unsent).toBeUndefined()
  })
})
