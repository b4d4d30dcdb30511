import { launchIn, readClientServers } from '@mcpmoor/clients'
import { sandbox, stdioServer } from '@mcpmoor/testkit'
import { existsSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { CLIENT_FILES } from './client-files.js'
import { connect, serversOf } from './installed-entries.js'

const RELEASED = JSON.parse(readFileSync(new URL('install-first-release.json', import.meta.url), 'utf8'))
const FAR = 'https://far.example/mcp'
const [CODEX, GEMINI, CURSOR, OPENCODE] = ['codex', 'gemini', 'cursor', 'opencode'].map((id) => CLIENT_FILES[id].path)
const { command, args } = stdioServer()
const NOTES = `[mcp_servers.notes]\ncommand = ${JSON.stringify(command)} # the runtime\nargs = ${JSON.stringify(args)}\n`

const entriesIn = (box, client) =>
  Object.fromEntries(
    readClientServers(box.read(CLIENT_FILES[client].path), { client }).servers.map(({ name, entry }) => [name, entry]),
  )

async function movedIn(client, text) {
  const box = sandbox()
  box.write(CLIENT_FILES[client].path, text)
  await box.run(['import', client])
  return { box, ...(await box.run(['install', client])) }
}

test.for([
  ['claude-desktop', ['mcpmoor']],
  ['cursor', ['mcpmoor']],
  ['windsurf', ['mcpmoor']],
  ['gemini', ['mcpmoor']],
  ['zed', ['mcpmoor']],
  ['opencode', ['mcpmoor']],
  ['codex', ['near', 'far']],
  // Nothing supplies the token that VS Code asked for.
  ['vscode', ['far', 'mcpmoor']],
])('the imported entries of %s are replaced, and come back byte for byte', async ([client, names]) => {
  const { path, text } = CLIENT_FILES[client]
  const { box } = await movedIn(client, text(FAR))
  expect(Object.keys(entriesIn(box, client))).toEqual(names)
  expect((await box.run(['install', client, '--json'])).json.changed).toBe(false)
  await box.run(['uninstall', client])
  expect(box.read(path)).toBe(text(FAR))
})

test("Codex's entry keeps its name and its own fields, and lists the tools as the server does", async () => {
  const own = 'tool_timeout_sec = 900\n\n[mcp_servers.notes.tools.echo]\napproval_mode = "prompt"\n'
  const { box, stdout } = await movedIn('codex', NOTES + own)
  expect(stdout).toContain('notes: its own entry, which now runs through mcpmoor')
  expect(box.read(CODEX)).toContain('tool_timeout_sec = 900')
  expect(box.read(CODEX)).toContain('[mcp_servers.notes.tools.echo]\napproval_mode = "prompt"')
  const request = await connect(box, entriesIn(box, 'codex').notes, { env: { ENABLE_TOOL_SEARCH: 'true' } })
  const names = (await request('tools/list')).tools.map(({ name }) => name)
  expect(names).toContain('echo')
  expect(names).not.toContain('call_tool')
})

test('an empty list of allowed tools stays on the entry', async () => {
  const { box } = await movedIn('gemini', { mcpServers: { notes: { command, args, includeTools: [] } } })
  expect(box.readJson(GEMINI).mcpServers.notes.includeTools).toEqual([])
})

test.for([
  ['an entry that was not imported', (box) => box.write(CURSOR, { mcpServers: { a: { command: 'other' } } })],
  [
    "an entry in the repository's file",
    (box) => box.write('.cursor/mcp.json', { mcpServers: { same: stdioServer() } }),
  ],
])('the gateway leaves out a server that has %s', async ([, setUp]) => {
  const box = sandbox()
  box.configure({ a: stdioServer(), b: { ...stdioServer(), env: { B: '1' } } })
  setUp(box)
  expect((await box.run(['install', 'cursor', '--project', '.'])).stdout).toContain('a: not through mcpmoor')
  expect(await serversOf(box, box.readJson(CURSOR).mcpServers.mcpmoor)).toEqual(['b'])
})

test('a server that was imported under another name keeps the name that the client knows', async () => {
  const box = sandbox()
  box.configure({ notes: { command: 'other' } })
  box.write(CODEX, NOTES)
  await box.run(['import', 'codex'])
  await box.run(['install', 'codex'])
  const entries = entriesIn(box, 'codex')
  expect(launchIn(entries.notes).join(' ')).toContain('--servers notes_1 ')
  expect(launchIn(entries['notes-2']).join(' ')).toContain('--servers notes ')
})

test('a server that two clients had with different limits is offered once to each', async () => {
  const box = sandbox()
  box.write(CURSOR, { mcpServers: { notes: { command, args } } })
  box.write(CODEX, `${NOTES}disabled_tools = ["env"]\n`)
  await box.run(['import'])
  for (const client of ['codex', 'cursor', 'zed']) await box.run(['install', client])
  expect(Object.keys(entriesIn(box, 'codex'))).toEqual(['notes'])
  expect(await serversOf(box, entriesIn(box, 'cursor').mcpmoor)).toEqual([])
  expect(await serversOf(box, entriesIn(box, 'zed').mcpmoor)).toEqual(['notes'])
})

test('add and remove reach an installed client, and uninstall still gives the earlier bytes', async () => {
  const { box } = await movedIn('codex', NOTES)
  const slow = JSON.stringify({ command: 'slow', env: { KEY: '${SLOW_KEY}' }, timeout: 900_000 })
  expect((await box.run(['add-json', '-s', 'user', 'slow', slow])).stdout).toContain('Updated Codex')
  expect(entriesIn(box, 'codex').slow).toMatchObject({ timeout: 900_000, env: { SLOW_KEY: '${SLOW_KEY}' } })
  await box.run(['remove', 'notes'])
  expect(Object.keys(entriesIn(box, 'codex'))).toEqual(['slow'])
  await box.run(['uninstall', 'codex'])
  expect(box.read(CODEX)).toBe(NOTES)
})

test("a project's entry outlasts a change in another project, and has no tools there", async () => {
  const box = sandbox()
  box.write('~/other/file', '')
  await box.run(['install', 'codex'])
  await box.run(['add', 'here', '--', command, ...args])
  await box.run(['add', '--project', box.at('~/other'), 'there', '--', 'true'])
  const { here, there } = entriesIn(box, 'codex')
  expect(there).toBeDefined()
  const namesIn = async (cwd) => (await (await connect(box, here, { cwd }))('tools/list')).tools.map(({ name }) => name)
  expect(await namesIn(box.project)).toContain('echo')
  expect(await namesIn(box.at('~/other'))).not.toContain('echo')
})

test('a server that was off stays off in its client, until it is enabled', async () => {
  const { box } = await movedIn('codex', `${NOTES}enabled = false\n`)
  expect(entriesIn(box, 'codex').notes.disabled).toBe(true)
  await box.run(['enable', 'notes'])
  expect(entriesIn(box, 'codex').notes.disabled).toBeUndefined()
})

test("a client's broken file does not fail add", async () => {
  const { box } = await movedIn('codex', NOTES)
  box.write(CODEX, '[broken')
  expect(await box.run(['add', 'more', '--', 'true'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Codex was not updated'),
  })
})

test('uninstall from an edited file brings the tables back with their comments, and keeps the edits', async () => {
  const { box } = await movedIn('codex', `${NOTES}\n[mcp_servers.far]\nurl = "${FAR}"\n`)
  box.write(CODEX, `model = "b"\n${box.read(CODEX).replace('[mcp_servers.far]\n', '$&required = true\n')}`)
  await box.run(['uninstall', 'codex'])
  expect(box.read(CODEX)).toContain('model = "b"')
  expect(box.read(CODEX)).toContain(NOTES)
  expect(box.read(CODEX)).toContain(`[mcp_servers.far]\nurl = "${FAR}"\nrequired = true\n`)
})

test('uninstall from an edited file brings back what was taken out, but not what the user deleted', async () => {
  const servers = {
    plain: { command: 'a' },
    trusted: { command: 'b', trust: true },
    gone: { command: 'c', trust: true },
  }
  const { box } = await movedIn('gemini', { mcpServers: servers })
  const { trusted, mcpmoor } = box.readJson(GEMINI).mcpServers
  box.write(GEMINI, { theme: 'dark', mcpServers: { trusted, mcpmoor, later: { command: 'd' } } })
  await box.run(['uninstall', 'gemini'])
  expect(box.readJson(GEMINI)).toEqual({
    theme: 'dark',
    mcpServers: { plain: servers.plain, trusted: servers.trusted, later: { command: 'd' } },
  })
})

test("opencode's limit is imported, and stays on the entry", async () => {
  const { box } = await movedIn('opencode', { mcp: { slow: { type: 'local', command: ['a'], timeout: 300_000 } } })
  expect(box.readJson('~/.claude.json').mcpServers.slow.timeout).toBe(300_000)
  expect(box.readJson(OPENCODE).mcp.slow).toMatchObject({
    timeout: 300_000,
    command: expect.arrayContaining(['serve']),
  })
})

test("Gemini CLI's included tool may be written with its parameters", async () => {
  const { box } = await movedIn('gemini', { mcpServers: { notes: { command, args, includeTools: ['echo(text)'] } } })
  expect((await box.run(['tools', 'notes'])).stdout).toContain('echo')
})

function installedByRelease() {
  const box = sandbox()
  for (const [path, text] of Object.entries(RELEASED.installed))
    box.write(path, path.endsWith('installs.json') ? text.replaceAll(RELEASED.home, box.home) : text)
  const env = { MCPMOOR_HOME: box.at('~/.local/state/mcpmoor') }
  return { box, run: (...words) => box.run(words, { env }) }
}

test.for([
  ['cursor', CURSOR],
  ['codex', CODEX],
  ['claude-code', '~/.claude.json'],
])("the first release's install in %s is undone, also after an upgrade", async ([client, path]) => {
  for (const steps of [['uninstall'], ['install', 'uninstall']]) {
    const { box, run } = installedByRelease()
    for (const step of steps) await run(step, client)
    expect(box.read(path)).toBe(RELEASED.before[path])
  }
})

test('an upgrade switches on what was switched off for the old gateway, and retires the separate file', async () => {
  const { box, run } = installedByRelease()
  await run('install', 'codex')
  expect(Object.keys(entriesIn(box, 'codex'))).toEqual(['notes'])
  expect(entriesIn(box, 'codex').notes.disabled).toBeUndefined()
  await run('install', 'claude-code')
  expect(existsSync(box.at('~/.local/state/mcpmoor/claude-code.json'))).toBe(false)
})

test('doctor finds a server that was written by hand and has no entry in Codex', async () => {
  const { box } = await movedIn('codex', NOTES)
  box.configure({ notes: stdioServer(), later: { command, args: [] } })
  const { diagnostics } = (await box.run(['doctor', '--no-connect', '--json'])).json
  expect(diagnostics).toContainEqual(expect.objectContaining({ message: 'Codex has no entry for later' }))
})
