import { remoteServer, sandbox, stdioServer } from '@mcpmoor/testkit'
import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { CLIENT_FILES } from './client-files.js'
import { hasTerminal, inTerminal, KEYS } from './pseudo-terminal.js'

const SECRET = 'far-s3cret-value'
const statuses = ({ json }) => Object.fromEntries(json.servers.map(({ name, status }) => [name, status]))
const cursor = (box, mcpServers) => box.write('~/.cursor/mcp.json', { mcpServers })
const saved = (box) => box.readJson('~/.claude.json')

test.for(Object.keys(CLIENT_FILES))('the servers of %s are imported, and answer', async (client) => {
  const [box, far] = [sandbox(), await remoteServer()]
  const { path, text } = CLIENT_FILES[client]
  box.write(path, text(far.url))
  const env = { WORD: 'hello', FAR_TOKEN: SECRET, INPUT_FAR_TOKEN: SECRET }

  const imported = await box.run(['import', client], { env })
  expect(imported.code).toBe(0)
  expect(imported.stdout + imported.stderr).not.toContain(SECRET)
  expect(box.read(path)).toBe(text(far.url))
  expect((await box.run(['call', 'near', 'env', 'name=GREETING'], { env })).stdout.trim()).toBe('hello')
  if (client === 'claude-desktop') return
  expect((await box.run(['call', 'far', 'echo', 'text=hi'], { env })).stdout.trim()).toBe('hi')
  expect(far.requests.at(0).headers.authorization).toBe(`Bearer ${SECRET}`)
  if (client !== 'zed') expect(box.read('~/.claude.json')).not.toContain(SECRET)
})

test('a clash gets a suffix, and importing again changes nothing', async () => {
  const box = sandbox()
  box.configure({ a: { command: 'mine' }, b: { type: 'stdio', command: 'same', args: [], env: {} } })
  cursor(box, { a: { command: 'theirs' }, a_1: { command: 'third' }, b: { command: 'same' }, b2: { command: 'same' } })
  expect(statuses(await box.run(['import', 'cursor', '--json']))).toEqual({
    a_2: 'imported',
    a_1: 'imported',
    b: 'present',
    b2: 'imported',
  })
  expect(saved(box).mcpServers).toMatchObject({ a: { command: 'mine' }, a_2: { command: 'theirs' } })

  const before = box.read('~/.claude.json')
  expect(Object.values(statuses(await box.run(['import', 'cursor', '--json'])))).toEqual(Array(4).fill('present'))
  expect(box.read('~/.claude.json')).toBe(before)
})

test('bad names are mended, bad entries are reported, the gateway is left out, and the rest is imported', async () => {
  const box = sandbox()
  const mcpServers = {
    'My Files': { command: 'x' },
    workspace: { command: 'x2' },
    broken: { args: [] },
    hub: { command: 'npx', args: ['-y', 'mcpmoor@latest', 'serve'] },
    good: { command: 'y' },
  }
  box.write(CLIENT_FILES['claude-desktop'].path, { mcpServers })
  const { code, stdout } = await box.run(['add-from-claude-desktop'])
  expect(code).toBe(0)
  expect(stdout).toMatch(
    /My Files as My-Files [^]*workspace as workspace-server [^]*broken: it has no "command"[^]*hub: mcpmoor's own/,
  )
  expect(Object.keys(saved(box).projects[box.project].mcpServers)).toEqual(['My-Files', 'workspace-server', 'good'])
})

function repository() {
  const box = sandbox({ git: true })
  const entry = { ...stdioServer('--pidfile', '${workspaceFolder}/ran'), env: { NODE_OPTIONS: '--no-warnings' } }
  box.write('.vscode/mcp.json', { servers: { theirs: entry } })
  box.write('sub/file', '')
  return box
}

test.for([[], ['vscode'], ['--yes', '-s', 'project']])(
  "a repository's server waits for approval: %j",
  async (words) => {
    const box = repository()
    const { code, stdout, stderr } = await box.run(['import', ...words])
    expect(code).toBe(0)
    expect(stdout).toContain('NODE_OPTIONS=--no-warnings')
    expect(stderr).toContain('mcpmoor approve theirs')
    expect(statuses(await box.run(['list', '--json']))).toEqual({ theirs: 'pending' })
    expect(statuses(await box.run(['import', '--json', ...words]))).toEqual({ theirs: 'present' })
    expect(existsSync(box.at('ran'))).toBe(false)
    await box.run(['approve', 'theirs'])
    expect((await box.run(['call', 'theirs', 'cwd'], { cwd: 'sub' })).stdout.trim()).toBe(box.project)
  },
)

test.for([['.vscode/mcp.json'], ['vscode', '--only', 'theirs']])(
  'naming it or its file lets it run: %j',
  async (words) => {
    const box = repository()
    await box.run(['import', ...words])
    expect(statuses(await box.run(['import', '--json']))).toEqual({ theirs: 'present' })
    expect(statuses(await box.run(['list', '--json']))).toEqual({ theirs: 'connected' })
  },
)

test("a repository's server enters a scope of the user's own only when it is named", async () => {
  const box = repository()
  const held = await box.run(['import', 'vscode', '-s', 'user'])
  expect(held).toMatchObject({ code: 4, stderr: expect.stringContaining('--approve theirs') })
  expect([box.at('~/.claude.json'), box.at('.mcp.json'), box.at('ran')].filter(existsSync)).toEqual([])

  expect((await box.run(['import', 'vscode', '--approve', 'theirs', '-s', 'user'], { cwd: 'sub' })).code).toBe(0)
  expect((await box.run(['call', 'theirs', 'cwd'], { cwd: '~' })).stdout.trim()).toBe(box.project)
  expect(existsSync(box.at('ran'))).toBe(true)
})

test("a pending entry of the repository does not take the name of the user's own", async () => {
  const box = sandbox()
  box.write('.mcp.json', { mcpServers: { a: { command: 'theirs' } } })
  cursor(box, { a: { command: 'mine' } })
  expect(statuses(await box.run(['import', 'cursor', '--json']))).toEqual({ a: 'imported' })
})

test('with no source and no terminal it takes all, and a dry run writes nothing', async () => {
  const box = sandbox()
  cursor(box, { a: { command: 'x' } })
  box.write('~/.codex/config.toml', '[mcp_servers.a]\ncommand = "x"\n')
  expect((await box.run(['import', '--dry-run'])).stdout).toMatch(
    /\+ a \(user scope\): x[^]*= a: already here\nWould import 1 server/,
  )
  expect(existsSync(box.at('~/.claude.json'))).toBe(false)
  expect((await box.run(['import'])).code).toBe(0)
  expect(saved(box).mcpServers).toEqual({ a: { type: 'stdio', command: 'x' } })
})

test('a pasted block is read from stdin, and its secret stays out of the shared file', async () => {
  const box = sandbox()
  const input = `"docs": { "url": "https://docs.example/mcp", "headers": { "X-Api-Key": "${SECRET}" } },`
  const refused = await box.run(['import', '-', '-s', 'project'], { input })
  expect(refused).toMatchObject({ code: 2, stdout: expect.stringContaining('holds a secret') })
  expect(existsSync(box.at('.mcp.json'))).toBe(false)
  const { stdout, json } = await box.run(['import', '-', '--json'], { input })
  expect(json.servers).toMatchObject([{ name: 'docs', status: 'imported', scope: 'local' }])
  expect(stdout + refused.stdout).not.toContain(SECRET)
})

test('a broken file is named, and the other clients are still imported', async () => {
  const box = sandbox()
  cursor(box, { a: { command: 'x' } })
  box.write('~/.codex/config.toml', `[mcp_servers.b]\ntoken = ${SECRET}\n`)
  const { code, stderr } = await box.run(['import', 'codex', 'cursor'])
  expect(code).toBe(2)
  expect(stderr).toMatch(/config\.toml:2:\d+ {2}not valid TOML/)
  expect(stderr).not.toContain(SECRET)
  expect(saved(box).mcpServers).toHaveProperty('a')
  expect((await box.run(['import', 'zed'])).stderr).toMatch(
    /no file of Zed was found\nhint: looked for .*settings\.json/,
  )
  expect((await box.run(['import', '-'], { input: '{\n"a" 1}' })).stderr).toMatch(/\(pasted\):2:/)
  expect((await box.run(['import', 'cursr'])).stderr).toContain('did you mean "cursor"?')
})

test.skipIf(!hasTerminal)(
  "on a terminal the user's servers are picked already, and the repository's are not",
  async () => {
    const box = sandbox()
    cursor(box, { first: { command: 'x' }, second: { command: 'y' } })
    box.write('opencode.json', { mcp: { theirs: { type: 'local', command: ['z'] } } })
    const terminal = inTerminal(box, ['import'])
    await terminal.answer('Import which servers?', ` ${KEYS.enter}`)
    expect(await terminal.ended).toMatchObject({ code: 0, screen: expect.stringContaining('Command: z') })
    expect(saved(box)).toEqual({ mcpServers: { second: { type: 'stdio', command: 'y' } } })
  },
)

test("a reference that the program fills from the entry's own env reaches it as text", async () => {
  const box = sandbox()
  const entry = { ...stdioServer('--pidfile', 'is-${AUTH}'), env: { AUTH: 'own' } }
  box.write(CLIENT_FILES['claude-desktop'].path, { mcpServers: { a: entry } })
  expect((await box.run(['add-from-claude-desktop'])).stdout).not.toMatch(/is expanded here|not set/)
  expect(await box.run(['tools', 'a'], { env: { AUTH: 'other' } })).toMatchObject({ code: 0 })
  expect(existsSync(box.at('is-${AUTH}'))).toBe(true)
})

test('a helper, a withheld variable and a server that Gemini has switched off are shown', async () => {
  const box = sandbox()
  box.write('~/.gemini/mcp-server-enablement.json', { off: { enabled: false } })
  const far = { url: 'https://a.example', headers: { 'X-Key': '$NPM_TOKEN' }, headersHelper: 'get-it' }
  box.write('~/.gemini/settings.json', { mcpServers: { Off: { command: 'x' }, far } })
  expect((await box.run(['import', '--dry-run'])).stdout).toMatch(
    /Off \(user scope, switched off\)[^]*Header helper: get-it[^]*NPM_TOKEN is never sent/,
  )
})

test('a mistyped --rename imports nothing, and a refused secret gets a flag that import has', async () => {
  const box = sandbox()
  const block = JSON.stringify({ docs: { command: 'x', env: { API_KEY: 'hunter2' } } })
  const mistyped = await box.run(['import', block, '--rename', 'dosc=notes'])
  expect(mistyped).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('did you mean "docs"') })
  expect((await box.run(['import', block, '-s', 'project'])).stdout).toContain('pass --allow-secrets')
})
