import { scriptedProvider } from '@mcpmoor/testkit/oauth'
import { expect, test } from 'vitest'
import { accountKey, logout, tokenSource } from '../src/index.ts'
import { failureOf, HOUR, scripted, signedIn } from './accounts.ts'

test('a token is used until shortly before it expires', async () => {
  const { tokens, clock } = await signedIn()
  clock.now += HOUR - 61_000
  expect(await tokens.token()).toBe('access-1')
  clock.now += 2000
  expect(await tokens.token()).toBe('access-2')
})

test('many users of one sign-in refresh it once, whether the clock or the server says so', async () => {
  const { provider, account, clock } = await signedIn()
  const sources = Array.from({ length: 5 }, () => tokenSource(account)).flatMap((source) => [source, source])
  clock.now += HOUR
  expect(new Set(await Promise.all(sources.map((source) => source.token())))).toEqual(new Set(['access-2']))
  const retries = await Promise.all(sources.map((source) => source.refused({ status: 401, token: 'access-2' })))
  expect(new Set(retries)).toEqual(new Set([true]))
  expect(provider.seen.token.map((params) => params.refresh_token)).toEqual([undefined, 'refresh-1', 'refresh-2'])
})

test('a reply with no refresh token keeps the old one', async () => {
  const { provider, tokens, clock } = await signedIn()
  provider.on.token = (params) => [200, { ...provider.issue(params), refresh_token: undefined, expires_in: '3600' }]
  for (const expected of ['access-2', 'access-3']) {
    clock.now += HOUR
    expect(await tokens.token()).toBe(expected)
  }
  expect(provider.seen.token[2].refresh_token).toBe('refresh-1')
})

test.each([
  ['drops the connection', (_, res) => void res.destroy(), 'connection-failed'],
  ['answers 503', () => [503, { error: 'invalid_grant' }], 'connection-failed'],
  ['answers 429', () => [429, {}], 'connection-failed'],
  [
    'is behind a firewall',
    (_, res) => res.writeHead(403, { 'content-type': 'text/html' }).end('<p>'),
    'connection-failed',
  ],
  ['answers with a portal page', (_, res) => res.writeHead(200).end('<html>'), 'connection-failed'],
  ['answers with too much', () => [200, { access_token: 'x'.repeat(2 ** 20) }], 'connection-failed'],
  ['has an error of its own, with status 200', () => [200, { error: 'bad_refresh_token' }], 'needs-auth'],
  ['refuses with no OAuth code', () => [401, { error: { message: 'expired' } }], 'needs-auth'],
  ['has moved its token endpoint', (_, res) => res.writeHead(404).end(), 'needs-auth'],
  ['gives a token with a line break', () => [200, { access_token: 'a\r\nb: c' }], 'sign-in-failed'],
])('a provider that %s signs nobody out', async (_, token, code) => {
  const { provider, tokens, clock } = await signedIn()
  provider.on.token = token
  clock.now += HOUR - 1000
  expect(await tokens.token()).toBe('access-1')
  clock.now += 1000
  expect((await failureOf(tokens.token())).code).toBe(code)
  provider.on.token = undefined
  expect(await tokens.token()).toBe('access-4')
})

test.each([{ detail: 'too old' }, { message: 'too old' }, { error: { message: 'too old' } }])(
  'a refusal as %j is quoted, with the command to run',
  async (body) => {
    const { provider, tokens } = await signedIn()
    provider.on.token = () => [400, body]
    expect(await failureOf(tokens.refused({ status: 401, token: 'access-1' }))).toMatchObject({
      message: expect.stringMatching(/HTTP 400: too old$/),
      remedy: { action: 'sign-in', server: 'notes' },
    })
  },
)

test('a rejected refresh token is deleted', async () => {
  const { provider, tokens, record } = await signedIn()
  provider.on.token = () => [400, { error: 'invalid_grant' }]
  expect(await tokens.refused({ status: 401, token: 'access-1' })).toBe(false)
  expect((await record()).session).toBeUndefined()
})

test('a rejected refresh token is not deleted once another has taken its place', async () => {
  const { provider, account, tokens, record } = await signedIn()
  provider.on.token = async () => {
    const { session } = await record()
    await account.storage.write(accountKey(account), {
      session: { ...session, accessToken: 'newer', refreshToken: 'r' },
    })
    return [400, { error: 'invalid_grant' }]
  }
  expect(await tokens.refused({ status: 401, token: 'access-1' })).toBe(true)
  expect(await tokens.token()).toBe('newer')
})

test('a caller that gives up does not lose the rotated token', async () => {
  const { provider, tokens, clock, record } = await signedIn()
  const stop = new AbortController()
  provider.on.token = () => stop.abort(new Error('gave up'))
  clock.now += HOUR
  await expect(tokens.token(stop.signal)).rejects.toThrow('gave up')
  await expect.poll(async () => (await record()).session.refreshToken).toBe('refresh-2')
})

test('a 403 is no reason to refresh', async () => {
  const { provider, tokens } = await signedIn()
  expect([await tokens.refused({ status: 403, token: 'access-1' }), provider.seen.token.length]).toEqual([false, 1])
})

test.each([302, 307, 308])('a refresh token does not follow a %i to another origin', async (status) => {
  const { provider, tokens, clock } = await signedIn()
  const other = await scriptedProvider()
  provider.on.token = (_, res) => res.writeHead(status, { location: `${other.issuer}/token` }).end()
  clock.now += HOUR
  expect((await failureOf(tokens.token())).message).toContain('redirect')
  expect(other.seen.token).toEqual([])
})

test('a refresh token goes to the provider that issued it, whatever the server says later', async () => {
  const { provider, tokens } = await signedIn()
  const other = await scriptedProvider()
  provider.mcp.metadata.authorization_servers = [other.issuer]
  await tokens.refused({ status: 401, challenge: other.mcp.challenge, token: 'access-1' })
  expect([await tokens.token(), other.seen.token]).toEqual(['access-2', []])
})

test('a sign-in belongs to one name and one endpoint', async () => {
  const { account } = await signedIn()
  const tokenOf = (change) => tokenSource({ ...account, ...change }).token()
  expect(await tokenOf({ url: `${account.url.replace('http', 'HTTP')}/` })).toBe('access-1')
  for (const change of [{ name: 'work' }, { url: `${account.url}2` }, { url: `${account.url}?tenant=b` }]) {
    expect(await tokenOf(change)).toBeUndefined()
  }
})

test('a login by somebody else is worth another try', async () => {
  const { tokens, signIn } = await scripted()
  expect(await tokens.refused({ status: 401 })).toBe(false)
  await signIn()
  expect(await tokens.refused({ status: 401 })).toBe(true)
})

test('logout revokes both tokens and deletes everything', async () => {
  const { provider, account, record } = await signedIn()
  expect(await logout(account)).toEqual({ signedOut: true, revoked: true, clientSecretDeleted: false })
  expect([provider.seen.revoke.map(({ token }) => token), await record()]).toEqual([['refresh-1', 'access-1'], {}])
  expect((await logout(account)).signedOut).toBe(false)
})

test('logout deletes the tokens when the provider is down, and says that they were not revoked', async () => {
  const { provider, account, record } = await signedIn()
  provider.on.revoke = () => [503, {}]
  expect(await logout(account)).toMatchObject({ signedOut: true, revoked: false, revocationError: 'HTTP 503' })
  expect(await record()).toEqual({})
})
