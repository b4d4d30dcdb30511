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
  ['cursor', '.cursor/hooks.json', { hooks: { beforeMCPExecution: [{ command: 'check' }] } }, BOTH],
  ['cursor', '~/.cursor/cli-config.json', { permissions: { deny: ['Mcp(fx:wipe)'] } }, ['fx']],
  ['vscode', '.github/agents/a.agent.md', "---\ntools: ['docs/*']\n---\n", ['docs']],
  ['windsurf', '.windsurf/hooks.json', { hooks: { pre_mcp_tool_use: [{ command: 'check' }] } }, BOTH],
  ['zed', '.zed/settings.json', { agent: { tool_permissions: { tools: { 'mcp:fx:wipe': {} } } } }, ['fx']],
])('%s, %s with %j could match %j', ([client, file, content, guarded]) => {
  const found = guardsIn(client, file, content)
  expect(BOTH.filter((server) => found.some(({ covers }) => covers(server)))).toEqual(guarded)
})

test.for<Case>([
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
