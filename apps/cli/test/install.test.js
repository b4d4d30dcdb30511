import { readClientServers } from '@mcpmoor/clients'
import { CLI, sandbox, stdioServer } from '@mcpmoor/testkit'
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, test } from 'vitest'
import { CLIENT_FILES } from './client-files.js'
import { connect, serversOf } from './installed-entries.js'

const FILES = { ...CLIENT_FILES, 'claude-code': { path: '~/.claude.json', text: () => '{\n  "numStartups": 3\n}' } }
const URL = 'https://far.example/mcp'

test.for(Object.keys(FILES))('install and then uninstall leave the file of %s as it was', async (client) => {
  const box = sandbox()
  const { path, text } = FILES[client]
  box.write(path, text(URL))
  expect((await box.run(['install', client, '--', '--workspace'])).code).toBe(0)
  const read = (content) =>
    readClientServers(content, { client: client === 'claude-code' ? undefined : client }).servers
  const after = read(box.read(path))
  expect(after.slice(0, -1).map(({ entry }) => entry)).toEqual(read(text(URL)).map(({ entry }) => entry))
  expect(after.at(-1)).toMatchObject({ name: 'mcpmoor', entry: { args: expect.arrayContaining([CLI, 'serve']) } })
  expect((await box.run(['uninstall', client])).stdout).toContain('Removed the gateway')
  expect(box.read(path)).toBe(text(URL))
})

test.for([
  ['cursor', '{}'],
  ['cursor', ''],
  ['cursor', '\ufeff{ "mcpServers": { } }\r\n'],
  ['vscode', '{"servers": null}'],
  ['zed', '// only a comment'],
  ['codex', '\ufeffmodel = "a"\r\n# no line break after this'],
])('an odd file of %s comes back byte for byte, also after an update: %j', async ([client, text]) => {
  const box = sandbox()
  box.write(FILES[client].path, text)
  await box.run(['install', client])
  expect((await box.run(['install', client, '--json', '--', '--workspace'])).json.changed).toBe(true)
  await box.run(['uninstall', client])
  expect(box.read(FILES[client].path)).toBe(text)
})

test('a file and folders that install made are gone again, and a dry run makes none', async () => {
  const box = sandbox()
  const env = { MCPMOOR_HOME: box.at('state') }
  expect((await box.run(['install', 'vscode', '--dry-run'], { env })).stdout).toContain('Would install')
  expect((await box.run(['uninstall', 'codex'], { env })).stdout).toContain('does not have the gateway')
  expect(readdirSync(box.home)).toEqual([])
  await box.run(['install', 'vscode'], { env })
  expect((await box.run(['install', 'vscode', '--json'], { env })).json.changed).toBe(false)
  await box.run(['uninstall', 'vscode', '--dry-run'], { env })
  expect(existsSync(box.at(FILES.vscode.path))).toBe(true)
  await box.run(['uninstall', 'vscode'], { env })
  expect(readdirSync(box.home)).toEqual([])
})

test.for([
  ['zed', '{\n  // dark\n  "theme": "a"\n}\n', (text) => text.replace('"a"', '"b"')],
  ['codex', '# mine\nmodel = "a"\n', (text) => `${text}\n# next\n[profiles.b]\nmodel = "b"\n`],
])('what the user changes in the file of %s in between is kept', async ([client, text, edit]) => {
  const box = sandbox()
  const { path } = FILES[client]
  box.write(path, text)
  await box.run(['install', client])
  box.write(path, edit(box.read(path)))
  await box.run(['uninstall', client])
  expect(box.read(path)).toBe(edit(text))
})

test.for([
  ['cursor', '{"mcpServers": {', 'not valid JSON'],
  ['cursor', '{"mcpServers": {"mcpmoor": {"command": "other"}}}', 'is not the gateway'],
  ['codex', 'mcp_servers = { a = { command = "x" } }\n', 'cannot be edited safely'],
])('a file of %s that cannot be edited is left alone: %s', async ([client, text, message]) => {
  const box = sandbox()
  box.configure({ notes: stdioServer() })
  box.write(FILES[client].path, text)
  expect(await box.run(['install', client])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
  expect(box.read(FILES[client].path)).toBe(text)
})

test('variables are passed on by name, and one that the client lacks counts as unset', async () => {
  const box = sandbox()
  box.configure({ a: { ...stdioServer(), env: { KEY: '${MY_TOKEN}', MODE: '${MODE:-plain}' } } })
  box.write('.mcp.json', { mcpServers: { pending: { command: 'x', env: { A: '${NOT_FOR_THEM}' } } } })
  for (const client of ['cursor', 'codex']) await box.run(['install', client], { env: { MY_TOKEN: 'tok-12345678' } })
  expect(box.read(FILES.codex.path)).toMatch(/env_vars = \[ ?"MODE", "MY_TOKEN" ?\]/)
  expect(box.read(FILES.cursor.path)).not.toMatch(/tok-12345678|NOT_FOR_THEM/)

  const entry = box.readJson(FILES.cursor.path).mcpServers.mcpmoor
  expect(entry.env).toMatchObject({ MY_TOKEN: '${env:MY_TOKEN}', MODE: '${env:MODE}' })
  const request = await connect(box, entry, { env: { MY_TOKEN: 'given', MODE: '' } })
  const valueOf = async (name) => (await request('tools/call', { name: 'a__env', arguments: { name } })).content[0].text
  expect([await valueOf('KEY'), await valueOf('MODE')]).toEqual(['given', 'plain'])
})

test("Claude Desktop's gateway knows its project, and outlives the cache of npx", async () => {
  const box = sandbox()
  const projects = { [box.project]: { mcpServers: { here: { ...stdioServer(), env: { KEY: '${MY_TOKEN}' } } } } }
  box.configure({}, { projects })
  const cache = box.at('~/.npm/_npx/0123/node_modules/mcpmoor/dist')
  cpSync(dirname(CLI), cache, { recursive: true })
  const options = { cwd: box.project, env: { ...box.env, MY_TOKEN: 'tok-12345678' }, stdio: 'pipe' }
  const result = JSON.parse(
    execFileSync(process.execPath, [`${cache}/mcpmoor.js`, 'install', 'claude-desktop', '--json'], options),
  )
  expect(result.unreachable).toEqual([{ server: 'here', name: 'MY_TOKEN' }])
  rmSync(box.at('~/.npm'), { recursive: true })
  expect(box.read(result.file)).not.toContain('tok-12345678')
  expect(await serversOf(box, box.readJson(result.file).mcpServers.mcpmoor)).toEqual(['here'])
})

test('Claude Code gets no second copy of a server that it loads itself', async () => {
  const box = sandbox()
  box.configure({ shared: stdioServer() })
  box.write(
    '.mcp.json',
    `// Claude Code refuses a comment\n${JSON.stringify({ mcpServers: { refused: stdioServer() } })}`,
  )
  await box.run(['approve', 'refused'])
  const extra = box.write('extra.json', { mcpServers: { extra: stdioServer() } })
  await box.run(['install', 'claude-code', '--project', '.', '--mcp-config', 'extra.json'])

  expect(await serversOf(box, box.readJson('~/.claude.json').mcpServers.mcpmoor)).toEqual(['extra', 'refused'])
  const byHand = { command: process.execPath, args: [CLI, 'serve', '--mcp-config', extra], env: box.env }
  expect(await serversOf(box, byHand, { name: 'claude-code' })).toEqual(['extra'])
})

test.for(['cursor', 'codex', 'opencode', 'claude-code'])('installing in %s again keeps the choices', async (client) => {
  const box = sandbox()
  box.write('site/file', '')
  await box.run(['install', client, '--project', 'site', '--', '--servers', 'a'])
  expect((await box.run(['install', client, '--json'])).json).toMatchObject({ changed: false, project: box.at('site') })
  const { command } = (await box.run(['install', client, '--json', '--', '--workspace'])).json
  expect(command).toMatch(/ serve --client \S+ --project \S+site (--claude-code-servers omit )?--workspace$/)
  rmSync(box.at('site'), { recursive: true })
  expect((await box.run(['install', client, '--json'])).json.command).not.toContain('site')
})

test("installing from a second project keeps the first one's variables", async () => {
  const box = sandbox()
  for (const name of ['ONE', 'TWO']) {
    await box.run(['add', '--replace', 'a', '-e', `KEY=\${${name}}`, 'x'])
    await box.run(['install', 'vscode'])
  }
  expect(box.readJson(FILES.vscode.path).servers.mcpmoor.env).toMatchObject({ ONE: '${env:ONE}', TWO: '${env:TWO}' })
})

test('install refuses an option with which the gateway would not start', async () => {
  const box = sandbox()
  const { code, stderr } = await box.run(['install', 'cursor', '--', '--allow-host', 'example.com'])
  expect([code, stderr]).toEqual([2, 'error: --allow-host goes with --http\n'])
  expect(existsSync(box.at(FILES.cursor.path))).toBe(false)
})
