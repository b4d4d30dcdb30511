import { remoteServer } from '@mcpmoor/testkit'
import { browse, oidcServer, scriptedProvider } from '@mcpmoor/testkit/oauth'
import { expect, test } from 'vitest'
import { person } from './person.ts'

const authorizations = ({ requests }) => [...new Set(requests.map(({ headers }) => headers.authorization))]

async function signedIn() {
  const provider = await scriptedProvider()
  const me = person()
  me.box.configure({ notes: provider.mcp.entry })
  await me.login('notes')
  return { provider, me }
}

test('two names for one URL keep two accounts', async () => {
  const provider = await oidcServer()
  const me = person()
  me.box.configure({ work: provider.mcp.entry, home: provider.mcp.entry })
  await Promise.all([me.login('work', { account: 'alice' }), me.login('home', { account: 'bob' })])
  const both = () => Promise.all([me.whoami('work'), me.whoami('home')])
  expect(await both()).toEqual(['alice', 'bob'])
  await me.run(['logout', 'work'])
  expect(await both()).toMatchObject([{ code: 4 }, 'bob'])
})

test('a token goes neither to a changed endpoint nor across a redirect', async () => {
  const { provider, me } = await signedIn()
  const other = await remoteServer()
  provider.mcp.intercept = (_, res) => res.writeHead(307, { location: other.url }).end()
  await me.run(['tools', 'notes'])
  expect(provider.mcp.requests.at(-1).headers.authorization).toBe('Bearer access-1')
  me.box.configure({ notes: other.entry })
  expect((await me.run(['tools', 'notes'])).code).toBe(0)
  expect(authorizations(other)).toEqual([undefined])
})

test('a token that the server repeats in an error is not printed', async () => {
  const { provider, me } = await signedIn()
  provider.mcp.intercept = (req, res) => res.writeHead(400).end(`cannot use ${req.headers.authorization.slice(7)}`)
  const results = await Promise.all(
    [
      ['list', '--json'],
      ['get', 'notes'],
      ['tools', 'notes', '--debug'],
    ].map((args) => me.run(args)),
  )
  for (const { stdout, stderr } of results) expect(stdout + stderr).toContain('cannot use')
  expect(me.leaked(['access-1', 'refresh-1'])).toEqual([])
})

test('add --replace keeps the sign-in of the same endpoint; another endpoint and remove end it', async () => {
  const { provider, me } = await signedIn()
  await me.run(['add', '-s', 'user', '--replace', 'notes', provider.url, '-H', 'X-Team: a'])
  expect(await me.whoami('notes')).toBe('alice')
  await me.run(['add', 'notes', provider.url])
  expect((await me.run(['remove', '-s', 'user', 'notes'])).stdout).toContain('Kept its sign-in')
  expect((await me.run(['remove', 'notes'])).stdout).toContain('the provider revoked the tokens')
  expect(me.storeFiles()).toEqual([])

  me.box.configure({ notes: provider.mcp.entry })
  await me.login('notes')
  expect((await me.run(['add', '-s', 'user', '--replace', 'notes', `${provider.url}2`])).stdout).toContain('Signed out')
  expect(me.storeFiles()).toEqual([])
})

test.each(['state', 'iss'])('a redirect with a wrong %s is refused', async (parameter) => {
  const provider = await oidcServer()
  const me = person()
  me.box.configure({ notes: provider.mcp.entry })
  const { child, address, ended } = me.start(['login', 'notes', '--no-browser'])
  const redirect = new URL((await browse(await address(), { stopAtCallback: true })).url)
  redirect.searchParams.set(parameter, 'https://other.example')
  child.stdin.write(`${redirect}\n`)
  expect(await ended).toMatchObject({ code: 4, stderr: expect.stringContaining(`"${parameter}"`) })
  expect(provider.grants).toEqual([])
})

test("login does not contact a project's server that is not approved", async () => {
  const provider = await scriptedProvider()
  const me = person()
  me.box.write('.mcp.json', { mcpServers: { notes: provider.mcp.entry } })
  expect(await me.run(['login', 'notes'])).toMatchObject({ code: 4, stderr: expect.stringContaining('approve') })
  expect(provider.mcp.requests).toEqual([])
})

test('a refused Authorization header of the entry is a failure, and no call for a login', async () => {
  const provider = await scriptedProvider()
  const me = person()
  me.box.configure({ notes: { ...provider.mcp.entry, headers: { Authorization: 'Bearer wrong' } } })
  expect((await me.run(['list', '--json'])).json.servers[0].status).toBe('failed')
})

test.skipIf(process.platform === 'win32').each([
  [{}, [], true],
  [{}, ['--no-browser'], false],
  [{ SSH_CONNECTION: '1 2 3 4' }, [], false],
])('with %j and %j, whether the browser is opened, with the whole address: %s', async (env, args, opens) => {
  const provider = await scriptedProvider()
  const me = person(env)
  me.box.configure({ notes: provider.mcp.entry })
  me.box.write('opened', '')
  const BROWSER = me.box.write('browser', `#!/bin/sh\nprintf %s "$1" > '${me.box.at('opened')}'\n`, { mode: 0o755 })
  const { address, ended } = me.start(['login', 'notes', ...args], { env: { BROWSER } })
  const url = await address()
  await browse(url)
  expect((await ended).stderr.includes('the browser that opens')).toBe(opens)
  await expect.poll(() => me.box.read('opened')).toBe(opens ? url : '')
})
