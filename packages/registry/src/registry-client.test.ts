import { closeAfterTest } from '@mcpmoor/testkit'
import { mcpRegistry } from '@mcpmoor/testkit/mcp-registry'
import { expect, test } from 'vitest'
import { objectionTo } from './download.ts'
import { getServer, registryUrl, searchRegistry } from './index.ts'

async function started(...servers) {
  const registry = await closeAfterTest(mcpRegistry({ pageSize: 2 }))
  for (const { status, ...server } of servers) registry.publish(server, { status })
  return registry
}
const names = ({ servers }) => servers.map(({ name }) => name)
const ONE = { name: 'com.example/one' }

test.each([
  [undefined, 'https://registry.modelcontextprotocol.io/'],
  [' ', 'https://registry.modelcontextprotocol.io/'],
  ['https://example.com/mcp', 'https://example.com/mcp/'],
  ['https://example.com/mcp/v0.1/servers/', 'https://example.com/mcp/'],
])('MCPMOOR_REGISTRY_URL %j means %s', (MCPMOOR_REGISTRY_URL, href) => {
  expect(registryUrl({ MCPMOOR_REGISTRY_URL }).href).toBe(href)
})

test('a search reads every page, and leaves out old versions, deleted servers and faulty entries', async () => {
  const { env } = await started(
    { name: 'com.weather/maps' },
    { name: 'io.a/weather', status: 'deprecated' },
    { name: 'io.b/weather', status: 'deleted' },
    { name: 'io.c/weather', packages: 'none' },
    { name: 'io.d/weather', packages: null },
    { name: 'io.d/weather', version: '2.0.0' },
    ONE,
  )
  const found = await searchRegistry('Weather', { env })
  expect(names(found)).toEqual(['io.d/weather', 'com.weather/maps', 'io.a/weather'])
  expect(found).toMatchObject({ more: false, servers: [{ version: '2.0.0' }, {}, {}] })
  expect(await searchRegistry('weather', { env, limit: 1 })).toMatchObject({ more: true, servers: [{}] })
})

test('of several words, one is in the name and the others may be in the description', async () => {
  const { env } = await started({ name: 'io.a/sql', description: 'For Postgres' }, { name: 'io.b/sql' })
  expect(names(await searchRegistry('postgres sql mcp server', { env }))).toEqual(['io.a/sql'])
})

test('a cursor that never moves ends the search', async () => {
  const { env, faults, requests } = await started()
  faults.push(...Array(9).fill({ status: 200, body: '{"servers":[],"metadata":{"nextCursor":"same"}}' }))
  expect(await searchRegistry('x', { env })).toEqual({ servers: [], more: true })
  expect(requests).toHaveLength(2)
})

test('an ID means the latest version, or the one that it names', async () => {
  const { env } = await started({ ...ONE, version: '1.0.0+b/1' }, { ...ONE, version: '2.0.0' })
  expect((await getServer(ONE.name, { env })).version).toBe('2.0.0')
  expect((await getServer(`${ONE.name}@1.0.0+b/1`, { env })).version).toBe('1.0.0+b/1')
})

test('a brief outage, a slow answer and a redirect are ridden out', async () => {
  const { env, faults } = await started(ONE)
  const location = '/v0.1/servers/com.example%2Fone/versions/1.0.0'
  faults.push({ status: 503 }, { status: 302, headers: { location } }, { delayMs: 50 })
  expect(await getServer(ONE.name, { env })).toMatchObject(ONE)
})

test.each([
  ['com.example/two', {}, 'unknown-server', 'has no server com.example/two'],
  ['com.example/one@9', {}, 'unknown-server', 'has no version 9 of'],
  ['com.example/gone', {}, 'blocked', 'was deleted'],
  ['one', {}, 'usage', "no server's ID"],
  ['com.example/one@..', {}, 'usage', "no server's ID"],
  [ONE.name, { status: 500, body: '{"detail":"db \\u001b[2Jdown"}' }, 'connection-failed', 'HTTP 500: db down'],
  [ONE.name, { status: 429, headers: { 'retry-after': '3600' } }, 'connection-failed', 'HTTP 429'],
  [ONE.name, { status: 200, body: '<html>' }, 'connection-failed', 'does not answer as an MCP registry'],
  [ONE.name, { status: 200, body: '{"server":{"name":"a/b","version":"1"}}' }, 'connection-failed', 'another server'],
  [ONE.name, { status: 200, body: '{"server":{"name":1}}' }, 'invalid-config', '"server.name"'],
  [ONE.name, { status: 200, headers: { 'content-length': 2 ** 30 }, body: '{' }, 'limit-exceeded', '32 MB'],
  [ONE.name, { status: 302, headers: { location: 'data:,1' } }, 'connection-failed', 'redirects to an address'],
  [ONE.name, { drop: true }, 'connection-failed', 'cannot be reached'],
  [ONE.name, { delayMs: 60_000 }, 'timeout', 'did not answer'],
])('%s with the fault %j is refused as %s', async (id, fault, code, message) => {
  const { env, faults } = await started(ONE, { name: 'com.example/gone', status: 'deleted' })
  faults.push(fault)
  const asking = getServer(id, { env, timeoutMs: fault.delayMs && 100 })
  await expect(asking).rejects.toMatchObject({ code, message: expect.stringContaining(message) })
})

test.each([
  ['https://b.test', 'https://a.test', undefined],
  ['http://b.test', 'https://a.test', 'is on plain http'],
  ['https://localhost', 'https://a.test', 'is on this machine'],
  ['http://127.0.0.1:2', 'http://127.0.0.1:1', undefined],
])('%s, named by %s: %s', (url, source, objection) => {
  expect(objectionTo(new URL(url), new URL(source))).toBe(objection)
})
