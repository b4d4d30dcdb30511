import { statSync } from 'node:fs'
import { needsPosix, remoteServer, sandbox, stdioServer } from '@mcpmoor/testkit'
import { describe, expect, test } from 'vitest'

describe('--debug-file', () => {
  test('gets the debug lines of each run, which stay off stderr', async () => {
    const box = sandbox()
    box.configure({ s: stdioServer() })
    const call = () => box.run(['call', 's', 'echo', 'text=hi', '--debug-file', 'logs/debug.log'])
    await call()
    expect((await call()).stderr).toBe('')
    expect(box.read('logs/debug.log').match(/s is connected/g)).toHaveLength(2)
  })

  test('names a credential that is not expanded, and never its value', async () => {
    const box = sandbox()
    box.configure({ s: { ...(await remoteServer()).entry, headers: { 'X-Key': '${ANTHROPIC_API_KEY}' } } })
    await box.run(['list', '--debug-file', 'debug.log'], { env: { ANTHROPIC_API_KEY: 'made-up-value' } })
    expect(box.read('debug.log')).toContain('never expanded toward a remote server')
    expect(box.read('debug.log')).not.toContain('made-up-value')
  })

  test('is for its owner alone', async () => {
    needsPosix('file modes')
    const box = sandbox()
    await box.run(['list', '--debug-file', 'debug.log'])
    expect(statSync(box.at('debug.log')).mode & 0o077).toBe(0)
  })

  test('that cannot be opened is a usage error', async () => {
    const { code, stderr } = await sandbox().run(['list', '--debug-file', '.'])
    expect(stderr).toContain('--debug-file')
    expect(code).toBe(2)
  })
})

describe('--agents', () => {
  const agents = JSON.stringify({
    reviewer: { prompt: 'Review', mcpServers: ['elsewhere', { first: stdioServer() }] },
    writer: { mcpServers: { second: stdioServer() } },
    plain: { prompt: 'Has no servers' },
  })
  const listed = async (...args) =>
    (await sandbox().run(['list', '--json', '--agents', agents, ...args])).json.servers.map(({ name }) => name)

  test('loads the inline servers of every agent', async () => {
    expect(await listed()).toEqual(['first', 'second'])
  })

  test('loads only those of the agent that --agent names', async () => {
    expect(await listed('--agent', 'writer')).toEqual(['second'])
  })

  test('loads none under --strict-mcp-config', async () => {
    expect(await listed('--strict-mcp-config')).toEqual([])
  })

  test.each(['{', '[]', '{"a":1}'])('refuses %s', async (text) => {
    const { code, stderr } = await sandbox().run(['list', '--agents', text])
    expect(stderr).toContain('--agents')
    expect(code).not.toBe(0)
  })
})

test.each(['get plugin:p:db', 'get plugin:p:db --json', 'list', 'list --json'])(
  "%s hides the arguments and values of a plugin's program",
  async (line) => {
    const box = sandbox()
    const db = { ...stdioServer('--instructions', 'hunter2'), env: { MODE: 'x4711' } }
    box.write('plug/.claude-plugin/plugin.json', { name: 'p', mcpServers: { db } })
    const { stdout } = await box.run([...line.split(' '), '--plugin-dir', 'plug'])
    expect(stdout).toContain('plugin:p:db')
    expect(stdout).not.toMatch(/hunter2|x4711/)
  },
)
