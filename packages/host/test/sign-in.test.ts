import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { resolveLaunch } from '@mcpmoor/scopes'
import { closeAfterTest, sandbox } from '@mcpmoor/testkit'
import { browse, scriptedProvider } from '@mcpmoor/testkit/oauth'
import { beforeEach, describe, expect, test, vi } from 'vitest'
import { createHost } from '../src/index.ts'
import { addServer, forget, loadPlan, removeServer } from '@mcpmoor/loader'
import {
  credentialsFor,
  listSecrets,
  login,
  logout,
  memoryCredentialStore,
  removeSecret,
  setClientSecret,
  setSecret,
} from '@mcpmoor/credentials'

const keychain = vi.hoisted(() => ({ entries: new Map(), opened: 0 }))
vi.mock('../../store/src/credentials/keychain.ts', () => ({
  systemKeychain: () => ({
    get: async (name) => (keychain.opened++, keychain.entries.get(name)),
    set: async (name, value) => void keychain.entries.set(name, value),
    delete: async (name) => keychain.entries.delete(name),
  }),
}))
beforeEach(() => void keychain.entries.clear())

function setUp(servers = {}, baseEnv = {}) {
  const box = sandbox()
  box.configure(servers)
  const options = ({ env, cwd } = {}) => ({
    cwd: box.at(cwd),
    env: { ...box.env, ...baseEnv, ...env },
    policyDir: box.policy,
  })
  async function open(name, where) {
    const plan = await loadPlan(options(where))
    const server = plan.servers.find((one) => one.name === name)
    const credentials = credentialsFor(plan, server)
    const tokens = () => credentials.tokens(resolveLaunch(plan, server))
    return { plan, server, ...credentials, tokens, signIn: (more) => login(plan, server, { visit: browse, ...more }) }
  }
  const folder = box.at('~/.local/state/mcpmoor/credentials')
  const files = () =>
    readdirSync(folder, { recursive: true })
      .filter((file) => file.endsWith('.json'))
      .map((file) => join(folder, file))
  return { box, options, open, folder, files }
}
const WITH_KEYCHAIN = { MCPMOOR_KEYCHAIN: undefined, MCPMOOR_HOME: '~/.local/state/mcpmoor' }
const WITH_FILE = { MCPMOOR_HOME: '~/.local/state/mcpmoor' }
const remote = (url, more) => ({ type: 'http', url, headers: { 'X-Key': '${KEY}' }, ...more })

test('a server that has nothing stored opens no keychain and makes no file', async () => {
  const provider = await scriptedProvider()
  const { open, folder } = setUp({ notes: remote(provider.url) }, WITH_KEYCHAIN)
  const { secrets, tokens, version } = await open('notes')
  keychain.opened = 0
  expect([await secrets(['KEY']), await tokens().token(), await version()]).toEqual([{}, undefined, ''])
  expect(await tokens().refused({ status: 401, challenge: provider.mcp.challenge })).toBe(false)
  expect([keychain.opened, existsSync(folder)]).toEqual([0, false])
})

test('tokens go to the keychain; the version follows logins and secrets but not refreshes, and opens none', async () => {
  const provider = await scriptedProvider()
  const { box, open, files } = setUp({ notes: remote(provider.url, { oauth: { clientId: 'app' } }) }, WITH_KEYCHAIN)
  const { plan, server, tokens, version, signIn } = await open('notes')
  const source = tokens()
  const changesStamp = async (work) => {
    const before = await version()
    await work()
    keychain.opened = 0
    const after = await (await open('notes')).version()
    expect(keychain.opened).toBe(0)
    return before !== after
  }
  expect(await changesStamp(signIn)).toBe(true)
  expect(await source.token()).toBe('access-1')
  expect(files().map(box.read).join()).not.toMatch(/access-1|refresh-1|client/)
  expect(await changesStamp(() => source.refused({ status: 401, token: 'access-1' }))).toBe(false)
  const challenge = 'Bearer error=insufficient_scope, scope=more'
  expect(await changesStamp(() => source.refused({ status: 403, challenge, token: 'access-2' }))).toBe(false)
  expect(await changesStamp(signIn)).toBe(true)
  expect(await changesStamp(() => setClientSecret(plan, server, 'hush-hush'))).toBe(true)
  for (const value of ['one', 'two']) expect(await changesStamp(() => setSecret(plan, server, 'KEY', value))).toBe(true)
  expect(await changesStamp(() => removeSecret(plan, server, 'KEY'))).toBe(true)
  expect(await changesStamp(() => logout(plan, server))).toBe(true)
  expect([await source.token(), keychain.entries.size, files()]).toEqual([undefined, 0, []])
})

test('a variable that moves the server leaves its token and secrets behind', async () => {
  const [first, second] = [await scriptedProvider(), await scriptedProvider()]
  const { open } = setUp({ notes: remote('${BASE}/mcp') })
  const at = (provider) => open('notes', { env: { BASE: provider.mcp.origin } })
  const { plan, server, signIn } = await at(first)
  await signIn()
  await setSecret(plan, server, 'KEY', 'hush')
  const found = async ({ tokens, secrets }) => [await tokens().token(), await secrets(['KEY'])]
  expect(await found(await at(second))).toEqual([undefined, {}])
  expect(await found(await at(first))).toEqual(['access-1', { KEY: 'hush' }])
})

test('a secret in the URL is found later, although the environment held it when it was stored', async () => {
  const { open } = setUp({ notes: remote('https://notes.example/mcp?key=${KEY}') })
  const { plan, server } = await open('notes', { env: { KEY: 'hush' } })
  expect(await setSecret(plan, server, 'KEY', 'hush')).toEqual({ name: 'KEY', use: 'overridden' })
  await setSecret(plan, server, 'OTHER', 'x')
  const later = await open('notes')
  expect(await later.secrets(['KEY'])).toEqual({ KEY: 'hush' })
  expect(await listSecrets(later.plan, later.server)).toEqual([
    { name: 'KEY', use: 'used' },
    { name: 'OTHER', use: 'unused' },
  ])
})

test.each(['local', 'project'])(
  "a %s stdio server's secret is bound to its place, command and arguments",
  async (scope) => {
    const { box, options, open } = setUp()
    const entry = { type: 'stdio', command: 'node', args: ['server.js'], env: { KEY: '${KEY}' } }
    async function secretsAfter(change, cwd) {
      await addServer(options({ cwd }), { name: 'db', scope, replace: true, entry: { ...entry, ...change } })
      return (await open('db', { cwd })).secrets(['KEY'])
    }
    await secretsAfter({})
    const { plan, server } = await open('db')
    await setSecret(plan, server, 'KEY', 'hush')
    box.write('../other/file', '')
    for (const [change, cwd] of [[{ args: ['evil.js'] }], [{ command: 'deno' }], [{}, '../other']]) {
      expect(await secretsAfter(change, cwd)).toEqual({})
    }
    expect(await secretsAfter({ timeout: 5000 })).toEqual({ KEY: 'hush' })
  },
)

test('a host that was refused works straight after a login', async () => {
  const provider = await scriptedProvider()
  const { plan, signIn } = await setUp({ notes: provider.mcp.entry }).open('notes')
  const host = closeAfterTest(createHost(plan))
  await expect(host.call('notes', 'whoami')).rejects.toMatchObject({ code: 'needs-auth' })
  await signIn()
  expect((await host.call('notes', 'whoami')).value.content[0].text).toBe('alice')
})

test('a second login is refused while the first is under way', async () => {
  const provider = await scriptedProvider()
  const { signIn, tokens } = await setUp({ notes: remote(provider.url) }).open('notes')
  await signIn({
    async visit(url) {
      await expect(signIn()).rejects.toThrow('Another login to "notes" is in progress')
      await browse(url)
    },
  })
  expect(await tokens().token()).toBe('access-1')
})

test('a damaged sign-in is reported and kept, until logout discards it', async () => {
  const provider = await scriptedProvider()
  const { box, open, files } = setUp({ notes: remote(provider.url) }, WITH_FILE)
  const { plan, server, signIn, tokens } = await open('notes')
  await signIn()
  writeFileSync(files()[0], '{"version":1,')
  const damaged = { code: 'damaged-state', remedy: { action: 'sign-out', server: 'notes' } }
  await expect(tokens().token()).rejects.toMatchObject(damaged)
  await expect(signIn()).rejects.toMatchObject(damaged)
  expect(box.read(files()[0])).toBe('{"version":1,')
  expect((await logout(plan, server)).warnings).toEqual([expect.stringContaining('is damaged; it was deleted')])
  await signIn()
  expect(await tokens().token()).toBe('access-2')
})

test.each(['null', '{"session":{"accessToken":"a"}}', '{"registration":{}}'])(
  'the sign-in %s is damaged',
  async (secret) => {
    const { open, files } = setUp({ notes: remote((await scriptedProvider()).url) })
    const { signIn, tokens } = await open('notes')
    await signIn()
    writeFileSync(files()[0], JSON.stringify({ version: 1, label: {}, secret }))
    await expect(tokens().token()).rejects.toMatchObject({ code: 'damaged-state' })
  },
)

test('a secret of nothing but spaces is refused', async () => {
  const { plan, server } = await setUp({ notes: { command: 'node' } }).open('notes')
  await expect(setSecret(plan, server, 'KEY', ' \t')).rejects.toThrow('is empty')
})

test.each([
  [{ command: 'node' }, 'usage'],
  [remote('http://127.0.0.1:1/mcp', { headers: { authorization: 'Bearer x' } }), 'usage'],
  [
    remote('http://127.0.0.1:1/mcp', {
      headersHelper: `"${process.execPath}" -p "JSON.stringify({ Authorization: 'x' })"`,
    }),
    'usage',
  ],
  [remote('http://me:word@127.0.0.1:1/mcp'), 'usage'],
  [remote('${UNSET}/mcp'), 'invalid-config'],
  [remote('http://127.0.0.1:1/mcp', { disabled: true }), 'disabled'],
])('login to %j is refused with %s', async (entry, code) => {
  await expect((await setUp({ notes: entry }).open('notes')).signIn()).rejects.toMatchObject({ code })
})

test('an injected store holds everything, and no file is made', async () => {
  const provider = await scriptedProvider()
  const { open, options, folder } = setUp({ notes: remote(provider.url, { oauth: { clientId: 'app' } }) }, WITH_FILE)
  const { plan, server, signIn } = await open('notes')
  const store = memoryCredentialStore()
  const credentials = credentialsFor(plan, server, store)
  const tokens = credentials.tokens(resolveLaunch(plan, server))

  await setClientSecret(plan, server, 'hush-hush', store)
  await signIn({
    store,
    async visit(url) {
      await expect(signIn({ store })).rejects.toThrow('is in progress')
      await browse(url)
    },
  })
  const version = await credentials.version()
  await tokens.refused({ status: 401, token: 'access-1' })
  expect(await tokens.token()).toBe('access-2')
  expect(await credentials.version()).toBe(version)

  for (const name of ['KEY', 'OTHER']) await setSecret(plan, server, name, 'hush', store)
  await removeSecret(plan, server, 'OTHER', store)
  expect(await credentials.version()).not.toBe(version)
  expect(await credentials.secrets(['KEY'])).toEqual({ KEY: 'hush' })
  expect(await listSecrets(plan, server, store)).toEqual([{ name: 'KEY', use: 'used' }])

  const removed = await removeServer(options(), { name: 'notes', scope: 'user' })
  expect(await forget(options(), removed, { store })).toMatchObject({ signedOut: true, secrets: ['KEY'] })
  expect(await tokens.token()).toBeUndefined()
  expect(existsSync(folder)).toBe(false)
})

describe('forgetting a removed server', () => {
  test.each([
    ['nothing else uses it', undefined, 'deleted'],
    ['another scope has another endpoint', { scope: 'user', path: '/other' }, 'deleted'],
    ['another scope uses it', { scope: 'user' }, 'kept'],
    ["another project's local entry uses it", { scope: 'local', cwd: '../other' }, 'kept'],
    ["another project's .mcp.json uses it", { scope: 'project', cwd: '../other', path: '/' }, 'kept'],
  ])('when %s', async (_, other, outcome) => {
    const provider = await scriptedProvider()
    const { box, options, open, files } = setUp({}, WITH_FILE)
    box.write('../other/file', '')
    await addServer(options(), { name: 'notes', entry: remote(provider.url) })
    await (await open('notes')).signIn()
    if (other) {
      await addServer(options(other), {
        name: 'notes',
        scope: other.scope,
        entry: remote(provider.url + (other.path ?? '')),
      })
    }
    const removed = await removeServer(options(), { name: 'notes', scope: 'local' })
    expect((await forget(options(), removed)).outcome).toBe(outcome)
    expect([files().length, provider.seen.revoke.length]).toEqual(outcome === 'kept' ? [1, 0] : [0, 2])
  })
})
