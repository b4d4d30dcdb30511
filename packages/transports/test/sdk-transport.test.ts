import { closeAfterTest, everythingServer, isAlive, remoteServer, sandbox, stdioServer, until } from '@mcpmoor/testkit'
import { modernHttpServer, modernStdioServer } from '@mcpmoor/testkit/modern-server'
import { Client as ClientV2 } from '@modelcontextprotocol/client'
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js'
import { describe, expect, test, vi } from 'vitest'
import { sdkTarget } from '../src/sdk/entry.ts'
import { sdkTransport } from '../src/sdk/index.ts'
import { isCall } from './remote-peer.ts'

async function connected(kind, entry, options?) {
  const Client = kind === 'v1' ? ClientV1 : ClientV2
  const versionNegotiation = { mode: kind === 'auto' ? 'auto' : 'legacy', probe: { timeoutMs: 5000 } }
  const client = closeAfterTest(new Client({ name: 'test', version: '1' }, { versionNegotiation }))
  await client.connect(sdkTransport(entry, options))
  const call = async (name, input = {}, more?) => {
    const { content } = await client.callTool(
      { name, arguments: input },
      ...(kind === 'v1' ? [undefined, more] : [more]),
    )
    return content[0].text
  }
  return { client, call }
}
const entryOf = async (type) => (type === 'stdio' ? stdioServer() : (await remoteServer({ type })).entry)

describe.each(['v1', 'v2', 'auto'])('the client %s', (kind) => {
  describe.each(['stdio', 'http', 'sse', 'ws'])('over %s', (type) => {
    test('lists, calls, gets errors and cancels', async () => {
      const { client, call } = await connected(kind, await entryOf(type))
      expect((await client.listTools()).tools.map(({ name }) => name)).toContain('echo')
      expect(await call('echo', { text: 'hi' })).toBe('hi')
      await expect(call('error', { code: -32050, message: 'No' })).rejects.toMatchObject({ code: -32050 })

      const state = async () => JSON.parse(await call('state'))
      const stop = new AbortController()
      const sleeping = call('sleep', { ms: 60_000 }, { signal: stop.signal })
      await expect.poll(async () => (await state()).running).toBeTruthy()
      stop.abort()
      await expect(sleeping).rejects.toThrow()
      await expect.poll(async () => (await state()).cancelled).toHaveLength(1)
    })

    test('hears why a call was lost', async () => {
      const { call } = await connected(kind, await entryOf(type))
      await expect(call('crash', { code: 3 })).rejects.toThrow(type === 'stdio' ? /code 3/ : /reset|ended|closed/)
    })
  })

  test('hears why a server cannot start', async () => {
    await expect(connected(kind, stdioServer('--fail', 'no key given'))).rejects.toThrow(/no key given/)
    await expect(connected(kind, { command: 'no-such-command-here' })).rejects.toThrow(/no-such-command-here/)
  })

  test.each(['http', 'sse', 'ws'])('hears the status of a refusal over %s', async (type) => {
    const { entry } = await remoteServer({ type, intercept: (_, res) => res.writeHead(401).end() })
    await expect(connected(kind, entry)).rejects.toThrow(/HTTP 401/)
  })

  test('reaches an SSE server by an http entry', async () => {
    const { call } = await connected(kind, { ...(await entryOf('sse')), type: 'http' })
    expect(await call('echo', { text: 'hi' })).toBe('hi')
  })
})

describe('revision 2026-07-28', () => {
  test('is negotiated over stdio', async () => {
    const { client, call } = await connected('auto', modernStdioServer())
    expect(client.getProtocolEra()).toBe('modern')
    expect(await call('echo', { text: 'hi' })).toBe('hi')
  })

  test('mirrors headers over HTTP, and cancels by hanging up', async () => {
    const { entry, seen } = closeAfterTest(await modernHttpServer())
    const { client, call } = await connected('auto', entry)
    await client.listTools()
    expect(await call('regional', { region: 'north' })).toBe('north')
    expect(seen.headers.at(-1)).toMatchObject({ 'mcp-name': 'regional', 'mcp-param-region': 'north' })
    const stop = new AbortController()
    const hanging = call('hang', {}, { signal: stop.signal })
    await until(() => seen.started)
    stop.abort()
    await expect(hanging).rejects.toThrow()
    await expect.poll(() => seen.cancelled).toBe(1)
  })

  test('carries a subscription', async () => {
    const { entry, notify } = closeAfterTest(await modernHttpServer())
    const { client } = await connected('auto', entry)
    const changed = vi.fn()
    client.setNotificationHandler('notifications/tools/list_changed', changed)
    await client.listen({ toolsListChanged: true })
    notify.toolsChanged()
    await expect.poll(() => changed).toHaveBeenCalled()
  })
})

test('a published server works', async () => {
  const { call } = await connected('v1', everythingServer())
  expect(await call('echo', { message: 'hi' })).toBe('Echo: hi')
})

test('a server gets its folder and the variables that are named, and ends with the client', async () => {
  const { project } = sandbox()
  vi.stubEnv('OTHER_API_TOKEN', 'made-up-token')
  closeAfterTest({ close: () => vi.unstubAllEnvs() })
  const entry = { ...stdioServer(), env: { GREETING: '${WORD} there' } }
  const { client, call } = await connected('v2', entry, { env: { WORD: 'hello' }, cwd: project })
  expect(await call('env', { name: 'GREETING' })).toBe('hello there')
  expect(await call('env', { name: 'OTHER_API_TOKEN' })).not.toContain('made-up-token')
  expect(await call('cwd')).toBe(project)
  const pid = Number(await call('pid'))
  await client.close()
  expect(isAlive(pid)).toBe(false)
})

test('tokens are sent, and notifications arrive on the GET stream', async () => {
  const server = await remoteServer()
  const { client, call } = await connected('v1', server.entry, { tokens: { token: async () => 'made-up' } })
  await call('echo', { text: 'hi' })
  expect(server.requests.find(isCall).headers.authorization).toBe('Bearer made-up')
  client.fallbackNotificationHandler = vi.fn(async () => {})
  server.notify('notifications/tools/list_changed')
  await expect.poll(() => client.fallbackNotificationHandler).toHaveBeenCalled()
})

test.each([
  [{}, /no "command"/],
  [{ type: 'grpc', url: 'http://localhost' }, /unknown "type"/],
  [{ command: 'node', args: 'x.js' }, /"args"/],
  [{ command: 'node', env: 'A=b' }, /"env"/],
  [{ command: 'node', envFile: 'absent.env' }, /"envFile" does not exist/],
  [{ command: 'node', sandbox: true }, /"sandbox"/],
  [{ type: 'http', url: '${NOT_SET_ANYWHERE}' }, /needs NOT_SET_ANYWHERE/],
])('the entry %j is refused', (entry, message) => {
  expect(() => sdkTransport(entry)).toThrow(message)
})

test('an envFile is read as a host reads it', () => {
  const envFile = sandbox().write('.env', '\ufeffFIRST=one\r\na stray line\r\nPASSWORD=a#b # a note\r\n  # OFF=1\r\n')
  expect(sdkTarget({ command: 'node', envFile }, {}, {}).env).toEqual({ FIRST: 'one', PASSWORD: 'a#b' })
})
