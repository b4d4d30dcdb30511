import { once } from 'node:events'
import { request as httpRequest } from 'node:http'
import { remoteServer, stdioServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { NO_SEARCH, overHttp, overStdio, textOf } from './serving.js'

const MB = 2 ** 20
const REVISION = 'io.modelcontextprotocol/protocolVersion'
const ENVELOPE = { [REVISION]: '2026-07-28', 'io.modelcontextprotocol/clientCapabilities': {} }
const asked = (server, method) => server.messages.filter((message) => message.method === method).length

function post({ url, token }, headers) {
  const all = { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers }
  const outgoing = httpRequest(url, { method: 'POST', agent: false, headers: all }).on('error', () => {})
  const status = once(outgoing, 'response').then(
    ([response]) => response.resume().statusCode,
    () => 'hung up',
  )
  return Object.assign(outgoing, { status })
}

test("a list too long for an SDK's stdio reader comes in pages, and a usual one whole", async () => {
  const resources = Array.from({ length: 120 }, (_, n) => ({ uri: `big://${n}`, name: '語'.repeat(33_000) }))
  const server = await remoteServer({ type: 'ws', methods: { 'resources/list': () => ({ resources }) } })
  const { request, call } = await overStdio({ s: server.entry }, { env: NO_SEARCH })
  await call('wait_for_servers')
  const first = await request('resources/list')
  const second = await request('resources/list', { cursor: first.result.nextCursor })
  expect(Buffer.byteLength(first.line)).toBeLessThan(10 * MB)
  expect([...first.result.resources, ...second.result.resources].map(({ uri }) => uri)).toEqual(
    resources.map(({ uri }) => uri),
  )
  expect([second.result.nextCursor, (await request('tools/list')).result.nextCursor]).toEqual([undefined, undefined])
  expect((await request('tools/list', { cursor: 'made up' })).error.code).toBe(-32602)
})

test('reading a listed resource lists nothing again, and a change is still seen', async () => {
  let resources = []
  const other = await remoteServer({
    type: 'ws',
    methods: {
      'resources/list': () => ({ resources }),
      'resources/templates/list': () => ({ resourceTemplates: [] }),
      'resources/read': ({ uri }) => ({ contents: [{ uri, text: 'from the other' }] }),
    },
  })
  const { request, call } = await overStdio({ other: other.entry, s: stdioServer() })
  const read = async (uri) => (await request('resources/read', { uri })).result.contents[0].text
  await call('wait_for_servers')
  await read('test://greeting')
  const before = asked(other, 'resources/list')
  expect([await read('test://greeting'), await read('test://items/1')]).toEqual(['Hello from a resource', 'Item 1'])
  expect(asked(other, 'resources/list')).toBe(before)
  resources = [{ uri: 'new://unannounced' }]
  expect(await read('new://unannounced')).toBe('from the other')
  resources = [{ uri: 'test://items/1' }]
  other.notify('notifications/resources/list_changed')
  await expect.poll(() => read('test://items/1')).toBe('from the other')
})

test('a tool can be called the moment that it exists, announced or not', async () => {
  const server = await remoteServer({ type: 'ws' })
  const { call } = await overStdio({ s: server.entry })
  for (const name of ['one', 'two', 'three']) {
    await call('s__add_tool', { name })
    expect(textOf(await call(`s__${name}`, {}))).toBe('{}')
  }
  server.tools.push({ name: 'quiet', inputSchema: {}, result: { content: [{ type: 'text', text: 'here' }] } })
  expect(textOf(await call('s__quiet'))).toBe('here')
})

test('a client may subscribe to 1000 resources', async () => {
  const { request } = await overStdio({ s: stdioServer() })
  const answers = await Promise.all(
    Array.from({ length: 1001 }, (_, n) => request('resources/subscribe', { uri: `test://items/${n}` })),
  )
  expect(answers.flatMap(({ error }) => error?.message ?? [])).toEqual(['1000 resources are subscribed to already'])
})

test('large bodies take turns, small ones pass them, and a client that leaves gives up its turn', async () => {
  const { gateway } = await overHttp({})
  const hello = (padding) => `{"id":1,"method":"initialize"${' '.repeat(padding)}}`
  const stalled = post(gateway, { 'content-length': 128 * MB })
  // No socket buffers this much, so once it is written the gateway is reading it.
  await new Promise((resolve) => stalled.write(Buffer.alloc(40 * MB, ' '), resolve))
  const [leaving, waiting] = [post(gateway), post(gateway)]
  leaving.write(hello(MB))
  waiting.write(hello(MB))
  waiting.end()
  expect(await Promise.race([waiting.status.then(() => 'too early'), post(gateway).end(hello(0)).status])).toBe(200)
  leaving.destroy()
  stalled.destroy()
  expect(await waiting.status).toBe(200)
})

test.each([
  ['a batch of 1001', `[${Array(1001).fill('{"method":"x"}')}]`],
  ['17 million arrays', '['.repeat(17e6)],
])('a body with %s is refused', async (_, body) => {
  expect(await post((await overHttp({})).gateway).end(body).status).toBe(413)
})

test.each([[{}], [{ [REVISION]: '2026-07-28' }]])(
  'a stateless request whose _meta is only %j is a bad request',
  async (_meta) => {
    const { url, token } = (await overHttp({})).gateway
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/list',
    }
    const response = await fetch(url, {
      method: 'POST',
      headers,
      body: JSON.stringify({ id: 1, method: 'tools/list', params: { _meta } }),
    })
    expect([response.status, (await response.json()).error.code]).toEqual([400, -32602])
  },
)

test.each([
  [-32020, undefined, -32603],
  [-32022, ENVELOPE, -32603],
  [-32042, ENVELOPE, -32021],
  [-32042, undefined, -32042],
  [-32001, ENVELOPE, -32001],
])("a server's error %i reaches a client with the envelope %j as %i", async (code, _meta, expected) => {
  const { request } = await overStdio({ s: (await remoteServer({ type: 'ws' })).entry })
  const data = { elicitations: [{ url: 'https://example.com/pay' }] }
  const { error, line } = await request('tools/call', { name: 's__error', arguments: { code, data }, _meta })
  expect([error.code, code !== -32042 || line.includes('example.com/pay')]).toEqual([expected, true])
})

test.each([
  [{ region: 'eu' }, 'eu', 200],
  [{ region: 'é' }, '=?base64?w6k=?=', 200],
  [{ region: 'eu' }, undefined, 200],
  [{ region: 'eu' }, 'us', 400],
  [{}, 'us', 400],
])('the arguments %j with the mirrored header %s get %i', async (args, region, status) => {
  const tools = [
    {
      name: 't',
      inputSchema: { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } },
    },
  ]
  const { gateway } = await overHttp({ s: (await remoteServer({ type: 'ws', tools })).entry })
  const call = (name, more) =>
    post(gateway, { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': name, ...more }).end(
      JSON.stringify({ id: 1, method: 'tools/call', params: { name, arguments: args, _meta: ENVELOPE } }),
    ).status
  await call('wait_for_servers')
  expect(await call('s__t', region && { 'mcp-param-region': region })).toBe(status)
})
