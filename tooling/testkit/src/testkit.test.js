import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { isAlive, readPids, remoteEverything, remoteProcess, sandbox, stdioServer } from './index.js'

function converse({ command, args }, ...requests) {
  const input = requests.map((request, id) => `{"jsonrpc":"2.0","id":${id},${request}}\n`).join('')
  const lines = spawnSync(command, args, { input, encoding: 'utf8' }).stdout.trim().split('\n')
  return lines.map((line) => JSON.parse(line)).sort((a, b) => a.id - b.id)
}

test('the stdio server shows arguments as written, pages, and leaves its process id', () => {
  const pidfile = sandbox().at('pid')
  const [call, list] = converse(
    stdioServer('--pidfile', pidfile, '--page-size', 2, '--cursor', 'empty'),
    '"method":"tools/call","params":{"name":"raw_arguments","arguments":{"n": 9007199254740993,"s":["}"]},"_meta":{}}',
    '"method":"tools/list"',
  )
  expect(call.result.content[0].text).toBe('{"n": 9007199254740993,"s":["}"]}')
  expect(list.result).toMatchObject({ tools: [{ name: 'echo' }, { name: 'raw_arguments' }], nextCursor: '' })
  expect(readPids(pidfile).map(isAlive)).toEqual([false])
})

test.each([
  ['our server', () => remoteProcess('http')],
  ['server-everything', () => remoteEverything('http')],
])('%s starts a session on loopback', async (_, start) => {
  const { url } = await start()
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } }
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params }),
  })
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/)
  expect(response.headers.get('mcp-session-id')).toBeTruthy()
  expect(await response.text()).toContain('"protocolVersion":"2025-11-25"')
})
