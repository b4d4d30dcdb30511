import { once } from 'node:events'
import { request } from 'node:http'
import { connect, createServer } from 'node:net'
import { text } from 'node:stream/consumers'
import { closeAfterTest, remoteServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { overHttp, textOf } from './serving.js'

const MB = 2 ** 20
const PAY = { name: 's__pay', _meta: { progressToken: 1 } }

/** A gateway whose tool `pay` runs until `finish(text)`. */
async function withSlowTool() {
  const runs = []
  const run = (_, context) => new Promise((resolve) => runs.push({ resolve, context }))
  const server = await remoteServer({
    type: 'ws',
    tools: [{ name: 'pay', inputSchema: { type: 'object' }, run }],
    methods: {
      'resources/list': () => ({ resources: [{ uri: 'big://one', name: 'big' }] }),
      'resources/read': ({ uri }) => ({ contents: [{ uri, text: 'x'.repeat(40 * MB) }] }),
    },
  })
  const started = (count = 1) => expect.poll(() => runs.length, { timeout: 10_000 }).toBe(count)
  const finish = (text, index = 0) => runs[index].resolve({ content: [{ type: 'text', text }] })
  return { ...(await overHttp({ s: server.entry })), server, runs, started, finish }
}

/** A proxy that shows what the gateway sent, and can cut every connection. */
async function cuttingProxy(gateway) {
  const sockets = new Set()
  const proxy = { seen: '', cut: () => sockets.forEach((socket) => socket.destroy()) }
  const server = createServer((near) => {
    const far = connect(new URL(gateway.url).port, '127.0.0.1').on('data', (bytes) => (proxy.seen += bytes))
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}))
    near.pipe(far).pipe(near)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  closeAfterTest({ close: () => (proxy.cut(), void server.close()) })
  proxy.url = `http://127.0.0.1:${server.address().port}/mcp`
  proxy.primings = (count) =>
    expect.poll(() => proxy.seen.match(/^data$/gm)?.length, { timeout: 10_000 }).toBeGreaterThanOrEqual(count)
  return proxy
}

async function rawSession({ url, token }, protocolVersion = '2025-11-25', capabilities = {}) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  const send = async (method, more, body) => {
    const outgoing = request(url, { method, agent: false, headers: { ...headers, ...more } }).on('error', () => {})
    const [response] = await once(outgoing.end(body && JSON.stringify({ jsonrpc: '2.0', ...body })), 'response')
    return response.on('error', () => {})
  }
  let id = 0
  const post = (method, params) => send('POST', {}, { id: ++id, method, params })
  const hello = (await post('initialize', { protocolVersion, capabilities })).resume()
  headers['mcp-session-id'] = hello.headers['mcp-session-id']
  await send('POST', {}, { method: 'notifications/initialized' })
  return { headers, post, get: (eventId) => send('GET', eventId && { 'last-event-id': eventId }) }
}

/** Reads up to the first match, and hangs up. */
async function readUntil(response, pattern) {
  let seen = ''
  for await (const bytes of response) if (pattern.test((seen += bytes))) break
  return seen
}
const firstId = async (response) => /^id: (.+)\n/m.exec(await readUntil(response, /^id: .+\n/m))[1]

test.each(['v1', 'v2'])('a %s client gets its result after two cuts, and the tool runs once', async (kind) => {
  const { gateway, connect, runs, started, finish } = await withSlowTool()
  const proxy = await cuttingProxy(gateway)
  const client = await connect(kind, {}, { url: proxy.url })
  const result = client.call('s__pay')
  await started()
  for (const primings of [2, 4]) {
    await proxy.primings(primings)
    await client.ping()
    proxy.cut()
  }
  finish('receipt')
  expect(textOf(await result)).toBe('receipt')
  expect(runs).toHaveLength(1)
})

test('a question that is asked during a break reaches the client that resumes', async () => {
  const { gateway, connect, runs, started } = await withSlowTool()
  const proxy = await cuttingProxy(gateway)
  const client = await connect('v1', { 'elicitation/create': () => ({ action: 'decline' }) }, { url: proxy.url })
  client.call('s__pay').catch(() => {})
  await started()
  await proxy.primings(2)
  await client.ping()
  proxy.cut()
  const question = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } }
  expect(JSON.stringify(await runs[0].context.ask('elicitation/create', question))).toContain('decline')
})

test('a question fails when the client does not come back', async () => {
  const { gateway, runs, started } = await withSlowTool()
  const session = await rawSession(gateway, '2025-11-25', { elicitation: {} })
  await firstId(await session.post('tools/call', PAY))
  await started()
  await text(await session.post('ping'))
  const question = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } }
  expect(JSON.stringify(await runs[0].context.ask('elicitation/create', question))).toContain('lost its connection')
})

test('an event id replays its own stream, to its own session', async () => {
  const { gateway, started, finish } = await withSlowTool()
  const [session, other] = [await rawSession(gateway), await rawSession(gateway)]
  const id = await firstId(await session.post('tools/call', PAY))
  await started()
  await firstId(await session.post('tools/call', PAY))
  await started(2)
  finish('second', 1)
  finish('first', 0)
  expect((await other.get(id)).statusCode).toBe(400)
  const replay = await text(await session.get(id))
  expect(replay.match(/first|second/g)).toEqual(['first'])
  expect(await text(await session.get(id))).toContain('first')
  expect((await session.get([...replay.matchAll(/^id: (.+)/gm)].at(-1)[1])).statusCode).toBe(204)
})

test('what is announced while the listening stream is broken comes when it is resumed', async () => {
  const { gateway, server } = await withSlowTool()
  const session = await rawSession(gateway)
  await text(await session.post('resources/subscribe', { uri: 'big://one' }))
  const id = await firstId(await session.get())
  server.notify('notifications/resources/updated', { uri: 'big://one' })
  expect(await readUntil(await session.get(id), /big:/)).toContain('resources/updated')
})

test('the result of a call that broke before any event id is a background task', async () => {
  const { gateway, started, finish } = await withSlowTool()
  const { headers, post } = await rawSession(gateway, '2025-06-18')
  const call = request(gateway.url, { method: 'POST', agent: false, headers }).on('error', () => {})
  call.end(JSON.stringify({ id: 'lost', method: 'tools/call', params: PAY }))
  await started()
  call.destroy()
  const task = async (args) => text(await post('tools/call', { name: 'background_task', arguments: args }))
  await task({ action: 'list' })
  finish('receipt')
  await expect.poll(() => task({ action: 'list' })).toContain('s__pay')
  const [id] = /task_[\w-]+/.exec(await task({ action: 'list' }))
  expect(await task({ action: 'wait', id })).toContain('receipt')
})

test('a quick answer is plain JSON', async () => {
  const session = await rawSession((await overHttp({})).gateway)
  expect((await session.post('ping')).headers['content-type']).toBe('application/json')
})

test('a client of an earlier revision gets no empty event, and resumes from a message', async () => {
  const { gateway, runs, started, finish } = await withSlowTool()
  const session = await rawSession(gateway, '2025-06-18')
  const response = session.post('tools/call', PAY)
  await started()
  const { notify, params } = runs[0].context
  notify('notifications/progress', { progressToken: params._meta.progressToken, progress: 1 })
  const seen = await readUntil(await response, /notifications\/progress/)
  expect(seen).toMatch(/^event: message\nid: /)
  finish('receipt')
  expect(await text(await session.get(/^id: (.+)/m.exec(seen)[1]))).toMatch(/^(:\n\n)?event: message\n.*\n.*receipt/)
})

test('stalled clients lose their answers to one total cap, and a client that reads is served', async () => {
  const { gateway } = await withSlowTool()
  const read = async () => (await rawSession(gateway, '2025-06-18')).post('resources/read', { uri: 'big://one' })
  const stalled = []
  for (let n = 0; n < 8; n++) stalled.push(await read())
  expect((await text(await read())).length).toBeGreaterThan(40 * MB)
  await expect(text(stalled[0])).rejects.toThrow('aborted')
  expect((await text(stalled[7])).length).toBeGreaterThan(40 * MB)
}, 120_000)
