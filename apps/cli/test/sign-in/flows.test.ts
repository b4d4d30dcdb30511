import { needsPosix } from '@mcpmoor/testkit'
import { statSync } from 'node:fs'
import { CLIENTS, METADATA_URL, oidcServer } from '@mcpmoor/testkit/oauth'
import { describe, expect, test } from 'vitest'
import { person } from './person.ts'

const { app, machine, keyed } = CLIENTS
const json = (url, oauth) => JSON.stringify({ type: 'http', url, oauth })
const NEEDS_LOGIN = { code: 4, stderr: expect.stringContaining('mcpmoor login notes') }

describe.each(['v2', 'v1'])('with the %s runtime', (MCP_SDK_GENERATION) => {
  test.each([
    { way: 'dynamic registration', add: (url) => ['add', 'notes', url] },
    {
      way: 'a registered client and secret',
      add: (url) => ['add', '--client-id', app.id, '--client-secret', 'notes', url],
      secret: app.secret,
      client: app.id,
    },
    {
      way: 'a client ID metadata document',
      add: (url) => ['add-json', 'notes', json(url, { clientMetadataUrl: METADATA_URL })],
      client: METADATA_URL,
    },
    { way: 'a pasted redirect', add: (url) => ['add', 'notes', url], login: { paste: true, args: ['--no-browser'] } },
  ])('a person signs in by $way, stays signed in, and signs out', async ({ add, secret, client, login }) => {
    const provider = await oidcServer()
    const me = person({ MCP_SDK_GENERATION })
    expect(await me.run(add(provider.url), { env: { MCP_CLIENT_SECRET: secret } })).toMatchObject({ code: 0 })
    expect(await me.login('notes', login)).toMatchObject({ code: 0, stdout: expect.stringContaining('Signed in') })
    expect(await me.whoami('notes')).toBe('alice')
    // The sign-in, and the room that is kept for its next refresh.
    if (process.platform !== 'win32')
      expect(me.storeFiles().map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600])

    provider.expireAccessTokens()
    expect(await me.whoami('notes')).toBe('alice')
    expect(provider.grants).toEqual(
      ['authorization_code', 'refresh_token'].map((type) => ({ type, client: client ?? expect.any(String) })),
    )

    expect((await me.run(['logout', 'notes', '--json'])).json).toMatchObject({ signedOut: true, revoked: true })
    expect([provider.count('RefreshToken'), provider.count('AccessToken'), me.storeFiles()]).toEqual([0, 0, []])
    expect(await me.whoami('notes')).toEqual(NEEDS_LOGIN)
    expect(me.leaked([app.secret, ...provider.issued])).toEqual([])
  })

  test('a machine signs in by its secret, with no login', async () => {
    const provider = await oidcServer()
    const me = person({ MCP_SDK_GENERATION })
    const entry = json(provider.url, { clientId: machine.id, grant: 'client_credentials' })
    const env = { MCP_CLIENT_SECRET: machine.secret }
    await me.run(['add-json', 'notes', entry, '--client-secret'], { env })
    expect(await me.whoami('notes')).toBe(machine.id)
    provider.expireAccessTokens()
    expect(await me.whoami('notes')).toBe(machine.id)
    expect((await me.run(['logout', 'notes'])).stdout).toContain('Deleted the client secret')
    expect(await me.whoami('notes')).toEqual(NEEDS_LOGIN)
    expect(await me.run(['login', 'notes', '--client-secret'], { env })).toMatchObject({ code: 0, stderr: '' })
    expect([provider.grants.length, me.leaked([machine.secret, ...provider.issued])]).toEqual([3, []])
  })
})

test('a machine signs in by its private key', async () => {
  const provider = await oidcServer()
  const me = person()
  me.box.write('~/robot.pem', keyed.privateKey)
  const oauth = { clientId: keyed.id, grant: 'client_credentials', privateKeyFile: '~/robot.pem' }
  me.box.configure({ notes: { type: 'http', url: provider.url, oauth } })
  expect(await me.whoami('notes')).toBe(keyed.id)
})

test('a server on the older SSE transport takes a sign-in too', async () => {
  const provider = await oidcServer({ type: 'sse' })
  const me = person()
  me.box.configure({ notes: provider.mcp.entry })
  expect((await me.run(['list'])).stdout).toContain('! Needs authentication')
  await me.login('notes')
  expect(await me.run(['call', 'notes', 'echo', 'text=hi'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^hi/),
  })
})

test('a missing scope is named, and the next login gets it', async () => {
  const provider = await oidcServer()
  const me = person()
  me.box.configure({ notes: provider.mcp.entry })
  await me.login('notes')
  expect(await me.run(['call', 'notes', 'write'])).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('notes:write'),
  })
  await me.login('notes')
  expect((await me.run(['call', 'notes', 'write'])).code).toBe(0)
})

test('a refresh token that the provider has revoked calls for a login', async () => {
  const provider = await oidcServer()
  const me = person()
  me.box.configure({ notes: provider.mcp.entry })
  await me.login('notes')
  provider.expireAccessTokens()
  provider.revokeRefreshTokens()
  expect(await me.whoami('notes')).toEqual(NEEDS_LOGIN)
})

test('when the provider has deleted the client, an interrupted login is followed by one that works', async () => {
  needsPosix('signals that a process can catch')
  const provider = await oidcServer()
  const me = person()
  me.box.configure({ notes: provider.mcp.entry })
  await me.login('notes')
  provider.deleteRegistrations()
  const stuck = me.start(['login', 'notes'])
  expect(await (await fetch(await stuck.address())).text()).toContain('invalid_client')
  expect(await me.run(['login', 'notes'])).toMatchObject({ code: 4, stderr: expect.stringContaining('Another login') })
  stuck.child.kill('SIGINT')
  await stuck.ended
  expect((await me.login('notes', { account: 'bob' })).code).toBe(0)
  expect(await me.whoami('notes')).toBe('bob')
})
