import { closeAfterTest, isAlive, readPids, remoteServer, stdioServer } from '@mcpmoor/testkit'
import { manualClock } from '@mcpmoor/testkit/manual-clock'
import { modernHttpServer, modernStdioServer } from '@mcpmoor/testkit/modern-server'
import { describe, expect, test } from 'vitest'
import { hosting, say } from './hosting.js'

const entryFor = async (type) => (type === 'stdio' ? stdioServer() : (await remoteServer({ type })).entry)
const methodsOf = (server) => server.messages.map(({ method }) => method)

describe.each(['v1', 'v2'])('runtime %s', (generation) => {
  test.each(['stdio', 'http', 'sse', 'ws'])('%s keeps big integers and unknown fields both ways', async (type) => {
    const { host } = await hosting({ s: await entryFor(type) }, { env: { MCP_SDK_GENERATION: generation } })
    expect(await say(host, 's', 'raw_arguments', { n: 12345678901234567890n })).toBe('{"n":12345678901234567890}')
    const json = '{"content":[],"future":{"n":98765432109876543210,"x":1.0}}'
    expect((await host.call('s', 'raw_result', { json })).text).toBe(json)
  })
})

describe('the newer revision', () => {
  test.each([
    ['http', {}, '2026-07-28'],
    ['http', { MCP_SDK_GENERATION: 'v1' }, '2025-11-25'],
    ['http', { MCP_PROTOCOL_NEGOTIATION: 'legacy' }, '2025-11-25'],
    ['stdio', {}, '2025-11-25'],
    ['stdio', { MCP_PROTOCOL_NEGOTIATION: 'auto' }, '2026-07-28'],
    ['stdio', { MCP_PROTOCOL_NEGOTIATION: 'auto', MCP_SDK_GENERATION: 'v1' }, '2025-11-25'],
  ])('%s under %j speaks %s', async (type, env, revision) => {
    const s = type === 'http' ? (await closeAfterTest(modernHttpServer())).entry : modernStdioServer()
    const { host } = await hosting({ s }, { env, clock: type === 'stdio' ? manualClock() : undefined })
    expect((await host.connect('s')).state.details.revision).toBe(revision)
    expect(await say(host, 's', 'echo', { text: 'hi' })).toBe('hi')
  })

  test.each([
    ['an odd error', (res) => res.writeHead(500).end('boom')],
    ['an empty 2xx', (res) => res.writeHead(200).end()],
    [
      'a result that names no revision',
      (res, id) =>
        res
          .writeHead(200, { 'content-type': 'application/json' })
          .end(JSON.stringify({ jsonrpc: '2.0', id, result: {} })),
    ],
    ['silence', () => true],
  ])('falls back to initialize after %s', async (_, answer) => {
    const intercept = (req, res) => req.message?.method === 'server/discover' && answer(res, req.message.id) && true
    const server = await remoteServer({ type: 'http', intercept })
    const { host } = await hosting({ s: server.entry })
    expect(await say(host, 's', 'echo', { text: 'hi' })).toBe('hi')
  })

  test('a child that exits on the question is started again', async () => {
    const { command, args } = stdioServer()
    const picky = `const fs = require('fs'); if (fs.existsSync('asked')) import(${JSON.stringify(args[0])}); else process.stdin.once('data', () => { fs.writeFileSync('asked', ''); process.exit(1) })`
    const { host, box } = await hosting(
      { s: { command, args: ['-e', picky] } },
      { env: { MCP_PROTOCOL_NEGOTIATION: 'auto' } },
    )
    expect(await say(host, 's', 'echo', { text: 'hi' })).toBe('hi')
    expect(box.read('asked')).toBe('')
  })

  test('answers requests for input, mirrors marked arguments, and cancels by hanging up', async () => {
    const server = await closeAfterTest(modernHttpServer())
    const audience = { elicit: async () => ({ action: 'accept', content: { name: 'Ada' } }) }
    const { host } = await hosting({ s: server.entry }, { audience })
    expect(await say(host, 's', 'greet')).toBe('Hello Ada')
    expect(await say(host, 's', 'regional', { region: '東京' })).toBe('東京')
    expect(server.seen.headers.at(-1)['mcp-param-region']).toBe('=?base64?5p2x5Lqs?=')

    const stop = new AbortController()
    const hanging = host.call('s', 'hang', {}, { signal: stop.signal })
    await expect.poll(() => server.seen.started).toBe(1)
    stop.abort()
    await expect(hanging).rejects.toMatchObject({ code: 'cancelled' })
    await expect.poll(() => server.seen.cancelled).toBe(1)
  })

  test('hears of changed lists and resources on its own stream', async () => {
    const server = await closeAfterTest(modernHttpServer())
    const { host } = await hosting({ s: server.entry }, { live: true })
    const updates = []
    await host.subscribe('s', 'modern://note', ({ value }) => updates.push(value.uri))
    server.seen.extraTools.push('late')
    server.notify.toolsChanged()
    server.notify.resourceUpdated('modern://note')
    await expect.poll(() => host.knownTools('s').at(-1).definition.value.name).toBe('late')
    await expect.poll(() => updates).toEqual(['modern://note'])
  })
})

describe('a first connection', () => {
  test('falls back from http to SSE', async () => {
    const { url } = await remoteServer({ type: 'sse' })
    const { host } = await hosting({ s: { type: 'http', url } })
    expect(await say(host, 's', 'echo', { text: 'hi' })).toBe('hi')
  })

  test.each([
    [503, {}, 4, 'failed'],
    [404, {}, 1, 'failed'],
    [401, {}, 1, 'needs-auth'],
    [403, {}, 1, 'needs-auth'],
    [401, { Authorization: 'Bearer mine-0123456789' }, 1, 'failed'],
  ])('HTTP %i with headers %j is tried %i times, and is %s', async (code, headers, tries, status) => {
    const server = await remoteServer({
      type: 'http',
      intercept: (req, res) => res.writeHead(code).end(`no to ${req.headers.authorization}`),
    })
    const { host } = await hosting({ s: { ...server.entry, headers } }, { env: { MCP_SDK_GENERATION: 'v1' } })
    const { state } = await host.connect('s')
    expect(state.status).toBe(status)
    expect(state.error.message).toContain(String(code))
    expect(state.error.message).not.toContain('mine-0123456789')
    expect(server.requests.filter(({ method }) => method === 'POST')).toHaveLength(tries)
  })

  test('succeeds once a passing failure has passed', async () => {
    let refusals = 3
    const server = await remoteServer({
      type: 'http',
      intercept: (req, res) => refusals-- > 0 && void res.writeHead(502).end(),
    })
    const { host } = await hosting({ s: server.entry })
    expect((await host.connect('s')).state.status).toBe('connected')
  })

  test('ends at MCP_TIMEOUT, with the process', async () => {
    const clock = manualClock()
    const { host, box } = await hosting(
      { s: stdioServer('--silent', '--pidfile', 'pid') },
      { clock, env: { MCP_TIMEOUT: '7000' } },
    )
    const connecting = host.connect('s')
    await expect.poll(() => readPids(box.at('pid'))).toHaveLength(1)
    clock.advance(7000)
    expect((await connecting).state.error.message).toBe('timed out after 7 s')
    await expect.poll(() => isAlive(readPids(box.at('pid'))[0])).toBe(false)
  })

  test('a call waits 10 s for one that was begun in the background', async () => {
    const clock = manualClock()
    const { host } = await hosting({ s: stdioServer('--silent') }, { clock })
    host.start()
    await expect.poll(() => host.status('s').state.status).toBe('connecting')
    const call = host.call('s', 'echo')
    await expect.poll(clock.waits).toContain(10_000)
    clock.advance(10_000)
    await expect(call).rejects.toThrow('"s" is still connecting')
  })

  test('a mistyped variable is named', async () => {
    await expect(hosting({}, { env: { MCP_TIMEOUT: '30s' } })).rejects.toThrow('MCP_TIMEOUT is not a whole number')
  })
})

describe('a connection that is lost', () => {
  test('a dead stdio server fails its call once, and restarts on its next use', async () => {
    const { host, box } = await hosting({ s: stdioServer('--record', 'seen') })
    await expect(host.call('s', 'crash', { stderr: 'out of cheese' })).rejects.toMatchObject({
      code: 'connection-lost',
      message: expect.stringMatching(/"s".*out of cheese/s),
    })
    expect(await say(host, 's', 'counter')).toBe('1')
    expect(box.read('seen').match(/"crash"/g)).toHaveLength(1)
  })

  test('an expired session is made anew, and each call runs once', async () => {
    const server = await remoteServer({ type: 'http' })
    const { host } = await hosting({ s: server.entry })
    await host.subscribe('s', 'test://greeting', () => {})
    server.expireSessions()
    const counts = await Promise.all([1, 2, 3].map(() => say(host, 's', 'counter')))
    expect(counts.sort()).toEqual(['1', '2', '3'])
    expect(methodsOf(server).filter((method) => method === 'initialize')).toHaveLength(2)
    await expect.poll(async () => JSON.parse(await say(host, 's', 'state')).subscriptions).toEqual(['test://greeting'])
  })

  test('a dropped remote server is tried after 1, 2, 4, 8 and 16 s, and then has failed', async () => {
    const clock = manualClock()
    const server = await remoteServer({ type: 'ws' })
    const { host } = await hosting({ s: server.entry }, { clock, live: true })
    await host.connect('s')
    await server.close()
    for (const pause of [1000, 2000, 4000, 8000, 16_000]) {
      await expect.poll(clock.waits).toEqual([pause])
      expect(host.status('s').state.status).toBe('connecting')
      clock.advance(pause)
    }
    await expect.poll(() => host.status('s').state.status).toBe('failed')
    await remoteServer({ type: 'ws', port: server.port })
    clock.advance(1000)
    expect(await say(host, 's', 'echo', { text: 'back' })).toBe('back')
  })
})
