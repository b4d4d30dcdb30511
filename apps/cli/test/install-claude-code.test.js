import { sandbox, stdioServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { connect } from './installed-entries.js'

const USER_FILE = '~/.claude.json'
const { command, args } = stdioServer()
const localEntries = (box) => box.readJson(USER_FILE).projects[box.project].mcpServers
const get = async (box, name) => (await box.run(['get', name, '--json'])).json
const asClaudeCode = (box, entry) => connect(box, entry, { name: 'claude-code', cwd: box.project })
const toolsOf = async (box, entry) =>
  (await (await asClaudeCode(box, entry))('tools/list')).tools.map(({ name }) => name)

/** One server in each scope. */
async function installed() {
  const box = sandbox()
  const local = { type: 'http', url: 'http://127.0.0.1:${NO_PORT}/mcp' }
  box.configure(
    { mine: { ...stdioServer(), env: { KEY: '${KEY}' }, alwaysLoad: true } },
    { projects: { [box.project]: { mcpServers: { local } } } },
  )
  box.write('.mcp.json', { mcpServers: { team: stdioServer(), pending: { command: 'x' } } })
  await box.run(['approve', 'team'])
  await box.run(['secret', 'set', 'mine', 'KEY'], { input: 'stored-value' })
  const before = { user: box.read(USER_FILE), shared: box.read('.mcp.json'), servers: await described(box) }
  return { box, before, ...(await box.run(['install', 'claude-code'])) }
}

async function described(box) {
  const got = await Promise.all(['mine', 'local', 'team', 'pending'].map((name) => get(box, name)))
  return got.map(({ name, scope, entry, file, shadows }) => ({ name, scope, entry, file, shadows }))
}

test('each server runs through the gateway under its own name, and is to mcpmoor what it was', async () => {
  const { box, before, stderr } = await installed()
  const { mine, ...others } = box.readJson(USER_FILE).mcpServers
  expect(others).toEqual({})
  expect(mine.alwaysLoad).toBe(true)
  const request = await asClaudeCode(box, mine)
  expect((await request('tools/call', { name: 'env', arguments: { name: 'KEY' } })).content[0].text).toBe(
    'stored-value',
  )
  expect(before.servers.map(({ scope }) => scope)).toEqual(['user', 'local', 'project', 'project'])
  expect(await described(box)).toEqual(before.servers)
  expect(stderr).toContain('mcpmoor login local')
  await box.run(['uninstall', 'claude-code'])
  expect(box.read(USER_FILE)).toBe(before.user)
})

test("the team's file stays as it is, and its approvals still count", async () => {
  const { box, before } = await installed()
  expect(box.read('.mcp.json')).toBe(before.shared)
  expect(Object.keys(localEntries(box))).toEqual(['local', 'team'])
  expect(await toolsOf(box, localEntries(box).team)).toContain('echo')
  box.write('.mcp.json', { mcpServers: { team: { ...stdioServer(), env: { CHANGED: '1' } } } })
  expect(await toolsOf(box, localEntries(box).team)).not.toContain('echo')
})

test('add, add --replace and remove work on the real entries', async () => {
  const { box } = await installed()
  expect((await box.run(['add', '-s', 'user', 'mine', '--', 'new'])).stderr).toContain('already exists')
  await box.run(['add', '-s', 'user', '--replace', 'mine', '--', 'new'])
  expect(box.readJson(USER_FILE).mcpServers.mine).toMatchObject({
    args: expect.arrayContaining(['serve']),
    mcpmoor: { server: { command: 'new' } },
  })
  expect((await box.run(['add', 'team', '--json', '--', 'own'])).json.replaced).toBe(false)
  await box.run(['remove', 'team', '-s', 'local'])
  expect((await box.run(['remove', 'team', '--json'])).json.scope).toBe('project')
  expect(Object.keys(localEntries(box))).toEqual(['local'])
})

test('uninstall restores the entries after Claude Code has rewritten its file', async () => {
  const { box, before } = await installed()
  box.write(USER_FILE, { ...box.readJson(USER_FILE), numStartups: 9 })
  await box.run(['uninstall', 'claude-code'])
  expect(box.readJson(USER_FILE)).toEqual({ ...JSON.parse(before.user), numStartups: 9 })
})

test('a server stays direct where the allow list would refuse the gateway', async () => {
  const box = sandbox()
  box.configure({ mine: stdioServer() })
  box.write('~/.claude/settings.json', { allowedMcpServers: [{ serverCommand: [command, ...args] }] })
  expect((await box.run(['install', 'claude-code'])).stdout).toContain('mine: not through mcpmoor')
  expect(box.readJson(USER_FILE).mcpServers.mine).toEqual(stdioServer())
})

test('a tool that Claude Code asks about is not asked about again', async () => {
  const { box } = await installed()
  box.write('~/.claude/settings.json', { permissions: { ask: ['mcp__mine__env'] } })
  const request = await asClaudeCode(box, box.readJson(USER_FILE).mcpServers.mine)
  expect((await request('tools/call', { name: 'env', arguments: { name: 'KEY' } })).isError).toBeFalsy()
})

test.for([{ disabled: true }, { excludeTools: ['env'] }, { includeTools: [] }, { inheritEnv: false }, { roots: [] }])(
  'an import with %j gives Claude Code nothing to start',
  async (limit) => {
    const box = sandbox()
    const block = JSON.stringify({ limited: { command, args, ...limit }, open: { command: 'x' } })
    expect((await box.run(['import', '-s', 'user', block])).stdout).toMatch(/Claude Code .* gains: open\n/)
    const { limited } = box.readJson(USER_FILE).mcpServers
    expect(limited).toMatchObject({ type: 'http', url: '' })
    expect((await get(box, 'limited')).entry).toMatchObject({ command, ...limit })
  },
)

test('Claude Code gets a limited import through the gateway only, and a disabled one once it is enabled', async () => {
  const box = sandbox()
  const block = { limited: { command, args, excludeTools: ['env'] }, off: { command: 'x', disabled: true } }
  await box.run(['import', '-s', 'user', JSON.stringify(block)])
  await box.run(['install', 'claude-code'])
  const entries = () => box.readJson(USER_FILE).mcpServers
  const tools = await toolsOf(box, entries().limited)
  expect(tools).toContain('echo')
  expect(tools).not.toContain('env')
  expect(entries().off.url).toBe('')
  box.write(USER_FILE, { ...box.readJson(USER_FILE), numStartups: 9 })
  await box.run(['uninstall', 'claude-code'])
  expect(entries().limited.url).toBe('')
  await box.run(['enable', 'off'])
  expect(entries().off).toEqual({ type: 'stdio', command: 'x' })
})
