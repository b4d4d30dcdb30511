import { scriptedProvider } from '@mcpmoor/testkit/oauth'
import { describe, expect, test, vi } from 'vitest'
import { accountKey, login, logout, memoryStorage } from '../src/index.ts'
import { failureOf, scripted, signedIn } from './accounts.ts'

describe('a provider that advertises no PKCE', () => {
  const silent = { metadata: { code_challenge_methods_supported: undefined } }

  test('is refused before a client is registered', async () => {
    const { signIn, provider } = await scripted(silent)
    expect((await failureOf(signIn())).hint).toContain('"oauth.assumePkce"')
    expect(provider.seen.register).toEqual([])
  })

  test('gets S256 if the entry vouches for it', async () => {
    const { provider } = await signedIn(silent, { assumePkce: true })
    expect(provider.seen.authorize[0].code_challenge_method).toBe('S256')
  })

  test('is refused even then if it names only other methods', async () => {
    const { signIn } = await scripted(
      { metadata: { code_challenge_methods_supported: ['plain'] } },
      { assumePkce: true },
    )
    expect((await failureOf(signIn())).message).toContain('does not support PKCE')
  })

  /** How a login ends whose metadata comes from `host`. All answers are made up here, and nothing is sent. */
  async function outcome(host, { endpoints = host, issuer = host } = {}) {
    const authServerMetadataUrl = `https://${host}/.well-known/openid-configuration`
    const metadata = {
      issuer: `https://${issuer}`,
      authorization_endpoint: `https://${endpoints}/authorize`,
      token_endpoint: `https://${endpoints}/token`,
    }
    const fetch = async (url) =>
      url === authServerMetadataUrl ? Response.json(metadata) : new Response('', { status: 404 })
    const settings = { authServerMetadataUrl, clientId: 'app' }
    const account = { name: 'notes', url: 'https://notes.example/mcp', storage: memoryStorage(), settings, fetch }
    const stop = new AbortController()
    const error = await failureOf(login(account, { visit: () => stop.abort(), signal: stop.signal }))
    return stop.signal.aborted ? 'the browser opens' : error.message
  }

  test.each([
    ['login.microsoftonline.com'],
    ['contoso.ciamlogin.com'],
    ['contoso.b2clogin.com'],
    ['cognito-idp.eu-west-1.amazonaws.com', { endpoints: 'login.example.com' }],
    ['notes.example', { endpoints: 'shop.auth.us-gov-west-1.amazoncognito.com' }],
  ])('is accepted at %s %j', async (host, more) => {
    expect(await outcome(host, more)).toBe('the browser opens')
  })

  test.each([
    ['login.microsoftonline.com.example'],
    ['mylogin.microsoftonline.com'],
    ['cognito-idp.s3.amazonaws.com'],
    ['cognito-idp.s3-us-west-2.amazonaws.com'],
    ['login.example.com', { issuer: 'login.microsoftonline.com' }],
  ])('is refused at %s %j', async (host, more) => {
    expect(await outcome(host, more)).toContain('PKCE')
  })
})

describe('a login for a missing scope', () => {
  async function refusedWrite() {
    const on = { token: (params) => [200, { ...kit.provider.issue(params), scope: 'read' }] }
    const kit = await scripted({ on })
    await kit.signIn()
    const challenge = 'Bearer error="insufficient_scope", scope="write"'
    await kit.tokens.refused({ status: 403, challenge, token: await kit.tokens.token() })
    return kit
  }
  const asked = ({ seen }) => seen.authorize.at(-1).scope.split(' ')

  test('keeps a scope that the provider granted unasked', async () => {
    const { signIn, provider } = await refusedWrite()
    await signIn()
    expect(asked(provider)).toEqual(expect.arrayContaining(['read', 'write']))
  })

  test('keeps it after the tokens were lost', async () => {
    const { signIn, provider, account, record } = await refusedWrite()
    await account.storage.write(accountKey(account), { ...(await record()), session: undefined })
    await signIn()
    expect(asked(provider)).toEqual(expect.arrayContaining(['read', 'write']))
  })
})

describe('a client ID with no secret', () => {
  async function moved() {
    const kit = await signedIn({}, { clientId: 'app' })
    const other = await scriptedProvider()
    kit.account.settings.authServerMetadataUrl = other.issuer + other.metadataPath
    return { ...kit, other }
  }

  test.each(['session', 'configuredClient'])('goes to no other provider, even with no %s stored', async (field) => {
    const { signIn, other, account, record } = await moved()
    await account.storage.write(accountKey(account), { ...(await record()), [field]: undefined })
    expect((await failureOf(signIn())).remedy).toEqual({ action: 'sign-out', server: 'notes' })
    expect(other.seen.authorize).toEqual([])
  })

  test('goes there after a logout', async () => {
    const { signIn, other, account } = await moved()
    await logout(account)
    expect((await signIn()).issuer).toBe(other.issuer)
  })

  test('can be replaced by one of that provider', async () => {
    const { signIn, other, account } = await moved()
    account.settings.clientId = 'another-app'
    expect((await signIn()).issuer).toBe(other.issuer)
  })
})

test('a provider that takes metadata documents and no registration is told apart', async () => {
  const metadata = { registration_endpoint: undefined, client_id_metadata_document_supported: true }
  const { signIn } = await scripted({ metadata })
  expect((await failureOf(signIn())).hint).toContain('"oauth.clientMetadataUrl"')
})

test('a connector that only claude.ai can sign in to is refused with no request', async () => {
  const fetch = vi.fn()
  const account = { name: 'mail', url: 'https://gmail.mcp.claude.com/mcp', storage: memoryStorage(), fetch }
  expect((await failureOf(login(account))).hint).toContain('claude.ai')
  expect(fetch).not.toHaveBeenCalled()
})
