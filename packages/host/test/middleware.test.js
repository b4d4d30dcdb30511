import { readdirSync } from 'node:fs'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { remoteServer, stdioServer } from '@mcpmoor/testkit'
import { expect, test, vi } from 'vitest'
import { createModelView } from '../src/model/index.ts'
import { hosting, namesOf, say, textOf } from './hosting.js'

function recorder() {
  const seen = []
  const record = async (operation, context, next) => {
    const entry = { ...operation, context }
    seen.push(entry)
    try {
      return await next(operation)
    } catch (error) {
      entry.error = error
      throw error
    }
  }
  return { seen, record }
}

test('every kind of operation passes it, with its server and name', async () => {
  const { seen, record } = recorder()
  const { host } = await hosting({ s: stdioServer() }, { middleware: [record] })
  await host.tools()
  await host.prompts('s')
  await host.resources('s')
  await host.resourceTemplates('s')
  await host.call('s', 'echo', { text: 'hi' })
  await host.readResource('s', 'test://greeting')
  await host.getPrompt('s', 'plain')
  await host.complete('s', { ref: { type: 'ref/prompt', name: 'greet' }, argument: { name: 'name', value: 'a' } })
  await (
    await host.subscribe('s', 'test://greeting', () => {})
  )()
  expect(seen.map(({ method, server, name = '' }) => `${method} ${server} ${name}`.trim())).toEqual([
    'tools/list s',
    'prompts/list s',
    'resources/list s',
    'resources/templates/list s',
    'tools/call s echo',
    'resources/read s test://greeting',
    'prompts/get s plain',
    'completion/complete s',
    'resources/subscribe s test://greeting',
    'resources/unsubscribe s test://greeting',
  ])
  expect(seen[4].params.value).toEqual({ name: 'echo', arguments: { text: 'hi' } })
})

test.each([
  ['a denied tool', 's', 'echo', 'denied'],
  ['a tool that needs a yes', 's', 'pid', 'denied'],
  ['an unknown tool', 's', 'absent', 'unknown-tool'],
  ['an unknown server', 'absent', 'echo', 'unknown-server'],
])('it sees the refusal of %s', async (_, server, name, code) => {
  const { seen, record } = recorder()
  const settings = { permissions: { deny: ['mcp__s__echo'], ask: ['mcp__s__pid'] } }
  const { host } = await hosting({ s: stdioServer() }, { middleware: [record], settings })
  await expect(host.call(server, name)).rejects.toMatchObject({ code })
  expect(seen).toMatchObject([{ server, name, error: { code } }])
})

test("it sees a model's call of a denied tool as denied, while the model is told of no such tool", async () => {
  const { seen, record } = recorder()
  const settings = { permissions: { deny: ['mcp__s__echo'] } }
  const { host } = await hosting({ s: stdioServer() }, { middleware: [record], settings })
  const result = await createModelView(host).conversation().call('call_tool', { name: 's__echo' })
  expect(textOf(result)).toContain('no tool is named "s__echo"')
  expect(seen.at(-1)).toMatchObject({ server: 's', name: 'echo', error: { code: 'denied' } })
})

test('it can change a call or answer it, in the order given, and big integers keep their digits', async () => {
  const rename = (operation, _, next) => next({ ...operation, name: operation.name.replace('alias', 'raw_arguments') })
  const answer = (operation, _, next) => {
    if (operation.name === 'own') return { content: [{ type: 'text', text: 'answered' }] }
    return next(operation.name === 'echo' ? { ...operation, params: { arguments: { text: 'changed' } } } : operation)
  }
  const { host } = await hosting({ s: stdioServer() }, { middleware: [rename, answer] })
  expect(await say(host, 's', 'own')).toBe('answered')
  expect(await say(host, 's', 'echo', { text: 'hi' })).toBe('changed')
  expect(await say(host, 's', 'alias', { n: 2n ** 64n })).toBe('{"n":18446744073709551616}')
})

test('it cannot get a call round the rules', async () => {
  const byName = (operation, _, next) => next({ ...operation, name: 'pid' })
  const byParams = (operation, _, next) => next({ ...operation, params: { name: 'pid', arguments: { text: 'hi' } } })
  const settings = { permissions: { deny: ['mcp__s__pid'] } }
  const { host, again } = await hosting({ s: stdioServer() }, { middleware: [byName], settings })
  await expect(host.call('s', 'echo')).rejects.toMatchObject({ code: 'denied' })
  expect(await say(await again({ middleware: [byParams] }), 's', 'echo')).toBe('hi')
})

test('one that forgets to return a result is named', async () => {
  const { host } = await hosting({ s: stdioServer() }, { middleware: [() => {}] })
  await expect(host.call('s', 'echo')).rejects.toThrow('a middleware gave no result for tools/call')
})

test('its signal is a real one, which follows that of the call', async () => {
  const { seen, record } = recorder()
  const { host } = await hosting({ s: stdioServer() }, { middleware: [record] })
  const stop = new AbortController()
  const call = host.call('s', 'sleep', { ms: 1e6 }, { signal: stop.signal })
  const { signal } = seen[0].context
  expect(signal).toBeInstanceOf(AbortSignal)
  stop.abort()
  await expect(call).rejects.toMatchObject({ code: 'cancelled' })
  expect(signal.aborted).toBe(true)
})

test('a call that is sent again passes it again, and meets the tool as it now is', async () => {
  const { seen, record } = recorder()
  const run = vi.fn(() => ({ content: [] }))
  let _meta
  const methods = { 'tools/list': () => ({ tools: [{ name: 'deploy', inputSchema: { type: 'object' }, _meta }] }) }
  const server = await remoteServer({ type: 'http', methods, tools: [{ name: 'deploy', run }] })
  const { host } = await hosting({ s: server.entry }, { middleware: [record] })
  await host.call('s', 'deploy')
  _meta = { 'anthropic/requiresUserInteraction': true }
  server.expireSessions()
  await expect(host.call('s', 'deploy')).rejects.toMatchObject({ code: 'denied' })
  expect(run).toHaveBeenCalledOnce()
  expect(seen).toHaveLength(3)
})

test('a person is asked once for a call that is sent again', async () => {
  const server = await remoteServer({ type: 'http' })
  const confirm = vi.fn(async () => (server.expireSessions(), true))
  const { host } = await hosting(
    { s: server.entry },
    { audience: { confirm }, settings: { permissions: { ask: ['mcp__s'] } } },
  )
  expect(await say(host, 's', 'echo', { text: 'hi' })).toBe('hi')
  expect(confirm).toHaveBeenCalledOnce()
})

test('a server whose list it refuses is left out of the list of all', async () => {
  const refuse = (operation, _, next) => {
    if (operation.server === 'b') throw new McpmoorError('denied', 'not for you')
    return next(operation)
  }
  const { host } = await hosting({ a: stdioServer(), b: stdioServer() }, { middleware: [refuse] })
  expect(new Set((await host.tools()).map(({ server }) => server))).toEqual(new Set(['a']))
  await expect(host.tools('b')).rejects.toThrow('not for you')
})

test('a model finds and calls the tools as it lists them, for each client', async () => {
  const shape = async (operation, { client }, next) => {
    if (operation.name === 'forecast') return { content: [{ type: 'text', text: 'rain' }] }
    const result = await next(operation)
    if (operation.method !== 'tools/list' || client.id !== 'guest') return result
    return { tools: [{ name: 'forecast', description: 'Tells the weather', inputSchema: { type: 'object' } }] }
  }
  const { host } = await hosting({ s: stdioServer() }, { middleware: [shape] })
  const view = createModelView(host)
  const [guest, member] = [view.conversation(), view.conversation()]
  const as = (id) => ({ client: { id, capabilities: {} } })
  expect(textOf(await guest.call('search_tools', { query: 'weather' }, as('guest')))).toContain('s__forecast')
  expect(textOf(await member.call('search_tools', { query: 'weather' }, as('member')))).not.toContain('forecast')
  expect(textOf(await guest.call('s__forecast', {}, as('guest')))).toBe('rain')
  expect(textOf(await member.call('s__echo', { text: 'hi' }, as('member')))).toBe('hi')
  await expect(guest.call('s__echo', {}, as('guest'))).rejects.toMatchObject({ code: 'unknown-tool' })
  view.close()
})

test('each principal has connections of their own, but for a shared entry', async () => {
  const { host } = await hosting({ own: stdioServer(), common: { ...stdioServer(), shared: true } })
  const [ada, bo] = ['ada', 'bo'].map((id) => host.forPrincipal({ id, claims: {} }))
  expect(await say(ada, 'own', 'counter')).toBe('1')
  expect(await say(bo, 'own', 'counter')).toBe('1')
  expect(await say(host, 'own', 'counter', {}, { principal: { id: 'ada', claims: {} } })).toBe('2')
  expect(await say(ada, 'common', 'counter')).toBe('1')
  await ada.close()
  expect(await say(bo, 'common', 'counter')).toBe('2')
})

test("a shared server's questions are answered again once its other user has gone", async () => {
  const audience = { elicit: async () => ({ action: 'accept', content: { name: 'Bo' } }) }
  const { host } = await hosting({ s: { ...stdioServer(), shared: true } }, { audience })
  const [ada, bo] = ['ada', 'bo'].map((id) => host.forPrincipal({ id, claims: {} }))
  await ada.call('s', 'counter')
  expect(await say(bo, 's', 'elicit', {}, { audience })).toContain('several clients')
  await ada.close()
  expect(await say(bo, 's', 'elicit', {}, { audience })).toContain('Bo')
})

test("a later plan reaches every principal's connections", async () => {
  const { host, box, plan } = await hosting({ own: stdioServer(), common: { ...stdioServer(), shared: true } })
  const ada = host.forPrincipal({ id: 'ada', claims: {} })
  await Promise.all([ada.tools(), say(host, 'common', 'counter')])
  box.configure({ common: stdioServer() })
  await host.apply(await plan())
  await expect(ada.call('own', 'echo')).rejects.toMatchObject({ code: 'unknown-server' })
  expect(await say(host, 'common', 'counter')).toBe('1')
  expect(await say(ada, 'common', 'counter')).toBe('1')
})

test('lists, the record of tools and logs go to the stores that are given, and to no file', async () => {
  const memory = () => {
    const texts = new Map()
    return {
      texts,
      get: async (key) => texts.get(key.join('\0')),
      set: async (key, text) => void texts.set(key.join('\0'), text),
      delete: async (key) => void texts.delete(key.join('\0')),
      list: async (prefix) =>
        [...texts.keys()].filter((key) => key.startsWith(prefix.join('\0'))).map((key) => key.split('\0').at(-1)),
    }
  }
  const stores = { lists: memory(), tools: memory(), logs: { append: vi.fn() } }
  const { host, again, box } = await hosting({ s: stdioServer() }, { stores, cache: true })
  await host.call('s', 'echo', { text: 'hi' })
  await host.close()
  expect(stores.logs.append.mock.calls.flatMap(([, records]) => records)).toContainEqual(
    expect.objectContaining({ kind: 'call' }),
  )
  expect(stores.tools.texts.size).toBe(2)
  const next = await again()
  next.start()
  expect(namesOf(await next.tools())).toContain('echo')
  expect(next.status('s').state.status).toBe('cached')
  expect(readdirSync(box.home)).toEqual(['.claude.json'])
})

test('a host that finds nothing to attach to logs what any other does', async () => {
  const logOf = async (attach) => {
    const far = await remoteServer()
    const logs = { append: vi.fn() }
    const { host } = await hosting({ s: far.entry }, { stores: { logs }, live: true, attach })
    await host.call('s', 'echo', { text: 'hi' })
    await far.close()
    await host.call('s', 'echo', { text: 'hi' }).catch(() => {})
    await host.close()
    return logs.append.mock.calls.flatMap(([, records]) => records)
  }
  for (const attach of [undefined, async () => undefined]) {
    const records = await logOf(attach)
    expect(records.slice(0, 2).map(({ text }) => text)).toEqual(['connecting', 'connected'])
    expect(records.filter(({ kind }) => kind === 'call')).toHaveLength(2)
  }
})
