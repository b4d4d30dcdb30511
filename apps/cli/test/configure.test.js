import { readPids, sandbox, stdioServer } from '@mcpmoor/testkit'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'

const SECRET = 'x4Kq9Lm2Vb7Rt5Yw8Zc3'
const ENDPOINT = 'http://127.0.0.1:9/mcp'
const statuses = async (box, ...flags) =>
  (await box.run(['list', '--json', ...flags])).json.servers.map(
    ({ name, scope, status }) => `${name} ${scope} ${status}`,
  )

test.each([
  [
    ['-e', 'A=b=c', 'n', '-e', 'E=', 'npx', '-y', 'p', '--json'],
    { type: 'stdio', command: 'npx', args: ['-y', 'p', '--json'], env: { A: 'b=c', E: '' } },
  ],
  [
    ['n', ENDPOINT, '-H', 'X-At: 09:00', '-H', 'Authorization:Bearer ${T}'],
    { type: 'http', url: ENDPOINT, headers: { 'X-At': '09:00', Authorization: 'Bearer ${T}' } },
  ],
  [
    ['-t', 'sse', 'n', '${URL}', '--client-id', 'cid', '--callback-port', '8080'],
    { type: 'sse', url: '${URL}', oauth: { clientId: 'cid', callbackPort: 8080 } },
  ],
])('add %j writes its entry, and names the file', async (words, entry) => {
  const box = sandbox()
  const { stdout } = await box.run(['mcp', 'add', '-s', 'user', ...words])
  expect(stdout).toContain(box.at('~/.claude.json'))
  expect(box.readJson('~/.claude.json').mcpServers).toEqual({ n: entry })
})

test.each([
  [['n', `B=${SECRET}`, '--', 'x'], 'put -e before it'],
  [['n', '\u2014', 'npx', 'pkg'], 'a long dash'],
  [['n', '\u2013transport', 'http', ENDPOINT], 'a long dash'],
  [['--', 'npx', '-y', 'pkg'], 'NAME -- COMMAND'],
  [['n', 'localhost:3000'], 'without its scheme'],
  [['n', `mcp.example.com/v1/mcp?key=${SECRET}`], 'without its scheme'],
  [['n', '-e', SECRET, 'x'], '-e takes KEY=VALUE'],
  [['n', ENDPOINT, '-H', `Bearer ${SECRET}`], '-H takes "KEY: VALUE"'],
  [['n', ENDPOINT, '-H', 'A: b\r\nC: d'], '-H takes "KEY: VALUE"'],
  [['n', ENDPOINT, '-H', 'Authorization:', 'Bearer', SECRET], 'quote each header'],
  [['n', ENDPOINT, '-e', 'A=1'], '-e is for a command'],
  [['n', '-H', 'A: b', 'node'], '--header is for a remote server'],
  [['n', ENDPOINT, '--callback-port', '70000'], 'from 1 to 65535'],
  [['--web', 'n', ENDPOINT], 'claude.ai connector'],
  [['-s', 'project', 'n', ENDPOINT, '-H', `Authorization: Bearer ${SECRET}`], '.mcp.json is shared'],
])('add %j is refused, and writes and shows no secret', async (words, text) => {
  const box = sandbox()
  const { code, stdout, stderr } = await box.run(['add', ...words])
  expect([code, stdout, existsSync(box.at('~/.claude.json')), existsSync(box.at('.mcp.json'))]).toEqual([
    2,
    '',
    false,
    false,
  ])
  expect(stderr).toContain(text)
  expect(stderr).not.toContain(SECRET)
})

test('a secret is shared only on request, and no command shows it', async () => {
  const box = sandbox()
  const { command, args } = stdioServer()
  const runs = [
    await box.run(['add', '-s', 'project', '--allow-secrets', '-e', `API_KEY=${SECRET}`, 'n', command, ...args]),
  ]
  for (const words of [['get', 'n'], ['approve', 'n'], ['list']])
    runs.push(await box.run(words), await box.run([...words, '--json']))
  runs.push(await box.run(['remove', 'n', '--json']))
  expect(runs.map(({ code }) => code)).toEqual(runs.map(() => 0))
  expect(runs[1].stdout).toContain('API_KEY=[REDACTED]')
  expect(JSON.stringify(runs)).not.toContain(SECRET)
})

test('add-json reads stdin, a taken name needs --replace, and remove takes it out', async () => {
  const box = sandbox()
  const input = '\ufeff{"command": "a", "timeout": 5000}'
  expect((await box.run(['add-json', '-s', 'project', 'n', '-'], { input })).code).toBe(0)
  expect((await box.run(['add', '--json', '-s', 'project', 'n', 'b'])).json.error.code).toBe('already-exists')
  expect(box.readJson('.mcp.json').mcpServers.n).toMatchObject({ command: 'a', timeout: 5000 })
  expect((await box.run(['add', '--json', '--replace', '-s', 'project', 'n', 'b'])).json).toMatchObject({
    replaced: true,
    endpoint: 'b',
  })
  await box.run(['remove', 'n'])
  expect(box.readJson('.mcp.json').mcpServers).toEqual({})
})

test('20 adds at once lose nothing of a 10 MB file', async () => {
  const box = sandbox()
  const history = Array.from({ length: 10_000 }, (_, id) => ({ id, text: 'x'.repeat(1000) }))
  box.configure({}, { history })
  const names = Array.from({ length: 20 }, (_, index) => `s${index}`)
  const env = { CLAUDE_CODE_CONFIG_LOCK_WAIT_MS: '50000' }
  const runs = await Promise.all(names.map((name) => box.run(['add', '-s', 'user', name, 'true'], { env })))
  expect(runs.map(({ code }) => code)).toEqual(names.map(() => 0))
  const saved = box.readJson('~/.claude.json')
  expect(Object.keys(saved.mcpServers).sort()).toEqual(names.sort())
  expect(JSON.stringify(saved.history) === JSON.stringify(history)).toBe(true)
})

test('list says why a server failed, and fails only under --exit-code', async () => {
  const box = sandbox()
  box.configure({
    good: stdioServer(),
    bad: stdioServer('--fail', 'DATABASE_URL is not set'),
    untyped: { url: ENDPOINT },
  })
  const { code, stdout, stderr } = await box.run(['list'])
  expect(code).toBe(0)
  expect(stdout).toMatch(/^good: .* - ✔ Connected.*\nbad: .* - ✘ Failed to connect — .*DATABASE_URL is not set.*\n$/)
  expect(stderr).toMatch(/\.claude\.json:\d+.*"untyped" has a "url" but no "type"/)
  expect(await box.run(['list', '--exit-code', '-q', '--json'])).toMatchObject({
    code: 1,
    json: { servers: [{ name: 'bad', status: 'failed' }], diagnostics: [{ server: 'untyped' }] },
  })
  expect((await box.run(['get', 'bad'])).stdout).toMatch(/Issue: [^]*DATABASE_URL is not set/)
  expect((await box.run(['get', 'untyped', '--json'])).json.error.code).toBe('invalid-config')

  box.configure({ good: stdioServer(), off: { ...stdioServer(), disabled: true } })
  expect(await box.run(['list', '--exit-code', '-q'])).toMatchObject({ code: 0, stdout: '' })
})

test('a server that may stand in a broken file is not called unknown', async () => {
  const box = sandbox()
  box.write('.mcp.json', '{"mcpServers": {"srv": ')
  const { code, stderr } = await box.run(['call', 'srv', 'echo'])
  expect(code).toBe(2)
  expect(stderr).toMatch(/\.mcp\.json:1:\d+[^]*hint: mend .*\.mcp\.json/)
})

test('list connects to servers side by side', async () => {
  const box = sandbox()
  const { command, args } = stdioServer()
  // Each waits for the other's file, so one at a time would never connect.
  const meeting = (mine, other) => ({
    command,
    args: [
      '--import',
      `data:text/javascript,import fs from 'fs';fs.writeFileSync('${mine}','');while(!fs.existsSync('${other}'))await new Promise(r=>setTimeout(r,10))`,
      ...args,
    ],
  })
  box.configure({ a: meeting('a', 'b'), b: meeting('b', 'a') })
  expect(await statuses(box)).toEqual(['a user connected', 'b user connected'])
})

test('a project server runs only between approval and rejection, reset or disabling', async () => {
  const box = sandbox()
  const pidfile = box.at('pids')
  box.write('.mcp.json', {
    mcpServers: { srv: { ...stdioServer('--pidfile', pidfile), env: { NODE_OPTIONS: '--no-warnings' } } },
  })
  const after = async (...words) => [(await box.run(words)).code, ...(await statuses(box))]

  expect(await after('call', 'srv', 'pid')).toEqual([4, 'srv project pending'])
  expect(await after('approve')).toEqual([2, 'srv project pending'])
  expect(await after('reject', 'srv')).toEqual([0, 'srv project rejected'])
  expect(readPids(pidfile)).toEqual([])
  expect((await box.run(['approve', 'srv'])).stdout).toMatch(/Command: .*--pidfile[^]*NODE_OPTIONS=--no-warnings/)
  expect(await after('disable', 'srv')).toEqual([0, 'srv project disabled'])
  expect(await after('enable', 'srv')).toEqual([0, 'srv project connected'])
  expect(await after('reset-project-choices')).toEqual([0, 'srv project pending'])

  box.write('.claude/settings.json', { enableAllProjectMcpServers: true })
  expect(await after('trust')).toEqual([0, 'srv project connected'])
  expect(await after('trust', '--revoke')).toEqual([0, 'srv project pending'])
})

test("a pending entry is listed beside the user's own server of that name", async () => {
  const box = sandbox()
  box.configure({ srv: stdioServer() })
  box.write('.mcp.json', { mcpServers: { srv: { command: 'other' } } })
  expect(await statuses(box)).toEqual(['srv user connected', 'srv project pending'])
})

test('the global options reach the plan', async () => {
  const box = sandbox()
  box.configure({ mine: stdioServer() })
  box.write('sub/.mcp.json', { mcpServers: { shared: stdioServer() } })
  box.write('ci.json', { mcpServers: { ci: stdioServer() } })
  expect(await statuses(box, '--mcp-config', 'ci.json', '--strict-mcp-config')).toEqual(['ci flag connected'])
  const settings = ['--settings', '{"enableAllProjectMcpServers": true}']
  expect(await statuses(box, '--project', 'sub', ...settings)).toContain('shared project connected')
  expect(await statuses(box, '--project', 'sub', '--setting-sources', 'user')).toEqual(['mine user connected'])
  expect((await box.run(['--add-dir', 'sub', 'call', 'mine', 'roots'])).stdout).toContain('/sub')
})

test('add-json keeps every digit of a long number', async () => {
  const box = sandbox()
  await box.run(['add-json', '-s', 'project', 'n', '{"command": "x", "meta": {"id": 12345678901234567890},}'])
  expect(readFileSync(box.at('.mcp.json'), 'utf8')).toContain('"id": 12345678901234567890')
})

test("add warns of a variable given after the command, unless it is a container's", async () => {
  const box = sandbox()
  const late = await box.run(['add', 'a', 'npx', 'pkg', '-e', 'MODE=1'])
  const container = await box.run(['add', 'b', 'docker', 'run', '-e', 'MODE=1', 'image'])
  expect(late.stderr).toContain('"-e MODE" came after the command')
  expect(container.stderr).not.toContain('came after')
})

test('a file option may start with ~ that no shell has expanded', async () => {
  const box = sandbox()
  writeFileSync(box.at('~/servers.json'), JSON.stringify({ mcpServers: { n: { command: 'x' } } }))
  writeFileSync(box.at('~/rules.json'), JSON.stringify({ allowedMcpServers: [] }))
  expect(await statuses(box, '--mcp-config=~/servers.json', '--settings=~/rules.json')).toEqual(['n flag blocked'])
})

test("the built program starts the servers of an agent file, of a plugin, and with an envFile's variables", async () => {
  const box = sandbox()
  const { command, args } = stdioServer()
  const entry = [`command: ${JSON.stringify(command)}`, `args: ${JSON.stringify(args)}`, 'envFile: vars.env']
  const agent = box.write('~/agent.md', `---\nmcpServers:\n  - own:\n      ${entry.join('\n      ')}\n---\n`)
  box.write('vars.env', 'WORD=hello\n')
  box.write('kit/.mcp.json', { db: stdioServer() })
  expect((await box.run(['--agent', agent, 'call', 'own', 'env', 'name=WORD'])).stdout).toBe('hello')
  expect(await statuses(box, '--plugin-dir', 'kit')).toEqual(['plugin:kit:db plugin connected'])
})

test.each([
  ['local', 'sub', 'server.js', 'args[0] is a path from this folder, but the server runs in'],
  ['project', 'sub', '.', 'args[0] is a path from this folder, but the server runs in'],
  ['user', 'sub', './server.js', 'the server runs in whichever folder'],
  ['user', 'sub', '.', undefined],
  ['local', 'sub', '@scope/package', undefined],
  ['local', '.', 'sub/server.js', undefined],
])('add -s %s in %s says whether %s will mean another place', async (scope, folder, word, warning) => {
  const box = sandbox()
  box.write('.git/HEAD', '')
  box.write('sub/server.js', '')
  const { stderr } = await box.run(['add', '--project', folder, '-s', scope, 'n', 'node', word])
  if (warning) expect(stderr).toContain(warning)
  else expect(stderr).not.toContain('warning')
})
