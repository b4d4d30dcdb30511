import { isAlive, remoteServer, stdioServer } from '@mcpmoor/testkit'
import { manualClock } from '@mcpmoor/testkit/manual-clock'
import { modernHttpServer } from '@mcpmoor/testkit/modern-server'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createModelView } from '../src/model/index.ts'
import { hosting, say } from './hosting.js'

/** A server of revision 2026-07-28 whose other answers are written by `answer(message, req)`. */
const modernServer = (answer) =>
  remoteServer({
    intercept(req, res) {
      const { id, method } = req.message
      const discovery = { supportedVersions: ['2026-07-28'], capabilities: { tools: { listChanged: true } } }
      const members = method === 'server/discover' ? { result: discovery } : answer(req.message, req, res)
      if (members)
        res
          .writeHead(members.error ? 400 : 200, { 'content-type': 'application/json' })
          .end(JSON.stringify({ jsonrpc: '2.0', id, ...members }))
      return true
    },
  })

test('a server that announces changes without end is listed ever less often, and its last change is seen', async () => {
  const clock = manualClock()
  const server = await remoteServer({ type: 'ws' })
  const { host } = await hosting({ s: server.entry }, { clock })
  await host.tools('s')
  for (let n = 0; n < 100; n++) {
    await host.call('s', 'add_tool', { name: `new_${n}` })
    await clock.advance(10)
  }
  expect(server.messages.filter(({ method }) => method === 'tools/list').length).toBeLessThan(10)
  await expect
    .poll(async () => (await clock.advance(2000), host.knownTools('s').at(-1).definition.value.name))
    .toBe('new_99')
})

test('a change at one server does not make a call to another name every tool again', async () => {
  const { host, events } = await hosting({ a: stdioServer(), b: stdioServer() })
  const conversation = createModelView(host).conversation()
  await host.settled()
  await conversation.call('b__pid')
  events.length = 0
  await host.call('a', 'add_tool', { name: 'more' })
  await expect.poll(() => events.some(({ type }) => type === 'list-changed')).toBe(true)
  const knownTools = vi.spyOn(host, 'knownTools')
  await conversation.call('b__pid')
  expect(knownTools).not.toHaveBeenCalled()
  expect((await conversation.call('a__more')).value.isError).toBeUndefined()
})

test('a flood of requests from an HTTP server takes a bounded number of sockets', async () => {
  const run = (_, { send }) => {
    for (let id = 0; id < 2000; id++) send(JSON.stringify({ jsonrpc: '2.0', id, method: 'ping' }))
    return { content: [{ type: 'text', text: 'done' }] }
  }
  const server = await remoteServer({
    tools: [{ name: 'flood', run }],
    intercept: ({ message }) => message?.result !== undefined,
  })
  const { host } = await hosting({ s: server.entry })
  expect(await say(host, 's', 'flood')).toBe('done')
  expect(await say(host, 's', 'echo', { text: 'hi' })).toBe('hi')
  expect(server.sockets.size).toBeLessThan(270)
})

test('a server that connects while the host is paused is paused too', async () => {
  const [late, other] = await Promise.all([remoteServer({ type: 'ws' }), remoteServer({ type: 'ws' })])
  const { host, events } = await hosting({ late: late.entry, other: other.entry })
  const notes = () => events.filter(({ type }) => type === 'notification')
  host.setPaused(true)
  await host.connect('late')
  late.notify('note')
  await host.connect('other')
  expect(notes()).toEqual([])
  host.setPaused(false)
  await expect.poll(notes).toHaveLength(1)
})

test('a call that comes while a dead server is being cleared away goes to its successor', async () => {
  const { host, box } = await hosting({ s: stdioServer('--ignore-sigterm', '--grandchild', 'pids') })
  const pid = Number(await say(host, 's', 'pid'))
  await expect.poll(() => box.read('pids')).toMatch(/\d/)
  process.kill(pid, 'SIGKILL')
  // It stays a zombie until this process has heard of its end.
  await expect.poll(() => isAlive(pid)).toBe(false)
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 20_000)
  expect(Number(await say(host, 's', 'pid'))).not.toBe(pid)
})

test('subscriptions made together all hear of one acknowledgement', async () => {
  const server = await modernHttpServer()
  onTestFinished(server.close)
  const { host } = await hosting({ s: server.entry }, { clock: manualClock() })
  await host.connect('s')
  await expect(
    Promise.all(['a', 'b', 'c'].map((name) => host.subscribe('s', `modern://${name}`, () => {}))),
  ).resolves.toHaveLength(3)
})

test('a call refused for a header that the tool has begun to want is sent once more, with it', async () => {
  let region = { type: 'string' }
  const calls = []
  const server = await modernServer(({ method }, { headers }) => {
    if (method === 'tools/list') return { result: { tools: [{ name: 't', inputSchema: { properties: { region } } }] } }
    calls.push(headers['mcp-param-region'])
    return calls.at(-1) === 'eu' ? { result: { content: [] } } : { error: { code: -32020, message: 'Header mismatch' } }
  })
  const { host } = await hosting({ s: server.entry })
  await host.tools('s')
  region = { ...region, 'x-mcp-header': 'Region' }
  await host.call('s', 't', { region: 'eu' })
  await expect(host.call('s', 't', { region: 'us' })).rejects.toThrow('Header mismatch')
  expect(calls).toEqual([undefined, 'eu', 'us'])
})

test('a result of an unknown type is an error', async () => {
  const server = await modernServer(({ method }) => ({
    result: method === 'tools/list' ? { tools: [{ name: 't' }] } : { resultType: 'later' },
  }))
  const { host } = await hosting({ s: server.entry })
  await expect(host.call('s', 't')).rejects.toThrow('"s": the result has the unknown type "later"')
})

test('a subscription that the server cancels is opened again', async () => {
  let opened = 0
  const server = await modernServer(({ id, method }, _, res) => {
    if (method === 'tools/list') return { result: { tools: [] } }
    res.writeHead(200, { 'content-type': 'text/event-stream' })
    if (++opened === 1)
      res.write(
        `data: ${JSON.stringify({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } })}\n\n`,
      )
  })
  await (await hosting({ s: server.entry }, { live: true })).host.connect('s')
  await expect.poll(() => opened).toBe(2)
})
