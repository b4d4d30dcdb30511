import { remoteServer, sandbox, stdioServer } from '@mcpmoor/testkit'
import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'

const byName = ({ json }) => Object.fromEntries(json.servers.map((server) => [server.name, server]))
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code).sort()

test('a healthy server is explained with its origin, what it shadows, its cost and the tools left out', async () => {
  const box = sandbox()
  const tools = [
    { name: 'wordy', description: 'A long account of nothing. '.repeat(60), inputSchema: { type: 'object' } },
    { name: 'odd', inputSchema: { type: 'object', properties: { a: { type: 'object', required: 7, minimum: 'x' } } } },
  ]
  const projects = { [box.project]: { mcpServers: { a: stdioServer('--tools', JSON.stringify(tools)) } } }
  box.configure({ a: { command: 'older' } }, { projects })
  const result = await box.run(['doctor', '--json'])
  const { a } = byName(result)
  expect(result).toMatchObject({ code: 0, json: { ok: true, tokens: a.tokens } })
  expect(a).toMatchObject({
    status: 'connected',
    scope: 'local',
    shadows: [{ scope: 'user', endpoint: 'older' }],
    leftOut: [{ tool: 'odd' }],
  })
  expect(a.largest[0].tool).toBe('wordy')
  expect(a.tokens).toBeGreaterThan(a.largest[0].tokens)
  expect((await box.run(['doctor', 'a'])).stdout).toMatch(
    /From: local scope, .*\.claude\.json:\d+[^]*Shadows: user scope[^]*Cost: about [\d,]+ tokens[^]*odd is left out/,
  )
})

test('each server that does not start gets its cause and its fix, and nothing unapproved is started', async () => {
  const box = sandbox()
  box.configure({
    lost: { command: 'no-such-program', env: { API_KEY: 'hunter2-hunter2' } },
    dies: { ...stdioServer('--fail', 'DATABASE_URL is not set'), env: { DATABASE_URL: '${DB}' } },
    off: { command: 'x', disabled: true },
  })
  box.write('.mcp.json', { mcpServers: { theirs: stdioServer('--pidfile', box.at('ran')) } })
  const result = await box.run(['doctor', '--json'])
  expect(result.code).toBe(1)
  expect(byName(result)).toMatchObject({
    lost: { status: 'failed', hint: expect.stringContaining('install it'), diagnostics: [{ code: 'missing-program' }] },
    dies: {
      issue: expect.stringContaining('DATABASE_URL is not set'),
      hint: expect.stringContaining('mcpmoor secret set dies DB'),
    },
    off: { status: 'disabled', hint: 'switch it on; run: mcpmoor enable off' },
    theirs: { status: 'pending', hint: 'approve it if you trust it; run: mcpmoor approve theirs' },
  })
  expect(result.stdout).not.toContain('hunter2')
  expect(existsSync(box.at('ran'))).toBe(false)
  expect((await box.run(['doctor', 'off'])).code).toBe(0)
  expect(await box.run(['doctor', 'dise'])).toMatchObject({ code: 2, stderr: expect.stringContaining('"dies"') })
})

test('a missing token is the fix for a refusal, and not for a server that is down', async () => {
  const box = sandbox()
  const [refusing, down] = [
    await remoteServer({ intercept: (req, res) => res.writeHead(401).end() }),
    await remoteServer(),
  ]
  await down.close()
  const headers = { Authorization: 'Bearer ${MY_TOKEN}' }
  box.configure({ refusing: { ...refusing.entry, headers }, down: { ...down.entry, headers } })
  const servers = byName(await box.run(['doctor', '--json']))
  expect(servers.refusing.hint).toContain('mcpmoor secret set refusing MY_TOKEN')
  expect(servers.down.hint).not.toContain('MY_TOKEN')
})

test('--no-connect starts nothing, and still finds a missing program or folder', async () => {
  const box = sandbox()
  box.configure({
    fine: stdioServer('--pidfile', box.at('ran')),
    lost: { command: 'no-such-program' },
    plain: { command: box.write('script.sh', '') },
    nowhere: { ...stdioServer(), cwd: 'absent' },
  })
  const result = await box.run(['doctor', '--no-connect', '--json'])
  expect(result.json.servers.map(codes)).toEqual([[], ['missing-program'], ['missing-program'], ['missing-folder']])
  expect([result.code, existsSync(box.at('ran'))]).toEqual([1, false])
})

test('misplaced servers, and a file that Claude Code would refuse, are warnings', async () => {
  const box = sandbox()
  const servers = { a: { command: 'x' } }
  box.write('.mcp.json', `// note\n${JSON.stringify({ servers })}`)
  box.write('.claude/.mcp.json', { mcpServers: servers })
  box.write('.claude/settings.json', { mcpServers: servers })
  box.write('.cursor/mcp.json', { mcpServers: servers })
  box.write('mcp.json', { mcpServers: servers })
  const { code, json } = await box.run(['doctor', '--json'])
  expect(codes(json)).toEqual(['claude-code-refuses', ...Array(4).fill('misplaced-servers'), 'not-imported'])
  expect(code).toBe(0)
  expect(await box.run(['doctor', 'a'])).toMatchObject({ code: 1, stdout: expect.stringContaining('rename the key') })
})

test('an entry that did not load is an error', async () => {
  const box = sandbox()
  box.configure({ docs: { url: 'https://docs.example/mcp' } })
  expect(await box.run(['doctor', 'docs'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('add "type": "http"'),
  })
})

test('a gateway entry that has gone stale in a client is found', async () => {
  const box = sandbox()
  box.write('gone/file', '')
  await box.run(['install', 'cursor', '--project', 'gone'])
  box.write('~/.cursor/mcp.json', box.read('~/.cursor/mcp.json').replace('gone', 'moved'))
  box.configure({ a: { ...stdioServer(), env: { KEY: '${LATER}' } } })
  const { json } = await box.run(['doctor', '--no-connect', '--json'], { env: { LATER: 'x' } })
  expect(codes(json)).toEqual(['not-forwarded', 'stale-install'])
  expect(json.diagnostics[0].hint).toBe('install the gateway again; run: mcpmoor install cursor')
})
