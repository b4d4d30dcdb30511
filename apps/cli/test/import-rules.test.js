import { sandbox, stdioServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { connect } from './installed-entries.js'

const [GEMINI, OPENCODE] = ['~/.gemini/settings.json', '~/.config/opencode/opencode.json']
const POLICY = '~/.gemini/policies/mine.toml'
const { command, args } = stdioServer()
const inGemini = (rest) => ({ [GEMINI]: { mcpServers: { 'my.fx': { command, args } }, ...rest } })
const inOpencode = (rest) => ({
  [OPENCODE]: { mcp: { 'my.fx': { type: 'local', command: [command, ...args] } }, ...rest },
})
const rule = (fields, decision = 'deny') => `[[rule]]\ndecision = "${decision}"\npriority = 1\n${fields}\n`

async function imported(files) {
  const box = sandbox()
  for (const [file, content] of Object.entries(files)) box.write(file, content)
  await box.run(['import'])
  return box
}

test.for([
  [inGemini({ tools: { exclude: ['mcp_my.fx_env', 'mcp_other_a', 'run_shell_command(rm)', 'glob'] } }), ['env']],
  [
    { ...inGemini(), [POLICY]: rule('mcpName = "my.fx"\ntoolName = ["env", "a"]') + rule('mcpName = "b"') },
    ['env', 'a'],
  ],
  [{ ...inGemini(), [POLICY]: rule('toolName = "mcp_my.fx_*"') }, ['*']],
  [inOpencode({ tools: { my_fx_env: false } }), ['env']],
  [inOpencode({ permission: { '*_env': { '*': 'deny' } } }), ['*_env', 'env']],
  [inOpencode({ permission: 'deny' }), ['*']],
])('Claude Code does not gain the tools that %j denies', async ([files, excludeTools]) => {
  const box = await imported(files)
  expect(box.readJson('~/.claude.json').mcpServers['my-fx']).toMatchObject({ url: '', excludeTools })
})

test('a rule for some calls, or for a tool of the client, hides nothing', async () => {
  const policy = rule('mcpName = "my.fx"\nargsPattern = "x"') + rule('toolName = "run_shell_command"')
  const box = await imported({ ...inGemini(), [POLICY]: policy })
  expect(box.readJson('~/.claude.json').mcpServers['my-fx']).toEqual({ type: 'stdio', command, args })
})

test.for([
  ['opencode', inOpencode({ tools: { 'my_fx*': false }, agent: { a: { tools: { 'my_fx*': true } } } }), true],
  ['opencode', inOpencode({ permission: { 'my_fx_*': 'deny', my_fx_echo: 'allow' } }), true],
  ['opencode', inOpencode({ permission: { 'my_fx_*': 'deny', my_fx_echo: 'ask' } }), true],
  ['opencode', inOpencode({ permission: { 'my_fx_*': 'deny' } }), false],
  [
    'gemini',
    { ...inGemini(), [POLICY]: rule('mcpName = "my.fx"') + rule('toolName = "mcp_my.fx_echo"', 'allow') },
    true,
  ],
])('after an install in %s with %j, the client can make its exception: %j', async ([client, files, isOffered]) => {
  const box = await imported(files)
  await box.run(['install', client])
  const entries = client === 'gemini' ? box.readJson(GEMINI).mcpServers : box.readJson(OPENCODE).mcp
  const { tools } = await (await connect(box, entries['my.fx']))('tools/list')
  expect(tools.some(({ name }) => name === 'echo')).toBe(isOffered)
})

test('the resources of a server that is switched off later are refused too', async () => {
  const box = await imported(inGemini())
  await box.run(['install', 'gemini'])
  const request = await connect(box, box.readJson(GEMINI).mcpServers.mcpmoor)
  const [{ uri }] = (await request('resources/list')).resources
  expect(await request('resources/read', { uri })).toHaveProperty('contents')
  box.write(GEMINI, { ...box.readJson(GEMINI), mcp: { excluded: ['my.fx'] } })
  expect(await request('resources/read', { uri })).toBeUndefined()
})

test('Claude Code is not given a limited copy of a server that it has', async () => {
  const box = await imported({
    '~/.claude.json': { mcpServers: { 'my-fx': { type: 'stdio', command, args } } },
    ...inGemini({ tools: { exclude: ['mcp_my.fx_env'] } }),
  })
  await box.run(['install', 'claude-code'])
  const entries = box.readJson('~/.claude.json').mcpServers
  expect(entries['my-fx'].args).toContain('serve')
  expect(entries['my-fx_1'].url).toBe('')
})

test.for([
  [{ mcp: { excluded: ['team'] } }, { disabled: true }],
  [{ tools: { exclude: ['mcp_team_env'] } }, { excludeTools: ['env'] }],
])("the user's %j holds for a repository's server too", async ([settings, limit]) => {
  const box = await imported({ [GEMINI]: settings, '.gemini/settings.json': { mcpServers: { team: { command } } } })
  expect(box.readJson('.mcp.json').mcpServers.team).toMatchObject({ url: '', ...limit })
})

test('a server that only one project switches on runs there after an install, and nowhere else', async () => {
  const box = await imported({
    [OPENCODE]: { mcp: { fx: { type: 'local', command: [command, ...args], enabled: false } } },
    'opencode.json': { mcp: { fx: { enabled: true } } },
  })
  await box.run(['install', 'opencode'])
  const { fx } = box.readJson(OPENCODE).mcp
  expect(fx).toMatchObject({ enabled: false, command: expect.arrayContaining(['serve']) })
  const namesIn = async (cwd) => (await (await connect(box, fx, { cwd }))('tools/list')).tools.map(({ name }) => name)
  expect(await namesIn(box.project)).toContain('echo')
  expect(await namesIn(box.home)).not.toContain('echo')
})
