import { loadPlan } from '@mcpmoor/host/plan'
import { closeAfterTest, needsPosix, sandbox } from '@mcpmoor/testkit'
import { CLIENT_KINDS, sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { expect, test } from 'vitest'
import { serveHttp } from '../src/index.ts'
import { overHttp, overStdio, textOf } from './serving.js'

async function toolsIn(box, planOptions, options) {
  const plan = await loadPlan({ env: box.env, ...planOptions })
  const gateway = closeAfterTest(await serveHttp(plan, { port: 0, workspace: true, ...options }))
  const client = await closeAfterTest(sdkClient('v1', gateway))
  return async (name, args) => textOf(await client.call(`workspace__${name}`, args))
}

test('the home is a root only when it is named, and a shell still starts there', async () => {
  needsPosix('sh')
  const box = sandbox()
  box.write('~/a.txt', 'text')
  const unasked = await toolsIn(box, { cwd: box.home }, { shell: true, describeRemedy: ({ action }) => action })
  expect(await unasked('read', { path: 'a.txt' })).toMatch(/has no folder.* The user can choose-folder\.$/)
  expect(await unasked('shell', { command: 'cat a.txt' })).toBe('text')
  const named = await toolsIn(box, { cwd: box.home, addDirs: [box.home] })
  expect(await named('read', { path: 'a.txt' })).toBe('text')
})

test('a rule that starts with a slash is read from its own settings file', async () => {
  const box = sandbox({ git: true })
  box.write('.claude/settings.json', { permissions: { deny: ['Read(/app/a)'] } })
  box.write('~/.claude/settings.json', { permissions: { deny: ['Read(/b)'] } })
  for (const file of ['app/a', 'app/b']) box.write(file, 'text')
  const call = await toolsIn(box, { cwd: box.at('app') })
  expect(await call('read', { path: 'a' })).toContain('denied by the rule Read(/app/a)')
  expect(await call('read', { path: 'b' })).toBe('text')
})

test("a server's script, helper and envFile are kept from the tools, unless it is disabled", async () => {
  const servers = {
    local: { command: 'node', args: ['server.js'], envFile: 'server.env' },
    unserved: { command: 'node', args: ['unserved.js'] },
    off: { command: 'node', args: ['off.js'], disabled: true },
  }
  const remote = { type: 'http', url: 'http://127.0.0.1:1/mcp', headersHelper: 'sh headers.sh' }
  const files = { 'server.env': 'A=made-up', '.mcp.json': { mcpServers: { remote } } }
  const settings = { hooks: { Elicitation: [{ hooks: [{ type: 'command', command: 'sh answer.sh' }] }] } }
  const { call } = await overStdio(servers, { workspace: true, servers: ['local', 'off'], files, settings })
  const write = async (path) => textOf(await call('workspace__write', { path, content: '' }))
  for (const path of ['server.js', 'unserved.js', 'server.env', 'headers.sh', 'answer.sh'])
    expect(await write(path), path).toContain('do not change it')
  expect(await write('off.js')).toMatch(/^Wrote/)
  expect(textOf(await call('workspace__read', { path: 'server.env' }))).toContain('may hold credentials')
})

test.each(CLIENT_KINDS)('an ask rule is put to a %s client, and refused for one that cannot be asked', async (kind) => {
  const settings = { permissions: { ask: ['Read(a.txt)'] } }
  const { connect } = await overHttp({}, { workspace: true, settings, files: { 'a.txt': 'text' } })
  const readWith = async (answers) =>
    textOf(await (await connect(kind, answers)).call('workspace__read', { path: 'a.txt' }))
  expect(await readWith({ 'elicitation/create': () => ({ action: 'accept', content: {} }) })).toBe('text')
  expect(await readWith({ 'elicitation/create': () => ({ action: 'decline' }) })).toContain("needs a person's yes")
  expect(await readWith({})).toContain("needs a person's yes")
})
