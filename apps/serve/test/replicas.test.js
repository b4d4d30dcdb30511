import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { connect as connectTls } from 'node:tls'
import { loadPlan } from '@mcpmoor/host/plan'
import { openValkeyStore } from '@mcpmoor/store-valkey'
import { closeAfterTest, isAlive, needsProgram, remoteServer, sandbox, stdioServer, until } from '@mcpmoor/testkit'
import { CLIENT_KINDS, sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { startValkey } from '@mcpmoor/testkit/valkey'
import { expect, test } from 'vitest'
import { serveHttp } from '../src/index.ts'
import { peerAnswers } from '../src/replicas/peer.ts'
import { NO_SEARCH, textOf } from './serving.js'

const QUESTION = { params: { message: 'Name?', requestedSchema: { type: 'object', properties: {} } } }
const authenticate = ({ headers }) => ({ id: headers.authorization.slice('Bearer '.length), claims: {} })

/** Replicas in this process. A client's token is its user's name, and `pick` chooses the replica for each request. */
async function cluster(count, servers, { settings, ...options } = {}) {
  needsProgram('valkey-server')
  const valkey = await closeAfterTest(startValkey())
  const box = sandbox()
  box.configure(servers)
  if (settings) box.write('~/.claude/settings.json', settings)
  const plan = await loadPlan({ cwd: box.project, env: { ...box.env, ...NO_SEARCH } })
  const warnings = []
  const start = async () => {
    const store = closeAfterTest(await openValkeyStore({ ...valkey, warn: (message) => warnings.push(message) }))
    return { store, ...closeAfterTest(await serveHttp(plan, { port: 0, store, authenticate, ...options })) }
  }
  const replicas = await Promise.all(Array.from({ length: count }, start))
  let turn = 0
  const kit = { valkey, warnings, replicas, pick: () => replicas[turn++ % replicas.length] }
  kit.connect = (kind, token, answers) => {
    const viaProxy = (_, init) => fetch(kit.pick().url, init)
    return closeAfterTest(sdkClient(kind, { url: replicas[0].url, token, fetch: viaProxy }, answers))
  }
  /** The user becomes that replica's, and the client then goes through `entry`. */
  kit.connectVia = async (owner, entry, ...client) => {
    kit.pick = () => owner
    const connected = await kit.connect(...client)
    kit.pick = () => entry
    return connected
  }
  return kit
}

const post = ({ url }, token, message, headers) =>
  fetch(url, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, ...message }),
  })

test('through any replica, each user reaches their own process, with its progress, questions and saved results', async () => {
  const { connect } = await cluster(3, { s: stdioServer() })
  const pids = await Promise.all(
    CLIENT_KINDS.map(async (kind) => {
      const client = await connect(kind, kind, {
        'elicitation/create': () => ({ action: 'accept', content: { kind } }),
      })
      for (const count of ['1', '2', '3', '4']) expect(textOf(await client.call('s__counter'))).toBe(count)
      expect(JSON.parse(textOf(await client.call('s__elicit', QUESTION))).content).toEqual({ kind })
      const progress = []
      await client.call('s__sleep', { ms: 60, steps: 3 }, { onprogress: (step) => progress.push(step) })
      expect(progress.length).toBeGreaterThan(0)

      const signal = AbortSignal.timeout(150)
      await expect(client.call('s__sleep', { ms: 60_000 }, { signal })).rejects.toThrow()
      await expect.poll(async () => JSON.parse(textOf(await client.call('s__state'))).cancelled).toHaveLength(1)

      const cut = textOf(await client.call('s__big', { size: 600_000 }))
      const [, id] = /saved\.\nPage through it with read_result \{"id":"(\w+)"/.exec(cut)
      expect(textOf(await client.call('read_result', { id, offset: 599_990 }))).toHaveLength(10)
      return textOf(await client.call('s__pid'))
    }),
  )
  expect(new Set(pids).size).toBe(3)
})

test("a session is no other user's on any replica, and once ended it is gone from all", async () => {
  const { replicas, connect } = await cluster(2, {})
  const { transport } = await connect('v1', 'ann')
  const session = { 'mcp-session-id': transport.sessionId }
  const statuses = (user, headers) =>
    Promise.all(
      replicas.map(
        async (replica) => (await post(replica, user, { method: 'ping' }, { ...session, ...headers })).status,
      ),
    )
  const claim = Buffer.from(JSON.stringify({ route: 'POST /mcp', principal: { id: 'ann', claims: {} } })).toString(
    'base64',
  )
  expect(await statuses('ann')).toEqual([200, 200])
  expect(await statuses('bob')).toEqual([404, 404])
  expect(await statuses('bob', { 'mcpmoor-routed': claim })).toEqual([404, 404])
  await transport.terminateSession()
  expect(await statuses('ann')).toEqual([404, 404])
})

test('only a holder of the key can connect to the port for replicas', async () => {
  const [{ store }] = (await cluster(1, {})).replicas
  const { host, port, key } = JSON.parse(await store.leases.contact(store.leases.id))
  const handshake = (psk) => {
    const pskCallback = psk && (() => ({ psk, identity: 'x' }))
    const socket = connectTls({ host, port, ciphers: 'ALL', pskCallback, rejectUnauthorized: false }).on(
      'error',
      () => {},
    )
    return once(socket, 'secureConnect').finally(() => socket.destroy())
  }
  expect(host).toBe('127.0.0.1')
  await handshake(Buffer.from(key, 'base64'))
  for (const psk of [undefined, Buffer.alloc(32)]) await expect(handshake(psk)).rejects.toThrow()
})

test('a draining replica finishes a call that asks a question, and the session goes on elsewhere with all that it had', async () => {
  const far = await remoteServer()
  const { replicas, connectVia } = await cluster(2, { s: stdioServer(), far: far.entry })
  const [leaving, staying] = replicas
  let drained
  const answer = async () => {
    if (drained) return { action: 'accept', content: {} }
    drained = leaving.drain().then(() => leaving.close())
    await until(async () => (await fetch(new URL('/readyz', leaving.url))).status === 503)
    return { action: 'accept', content: {} }
  }
  const client = await connectVia(leaving, staying, 'v1', 'ann', { 'elicitation/create': answer })
  await client.subscribeResource({ uri: 'mcpmoor:far:test://greeting' })
  const [, id] = /"id":"(\w+)"/.exec(textOf(await client.call('s__big', { size: 300_000 })))
  const pid = textOf(await client.call('s__pid'))
  expect(JSON.parse(textOf(await client.call('s__elicit', QUESTION))).action).toBe('accept')
  await drained

  expect(isAlive(pid)).toBe(false)
  expect(textOf(await client.call('read_result', { id, limit: 10 }))).toHaveLength(10)
  expect(JSON.parse(textOf(await client.call('s__elicit', QUESTION))).action).toBe('accept')
  await expect
    .poll(async () => JSON.parse(textOf(await client.call('far__state'))).subscriptions)
    .toEqual(['test://greeting'])
})

test('a shared program runs once for all replicas, asks nobody in doubt, and starts elsewhere when its replica stops', async () => {
  const { replicas, connectVia } = await cluster(2, { s: { ...stdioServer(), shared: true } })
  const answers = { 'elicitation/create': () => ({ action: 'accept', content: {} }) }
  const ann = await connectVia(replicas[0], replicas[1], 'v1', 'ann', answers)
  expect(textOf(await ann.call('s__counter'))).toBe('1')
  const bob = await connectVia(replicas[1], replicas[1], 'modern', 'bob', answers)
  expect([textOf(await bob.call('s__counter')), textOf(await ann.call('s__counter'))]).toEqual(['2', '3'])

  const echoes = await Promise.all([ann, bob, ann, bob].map((client, n) => client.call('s__echo', { text: `${n}` })))
  expect(echoes.map(textOf)).toEqual(['0', '1', '2', '3'])
  const progress = []
  await bob.call('s__sleep', { ms: 60, steps: 3 }, { onprogress: (step) => progress.push(step) })
  expect(progress.length).toBeGreaterThan(0)
  await expect(bob.call('s__sleep', { ms: 60_000 }, { signal: AbortSignal.timeout(100) })).rejects.toThrow()
  await expect.poll(async () => JSON.parse(textOf(await ann.call('s__state'))).cancelled).toHaveLength(1)
  expect(await bob.call('s__elicit', QUESTION).then(textOf, String)).toMatch(/several users/)
  expect(
    textOf(
      await bob
        .call('s__crash', { code: 3, stderr: 'ouch' })
        .catch(({ message }) => ({ content: [{ text: message }] })),
    ),
  ).toMatch(/exited with code 3/)

  await ann.call('s__counter')
  const pid = textOf(await bob.call('s__pid'))
  await replicas[0].drain()
  await replicas[0].close()
  expect(isAlive(pid)).toBe(false)
  expect([textOf(await bob.call('s__counter')), textOf(await ann.call('s__counter'))]).toEqual(['1', '2'])
})

test('while Valkey is away no limited call runs and no session opens, and afterwards the same process goes on', async () => {
  const settings = { rateLimits: [{ calls: 3, seconds: 600 }] }
  const { valkey, replicas, connect } = await cluster(2, { s: stdioServer() }, { settings })
  const readiness = () => Promise.all(replicas.map(async ({ url }) => (await fetch(new URL('/readyz', url))).status))
  const client = await connect('v1', 'ann')
  const count = async () => textOf(await client.call('s__counter'))
  expect([await count(), await count()]).toEqual(['1', '2'])
  await valkey.kill()
  await expect.poll(readiness).toEqual([503, 503])
  for (const text of [await count(), await count()]) expect(text).toMatch(/the store \(Valkey at .*\) is unavailable/)
  for (const user of ['ann', 'bob'])
    await expect(sdkClient('v1', { url: replicas[0].url, token: user })).rejects.toThrow(
      /the request was not run: the store .* is unavailable/,
    )
  await valkey.start()
  await expect.poll(readiness).toEqual([200, 200])
  expect([await count(), await count()]).toEqual(['3', expect.stringMatching(/rate limit/)])
})

test('when Valkey comes back empty the operator is told, and a session still outlasts its replica', async () => {
  const { valkey, warnings, replicas, connectVia } = await cluster(2, {})
  const [leaving, staying] = replicas
  const client = await connectVia(leaving, staying, 'v1', 'ann')
  await valkey.kill()
  rmSync(join(valkey.folder, 'appendonlydir'), { recursive: true })
  await valkey.start()
  await until(() => staying.store.sessions.get(client.transport.sessionId).catch(() => false))
  expect(warnings.filter((message) => message.includes('has lost its data'))).toHaveLength(1)
  await leaving.close()
  expect(await client.ping()).toEqual({})
})

test('a replica that is cut off from Valkey keeps its lock until it has ended', async () => {
  const [cutOff, other] = (await cluster(2, {})).replicas
  await new Promise((held) => void cutOff.store.stores.credentials.withLock('g', 'id', () => new Promise(() => held())))
  await cutOff.store.close()
  const events = []
  other.store.leases.probeWith(async (contact) => {
    const answers = await peerAnswers(JSON.parse(contact))
    events.push(answers)
    await cutOff.close()
    return answers
  })
  await other.store.stores.credentials.withLock('g', 'id', async () => events.push('taken'))
  expect(events).toEqual([true, false, 'taken'])
})
