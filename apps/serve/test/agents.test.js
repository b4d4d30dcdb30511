import { stdioServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { NO_SEARCH, overHttp, overStdio } from './serving.js'

/** Opens an HTTP session under this name, and gives the schema of `s__echo` in it. */
async function echoSchemaFor({ url, token }, name) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', accept: 'application/json' }
  const post = (method, params) =>
    fetch(url, { method: 'POST', headers, body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }) })
  const clientInfo = { name, version: '1' }
  const hello = await post('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo })
  await hello.text()
  headers['mcp-session-id'] = hello.headers.get('mcp-session-id')
  const { result } = await (await post('tools/list')).json()
  return result.tools.find((tool) => tool.name === 's__echo').inputSchema
}

test('each HTTP client gets the schemas of its own provider', async () => {
  const { gateway } = await overHttp({ s: stdioServer() }, { env: NO_SEARCH })
  expect(await echoSchemaFor(gateway, 'codex-mcp-client')).toHaveProperty('additionalProperties', false)
  expect(await echoSchemaFor(gateway, 'another')).not.toHaveProperty('additionalProperties')
})

test('without a prefix, the gateway greets as its one server', async () => {
  const servers = { s: stdioServer('--name', 'real', '--instructions', 'Use echo.') }
  const { hello } = await overStdio(servers, { bareNames: true, client: 'codex' })
  expect(hello).toMatchObject({ serverInfo: { name: 'real' }, instructions: 'Use echo.' })
})

test('the end of a background call reaches the client as a log message', async () => {
  const client = await overStdio({ s: stdioServer() }, { env: { CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: '1' } })
  await client.call('call_tool', { name: 's__sleep', arguments: { ms: 200 } })
  await expect.poll(() => client.heard('notifications/message')[0]?.params.data).toContain('s__sleep has finished')
})
