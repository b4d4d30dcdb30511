import { once } from 'node:events'
import { createServer, request as send } from 'node:http'
import { closeAfterTest } from '@mcpmoor/testkit'
import { scriptedProvider } from '@mcpmoor/testkit/oauth'
import { sdkSignIn } from '@mcpmoor/testkit/sdk-clients'
import { exportJWK, generateKeyPair, SignJWT } from 'jose'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { overHttp } from './serving.js'

async function listening(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1')
  await once(server, 'listening')
  closeAfterTest({ close: () => server.close().closeAllConnections() })
  return `http://127.0.0.1:${server.address().port}`
}

/** A gateway whose issuer has two keys with no `kid`, and signs with the second. */
async function guarded({ jwt, ...options } = {}) {
  const pairs = await Promise.all([generateKeyPair('ES256'), generateKeyPair('ES256')])
  const keys = await Promise.all(pairs.map(({ publicKey }) => exportJWK(publicKey)))
  const jwksUrl = await listening((_, response) => response.end(JSON.stringify({ keys })))
  const provider = await scriptedProvider({ metadata: { response_types_supported: ['code'] } })
  const { issuer } = provider
  const sign = (claims, key = pairs[1].privateKey) =>
    new SignJWT({ iss: issuer, sub: 'alice', exp: Math.floor(Date.now() / 1000) + 600, ...claims })
      .setProtectedHeader({ alg: 'ES256' })
      .sign(key)
  provider.on.token = async ({ resource }) => {
    const token = await sign({ aud: jwt?.audience ?? resource, scope: provider.seen.authorize.at(-1).scope })
    return [200, { token_type: 'Bearer', access_token: token }]
  }
  const { gateway } = await overHttp({}, { jwt: { issuer, jwksUrl, ...jwt }, ...options })
  const { port } = new URL(gateway.url)
  /** A request with a token of these claims. One that is let in gets 405, since it names no session. */
  async function get(claims, { key, host = `127.0.0.1:${port}` } = {}) {
    const authorization = `Bearer ${await sign({ aud: gateway.url, ...claims }, key)}`
    const sent = send({ host: '127.0.0.1', port, path: '/mcp', headers: { authorization, host } }).end()
    return (await once(sent, 'response'))[0].resume()
  }
  return { provider, port, get, keys }
}
const LET_IN = 405

/** A proxy that passes on only what lies under `prefix`, and a gateway behind it. */
async function proxied(prefix, optionsFor, { keepHost = false, keepPrefix = false } = {}) {
  const origin = await listening((request, response) => {
    if (!request.url.startsWith(prefix)) return response.writeHead(404).end()
    const path = keepPrefix ? request.url : request.url.slice(prefix.length)
    const headers = { ...request.headers, ...(!keepHost && { host: `127.0.0.1:${port}` }) }
    const passed = send({ host: '127.0.0.1', port, path, method: request.method, headers }, (answer) =>
      answer.on('error', () => {}).pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
    request.pipe(passed.on('error', () => response.destroy()))
  })
  const { port } = await guarded(optionsFor(origin + prefix))
  return origin + prefix
}

describe.each(['v1', 'v2'])('SDK %s signs in', (kind) => {
  async function expectSignIn(url) {
    const client = await closeAfterTest(sdkSignIn(kind, url))
    expect(await client.listTools()).toHaveProperty('tools')
  }

  describe.each(['/mcp', '/sse'])('at %s', (path) => {
    test.each([
      ['127.0.0.1', {}],
      ['localhost', {}],
      ['localhost', { jwt: { audience: 'api://gateway' } }],
      ['127.0.0.1', { host: '0.0.0.0' }],
    ])('of %s with %j', async (name, options) => {
      await expectSignIn(`http://${name}:${(await guarded(options)).port}${path}`)
    })

    test.each([
      ['a public URL', '', (base) => ({ publicUrl: `${base}/mcp` })],
      ['only its origin', '', (base) => ({ publicUrl: base })],
      ['a prefix that it removes', '/team', (base) => ({ publicUrl: `${base}/mcp` })],
      ['a prefix that it keeps', '/team', (base) => ({ publicUrl: `${base}/mcp` }), { keepPrefix: true }],
      ['an audience that is the public URL', '', (base) => ({ jwt: { audience: `${base}/mcp` } })],
      ['an audience that is no URL', '', (base) => ({ publicUrl: base, jwt: { audience: 'api://gateway' } })],
      ['its own Host passed on', '', () => ({ jwt: { audience: 'api://gateway' } }), { keepHost: true }],
    ])('behind a proxy, with %s', async (_, prefix, optionsFor, how) => {
      await expectSignIn((await proxied(prefix, optionsFor, how)) + path)
    })
  })

  test('with the scopes that the gateway requires', async () => {
    const { port, provider } = await guarded({ jwt: { scopes: ['mcp:use', 'mcp:more'] } })
    await expectSignIn(`http://127.0.0.1:${port}/mcp`)
    expect(provider.seen.authorize[0].scope).toBe('mcp:use mcp:more')
  })
})

describe('a JWT', () => {
  test.each([
    [{ scope: 'a b c' }, LET_IN],
    [{ scp: 'a b' }, LET_IN],
    [{ scp: ['b', 'a'] }, LET_IN],
    [{ scope: 'a' }, 403],
    [{ scope: 'ab' }, 403],
    [{}, 403],
  ])('with %j gets %i where two scopes are required', async (claims, status) => {
    const { get } = await guarded({ jwt: { scopes: ['a', 'b'] } })
    expect((await get(claims)).statusCode).toBe(status)
  })

  test('that lacks a scope is told what to ask for', async () => {
    const { get } = await guarded({ jwt: { scopes: ['a', 'b'] } })
    expect((await get({ scope: 'a' })).headers['www-authenticate']).toMatch(/error="insufficient_scope".*scope="a b"/)
  })

  test('may name a scope without the audience before it, as Entra does', async () => {
    const { get } = await guarded({ jwt: { audience: 'api://gateway', scopes: ['api://gateway/use'] } })
    expect((await get({ aud: 'api://gateway', scp: 'use' })).statusCode).toBe(LET_IN)
  })

  test('is refused if none of the keys signed it', async () => {
    const { get } = await guarded()
    expect((await get({}, { key: (await generateKeyPair('ES256')).privateKey })).statusCode).toBe(401)
  })

  test('with no kid is let in once the issuer has published its key', async () => {
    const { get, keys } = await guarded()
    await get({})
    const { publicKey, privateKey } = await generateKeyPair('ES256')
    keys.push(await exportJWK(publicKey))
    onTestFinished(() => vi.useRealTimers())
    vi.setSystemTime(Date.now() + 60_000)
    expect((await get({}, { key: privateKey })).statusCode).toBe(LET_IN)
  })

  test('with no kid is still refused once it has expired', async () => {
    const { get } = await guarded()
    expect((await get({ exp: 1 })).statusCode).toBe(401)
  })

  test('for another port is refused, whatever the Host says', async () => {
    const { get } = await guarded()
    expect((await get({ aud: 'http://localhost:1/mcp' }, { host: 'localhost:1' })).statusCode).toBe(401)
  })

  test('for loopback is refused once there is a public URL', async () => {
    const { get } = await guarded({ publicUrl: 'https://gateway.example/mcp' })
    expect((await get({})).statusCode).toBe(401)
  })
})

test.each([
  [{ publicUrl: 'gateway.example' }, 'not an http or https URL'],
  [{ publicUrl: 'https://gateway.example/mcp?key=1' }, 'query'],
  [{ jwt: { scopes: ['a"b'] } }, 'not a scope'],
])('%j is refused', async (options, words) => {
  await expect(guarded(options)).rejects.toThrow(words)
})
