import { sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import type { ClientName } from '../formats/clients.ts'
import { Guards } from './read-guards.ts'

type Case = [client: ClientName, file: string, content: string | object, guarded: string[]]

const BOTH = ['fx', 'docs']
const GEMINI = '~/.gemini/settings.json'
const POLICY = '~/.gemini/policies/a.toml'
const OPENCODE = '~/.config/opencode/opencode.json'
const hook = (matcher?: string) => ({ hooks: { BeforeTool: [{ matcher, hooks: [] }] } })
const rule = (fields: string) => `[[rule]]\ndecision = "deny"\n${fields}\n`

function guardsIn(client: ClientName, file: string, content: string | object) {
  const box = sandbox()
  box.write(file, content)
  return new Guards(client, { cwd: box.project, env: box.env }).found
}

test.for<Case>([
  ['gemini', GEMINI, hook('mcp_fx_wipe'), ['fx']],
  ['gemini', '.gemini/settings.json', hook('^mcp_fx_(wipe|drop)$'), BOTH],
  ['gemini', GEMINI, hook('mcp_f.*'), ['fx']],
  ['gemini', GEMINI, hook('.*delete'), BOTH],
  ['gemini', GEMINI, hook(), BOTH],
  ['gemini', GEMINI, hook('run_shell_command|write_file'), []],
  ['gemini', GEMINI, { hooks: { SessionStart: [{ hooks: [] }] } }, []],
  ['gemini', GEMINI, { tools: { exclude: ['wipe'] } }, BOTH],
  ['gemini', GEMINI, { tools: { allowed: ['run_shell_command(git)', 'mcp_docs_read'] } }, ['docs']],
  ['gemini', GEMINI, { mcp: { excluded: ['FX'] } }, ['fx']],
  ['gemini', GEMINI, { mcp: { allowed: ['fx'] } }, BOTH],
  ['gemini', POLICY, rule('mcpName = "fx"'), ['fx']],
  ['gemini', POLICY, rule('toolName = ["glob", "mcp_*_wipe"]'), BOTH],
  ['gemini', POLICY, rule('toolName = "run_shell_command"'), []],
  ['gemini', POLICY, '[[rule', BOTH],
  ['gemini', '~/.gemini/extensions/e/policies/a.toml', rule('toolName = "mcp_docs_*"'), ['docs']],
  ['gemini', '.gemini/agents/a.md', '---\nname: a\ntools:\n  - mcp_fx_read\n---\nUse docs.', ['fx']],
  ['opencode', OPENCODE, { permission: { fx_wipe: 'ask', bash: { '*': 'ask' }, '*': 'allow' } }, ['fx']],
  ['opencode', OPENCODE, { agent: { build: { tools: { 'do*': false } } } }, ['docs']],
  ['opencode', OPENCODE, { permission: 'ask' }, BOTH],
  ['opencode', OPENCODE, { permissions: [{ action: 'fx_*', resource: '*', effect: 'deny' }] }, ['fx']],
  ['opencode', 'opencode.jsonc', { mcp: { docs: { enabled: false } } }, ['docs']],
  [
    'opencode',
    '.opencode/agents/b/a.md',
    '\ufeff---\r\ndescription: a: b\r\npermission:\r\n  fx_*: deny\r\n---\r\n',
    ['fx'],
  ],
  ['opencode', '.opencode/plugins/a.js', 'export default () => ({ "tool.execute.before"() {} })', BOTH],
  ['opencode', '.opencode/plugins/a.js', 'export { guard } from "../guard.js"', BOTH],
  ['cursor', '.cursor/hooks.json', { hooks: { beforeMCPExecution: [{ command: 'check' }] } }, BOTH],
  ['cursor', '~/.cursor/cli-config.json', { permissions: { deny: ['Mcp(fx:wipe)'] } }, ['fx']],
  ['vscode', '.github/agents/a.agent.md', "---\ntools: ['docs/*']\n---\n", ['docs']],
  ['windsurf', '.windsurf/hooks.json', { hooks: { pre_mcp_tool_use: [{ command: 'check' }] } }, BOTH],
  ['zed', '.zed/settings.json', { agent: { tool_permissions: { tools: { 'mcp:fx:wipe': {} } } } }, ['fx']],
])('%s, %s with %j could match %j', ([client, file, content, guarded]) => {
  const found = guardsIn(client, file, content)
  expect(BOTH.filter((server) => found.some(({ covers }) => covers(server)))).toEqual(guarded)
})

const LONG = 'a-server-with-a-very-long-name-indeed'

test.for<[ClientName, string, string | object, server: string, tool: string]>([
  ['gemini', POLICY, rule('toolName = "mcp_my.fx_wipe"'), 'my.fx', 'wipe'],
  ['gemini', POLICY, rule('toolName = "mcp_my fx_*"'), 'my fx', 'wipe'],
  ['gemini', GEMINI, hook('^mcp_fx_wipe$'), 'mcp_fx', 'wipe'],
  ['gemini', GEMINI, hook('mcp_io\\.fx_a:b'), 'io.fx', 'a:b'],
  ['gemini', POLICY, rule(`toolName = "mcp_${LONG.slice(0, 26)}...${'w'.repeat(30)}"`), LONG, 'w'.repeat(31)],
  ['opencode', OPENCODE, { permission: { 'mcp_*': 'deny' } }, 'mcp_fx', 'wipe'],
  ['cursor', '.cursor/cli.json', { permissions: { deny: ['Mcp(*:wipe)'] } }, 'fx', 'wipe'],
  ['cursor', '.cursor/hooks.json', { hooks: { preToolUse: [{ matcher: 'MCP:wipe' }] } }, 'fx', 'wipe'],
])('%s, %s with %j is about %j and its %j', ([client, file, content, server, tool]) => {
  const restricting = guardsIn(client, file, content).filter(({ restricts }) => restricts)
  expect(restricting.some(({ covers }) => covers(server))).toBe(true)
  expect(restricting.some(({ covers }) => covers(server, tool))).toBe(true)
})

test.for<[ClientName, Record<string, string | object>]>([
  ['opencode', { 'opencode.json': { plugin: ['./guard.js'] }, 'guard.js': '({ "tool.execute.before"() {} })' }],
  ['gemini', { [GEMINI]: { policyPaths: ['$HOME/rules'] }, '~/rules/a.toml': rule('mcpName = "fx"') }],
  [
    'gemini',
    {
      '~/.gemini/extensions/e/.gemini-extension-install.json': { type: 'link', source: 'PROJECT' },
      'policies/a.toml': rule('mcpName = "fx"'),
    },
  ],
])('a guard of %s is found in a file that another names: %j', ([client, files]) => {
  const box = sandbox()
  for (const [file, content] of Object.entries(files))
    box.write(file, typeof content === 'object' && 'source' in content ? { ...content, source: box.project } : content)
  const { found } = new Guards(client, { cwd: box.project, env: box.env })
  expect(found.some(({ restricts, covers }) => restricts && covers('fx', 'wipe'))).toBe(true)
})

test.for<Case>([
  ['gemini', GEMINI, { mcp: { excluded: ['fx-staging'] } }, []],
  ['gemini', GEMINI, hook('write_file'), ['write_file']],
  ['gemini', GEMINI, hook('*'), ['wipe', 'write_file']],
  ['gemini', GEMINI, { tools: { exclude: ['wipe'], allowed: ['mcp_fx_write_file'] } }, ['wipe']],
  ['gemini', POLICY, rule('mcpName = "*"\ntoolName = "wipe"'), ['wipe']],
  ['gemini', POLICY, rule('mcpName = "*"\ntoolName = "*"'), []],
  ['gemini', POLICY, rule('mcpName = "*"\nargsPattern = "secret"'), ['wipe', 'write_file']],
  ['opencode', OPENCODE, { permission: { '*': 'ask', '*_w?pe': 'deny' } }, ['wipe']],
])('%s, %s with %j would be escaped by a call of %j through the gateway', ([client, file, content, tools]) => {
  const restricting = guardsIn(client, file, content).filter(({ restricts }) => restricts)
  expect(['wipe', 'write_file'].filter((tool) => restricting.some(({ covers }) => covers('fx', tool)))).toEqual(tools)
})
