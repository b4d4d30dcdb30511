import { once } from 'node:events'
import { readFileSync, statSync } from 'node:fs'
import { createInterface } from 'node:readline'
import {
  CLI,
  closeAfterTest,
  everythingServer,
  filesystemServer,
  isAlive,
  memoryServer,
  needsPosix,
  readPids,
  sandbox,
  stdioServer,
} from '@mcpmoor/testkit'
import { CLIENT_KINDS, sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { describe, expect, test } from 'vitest'

const NO_SEARCH = { ENABLE_TOOL_SEARCH: 'false' }
const textOf = (result) => result.content[0].text
const namesOf = async (client) => (await client.listTools()).tools.map(({ name }) => name)
const connect = (box, { kind = 'v1', env, flags = [] } = {}) =>
  closeAfterTest(
    sdkClient(kind, {
      command: process.execPath,
      args: [CLI, 'serve', ...flags],
      cwd: box.project,
      env: { ...box.env, ...env },
    }),
  )

test.each(CLIENT_KINDS)('a %s client calls three published servers while a fourth is broken', async (kind) => {
  const box = sandbox()
  const note = box.write('~/notes/a.txt', 'from a file')
  box.configure({
    files: filesystemServer(box.at('~/notes')),
    memory: memoryServer(box.at('memory.jsonl')),
    all: everythingServer(),
    broken: stdioServer('--fail', 'no database'),
  })
  const client = await connect(box, { kind, env: NO_SEARCH })
  await client.call('wait_for_servers')
  expect(await namesOf(client)).toEqual(
    expect.arrayContaining(['files__read_text_file', 'memory__read_graph', 'all__echo']),
  )
  expect(textOf(await client.call('files__read_text_file', { path: note }))).toBe('from a file')
  expect((await client.call('memory__read_graph')).structuredContent).toEqual({ entities: [], relations: [] })
  expect(textOf(await client.call('mcp__all__get-sum', { a: 2, b: 3 }))).toContain('5')
  expect(await client.call('broken__query')).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/"broken".*no database/) }],
  })
})

test('it never starts itself, by name or through a script', async () => {
  needsPosix('POSIX shell')
  const box = sandbox()
  const script = box.write('start.sh', `exec "${process.execPath}" "${CLI}" serve`)
  box.configure({
    s: stdioServer('--pidfile', 'pids'),
    direct: { command: process.execPath, args: [CLI, 'serve'] },
    npx: { command: 'npx', args: ['-y', 'mcpmoor@latest', 'serve'] },
    hidden: { command: 'sh', args: [script] },
  })
  const client = await connect(box, { env: NO_SEARCH })
  expect(textOf(await client.call('wait_for_servers'))).toMatch(
    /^\d+ tools are available\.\n"hidden" failed.*serves the same servers\nhint: .*$/,
  )
  expect(readPids(box.at('pids'))).toHaveLength(1)
})

test.each(['closed stdin', 'SIGINT', 'SIGTERM', 'SIGKILL'])('no server outlives it after %s', async (ending) => {
  if (ending !== 'closed stdin') needsPosix('signals that a process can catch')
  const box = sandbox()
  box.configure({ s: stdioServer('--linger', '--ignore-sigterm', '--pidfile', 'pids', '--grandchild', 'pids') })
  const gateway = box.spawn(['serve'])
  gateway.stdin.write('{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"s__pid"}}\n')
  await once(gateway.stdout, 'data')
  await expect.poll(() => readPids(box.at('pids'))).toHaveLength(2)
  gateway.stdin.write(
    '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"s__sleep","arguments":{"ms":1e6}}}\n',
  )
  if (ending === 'closed stdin') gateway.stdin.end()
  else gateway.kill(ending)
  await once(gateway, 'exit')
  const alive = () => readPids(box.at('pids')).filter(isAlive)
  if (ending === 'SIGKILL') await expect.poll(alive).toEqual([])
  else expect(alive()).toEqual([])
})

test('over HTTP it makes a token, keeps it from output and servers, and leaves it for the next run', async () => {
  needsPosix('file modes')
  const box = sandbox()
  box.configure({ s: stdioServer() })
  const gateway = box.spawn(['serve', '--http', '0', '--json'])
  const [line] = await once(createInterface({ input: gateway.stdout }), 'line')
  const { url, tokenFile } = JSON.parse(line)
  const token = readFileSync(tokenFile, 'utf8')
  expect([line.includes(token), statSync(tokenFile).mode & 0o077]).toEqual([false, 0])
  const client = await closeAfterTest(sdkClient('modern', { url, token }))
  expect(textOf(await client.call('s__env'))).not.toContain(token)
  gateway.kill('SIGINT')
  await once(gateway, 'exit')
  expect(readFileSync(tokenFile, 'utf8')).toBe(token)
})

test('with a warm cache, 50 servers are listed and searched unstarted, and a call starts its own', async () => {
  const box = sandbox()
  const names = Array.from({ length: 50 }, (_, index) => `s${index}`)
  box.configure(Object.fromEntries(names.map((name) => [name, stdioServer('--pidfile', 'pids')])))
  expect((await box.run(['search', 's7__echo', '--json'], { env: { MCP_TIMEOUT: '55000' } })).json.tools[0].name).toBe(
    's7__echo',
  )
  const client = await connect(box)
  expect(await namesOf(client)).toContain('search_tools')
  expect((await client.call('search_tools', { query: 's49__counter' })).structuredContent.tools[0].name).toBe(
    's49__counter',
  )
  expect((await client.listPrompts()).prompts).toHaveLength(100)
  expect(readPids(box.at('pids'))).toHaveLength(50)
  expect(textOf(await client.call('call_tool', { name: 's49__counter' }))).toBe('1')
  expect(readPids(box.at('pids'))).toHaveLength(51)
})

test('a setting of the model view is no other account, so the cache still serves', async () => {
  const box = sandbox()
  box.configure({ srv: stdioServer('--pidfile', 'pids') })
  await box.run(['tools', 'srv'])
  const client = await connect(box, { env: { ...NO_SEARCH, CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH: '500' } })
  expect(await namesOf(client)).toContain('srv__echo')
  expect(readPids(box.at('pids'))).toHaveLength(1)
})

test('workspace tools are there only when asked for, and obey the permission rules', async () => {
  const box = sandbox()
  box.write('a.txt', 'inside')
  box.write('~/.claude/settings.json', { permissions: { deny: ['mcp__workspace__write'] } })
  expect((await namesOf(await connect(box, { env: NO_SEARCH }))).filter((name) => name.includes('__'))).toEqual([])
  const client = await connect(box, { env: NO_SEARCH, flags: ['--workspace'] })
  expect((await namesOf(client)).filter((name) => name.includes('__')).sort()).toEqual(
    ['edit', 'glob', 'grep', 'list', 'read'].map((name) => `workspace__${name}`),
  )
  expect(textOf(await client.call('workspace__read', { path: 'a.txt' }))).toContain('inside')
  const outside = await client.call('workspace__read', { path: box.at('~/.claude/settings.json') })
  expect(outside.isError).toBe(true)
  expect(textOf(outside)).toContain('The user can add a folder with --add-dir.')
})

describe('while it runs', () => {
  async function running() {
    const box = sandbox()
    box.configure({ mine: stdioServer() })
    box.write('.mcp.json', { mcpServers: { repo: stdioServer() } })
    await box.run(['approve', 'repo'])
    const client = await connect(box, { env: NO_SEARCH })
    const pid = async (server) => Number(textOf(await client.call(`${server}__pid`)))
    await client.listTools()
    return { box, client, pid, mine: await pid('mine'), repo: await pid('repo') }
  }

  test('an added server is announced, and a file saved half-way keeps its servers', async () => {
    const { box, client, pid, mine, repo } = await running()
    box.write('.mcp.json', box.read('.mcp.json').slice(0, 30))
    box.configure({ mine: stdioServer(), added: stdioServer() })
    await expect.poll(() => namesOf(client)).toContain('added__echo')
    await expect.poll(() => client.heardOf('tools/list_changed').length).toBeGreaterThan(0)
    expect([await pid('mine'), await pid('repo')]).toEqual([mine, repo])
  })

  test('a withdrawn approval, and then a new policy, stop a server', async () => {
    const { box, client, mine, repo } = await running()
    await box.run(['reject', 'repo'])
    await expect.poll(() => [mine, repo].map(isAlive)).toEqual([true, false])
    box.write(`${box.policy}/managed-settings.json`, { deniedMcpServers: [{ serverName: 'mine' }] })
    await expect.poll(() => isAlive(mine)).toBe(false)
    for (const name of ['mine__pid', 'repo__pid']) expect((await client.call(name)).isError).toBe(true)
  })
})
