import { remoteServer, stdioServer } from '@mcpmoor/testkit'
import { CLIENTS, oidcServer } from '@mcpmoor/testkit/oauth'
import { expect, test } from 'vitest'
import { person } from './person.ts'

const VALUE = 'tok-4f9a1c77e2'
const lastHeader = ({ requests }, name) => requests.at(-1).headers[name]

test('a stored secret fills its variable, with no warning, unless the environment has it', async () => {
  const server = await remoteServer()
  const me = person()
  me.box.configure({ docs: { ...server.entry, headers: { 'X-Key': '${DOCS_KEY}' } } })
  const set = await me.run(['secret', 'set', 'docs', 'DOCS_KEY'], { input: `\ufeff${VALUE}\r\n` })
  expect(set).toMatchObject({ code: 0, stderr: '' })
  expect(await me.run(['tools', 'docs'])).toMatchObject({ code: 0, stderr: expect.not.stringContaining('DOCS_KEY') })
  expect(lastHeader(server, 'x-key')).toBe(VALUE)
  await me.run(['tools', 'docs'], { env: { DOCS_KEY: 'from-env' } })
  expect(lastHeader(server, 'x-key')).toBe('from-env')

  const list = async () => (await me.run(['secret', 'list', 'docs', '--json'])).json.secrets
  expect(await list()).toEqual([{ name: 'DOCS_KEY', use: 'used' }])
  expect((await me.run(['secret', 'remove', 'docs', 'DOCS_KEY'])).code).toBe(0)
  expect([await list(), me.storeFiles(), me.leaked([VALUE])]).toEqual([[], [], []])
})

test.for(['BASE', 'AUTH_SERVER'])('a stored secret does not follow %s elsewhere, and is masked', async (base) => {
  const intercept = (req, res) => res.writeHead(400).end(`bad key ${req.headers['x-key']}`)
  const [first, second] = [await remoteServer({ intercept }), await remoteServer()]
  const me = person()
  me.box.configure({ docs: { type: 'http', url: `\${${base}}/mcp`, headers: { 'X-Key': '${DOCS_KEY}' } } })
  await me.run(['secret', 'set', 'docs', 'DOCS_KEY'], { input: VALUE, env: { [base]: first.origin } })
  expect((await me.run(['get', 'docs'], { env: { [base]: first.origin } })).stdout).toContain('bad key')
  await me.run(['tools', 'docs'], { env: { [base]: second.origin } })
  expect([lastHeader(first, 'x-key'), lastHeader(second, 'x-key')]).toEqual([VALUE, '${DOCS_KEY}'])
  expect(me.leaked([VALUE])).toEqual([])
})

test.each([
  [['secret', 'set', 'docs', `KEY=${VALUE}`], VALUE, 2],
  [['secret', 'set', 'docs', 'KEY', VALUE], VALUE, 2],
  [['secret', 'set', 'docs', 'KEY'], '\n', 2],
  [['secret', 'set', 'docs', 'KEY'], 'x'.repeat(70_000), 1],
  [['secret', 'remove', 'docs', 'KEY'], '', 2],
  [['add', '--client-id', 'a', '--client-secret', 'new', 'https://example.com/mcp'], VALUE, 2],
  [['add', '--client-secret', 'new', 'https://example.com/mcp'], '', 2],
])('%j is refused, and stores and repeats nothing', async (args, input, code) => {
  const me = person()
  me.box.configure({ docs: stdioServer() })
  const before = me.box.read('~/.claude.json')
  expect((await me.run(args, { input })).code).toBe(code)
  expect([me.storeFiles(), me.leaked([VALUE]), me.box.read('~/.claude.json')]).toEqual([[], [], before])
})

test.each([
  ['--client-secret', VALUE, 'new', 'https://example.com/mcp'],
  ['new', 'https://example.com/mcp', '--client-secret', VALUE],
  ['--client-secret', VALUE, 'https://example.com/mcp'],
])('a secret typed after its flag, as in %s %s %s, is refused and not repeated', async (...words) => {
  const me = person()
  const refused = await me.run(['add', '--client-id', 'a', ...words], { env: { MCP_CLIENT_SECRET: VALUE } })
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('takes no value') })
  expect([me.storeFiles(), me.leaked([VALUE])]).toEqual([[], []])
})

test('add --store-secrets writes a reference to the shared file, for a header', async () => {
  const server = await remoteServer()
  const me = person()
  const add = ['add', '-s', 'project', 'docs', server.url, '-H', `Authorization: Bearer ${VALUE}`]
  expect(await me.run(add)).toMatchObject({ code: 2, stderr: expect.stringContaining('--store-secrets') })
  expect(await me.run([...add, '--store-secrets'])).toMatchObject({
    code: 0,
    stderr: expect.not.stringContaining('warning'),
  })
  expect(me.box.readJson('.mcp.json').mcpServers.docs.headers).toEqual({ Authorization: 'Bearer ${MCP_DOCS_TOKEN}' })
  await me.run(['tools', 'docs'])
  expect([lastHeader(server, 'authorization'), me.leaked([VALUE])]).toEqual([`Bearer ${VALUE}`, []])
})

test('add --store-secrets serves the variables of a command, and remove deletes them', async () => {
  const me = person()
  const { command, args } = stdioServer()
  await me.run(['add', '--store-secrets', '-e', `API_KEY=${VALUE}$&`, '-e', 'MODE=fast', 'db', '--', command, ...args])
  expect(me.leaked([VALUE])).toEqual([])
  const call = await me.run(['call', 'db', 'env', 'name=API_KEY'], { env: { API_KEY: 'for another service' } })
  expect(call.stdout.trim()).toBe(`${VALUE}$&`)
  expect((await me.run(['remove', 'db'])).stdout).toContain('Deleted the stored secrets of "db": MCP_DB_API_KEY')
  expect(me.storeFiles()).toEqual([])
})

test('a client secret inside a pasted entry is stored, and not written', async () => {
  const provider = await oidcServer()
  const me = person()
  const { id, secret } = CLIENTS.machine
  const oauth = { clientId: id, clientSecret: secret, grant: 'client_credentials' }
  await me.run(['add-json', 'jobs', '-'], { input: JSON.stringify({ ...provider.mcp.entry, oauth }) })
  expect([await me.whoami('jobs'), me.leaked([secret])]).toEqual([id, []])
})

test('a client secret with no client ID is refused, and not written', async () => {
  const me = person()
  const entry = { type: 'http', url: 'http://127.0.0.1:1/mcp', oauth: { client_id: 'app', clientSecret: VALUE } }
  const { code } = await me.run(['add-json', 'jobs', JSON.stringify(entry)])
  expect([code, me.leaked([VALUE])]).toEqual([2, []])
})

test("login does not ask for the variable of another client's oauth.clientSecret", async () => {
  const provider = await oidcServer()
  const me = person({ MCP_CLIENT_SECRET: CLIENTS.app.secret })
  me.box.configure({ notes: { ...provider.mcp.entry, oauth: { clientId: CLIENTS.app.id, clientSecret: '${UNSET}' } } })
  expect((await me.login('notes', { args: ['--client-secret'] })).code).toBe(0)
})
