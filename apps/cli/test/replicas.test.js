import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { closeAfterTest, isAlive, needsProgram, remoteServer, sandbox, stdioServer, until } from '@mcpmoor/testkit'
import { sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { startValkey } from '@mcpmoor/testkit/valkey'
import { expect, test } from 'vitest'

const LOST = /the replica of the gateway that had this request is gone; the request may have run/
const textOf = (result) => result.content[0].text

async function withValkey() {
  needsProgram('valkey-server')
  const valkey = await closeAfterTest(startValkey())
  const box = sandbox()
  const env = { MCPMOOR_STORE_KEY: valkey.key, ENABLE_TOOL_SEARCH: 'false' }
  const run = (args, options) => box.run([...args, '--store', valkey.url], { env, ...options })
  async function serve(...flags) {
    const child = box.spawn(['serve', '--http', '0', '--json', '--store', valkey.url, ...flags], { env })
    const { url, tokenFile } = JSON.parse((await once(createInterface(child.stdout), 'line'))[0])
    return { child, url, token: box.read(tokenFile) }
  }
  return { valkey, box, env, run, serve }
}

/** A client whose requests all go to `via.replica`. */
const connect = (kind, via) =>
  closeAfterTest(
    sdkClient(kind, { ...via.replica, child: undefined, fetch: (_, init) => fetch(via.replica.url, init) }),
  )

const sleeps = (server) => server.messages.filter(({ params }) => params?.name === 'sleep').length

test('when a replica is killed, its calls fail once and are not run again, and its sessions go on', async () => {
  const { box, serve } = await withValkey()
  const far = await remoteServer()
  box.configure({ far: far.entry })
  const audit = box.at('audit.jsonl')
  const [doomed, other] = await Promise.all([serve(), serve('--replica-address', 'localhost', '--audit', audit)])
  expect(other.token).toBe(doomed.token)

  const [direct, forwarded] = [{ replica: doomed }, { replica: other }]
  const clients = [await connect('v1', direct), await connect('v2', direct)]
  clients.push(await connect('v1', forwarded), await connect('modern', forwarded))
  const begun = new Set()
  const calls = clients.map((client) => {
    const onprogress = () => begun.add(client)
    return client.call('far__sleep', { ms: 30_000, steps: 1000 }, { onprogress }).catch(({ message }) => message)
  })
  calls.push(clients[3].call('far__sleep', { ms: 30_000 }).catch(({ message }) => message))
  await until(() => begun.size === 4 && sleeps(far) === 5)
  doomed.child.kill('SIGKILL')
  direct.replica = other

  for (const message of await Promise.all(calls)) expect(message).toMatch(LOST)
  for (const client of clients) expect(textOf(await client.call('far__echo', { text: 'on' }))).toBe('on')
  expect(sleeps(far)).toBe(5)
  const lines = () => box.read(audit).trim().split('\n').map(JSON.parse)
  const lost = () => lines().filter(({ code }) => code === 'connection-lost')
  // Of a call that was not forwarded, the other replica hears only when its client resumes the stream.
  await expect
    .poll(() =>
      lost()
        .map(({ tool, client }) => tool ?? client)
        .sort(),
    )
    .toEqual(['far__sleep', 'far__sleep', 'far__sleep', 'test', 'test'])
})

test('a client of the old SSE transport is told of each call that dies with its replica', async () => {
  const { box, serve } = await withValkey()
  const far = await remoteServer()
  box.configure({ far: far.entry })
  const [doomed, other] = await Promise.all([serve(), serve()])
  await connect('v1', { replica: doomed })
  // Only its stream passes the other replica, which so sees none of its requests.
  const viaProxy = (url, init) =>
    fetch(init.method === 'POST' ? String(url).replace(new URL(url).host, new URL(doomed.url).host) : url, init)
  const url = other.url.replace(/mcp$/, 'sse')
  const client = await closeAfterTest(sdkClient('v1', { url, token: other.token, fetch: viaProxy }))
  const strays = []
  client.onerror = ({ message }) => LOST.test(message) && strays.push(message)

  await client.call('far__echo', { text: 'answered' })
  const stop = new AbortController()
  const sleep = (options) => client.call('far__sleep', { ms: 30_000 }, options).catch(({ message }) => message)
  const calls = [sleep(), sleep()]
  void sleep({ signal: stop.signal })
  await until(() => sleeps(far) === 3)
  stop.abort()
  await until(() => far.messages.some(({ method }) => method === 'notifications/cancelled'))
  await client.ping()
  doomed.child.kill('SIGKILL')

  for (const message of await Promise.all(calls)) expect(message).toMatch(LOST)
  expect(strays).toEqual([])
  expect(sleeps(far)).toBe(3)
})

test('a frozen replica loses its users when its lease ends, and once it thaws it runs nothing of theirs', async () => {
  const { box, serve } = await withValkey()
  box.configure({ s: stdioServer('--faults', '--ledger', box.write('ledger', '')) })
  const frozen = await serve()
  const via = { replica: frozen }
  const client = await connect('v1', via)
  const pid = textOf(await client.call('s__pid'))
  via.replica = await serve()
  expect(textOf(await client.call('s__counter'))).toBe('1')

  frozen.child.kill('SIGSTOP')
  try {
    await expect(client.call('s__work', { token: 'stuck' })).rejects.toThrow(LOST)
    expect(textOf(await client.call('s__counter'))).toBe('1')
  } finally {
    via.replica = frozen
    setTimeout(() => frozen.child.kill('SIGCONT'), 100)
  }
  expect(textOf(await client.call('s__counter'))).toBe('2')
  await until(() => !isAlive(pid))
  expect(box.read('ledger')).toBe('')
})

test("a replica's advice names the store", async () => {
  const { box, serve } = await withValkey()
  const far = await remoteServer()
  box.configure({ far: far.entry })
  const client = await connect('v1', { replica: await serve() })
  await client.call('far__echo', { text: 'on' })
  far.intercept = (_, response) => response.writeHead(401, { 'www-authenticate': 'Bearer' }).end()
  expect(textOf(await client.call('far__echo', { text: 'on' }))).toMatch(/run: mcpmoor login far --store URL$/)
})

test('the generated token outlasts a Valkey that comes back empty', async () => {
  const { valkey, serve } = await withValkey()
  const { token } = await serve()
  await valkey.kill()
  const folder = join(valkey.folder, 'appendonlydir')
  rmSync(folder, { recursive: true })
  await valkey.start()
  await until(() =>
    readdirSync(folder).some((name) => readFileSync(join(folder, name)).includes('credentials:gateway')),
  )
  expect((await serve()).token).toBe(token)
})

test('secrets are copied in from files and changed in the store, and outlast a rotation of its key', async () => {
  const { box, env, run } = await withValkey()
  box.configure({ s: { ...stdioServer(), env: { A: '${ONE_TOKEN}', B: '${TWO_TOKEN}' } } })
  await box.run(['secret', 'set', 's', 'ONE_TOKEN'], { input: 'one' })
  expect((await run(['store', 'copy', '--json'])).json).toMatchObject({ credentials: 1, problems: [] })
  await run(['secret', 'set', 's', 'TWO_TOKEN'], { input: 'two' })

  const key = randomBytes(32).toString('base64')
  const withKey = (MCPMOOR_STORE_KEY) => ({ env: { MCPMOOR_STORE_KEY } })
  expect(await run(['serve', '--http', '0'], withKey(key))).toMatchObject({
    stderr: expect.stringContaining('a key that is not in MCPMOOR_STORE_KEY'),
  })
  expect((await run(['store', 'rotate', '--json'], withKey(`${key},${env.MCPMOOR_STORE_KEY}`))).json).toEqual({
    values: 2,
    damaged: 0,
  })
  expect((await run(['secret', 'list', 's'], withKey(key))).stdout.split('\n').sort()).toEqual([
    '',
    'ONE_TOKEN',
    'TWO_TOKEN',
  ])
})

test('a server is locked with the secrets that are in the store', async () => {
  const { box, run } = await withValkey()
  const { command, args } = stdioServer()
  const needsToken = ['-c', 'test "$TOKEN" = from-the-store && exec "$@"', 'sh', command, ...args]
  box.configure({ s: { command: 'sh', args: needsToken, env: { TOKEN: '${ONE_TOKEN}' } } })
  await run(['secret', 'set', 's', 'ONE_TOKEN'], { input: 'from-the-store' })
  expect((await run(['lock', 's', '--json'])).json.servers).toMatchObject([{ name: 's', status: 'locked' }])
})
