import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { text } from 'node:stream/consumers'
import { closeAfterTest, stdioServer } from '@mcpmoor/testkit'
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose'
import { describe, expect, test, vi } from 'vitest'
import { overHttp, textOf } from './serving.js'

const HELLO = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-03-26', capabilities: {} },
}
const PING = { jsonrpc: '2.0', id: 2, method: 'ping' }

/** A raw request, since `fetch` does not let a caller set `Host`. A header that is `null` is left out. */
async function send({ url, token }, headers = {}, body = HELLO, method = 'POST') {
  const all = { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers }
  const outgoing = request(url, {
    method,
    agent: false,
    headers: Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null)),
  })
  const [response] = await once(outgoing.end(typeof body === 'string' ? body : JSON.stringify(body)), 'response')
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}

test.each([
  [{}, 200],
  [{ authorization: null }, 401],
  [{ authorization: 'Bearer wrong' }, 401],
  [{ authorization: 'Bearer ' }, 401],
  [{ host: 'evil.example' }, 403],
  [{ host: 'localhost.evil.example:80' }, 403],
  [{ host: 'gateway.example:8443' }, 200],
  [{ origin: 'https://evil.example' }, 403],
  [{ origin: 'http://localhost:1' }, 403],
  [{ origin: 'null' }, 403],
  [{ origin: 'https://app.example' }, 200],
  [{ 'content-type': 'text/plain' }, 415],
  [{ 'content-length': String(200 * 2 ** 20) }, 413],
])('a request with %j gets %i', async (headers, status) => {
  const { gateway } = await overHttp({}, { allowedHosts: ['gateway.example'], allowedOrigins: ['https://app.example'] })
  expect(gateway.url).toMatch(/^http:\/\/127\.0\.0\.1:/)
  expect((await send(gateway, headers)).status).toBe(status)
})

test.each([
  ['https://App.example:443/chat', 'https://app.example'],
  ['chrome-extension://abcdef/', 'chrome-extension://abcdef'],
])('the allowed origin %s admits %s', async (allowed, origin) => {
  const { gateway } = await overHttp({}, { allowedOrigins: [allowed] })
  expect([(await send(gateway, { origin })).status, (await send(gateway, { origin: 'null' })).status]).toEqual([
    200, 403,
  ])
})

test.each(['localhost:3000', 'app.example', '*', 'https://*.example'])(
  '%s cannot be an allowed origin',
  async (origin) => {
    await expect(overHttp({}, { allowedOrigins: [origin] })).rejects.toThrow('is not an origin')
  },
)

test('a session takes batches, and is gone once deleted', async () => {
  const { gateway } = await overHttp({})
  const session = { 'mcp-session-id': (await send(gateway)).headers['mcp-session-id'] }
  expect((await send(gateway, session, [PING, { ...PING, id: 3 }])).body.match(/"result":\{\}/g)).toHaveLength(2)
  expect((await send(gateway, session, '{')).status).toBe(400)
  expect((await send(gateway, {}, PING)).status).toBe(400)
  expect((await send(gateway, session, '', 'DELETE')).status).toBe(200)
  expect((await send(gateway, session, PING)).status).toBe(404)
})

test.each([
  ['tools/list', 'tools/list', '2026-07-28', 200, undefined],
  ['tools/list', 'prompts/list', '2026-07-28', 400, -32020],
  ['tools/list', 'tools/list', '2099-01-01', 400, -32022],
  ['ping', 'ping', '2026-07-28', 404, -32601],
])('%s with the header %s in revision %s gets %i', async (method, header, revision, status, code) => {
  const { gateway } = await overHttp({})
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': revision,
    'io.modelcontextprotocol/clientCapabilities': {},
  }
  const answer = await send(
    gateway,
    { 'mcp-method': header, 'mcp-protocol-version': revision },
    { ...PING, method, params: { _meta } },
  )
  expect([answer.status, JSON.parse(answer.body).error?.code]).toEqual([status, code])
})

test('a client of the old SSE transport is served', async () => {
  const { gateway, connect } = await overHttp({ s: stdioServer() })
  const client = await connect('v1', {}, { url: gateway.url.replace('/mcp', '/sse') })
  expect(textOf(await client.call('s__echo', { text: 'hi' }))).toBe('hi')
})

describe('with an issuer', () => {
  async function withIssuer() {
    const { publicKey, privateKey } = await generateKeyPair('ES256')
    const keys = { keys: [await exportJWK(publicKey)] }
    const server = createServer(({ url }, response) =>
      response.end(JSON.stringify(url === '/keys' ? keys : { issuer, jwks_uri: `${issuer}/keys` })),
    )
    await once(closeAfterTest(server).listen(0, '127.0.0.1'), 'listening')
    const issuer = `http://127.0.0.1:${server.address().port}`
    const { gateway } = await overHttp({}, { jwt: { issuer } })
    const good = { iss: issuer, aud: gateway.url, sub: 'ada', exp: Math.floor(Date.now() / 1000) + 600 }
    const holder = async (claims, key = privateKey) => ({
      url: gateway.url,
      token: await new SignJWT({ ...good, ...claims }).setProtectedHeader({ alg: 'ES256' }).sign(key),
    })
    return { gateway, issuer, good, holder }
  }

  test('only its unexpired tokens for this audience are taken', async () => {
    const { gateway, good, holder } = await withIssuer()
    const refused = [
      await holder({ exp: 1 }),
      await holder({ exp: undefined }),
      await holder({ aud: 'https://other.example' }),
      await holder({ aud: undefined }),
      await holder({ iss: 'https://other.example' }),
      await holder({}, (await generateKeyPair('ES256')).privateKey),
      { url: gateway.url, token: new UnsecuredJWT(good).encode() },
      { url: gateway.url, token: 'undefined' },
    ]
    expect((await send(await holder({}))).status).toBe(200)
    for (const client of refused) expect((await send(client)).status).toBe(401)
  })

  test('the user is told once when the issuer spells its name otherwise', async () => {
    const { issuer, holder } = await withIssuer()
    const warn = vi.fn()
    const { gateway } = await overHttp({}, { jwt: { issuer: `${issuer}/` }, warn })
    const client = { ...(await holder({})), url: gateway.url }
    expect([(await send(client)).status, (await send(client)).status]).toEqual([503, 503])
    expect(warn.mock.calls).toEqual([[expect.stringContaining(`spells it "${issuer}"`)]])
  })

  test("one subject cannot use another's session, and a stranger is shown the way to sign in", async () => {
    const { gateway, issuer, holder } = await withIssuer()
    const session = { 'mcp-session-id': (await send(await holder({}))).headers['mcp-session-id'] }
    expect((await send(await holder({ jti: 'renewed' }), session, PING)).status).toBe(200)
    expect((await send(await holder({ sub: 'bo' }), session, PING)).status).toBe(404)
    const challenge = (await send(gateway, { authorization: null })).headers['www-authenticate']
    const metadata = await (await fetch(/resource_metadata="(.+)"/.exec(challenge)[1])).json()
    expect(metadata).toEqual({ resource: gateway.url, authorization_servers: [issuer] })
  })
})
