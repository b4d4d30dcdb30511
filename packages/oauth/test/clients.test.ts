import { generateKeyPairSync } from 'node:crypto'
import { scriptedProvider } from '@mcpmoor/testkit/oauth'
import { jwtVerify } from 'jose'
import { describe, expect, test } from 'vitest'
import { setClientSecret } from '../src/index.ts'
import { failureOf, HOUR, scripted, signedIn } from './accounts.ts'

const clientsUsed = ({ seen }) => seen.authorize.map((params) => params.client_id)

describe('a registration', () => {
  test('is native and public, and serves the next login', async () => {
    const { provider, signIn } = await signedIn()
    await signIn()
    expect(provider.seen.register).toMatchObject([{ application_type: 'native', token_endpoint_auth_method: 'none' }])
    expect(clientsUsed(provider)).toEqual(['client-1', 'client-1'])
  })

  test('is made anew for a changed redirect', async () => {
    const { provider, account, signIn } = await signedIn()
    account.settings.callbackHost = '127.0.0.1'
    await signIn()
    expect(clientsUsed(provider)).toEqual(['client-1', 'client-2'])
  })

  test('is made anew after an unfinished login, while the old tokens still refresh', async () => {
    const { provider, signIn, tokens, clock } = await signedIn()
    await failureOf(signIn({ visit() {}, timeoutMs: 1 }))
    clock.now += HOUR
    expect(await tokens.token()).toBe('access-2')
    await signIn()
    expect(clientsUsed(provider)).toEqual(['client-1', 'client-2'])
  })

  test('is made anew, once, on invalid_client', async () => {
    const { provider, signIn } = await signedIn()
    provider.on.token = ({ client_id }) => (client_id === 'client-1' ? [401, { error: 'invalid_client' }] : undefined)
    await signIn()
    expect(clientsUsed(provider)).toEqual(['client-1', 'client-1', 'client-2'])
    provider.on.token = () => [401, { error: 'invalid_client' }]
    expect((await failureOf(signIn())).message).toContain('invalid_client')
    expect(provider.seen.register).toHaveLength(3)
  })

  test('is dropped when a refresh meets invalid_client', async () => {
    const { provider, tokens, clock, record } = await signedIn()
    provider.on.token = () => [401, { error: 'invalid_client' }]
    clock.now += HOUR
    expect([await tokens.token(), await record()]).toEqual([undefined, {}])
  })

  test('sends its secret in the form where it may, and is made anew when a restart forgets it', async () => {
    const methods = ['client_secret_post', 'client_secret_basic']
    const { provider, signIn, tokens } = await scripted({
      metadata: { token_endpoint_auth_methods_supported: methods },
    })
    let known
    provider.on.register = (params) => {
      known = `client-${provider.seen.register.length}`
      return [201, { ...params, client_id: known, client_secret: 'hush-hush' }]
    }
    provider.on.token = ({ client_id }) => (client_id === known ? undefined : [401, { error: 'unauthorized_client' }])
    await signIn()
    known = 'nobody'
    expect(await tokens.refused({ status: 401, token: 'access-1' })).toBe(false)
    await signIn()
    expect(clientsUsed(provider)).toEqual(['client-1', 'client-2'])
  })

  test('does not go to another provider', async () => {
    const { provider, signIn } = await signedIn()
    const other = await scriptedProvider()
    provider.mcp.metadata.authorization_servers = [other.issuer]
    await signIn()
    expect(other.seen.register).toHaveLength(1)
  })

  test('leaves out the scopes if the provider will not register them', async () => {
    const register = ({ scope }) => (scope ? [400, { error: 'invalid_client_metadata' }] : undefined)
    const { provider } = await signedIn({ on: { register } })
    expect(provider.seen.authorize[0].scope).toBe('notes:read')
  })

  test.each([{ metadata: { registration_endpoint: undefined } }, { on: { register: () => [403, {}] } }])(
    'that cannot be had leads to the command and the redirect to register (%#)',
    async (quirks) => {
      const { hint, remedy } = await failureOf((await scripted(quirks)).signIn())
      expect(hint).toContain('http://localhost:8080/callback')
      expect(remedy).toEqual({ action: 'register-client', server: 'notes', callbackPort: 8080 })
    },
  )
})

test.each([
  [true, 'https://client.example/id.json'],
  [undefined, 'client-1'],
])('where support for metadata documents is %s, the client is %s', async (supported, id) => {
  const metadata = { client_id_metadata_document_supported: supported }
  const { provider } = await signedIn({ metadata }, { clientMetadataUrl: 'https://client.example/id.json' })
  expect(clientsUsed(provider)).toEqual([id])
})

describe('a client secret', () => {
  const both = ['client_secret_basic', 'client_secret_post']
  async function withSecret(secret, quirks = {}, settings = {}) {
    const kit = await scripted(quirks, { clientId: 'my-app', ...settings })
    await setClientSecret(kit.account, secret)
    return kit
  }

  test.each([
    [undefined, 'a-b_c', { authorization: `Basic ${btoa('my-app:a-b_c')}` }],
    [both, 'a-b_c', { authorization: `Basic ${btoa('my-app:a-b_c')}` }],
    [both, 'a+b/c=', { client_id: 'my-app', client_secret: 'a+b/c=' }],
    [['client_secret_basic'], 'a+b:é', { authorization: `Basic ${btoa('my-app:a%2Bb%3A%C3%A9')}` }],
    [['client_secret_post'], 'abcd', { client_id: 'my-app', client_secret: 'abcd' }],
  ])('with the methods %j, %j is sent as %j', async (methods, secret, expected) => {
    const { provider, signIn } = await withSecret(secret, {
      metadata: { token_endpoint_auth_methods_supported: methods },
    })
    await signIn()
    const { authorization, client_id, client_secret } = provider.seen.token[0]
    expect({ authorization, client_id, client_secret }).toEqual(expected)
  })

  test.each([
    ['abcd', 'client_secret', 'unauthorized_client'],
    ['a+b', 'authorization', 'invalid_client'],
  ])('%j is sent the other way, as %s, after %s', async (secret, wanted, error) => {
    const { provider, signIn, tokens, clock } = await withSecret(secret, {
      metadata: { token_endpoint_auth_methods_supported: both },
      on: { token: (params) => (params[wanted] ? undefined : [401, { error }]) },
    })
    await signIn()
    clock.now += HOUR
    expect([await tokens.token(), provider.seen.authorize.length]).toEqual(['access-3', 1])
  })

  test('that works outlasts a login with a mistyped one', async () => {
    const { provider, signIn, tokens, clock } = await withSecret('hush-hush')
    await signIn()
    const right = provider.seen.token[0].authorization
    provider.on.token = ({ authorization }) =>
      authorization === right ? undefined : [401, { error: 'invalid_client' }]
    await failureOf(signIn({ clientSecret: 'hush-hsuh' }))
    clock.now += HOUR
    expect(await tokens.token()).toBe('access-3')
  })

  test.each([{}, { grant: 'client_credentials' }])('of a machine takes over at once from %j', async (settings) => {
    const { provider, account, signIn, tokens, record } = await withSecret('hush-hush', {}, settings)
    await signIn()
    account.settings = { clientId: 'robot', grant: 'client_credentials' }
    await setClientSecret(account, 'beep-beep')
    provider.on.token = () => [400, { error: 'invalid_grant' }]
    expect((await failureOf(tokens.token())).code).toBe('needs-auth')
    expect((await record()).session.accessToken).toBe('access-1')
    provider.on.token = undefined
    expect([await tokens.token(), await tokens.token()]).toEqual(['access-3', 'access-3'])
  })

  test('of a machine that the entry no longer names leads to a login', async () => {
    const { account, signIn, tokens } = await withSecret('hush-hush', {}, { grant: 'client_credentials' })
    await signIn()
    account.settings = {}
    expect(await tokens.refused({ status: 401, token: 'access-1' })).toBe(false)
  })

  test('goes to no other provider than the one that first took it', async () => {
    const { provider, account, signIn } = await withSecret('hush-hush')
    await signIn()
    const other = await scriptedProvider()
    provider.mcp.metadata.authorization_servers = [other.issuer]
    expect((await failureOf(signIn())).message).toContain(`belongs to ${provider.issuer}`)
    other.metadata.issuer = provider.issuer
    account.settings.authServerMetadataUrl = other.issuer + other.metadataPath
    expect((await failureOf(signIn())).message).toContain(`belongs to ${provider.issuer}`)
    expect(other.seen.token).toEqual([])
  })

  test('is not sent for another client ID', async () => {
    const { provider, account, signIn } = await withSecret('hush-hush')
    account.settings.clientId = 'other-app'
    await signIn()
    expect(provider.seen.token[0]).not.toHaveProperty('authorization')
  })

  test('that has expired costs no tokens, and its successor is used', async () => {
    const { provider, account, signIn, tokens, clock } = await withSecret('hush-hush')
    await signIn()
    const fresh = `Basic ${btoa('my-app:new-secret')}`
    provider.on.token = ({ authorization }) =>
      authorization === fresh ? undefined : [401, { error: 'invalid_client', error_description: 'not hush-hush' }]
    clock.now += HOUR
    expect(await failureOf(tokens.token())).toMatchObject({
      code: 'needs-auth',
      message: expect.stringMatching(/not \[REDACTED\]$/),
      remedy: { action: 'sign-in', server: 'notes', withClientSecret: true },
    })
    await setClientSecret(account, 'new-secret')
    expect(await tokens.token()).toBe('access-3')
  })

  test('signs in as a machine, and stays so, where no person can', async () => {
    const { provider, signIn, pages, tokens, clock } = await withSecret('hush-hush')
    provider.metadata.grant_types_supported = ['client_credentials']
    await signIn()
    clock.now += HOUR
    expect([await tokens.token(), pages]).toEqual(['access-2', []])
    expect(provider.seen.token.map(({ grant_type }) => grant_type)).toEqual(Array(2).fill('client_credentials'))
  })

  test('signs a machine in on the first refusal, on expiry, and for a missing scope', async () => {
    const { provider, tokens, clock } = await withSecret('hush-hush', {}, { grant: 'client_credentials' })
    expect(await tokens.token()).toBeUndefined()
    expect(await tokens.refused({ status: 401, challenge: provider.mcp.challenge })).toBe(true)
    clock.now += HOUR
    const challenge = 'Bearer error="insufficient_scope", scope="notes:write"'
    expect(await tokens.refused({ status: 403, challenge, token: await tokens.token() })).toBe(true)
    expect(provider.seen.token.map(({ grant_type, scope }) => `${grant_type} ${scope}`)).toEqual([
      'client_credentials notes:read',
      'client_credentials notes:read',
      'client_credentials notes:read notes:write',
    ])
  })
})

describe('private_key_jwt', () => {
  const settings = { clientId: 'robot', grant: 'client_credentials' }
  const pem = (type) => (key) => key.export({ type, format: 'pem' })

  test.each([
    ['RS256', ['rsa', { modulusLength: 2048 }], pem('pkcs1')],
    ['ES256', ['ec', { namedCurve: 'P-256' }], (key) => `\ufeff${pem('sec1')(key).replaceAll('\n', '\r\n')}`],
    ['ES384', ['ec', { namedCurve: 'P-384' }], (key) => JSON.stringify(key.export({ format: 'jwk' }))],
    ['EdDSA', ['ed25519'], pem('pkcs8')],
  ])('signs with %s for the issuer', async (alg, kind, write) => {
    const { privateKey, publicKey } = generateKeyPairSync(...kind)
    const { provider, signIn } = await scripted({}, settings, { privateKey: async () => write(privateKey) })
    await signIn()
    const expected = { issuer: 'robot', subject: 'robot', audience: provider.issuer }
    expect((await jwtVerify(provider.seen.token[0].client_assertion, publicKey, expected)).protectedHeader).toEqual({
      alg,
    })
  })

  test('does not quote a key that it cannot read', async () => {
    const { signIn } = await scripted({}, settings, { privateKey: async () => '{"d": hush-hush}' })
    expect(await failureOf(signIn())).toMatchObject({
      code: 'invalid-config',
      message: 'The private key of "notes" cannot be used',
    })
  })
})
