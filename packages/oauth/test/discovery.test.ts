import { scriptedProvider } from '@mcpmoor/testkit/oauth'
import { describe, expect, test } from 'vitest'
import { parseChallenge } from '../src/challenge.ts'
import { beginLogin } from '../src/index.ts'
import { accountAt, failureOf, HOUR, scripted, signedIn } from './accounts.ts'

test.each([
  ['Bearer scope="a b", resource_metadata="https://x/m"', { scopes: ['a', 'b'], resourceMetadata: 'https://x/m' }],
  ['Basic realm="r", scope="no", bearer SCOPE=yes, error = "e"', { scopes: ['yes'], error: 'e' }],
  ['Bearer error_description="say \\"scope=no\\", please", scope="yes"', { scopes: ['yes'] }],
  ['Bearer required_scope="no", DPoP scope="no"', { scopes: [] }],
  ['Negotiate YWJj==, Bearer resource_metadata=https://x/m?a=b', { scopes: [], resourceMetadata: 'https://x/m?a=b' }],
  ['Bearer scope="ok \u001b[2Jbad"', { scopes: ['ok'] }],
  ['', { scopes: [] }],
])('reads the challenge %j', (header, expected) => {
  expect(parseChallenge(header)).toEqual(expected)
})

describe('the resource indicator', () => {
  async function sent(settings, publish) {
    const { provider, signIn, tokens, clock } = await scripted({}, settings)
    provider.mcp.metadata.resource = publish(provider.mcp)
    await signIn()
    clock.now += HOUR
    await tokens.token()
    return {
      mcp: provider.mcp,
      values: [...provider.seen.authorize, ...provider.seen.token].map((one) => one.resource),
    }
  }

  test('goes out as published, with no added slash, in all three requests', async () => {
    const { mcp, values } = await sent({}, ({ origin }) => origin)
    expect(values).toEqual([mcp.origin, mcp.origin, mcp.origin])
  })

  test.each([
    ['api://notes', 'api://notes'],
    [false, undefined],
  ])('set to %j is %j in all three requests', async (resource, value) => {
    expect((await sent({ resource }, () => 'api://published')).values).toEqual([value, value, value])
  })

  test.each([() => 'https://other.example/mcp', ({ origin }) => `${origin}/mc`, ({ url }) => `${url}/deeper`])(
    'of another resource is refused (%#)',
    async (publish) => {
      const error = await failureOf(sent({}, publish))
      expect(error.message).toContain('another resource')
      expect(error.hint).toContain('oauth.resource')
    },
  )
})

describe('scopes', () => {
  const catalogue = { metadata: { scopes_supported: ['admin', 'offline_access'] } }

  test.each([
    ['pinned', { scopes: 'a  b' }, 'challenged', ['listed'], 'a b offline_access'],
    ["the challenge's", {}, 'challenged', ['listed'], 'challenged offline_access'],
    ["the resource's", {}, '', ['listed'], 'listed offline_access'],
    ["none, never the provider's catalogue", {}, '', undefined, undefined],
  ])('are %s', async (_, settings, challenged, listed, expected) => {
    const { provider, signIn } = await scripted(catalogue, settings)
    provider.mcp.challenge += `, scope="${challenged}"`
    provider.mcp.metadata.scopes_supported = listed
    await signIn()
    expect(provider.seen.authorize[0].scope).toBe(expected)
  })

  test('are those of a configured metadata document, which replaces discovery', async () => {
    const provider = await scriptedProvider({ metadata: { scopes_supported: ['mine'] } })
    provider.metadataPath = '/custom.json'
    await accountAt(provider, { authServerMetadataUrl: `${provider.issuer}/custom.json` }).signIn()
    expect(provider.seen.authorize[0].scope).toBe('mine')
  })

  test('offline_access does not force the consent page, but an entry can ask for it', async () => {
    const plain = await signedIn(catalogue)
    const asking = await signedIn(catalogue, { authorizeParams: { prompt: 'consent' } })
    expect(plain.provider.seen.authorize[0]).not.toHaveProperty('prompt')
    expect(asking.provider.seen.authorize[0].prompt).toBe('consent')
  })

  test('a web login too asks for a pinned offline_access that the provider does not list', async () => {
    const { account } = await scripted({ metadata: { scopes_supported: undefined } }, { scopes: 'a offline_access' })
    const { url } = await beginLogin(account, 'https://gateway.example/account/callback')
    expect(new URL(url).searchParams.get('scope')).toBe('a offline_access')
  })

  test('invalid_scope is tried once more, without offline_access', async () => {
    const authorize = ({ scope }) => (scope.includes('offline_access') ? { error: 'invalid_scope' } : undefined)
    const { provider, pages } = await signedIn({ ...catalogue, on: { authorize } })
    expect(provider.seen.authorize.map(({ scope }) => scope)).toEqual(['notes:read offline_access', 'notes:read'])
    expect((await pages[0]).text).toContain('Signed in')
  })

  test('a second invalid_scope is the end', async () => {
    const { provider, signIn } = await scripted({ ...catalogue, on: { authorize: () => ({ error: 'invalid_scope' }) } })
    expect((await failureOf(signIn())).hint).toContain('oauth.scopes')
    expect(provider.seen.authorize).toHaveLength(2)
  })

  test.each([
    [{}, 'notes:read notes:write', false],
    [{ scopes: 'notes:read' }, 'notes:read', expect.stringContaining('"notes:write": add it to "oauth.scopes"')],
  ])('after insufficient_scope, a login with %j asks for %j', async (settings, expected, answer) => {
    const { provider, tokens, signIn } = await signedIn({}, settings)
    const challenge = 'Bearer error="insufficient_scope", scope="notes:write"'
    expect(await tokens.refused({ status: 403, challenge, token: 'access-1' }).catch(({ message }) => message)).toEqual(
      answer,
    )
    await signIn()
    await signIn()
    expect(provider.seen.authorize.slice(1).map(({ scope }) => scope)).toEqual([expected, expected])
  })

  test('a demanded scope that the provider does not know fails one login only', async () => {
    const authorize = ({ scope }) => (scope.includes('bogus') ? { error: 'invalid_scope' } : undefined)
    const { tokens, signIn } = await signedIn({ on: { authorize } })
    await tokens.refused({ status: 403, challenge: 'Bearer error=insufficient_scope, scope=bogus', token: 'access-1' })
    await failureOf(signIn())
    expect((await signIn()).scopes).toEqual(['notes:read'])
  })
})

describe('the provider', () => {
  test('that names another issuer is refused, with both shown, until the entry pins it', async () => {
    const provider = await scriptedProvider({ metadata: { issuer: 'https://other.example' } })
    const error = await failureOf(accountAt(provider).signIn())
    expect(error.message).toContain(`calls itself https://other.example, but ${provider.issuer} was expected`)
    expect(error.hint).toContain('oauth.issuer')
    await failureOf(accountAt(provider, { issuer: 'https://third.example' }).signIn())
    expect(provider.seen.register).toEqual([])
    expect((await accountAt(provider, { issuer: 'https://other.example' }).signIn()).issuer).toBe(
      'https://other.example',
    )
  })

  test.each([
    ['token_endpoint', 'http://provider.example/token'],
    ['authorization_endpoint', 'file:///tmp/page.html'],
    ['registration_endpoint', 'http://127.0.0.1.example/register'],
  ])('with the %s %s is refused before any request to it', async (field, url) => {
    const contacted = []
    const fetchOwn = (address, init) => {
      contacted.push(new URL(address).hostname)
      return contacted.at(-1) === '127.0.0.1' ? fetch(address, init) : Promise.reject(new Error('not ours'))
    }
    const { signIn, pages } = await scripted({ metadata: { [field]: url } }, {}, { fetch: fetchOwn })
    expect((await failureOf(signIn())).message).toContain('neither https nor loopback')
    expect([new Set(contacted), pages]).toEqual([new Set(['127.0.0.1']), []])
  })

  test.each([[['plain']], [[]], [undefined]])('must name S256, which %j does not', async (methods) => {
    const { signIn } = await scripted({ metadata: { code_challenge_methods_supported: methods } })
    expect((await failureOf(signIn())).message).toContain('PKCE')
  })

  test('is found when the server refuses nothing but calls', async () => {
    const { provider, signIn, tokens } = await scripted()
    provider.mcp.guards = ({ message }) => message?.method === 'tools/call'
    await signIn()
    expect(await tokens.token()).toBe('access-1')
  })

  test.each(['/elsewhere.json', '/mcp/.well-known/oauth-protected-resource'])(
    'is found by %s, which only a refused call named',
    async (metadataPath) => {
      const { provider, signIn, tokens } = await scripted()
      Object.assign(provider.mcp, { guards: () => false, metadataPath })
      expect((await failureOf(signIn())).message).toContain('neither asks for a sign-in nor names a provider')
      const challenge = `Bearer resource_metadata="${provider.mcp.origin}${metadataPath}", scope="calls"`
      await tokens.refused({ status: 401, challenge })
      expect((await signIn()).scopes).toEqual(['calls'])
    },
  )

  test.each(['http://127.0.0.1:2/metadata', 'http://inside.invalid/metadata'])(
    'is found although the server names %s, which is good only behind its proxy',
    async (address) => {
      const { provider, account, signIn } = await scripted()
      provider.mcp.challenge = `Bearer resource_metadata="${address}"`
      await signIn()
      provider.mcp.metadata = undefined
      expect((await failureOf(signIn())).message).toContain(new URL(address).host)
      account.settings.authServerMetadataUrl = provider.issuer + provider.metadataPath
      await signIn()
    },
  )

  test.each([
    ['the server', ({ mcp }) => mcp.origin],
    ["the server's metadata", ({ mcp }) => `${mcp.origin}/.well-known`],
    ['the provider', ({ issuer }) => issuer],
  ])('is not blamed for a firewall in front of %s', async (_, blocked) => {
    const { provider, account, signIn } = await scripted()
    const page = () => new Response('<p>Blocked', { status: 403, headers: { 'content-type': 'text/html' } })
    account.fetch = async (url, init) => (url.startsWith(blocked(provider)) ? page() : fetch(url, init))
    expect(await failureOf(signIn())).toMatchObject({
      code: 'connection-failed',
      message: expect.stringContaining('firewall'),
    })
  })

  test('is not blamed for a mistyped URL', async () => {
    const { provider, signIn } = await scripted()
    provider.mcp.intercept = (_, res) => res.writeHead(404).end()
    expect(await failureOf(signIn())).toMatchObject({
      message: expect.stringContaining('HTTP 404'),
      hint: expect.stringContaining('check its "url"'),
    })
  })

  test("never gets the server's own headers", async () => {
    const sent = []
    const record = (url, init) => (sent.push([new URL(url).origin, init.headers['x-gate']]), fetch(url, init))
    const { provider, signIn } = await scripted({}, {}, { headers: { 'X-Gate': 'pass' }, fetch: record })
    await signIn()
    expect(new Set(sent.map(String))).toEqual(new Set([`${provider.mcp.origin},pass`, `${provider.issuer},`]))
  })
})

test('a header that cannot be sent is not quoted', async () => {
  const key = 'first-half\nsecond-half'
  const { signIn } = await scripted({}, {}, { headers: { 'X-Key': key }, secrets: [key] })
  expect((await failureOf(signIn())).message).not.toContain('half')
})
