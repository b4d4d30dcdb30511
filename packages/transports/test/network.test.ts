import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import { connect as dial } from 'node:net'
import { closeAfterTest, remoteServer, until } from '@mcpmoor/testkit'
import { sandbox } from '@mcpmoor/testkit/bare'
import { certificate } from '@mcpmoor/testkit/certificate'
import { afterAll, describe, expect, test } from 'vitest'
import { createHttpClient } from '../src/index.ts'
import { failure } from './peer.ts'
import { connect, TYPES } from './remote-peer.ts'

const box = sandbox()
afterAll(() => box.close())
const tls = await certificate('mcp.test', 'localhost', '127.0.0.1')
const proxyTls = await certificate('127.0.0.1')
const trusting = { NODE_EXTRA_CA_CERTS: box.write('ca.pem', `${tls.cert}\n${proxyTls.cert}`) }

/** A proxy that takes every name to mean `server`. Only it can reach `mcp.test`. */
async function proxyTo(server, { secure = false, onConnect = undefined } = {}) {
  const [seen, sockets] = [[], new Set()]
  const proxy = secure ? createTlsServer(proxyTls) : createServer()
  const note = ({ method, url, headers }) => seen.push({ method, url, login: headers['proxy-authorization'] })
  proxy.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))))
  proxy.on('connect', (req, socket) => {
    note(req)
    socket.on('error', () => {}).on('end', () => socket.destroy())
    if (onConnect) return onConnect(socket.resume())
    const far = dial(server.port, '127.0.0.1').on('error', () => {})
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    socket.pipe(far).pipe(socket)
  })
  proxy.on('request', (req, res) => {
    note(req)
    const { pathname, search } = new URL(req.url)
    const far = request(server.origin + pathname + search, { method: req.method, headers: req.headers })
    far.on('response', (reply) => reply.pipe(res.writeHead(reply.statusCode, reply.headers)))
    req.pipe(far.on('error', () => res.destroy()))
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  const url = `${secure ? 'https' : 'http'}://me:p%40ss@127.0.0.1:${proxy.address().port}`
  const close = () => (proxy.close(), sockets.forEach((socket) => socket.destroy()))
  return closeAfterTest({ seen, sockets, close, env: { ...trusting, HTTP_PROXY: url } })
}
const named = ({ entry }, host = 'mcp.test') => ({ ...entry, url: entry.url.replace(/127.0.0.1:\d+/, host) })
const LOGIN = `Basic ${btoa('me:p@ss')}`

describe.each(TYPES)('%s', (type) => {
  test('a private authority is trusted only when it is named', async () => {
    const { entry } = await remoteServer({ type, tls })
    expect(await (await connect(entry, { env: trusting }).initialize()).call('counter')).toBe('1')
    for (const env of [{}, { NODE_EXTRA_CA_CERTS: box.at('missing.pem') }]) {
      const error = await failure(connect(entry, { env }).initialize())
      expect(error).toMatchObject({ failure: 'unusable', hint: expect.stringContaining('NODE_EXTRA_CA_CERTS') })
    }
  })

  test.each([false, true])('TLS is tunnelled, and the server sees no proxy login (https proxy: %s)', async (secure) => {
    const server = await remoteServer({ type, tls })
    const { env, seen } = await proxyTo(server, { secure })
    expect(await (await connect(named(server), { env }).initialize()).call('counter')).toBe('1')
    expect(seen[0]).toEqual({ method: 'CONNECT', url: 'mcp.test:443', login: LOGIN })
    expect(server.requests[0].headers).not.toHaveProperty('proxy-authorization')
  })

  test.each([false, true])(
    'plain HTTP is handed over, a plain WebSocket tunnelled (https proxy: %s)',
    async (secure) => {
      const server = await remoteServer({ type })
      const { env, seen } = await proxyTo(server, { secure })
      expect(await (await connect(named(server), { env }).initialize()).call('counter')).toBe('1')
      expect(seen[0]).toMatchObject({ url: type === 'ws' ? 'mcp.test:80' : named(server).url, login: LOGIN })
      expect(server.requests[0].headers.host).toBe('mcp.test')
    },
  )
})

test('loopback is never proxied', async () => {
  const server = await remoteServer()
  const { env, seen } = await proxyTo(server)
  await connect(server.entry, { env }).initialize()
  await connect(named(server, `localhost:${server.port}`), { env }).initialize()
  expect(seen).toEqual([])
})

test('a certificate for another name is refused inside a tunnel', async () => {
  const server = await remoteServer({ tls })
  const error = await failure(connect(named(server, 'other.test'), await proxyTo(server)).initialize())
  expect(error).toMatchObject({ failure: 'unusable', message: expect.stringMatching(/^ERR_TLS_CERT_ALTNAME_INVALID/) })
})

test('https to a plain port is explained', async () => {
  const { url } = await remoteServer()
  const error = await failure(connect({ type: 'http', url: url.replace('http', 'https') }).initialize())
  expect(error).toMatchObject({ failure: 'unusable', message: expect.stringContaining('TLS handshake failed') })
})

test.each([
  ['HTTP/1.1 407 No\r\n\r\n', 'unusable', 'HTTP 407 from the proxy'],
  ['HTTP/1.1 503 No\r\n\r\n', 'unreachable', 'HTTP 503 from the proxy'],
  ['', 'unreachable', 'the proxy closed the connection'],
])('a proxy that answers %j is named', async (answer, kind, words) => {
  const server = await remoteServer({ tls })
  const proxy = await proxyTo(server, { onConnect: (socket) => socket.end(answer) })
  const error = await failure(connect(named(server), proxy).initialize())
  expect(error).toMatchObject({ failure: kind, message: expect.stringContaining(words), details: { unsent: true } })
})

test('a proxy that is down is named, rather than the server', async () => {
  const server = await remoteServer()
  const proxy = await proxyTo(server)
  proxy.close()
  const error = await failure(connect(named(server), proxy).initialize())
  expect(error.message).toBe('ECONNREFUSED: the connection was refused (through the proxy)')
})

test.each([
  [tls, 'from https to plain http'],
  [undefined, 'from a remote server to this machine'],
])('a remote server cannot redirect to a plain local one (%#)', async (tls, words) => {
  const local = await remoteServer()
  const server = await remoteServer({ tls, intercept: (_, res) => res.writeHead(307, { location: local.url }).end() })
  expect((await failure(connect(named(server), await proxyTo(server)).initialize())).message).toContain(words)
  expect(local.requests).toEqual([])
})

describe('fetch', () => {
  test.each([tls, undefined])('shares the proxy, authorities and name (%#)', async (tls) => {
    const server = await remoteServer({
      tls,
      intercept: (req, res) => res.end(`${req.headers['user-agent']} ${req.body}`),
    })
    const client = closeAfterTest(createHttpClient((await proxyTo(server)).env, { userAgent: 'mine/1' }))
    const response = await client.fetch(
      new Request(named(server).url, { method: 'POST', body: new URLSearchParams({ a: '1' }) }),
    )
    expect(response).toBeInstanceOf(Response)
    expect(await response.text()).toBe('mine/1 a=1')
  })

  test('explains an unknown authority, and a proxy that wants a login', async () => {
    const server = await remoteServer({ tls })
    const proxy = await proxyTo(server, { onConnect: (socket) => socket.end('HTTP/1.1 407 Who\r\n\r\n') })
    const hintOf = async (env, url) => (await failure(closeAfterTest(createHttpClient(env)).fetch(url))).cause.hint
    expect(await hintOf({}, server.url)).toContain('NODE_EXTRA_CA_CERTS')
    expect(await hintOf(proxy.env, named(server).url)).toContain('user:password')
  })

  test('follows a redirect only with nothing to leak', async () => {
    const other = await remoteServer({ intercept: (_, res) => res.end() })
    const { url } = await remoteServer({ intercept: (_, res) => res.writeHead(307, { location: other.url }).end() })
    const { fetch } = closeAfterTest(createHttpClient({}))
    const responses = [
      await fetch(url),
      await fetch(url, { headers: { 'x-key': 'a' } }),
      await fetch(url, { method: 'POST', body: 'a' }),
    ]
    expect(responses.map(({ status }) => status)).toEqual([200, 307, 307])
  })

  test('closing the client ends even a handshake that hangs', async () => {
    const server = await remoteServer({ tls })
    const proxy = await proxyTo(server, { onConnect: (socket) => socket.write('HTTP/1.1 200 OK\r\n\r\n') })
    const client = createHttpClient(proxy.env)
    const failed = failure(client.fetch(named(server).url))
    await until(() => [...proxy.sockets][0]?.bytesRead > 300)
    await client.close()
    await failed
    await expect.poll(() => proxy.sockets.size).toBe(0)
    await expect(client.fetch(server.url)).rejects.toThrow('closed')
  })
})
