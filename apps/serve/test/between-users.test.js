// What one user of a gateway could get of another's, or of the operator's, other than by a call.
import {
  filesystemServer,
  memoryServer,
  needsPosix,
  needsProgram,
  remoteServer,
  sandbox,
  stdioServer,
} from '@mcpmoor/testkit'
import { describe, expect, test } from 'vitest'
import { post, scriptedModernServer } from './modern.js'
import { namesOf, NO_SEARCH, textOf } from './serving.js'
import { withJwts } from './with-jwts.js'

const INTERN = { sub: 'ivy', groups: ['interns'] }
const denying = (...deny) => ({ groups: { interns: { permissions: { deny } } } })

describe("a user's process", () => {
  /** `read(user, file)` goes through a published server that is allowed every file. */
  async function reading(entry, options) {
    needsProgram('bwrap')
    const box = sandbox()
    box.write('~/.local/state/mcpmoor/credentials/item', 'stored-secret')
    box.write('~/.aws/credentials', 'aws-secret')
    box.write('other.env', 'KEY=file-secret')
    box.write('notes.txt', 'plain notes')
    const other = { ...stdioServer(), envFile: box.at('other.env'), env: { KEY2: 'literal-secret' } }
    const { as } = await withJwts(
      { files: { ...filesystemServer('/'), roots: ['/'], ...entry }, other },
      { box, ...options },
    )
    const [ada, bo] = [await as({ sub: 'ada' }), await as({ sub: 'bo' })]
    const read = async (client, path) => textOf(await client.call('files__read_text_file', { path: box.at(path) }))
    return { box, ada, bo, read }
  }

  test("reads ordinary files and its own, but not the gateway's, the operator's or another user's", async () => {
    const { box, ada, bo, read } = await reading()
    const home = textOf(await ada.call('other__env', { name: 'HOME' }))
    await ada.call('files__write_file', { path: `${home}/diary`, content: 'ada-secret' })
    expect([await read(ada, `${home}/diary`), box.read(`${home}/diary`)]).toEqual(['ada-secret', 'ada-secret'])
    expect(await read(bo, 'notes.txt')).toBe('plain notes')
    const stored = '~/.local/state/mcpmoor/credentials/item'
    const byProc = `/proc/${process.pid}/root${box.at(stored)}`
    for (const file of [`${home}/diary`, stored, byProc, '~/.aws/credentials', 'other.env', '~/.claude.json'])
      expect(await read(bo, file), file).not.toMatch(/-secret/)
    const adas = textOf(await ada.call('other__pid'))
    for (const pid of [process.pid, adas]) expect(await read(bo, `/proc/${pid}/environ`)).toContain('EACCES')
    await bo.call('files__write_file', { path: box.at('~/.claude.json'), content: '{}' })
    expect(box.read('~/.claude.json')).toContain('literal-secret')
  })

  test("reads a store of the operator's that its entry names, and still none of the gateway's", async () => {
    const { bo, read } = await reading({ env: { HOME: '${HOME}' } })
    expect(await read(bo, '~/.aws/credentials')).toBe('aws-secret')
    expect(await read(bo, '~/.local/state/mcpmoor/credentials/item')).not.toContain('-secret')
  })

  test('of the published memory server keeps a file of its own, though its entry names none', async () => {
    const { command, args } = memoryServer()
    const { as } = await withJwts({ m: { command, args } })
    const [ada, bo] = [await as({ sub: 'ada' }), await as({ sub: 'bo' })]
    await ada.call('m__create_entities', { entities: [{ name: 'payroll', entityType: 'note', observations: [] }] })
    expect(textOf(await ada.call('m__read_graph'))).toContain('payroll')
    expect(textOf(await bo.call('m__read_graph'))).not.toContain('payroll')
  })

  test('that is not installed is named as such', async () => {
    const { as } = await withJwts({ s: { command: 'no-such-program' } })
    expect(textOf(await (await as({ sub: 'a' })).call('s__x'))).toContain('"no-such-program" was not found')
  })

  test('runs where no files can be hidden, and the operator is told once', async () => {
    const warnings = []
    const { as } = await withJwts({ s: stdioServer() }, { env: { PATH: '/none' }, warn: (text) => warnings.push(text) })
    for (const sub of ['ada', 'bo']) expect(textOf(await (await as({ sub })).call('s__counter'))).toBe('1')
    expect(warnings).toEqual([expect.stringContaining("can read the gateway's files")])
  })
})

test("a headersHelper of a user's connection gets only the variables that its command names", async () => {
  needsPosix('a shell')
  const [box, server] = [sandbox(), await remoteServer()]
  const script = box.write('helper.sh', `printf '{"x-seen":"%s,%s"}' "$1" "$UNNAMED"`)
  const env = { NAMED_TOKEN: 'named-value', UNNAMED: 'operators-value' }
  const { as } = await withJwts({ s: { ...server.entry, headersHelper: `sh ${script} \${NAMED_TOKEN}` } }, { box, env })
  await (await as({ sub: 'ada' })).call('s__counter')
  expect(server.requests.at(-1).headers['x-seen']).toBe('named-value,')
})

describe('a shared server', () => {
  test('that crashes shows its last output to no user', async () => {
    const { as } = await withJwts({ s: { ...stdioServer(), shared: true } })
    const [ada, bo] = [await as({ sub: 'ada' }), await as({ sub: 'bo' })]
    await bo.call('s__counter')
    const waiting = bo.call('s__sleep', { ms: 30_000 })
    await expect.poll(async () => textOf(await ada.call('s__state'))).toMatch(/"running":\[?[^\]0]/)
    await ada.call('s__crash', { code: 3, stderr: 'query of ada: payroll' })
    const told = textOf(await waiting)
    expect(told).toContain('exited with code 3')
    expect(told).not.toContain('payroll')
  })

  test.each([
    [true, 'another client'],
    [false, undefined],
  ])("keeps a user's webhook from another, with shared: %s", async (shared, refusal) => {
    const server = await scriptedModernServer({ extensions: { 'io.modelcontextprotocol/events': {} } }, ({ method }) =>
      method === 'events/list' ? { events: [{ name: 'ping' }] } : { id: 'sub', refreshBefore: null },
    )
    const { gateway, sign } = await withJwts({ s: { ...server.entry, shared } })
    const params = { name: 'ping', delivery: { mode: 'webhook', url: 'https://hooks.invalid/a', secret: 'whsec_x' } }
    const ask = async (sub, method) => (await post({ ...gateway, token: await sign({ sub }) }, method, params)).body
    expect((await ask('ada', 'events/subscribe')).result.id).toBe('sub')
    expect((await ask('bo', 'events/unsubscribe')).error?.message.match(/another client/)[0]).toBe(refusal)
  })
})

test.each(['mcp__vault', 'mcp__vault__*'])('a group that denies %s has nothing else of that server', async (rule) => {
  const vault = await remoteServer({ instructions: 'The vault holds the payroll.' })
  const servers = { vault: { ...vault.entry, shared: true } }
  const { as } = await withJwts(servers, { settings: denying(rule), env: NO_SEARCH })
  await (await as({ sub: 'ada' })).readResource({ uri: 'test://greeting' })
  const ivy = await as(INTERN)
  expect(JSON.stringify([ivy.getInstructions(), await ivy.listPrompts(), await ivy.listResources()])).not.toMatch(
    /payroll|plain|greeting/,
  )
  await expect(ivy.readResource({ uri: 'test://greeting' })).rejects.toThrow()
})

describe('the workspace tools', () => {
  test('are blocked, as servers are, by settings that were wrong from the start', async () => {
    const settings = { groups: { devs: { server: ['workspace'] } } }
    const { as } = await withJwts({}, { settings, workspace: true, env: NO_SEARCH, files: { 'pay.txt': 'payroll' } })
    expect(textOf(await (await as(INTERN)).call('workspace__read', { path: 'pay.txt' }))).toContain('are blocked')
  })

  test('go when a token no longer has the group that lists them', async () => {
    const settings = { groups: { devs: { servers: ['workspace'] } } }
    const { as } = await withJwts({}, { settings, workspace: true, env: NO_SEARCH })
    expect((await (await as({ sub: 'ada', groups: ['devs'] })).call('workspace__list')).isError).toBeFalsy()
    expect(namesOf(await (await as({ sub: 'ada' })).listTools()).join()).not.toContain('workspace')
  })

  test("give a user's shell neither the operator's variables nor the gateway's files", async () => {
    needsProgram('bwrap')
    const files = { '~/.local/state/mcpmoor/credentials/item': 'stored-secret', 'notes.txt': 'plain notes' }
    const { as, box } = await withJwts({}, { shell: true, files, env: { ...NO_SEARCH, PLAIN: 'variable-secret' } })
    const command = `cat 'notes.txt' ${box.at(Object.keys(files)[0])}; env`
    const output = textOf(await (await as({ sub: 'ada' })).call('workspace__shell', { command }))
    expect(output).toContain('plain notes')
    expect(output).not.toMatch(/-secret/)
  })
})

test("a user who opens sessions without end loses their own, and nobody else's", async () => {
  const { gateway, sign } = await withJwts({})
  const send = async (token, method, session) => {
    const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'raw', version: '1' } }
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })
    const reply = await fetch(gateway.url, { method: 'POST', body, headers: { ...headers, ...session } })
    await reply.text()
    return reply
  }
  const [ada, bo] = [await sign({ sub: 'ada' }), await sign({ sub: 'bo' })]
  const id = (await send(ada, 'initialize')).headers.get('mcp-session-id')
  for (let round = 0; round < 101; round++) await Promise.all(Array.from({ length: 20 }, () => send(bo, 'initialize')))
  expect((await send(ada, 'ping', { 'mcp-session-id': id })).status).toBe(200)
})
