import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { everythingServer, remoteServer, stdioServer } from '@mcpmoor/testkit'
import { manualClock } from '@mcpmoor/testkit/manual-clock'
import { McpServer as ServerV1 } from '@modelcontextprotocol/sdk/server/mcp.js'
import { McpServer as ServerV2 } from '@modelcontextprotocol/server'
import { describe, expect, test, vi } from 'vitest'
import { inProcess, logFiles } from '../src/index.ts'
import { resolveTimeouts } from '../src/timeouts.ts'
import { hosting, namesOf, say } from './hosting.js'

const stateOf = async (host) => JSON.parse(await say(host, 's', 'state'))

describe('time limits', () => {
  test.each([
    [{ type: 'stdio' }, {}, { wallMs: 1e8, idleMs: 1_800_000, startMs: 30_000 }],
    [{ type: 'http' }, {}, { idleMs: 300_000, firstByteMs: 60_000 }],
    [{ type: 'http', timeout: 999 }, { MCP_TOOL_TIMEOUT: '5000' }, { wallMs: 5000, firstByteMs: 60_000 }],
    [
      { type: 'http', timeout: 600_000 },
      { MCP_TOOL_TIMEOUT: '5000' },
      { wallMs: 600_000, idleMs: 600_000, firstByteMs: 600_000 },
    ],
    [{ type: 'sse' }, { MCP_TIMEOUT: '90000' }, { firstByteMs: 90_000 }],
    [{ type: 'ws' }, { CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: '0' }, { idleMs: undefined }],
  ])('%j under %j has %j', (entry, env, limits) => expect(resolveTimeouts(entry, env)).toMatchObject(limits))

  test.each([
    [{ CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: '5000' }, 5000, 'timed out after 5 s with no answer or progress'],
    [{ MCP_TOOL_TIMEOUT: '5000' }, 1000, 'timed out after 5 s'],
  ])('progress at 4 s under %j leaves %i ms, and then the server is told', async (env, left, message) => {
    const clock = manualClock()
    const server = await remoteServer({ type: 'ws' })
    const { host } = await hosting({ s: server.entry }, { clock, env })
    const onProgress = vi.fn()
    const outcome = vi.fn()
    host.call('s', 'sleep', { ms: 1e6 }, { onProgress }).catch(outcome)
    await expect.poll(() => server.messages.at(-1)?.method).toBe('tools/call')
    clock.advance(4000)
    server.notify('notifications/progress', { ...server.messages.at(-1).params._meta, progress: 1 })
    await expect.poll(() => onProgress).toHaveBeenCalled()
    clock.advance(left - 1)
    expect((await stateOf(host)).running).toBe(1)
    clock.advance(1)
    await expect.poll(() => outcome.mock.lastCall?.[0]).toMatchObject({ code: 'timeout', message: `"s": ${message}` })
    await expect.poll(async () => (await stateOf(host)).running).toBe(0)
  })
})

describe('permission', () => {
  const guarded = {
    name: 'grant',
    inputSchema: { type: 'object' },
    _meta: { 'anthropic/requiresUserInteraction': true },
  }
  const unguarded = { ...guarded, name: 'plain', _meta: { 'anthropic/requiresUserInteraction': 'true' } }
  const permissions = { deny: ['mcp__s__env'], ask: ['mcp__s__counter'], allow: ['mcp__s__grant', 'mcp__s__env'] }
  const setUp = () =>
    hosting(
      { s: { ...stdioServer('--tools', [guarded, unguarded]), excludeTools: ['p?d'] } },
      { settings: { permissions } },
    )

  test('a denied or hidden tool is not listed, suggested or run, and starts nothing', async () => {
    const { host } = await setUp()
    await expect(host.call('s', 'env')).rejects.toMatchObject({ code: 'denied' })
    await expect(host.call('s', 'pid')).rejects.toMatchObject({ code: 'unknown-tool' })
    expect(host.status('s').state.status).toBe('idle')
    expect(namesOf(await host.tools('s')).filter((name) => ['env', 'pid', 'echo'].includes(name))).toEqual(['echo'])
    await expect(host.call('s', 'ecco')).rejects.toMatchObject({ hint: 'did you mean "echo"?' })
  })

  test.each(['counter', 'grant'])('%s runs only on a yes, which is asked for each time', async (tool) => {
    const { host } = await setUp()
    await expect(host.call('s', tool)).rejects.toThrow('nobody to ask')
    const confirm = vi.fn().mockResolvedValueOnce(false).mockResolvedValue(true)
    const call = () => say(host, 's', tool, {}, { audience: { confirm } })
    await expect(call()).rejects.toMatchObject({ code: 'denied' })
    expect([await call(), await call()]).toEqual(tool === 'counter' ? ['1', '2'] : ['{}', '{}'])
    expect(confirm).toHaveBeenCalledTimes(3)
    expect(await say(host, 's', 'plain')).toBe('{}')
  })
})

describe("a server's questions", () => {
  const accept = (name) => ({ elicit: vi.fn(async () => ({ action: 'accept', content: { name } })) })

  test('go to the one client with a call in flight, and are refused when there are two', async () => {
    const { host } = await hosting({ s: stdioServer() }, { capabilities: { elicitation: {} } })
    const [a, b] = [
      { client: { id: 'a' }, audience: accept('A') },
      { client: { id: 'b' }, audience: accept('B') },
    ]
    expect(await say(host, 's', 'elicit', {}, a)).toContain('"A"')
    const stop = new AbortController()
    const sleeping = host.call('s', 'sleep', { ms: 1e6 }, { ...a, signal: stop.signal }).catch(() => {})
    expect(await say(host, 's', 'elicit', {}, b)).toContain('several clients')
    stop.abort()
    await sleeping
    // The server may not have stopped the first client's work yet.
    expect(await say(host, 's', 'elicit', {}, b)).toContain('several clients')
    expect(a.audience.elicit).toHaveBeenCalledTimes(1)
    expect(b.audience.elicit).not.toHaveBeenCalled()
  })

  test('go to their own caller when HTTP tells whose they are', async () => {
    const { host } = await hosting({ s: (await remoteServer({ type: 'http', reply: 'sse' })).entry })
    const answers = await Promise.all(
      ['A', 'B', 'C'].map((client) => say(host, 's', 'elicit', {}, { client, audience: accept(client) })),
    )
    expect(answers.map((answer) => JSON.parse(answer).content.name)).toEqual(['A', 'B', 'C'])
  })

  test.each(['javascript:alert(1)', `https://example.com/${'x'.repeat(8000)}`])(
    'a URL that is unsafe to open is refused',
    async (url) => {
      const audience = accept('A')
      const { host } = await hosting({ s: stdioServer() }, { audience })
      expect(await say(host, 's', 'elicit', { params: { mode: 'url', message: 'Go', url } })).toContain('-32602')
      expect(audience.elicit).not.toHaveBeenCalled()
    },
  )

  test.each([
    [
      's',
      `cat > input; echo '{"hookSpecificOutput":{"action":"accept","content":{"name":"Hook"}}}'`,
      { action: 'accept', content: { name: 'Hook' } },
    ],
    ['s|t', 'cat > input; exit 2', { action: 'decline' }],
    ['^s$', 'cat > input; echo rubbish', { action: 'accept', content: { name: 'Person' } }],
  ])('a hook for %s that runs %s gives %j', async (matcher, command, answer) => {
    const hook = (matcher, command) => ({ matcher, hooks: [{ type: 'command', command }] })
    const settings = { hooks: { Elicitation: [hook('other', 'exit 2'), hook(matcher, command)] } }
    const { host, box } = await hosting({ s: stdioServer() }, { settings, audience: accept('Person') })
    expect(JSON.parse(await say(host, 's', 'elicit'))).toEqual(answer)
    expect(box.readJson('input')).toMatchObject({ mcp_server_name: 's', message: 'What is your name?', mode: 'form' })
  })

  test('roots are the launch folder and those added, and a change is announced', async () => {
    const { host, box } = await hosting({ s: stdioServer('--record', 'seen') })
    const roots = async () => JSON.parse(await say(host, 's', 'roots')).roots.map(({ uri }) => uri)
    expect(await roots()).toEqual([pathToFileURL(box.project).href])
    host.setRoots([{ uri: 'file:///added' }])
    expect(await roots()).toEqual([pathToFileURL(box.project).href, 'file:///added'])
    expect(box.read('seen')).toContain('notifications/roots/list_changed')
  })
})

test("secrets are masked in a server's errors and logs, and not in its results", async () => {
  const secret = 'plum-orchard-5512'
  const { host } = await hosting(
    { s: { ...stdioServer(), env: { DB: '${DB_PASSWORD}' } } },
    { env: { DB_PASSWORD: secret }, logs: true },
  )
  expect(await say(host, 's', 'env', { name: 'DB' })).toBe(secret)
  const error = await host
    .call('s', 'error', { code: -32000, message: `bad ${secret}`, data: { secret } })
    .catch((error) => error)
  expect([error.rpcCode, error.serverMessage, error.data.text]).toEqual([
    -32000,
    'bad [REDACTED]',
    '{"secret":"[REDACTED]"}',
  ])
  await expect(host.call('s', 'crash', { stderr: `died with ${secret}\n` })).rejects.toThrow('died with [REDACTED]')
  await host.close()
  const log = readFileSync(logFiles(host.plan, 's')[1], 'utf8')
  expect(log).toContain('died with [REDACTED]')
  expect(log).not.toContain(secret)
})

test('a tool that runs only as a task is awaited like any other', async () => {
  const { host } = await hosting({ s: everythingServer() })
  expect(await say(host, 's', 'simulate-research-query', { topic: 'moors' })).toContain('Research Report: moors')
})

test.each([ServerV1, ServerV2])('a server in this process is called like any other', async (McpServer) => {
  const server = new McpServer({ name: 'own', version: '1.0.0' })
  server.registerTool('hello', {}, () => ({ content: [{ type: 'text', text: 'from inside' }] }))
  const { host } = await hosting({}, { inProcess: { own: inProcess(server) } })
  expect(await say(host, 'own', 'hello')).toBe('from inside')
})
