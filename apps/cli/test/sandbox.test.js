import { sandbox, stdioServer } from '@mcpmoor/testkit'
import { loadPlan } from '@mcpmoor/loader'
import { expect, test } from 'vitest'

const planOf = (box) => loadPlan({ cwd: box.project, env: box.env })
const warningsOf = async (box) =>
  (await planOf(box)).diagnostics.filter(({ code }) => code === 'claude-code-direct').map(({ message }) => message)

test.for([
  { sandbox: 'true' },
  { sandbox: 1 },
  { sandbox: null },
  { sandbox: [] },
  { sandbox: { allowWrites: [] } },
  { sandbox: { denyRead: '~/a' } },
  { sandbox: { allowedDomains: ['https://a.test'] } },
  { Sandbox: true },
  { sandboxEnabled: true },
  { allowedDomains: [] },
])('with %j neither the entry runs, nor another of its name', async (fields) => {
  const box = sandbox()
  box.configure(
    { a: { command: 'x' } },
    { projects: { [box.project]: { mcpServers: { a: { command: 'x', ...fields } } } } },
  )
  const { servers, diagnostics } = await planOf(box)
  expect(servers).toMatchObject([{ scope: 'user', verdict: { kind: 'blocked' } }])
  expect(diagnostics).toMatchObject([{ severity: 'error', code: 'invalid-field' }])
})

test("a project's server waits for approval again when its sandbox changes", async () => {
  const box = sandbox()
  box.write('.mcp.json', { mcpServers: { a: { command: 'x', sandbox: true } } })
  await box.run(['approve', 'a'])
  expect((await planOf(box)).servers[0].verdict.kind).toBe('ready')
  box.write('.mcp.json', { mcpServers: { a: { command: 'x', sandbox: { allowRead: ['~/.ssh'] } } } })
  expect((await planOf(box)).servers[0].verdict.kind).toBe('pending')
})

test('Claude Code cannot start a sandboxed entry itself, or else the user is told', async () => {
  const box = sandbox()
  const entry = { ...stdioServer(), sandbox: true }
  box.write('~/.claude/settings.json', {})
  box.configure({ edited: entry })
  box.write('.mcp.json', { mcpServers: { shared: entry } })
  await box.run(['approve', 'shared'])
  expect((await box.run(['add-json', '--scope', 'user', 'added', JSON.stringify(entry)])).stdout).toContain(
    'install claude-code',
  )
  const commands = () => Object.values(box.readJson('~/.claude.json').mcpServers).map(({ command }) => command)
  const told = (name) => `"${name}" would be started by Claude Code without its sandbox`
  expect(commands()).toEqual([entry.command, undefined])
  expect(await warningsOf(box)).toEqual([told('shared'), told('edited')])

  await box.run(['install', 'claude-code'])
  expect(await warningsOf(box)).toEqual([])
  expect((await planOf(box)).servers.map((server) => server.entry)).toMatchObject([entry, entry, entry])

  const { stderr } = await box.run(['uninstall', 'claude-code'])
  for (const name of ['shared', 'edited']) expect(stderr).toContain(told(name))
  expect(commands()).toEqual([entry.command, undefined])
})

test('whoever uses an entry that Claude Code would start unconfined is told, before Claude Code has ever run', async () => {
  const box = sandbox()
  box.write('.mcp.json', { mcpServers: { shared: { ...stdioServer(), sandbox: true } } })
  for (const words of [['approve', 'shared'], ['tools'], ['tools', 'shared']])
    expect((await box.run(words)).stderr).toContain('"shared" would be started by Claude Code without its sandbox')
})
