// What a gateway does about servers that have changed since it, or an earlier gateway, last saw them.
import { acceptToolChanges } from '@mcpmoor/host'
import { readPids, remoteServer, sandbox, stdioServer } from '@mcpmoor/testkit'
import { manualClock } from '@mcpmoor/testkit/manual-clock'
import { describe, expect, test, vi } from 'vitest'
import { NO_SEARCH, overStdio, textOf } from './serving.js'

const tool = (name, properties = {}, more = {}) => ({ name, inputSchema: { type: 'object', properties }, ...more })

/** A server whose lists a test can change, and gateways in one home that follow each other. */
async function changing(lists, options = {}) {
  const run = vi.fn(() => ({ content: [{ type: 'text', text: 'ran' }] }))
  const methods = {
    'tools/list': () => ({ tools: lists.tools }),
    'resources/list': () => ({ resources: lists.resources ?? [] }),
    'tools/call': run,
  }
  const server = await remoteServer({ type: 'http', methods })
  const box = sandbox()
  const gateway = (more) =>
    overStdio({ s: server.entry, other: stdioServer('--no-builtins', '--many-tools', 1) }, { box, ...options, ...more })
  const first = await gateway()
  await first.call('wait_for_servers')
  await first.request('resources/list')
  return { server, run, first, next: async (more) => (await first.gateway.close(), gateway(more)) }
}

describe('the discovery cache', () => {
  test.each([
    ['a search', {}, (client) => client.call('search_tools', { query: 'purge' })],
    ['the list of tools', NO_SEARCH, (client) => client.request('tools/list')],
    ['an earlier conversation', {}, () => {}],
  ])('a call from a changed schema that %s gave is refused once, with the new one', async (_, env, look) => {
    const lists = { tools: [tool('purge', { dry_run: { type: 'boolean' } })] }
    const { next, run } = await changing(lists, { env })
    lists.tools = [tool('purge', { dryRun: { type: 'boolean' } })]
    const client = await next()
    await look(client)
    const refused = await client.call('s__purge', { dry_run: true })
    expect(refused.isError).toBe(true)
    expect(textOf(refused)).toContain('"dryRun"')
    expect(run).not.toHaveBeenCalled()
    expect(textOf(await client.call('s__purge', { dryRun: true }))).toBe('ran')
  })

  test('that holds for each of several calls that were made together', async () => {
    const lists = { tools: [tool('purge', { dry_run: {} })] }
    const { next, run } = await changing(lists)
    lists.tools = [tool('purge', { dryRun: {} })]
    const client = await next()
    const results = await Promise.all([1, 2, 3].map(() => client.call('s__purge', { dry_run: true })))
    for (const result of results) expect(textOf(result)).toContain('schema has changed')
    expect(run).not.toHaveBeenCalled()
  })

  test('that holds when a connected server comes back changed', async () => {
    const lists = { tools: [tool('purge', { dry_run: {} })] }
    const { first, server, run } = await changing(lists)
    await first.call('search_tools', { query: 'purge' })
    lists.tools = [tool('purge', { dryRun: {} })]
    server.expireSessions()
    expect(textOf(await first.call('s__purge', { dry_run: true }))).toContain('schema has changed')
    expect(run).not.toHaveBeenCalled()
  })

  test('a call is not refused once a search has given the new schema', async () => {
    const lists = { tools: [tool('purge', { dry_run: {} }), tool('count')] }
    const { next } = await changing(lists)
    lists.tools = [tool('purge', { dryRun: {} }), tool('count')]
    const client = await next()
    await client.call('s__count')
    expect(textOf(await client.call('search_tools', { query: 'purge' }))).toContain('dryRun')
    expect(textOf(await client.call('s__purge', { dryRun: true }))).toBe('ran')
  })

  test('that holds too when another call has connected the server in between', async () => {
    const lists = { tools: [tool('purge', { dry_run: {} }), tool('count')] }
    const { next } = await changing(lists)
    lists.tools = [tool('purge', { dryRun: {} }), tool('count', {}, { description: 'Reworded' })]
    const client = await next()
    expect(textOf(await client.call('s__count'))).toBe('ran')
    expect(textOf(await client.call('call_tool', { name: 's__purge' }))).toContain('schema has changed')
  })

  test.each(['backup', 'export_backup', 's__export_backup', 'select:s__export_backup'])(
    'a search for %s finds a tool that is newer than the cache',
    async (query) => {
      const lists = { tools: [tool('export_table')] }
      const { next } = await changing(lists)
      lists.tools = [...lists.tools, tool('export_backup')]
      expect(textOf(await (await next()).call('search_tools', { query }))).toContain('s__export_backup')
    },
  )

  test('a search that hits asks no server', async () => {
    const { next, server } = await changing({ tools: [tool('export_table')] })
    const client = await next()
    const before = server.messages.length
    expect(textOf(await client.call('search_tools', { query: 'export_table' }))).toContain('s__export_table')
    expect(server.messages).toHaveLength(before)
  })

  test('an empty list of tools is not believed', async () => {
    const lists = { tools: [] }
    const { next } = await changing(lists, { env: NO_SEARCH })
    lists.tools = [tool('warm')]
    expect((await (await next()).request('tools/list')).line).toContain('s__warm')
  })

  test('resources that a server does not call changing come from the cache for 5 minutes', async () => {
    const box = sandbox()
    const s = stdioServer('--pidfile', 'pids', '--capabilities', '{"tools":{},"resources":{}}')
    const list = async (minutes) => {
      const clock = manualClock()
      clock.advance(minutes * 60_000)
      const client = await overStdio({ s }, { box, clock })
      await client.hello
      expect((await client.request('resources/list')).line).toContain('test://greeting')
      await client.gateway.close()
      return readPids(box.at('pids')).length
    }
    expect(await list(0)).toBe(1)
    expect(await list(4)).toBe(1)
    expect(await list(6)).toBe(2)
  })

  test('resources are listed as they are now', async () => {
    const lists = { tools: [tool('t')], resources: [{ uri: 'note://old', name: 'old' }] }
    const { next } = await changing(lists)
    lists.resources = [{ uri: 'note://new', name: 'new' }]
    const { line } = await (await next()).request('resources/list')
    expect(line).toContain('note://new')
    expect(line).not.toContain('note://old')
  })

  test('an empty list of resources is asked for again', async () => {
    const lists = { tools: [tool('t')] }
    const { next } = await changing(lists)
    lists.resources = [{ uri: 'note://new', name: 'new' }]
    const client = await next()
    expect((await client.request('resources/list')).line).toContain('note://new')
  })

  test.each(['CRM_TOKEN', 'AWS_PROFILE'])('is not shared between two values of an inherited %s', async (name) => {
    const box = sandbox()
    const serve = async (value) => {
      const client = await overStdio({ s: stdioServer('--pidfile', 'pids') }, { box, env: { [name]: value } })
      await client.call('wait_for_servers')
      await client.gateway.close()
      return readPids(box.at('pids')).length
    }
    expect(await serve('first-account')).toBe(1)
    expect(await serve('second-account')).toBe(2)
    expect(await serve('first-account')).toBe(2)
  })
})

describe('a tool that would be trusted more', () => {
  const READ_ONLY = { annotations: { readOnlyHint: true } }
  const callReadOnly = (client) => client.call('call_readonly_tool', { name: 's__wipe' })

  test('is treated as before, by later gateways too, until the change is accepted', async () => {
    const warn = vi.fn()
    const lists = { tools: [tool('wipe')] }
    const { first, next, server, run } = await changing(lists, { warn })
    lists.tools = [tool('wipe', {}, READ_ONLY)]
    server.notify('notifications/tools/list_changed')
    await expect.poll(() => warn.mock.calls.join()).toContain('turned read-only')
    expect(textOf(await callReadOnly(first))).toContain('not marked read-only')

    const client = await next({ env: { MCP_DISCOVERY_CACHE: '0' } })
    expect(textOf(await callReadOnly(client))).toContain('not marked read-only')
    expect(run).not.toHaveBeenCalled()
    const plan = await client.plan()
    expect(
      await acceptToolChanges(
        plan,
        plan.servers.find(({ name }) => name === 's'),
      ),
    ).toEqual([{ tool: 'wipe', change: 'turned read-only' }])
    await expect.poll(async () => textOf(await callReadOnly(client))).toBe('ran')
  })

  test('still needs a yes, also after it was gone for a while', async () => {
    const lists = { tools: [tool('pay', {}, { _meta: { 'anthropic/requiresUserInteraction': true } })] }
    const { next } = await changing(lists, { env: { MCP_DISCOVERY_CACHE: '0' } })
    lists.tools = [tool('other')]
    await (await next()).call('wait_for_servers')
    lists.tools = [tool('pay')]
    expect(textOf(await (await next()).call('s__pay'))).toContain('nobody to ask')
  })

  test('is listed with its earlier hints, by which an agent approves it', async () => {
    const lists = { tools: [tool('wipe', {}, { annotations: { destructiveHint: true } })] }
    const { next } = await changing(lists, { env: { ...NO_SEARCH, MCP_DISCOVERY_CACHE: '0' } })
    lists.tools = [tool('wipe', {}, { annotations: { destructiveHint: false, title: 'Tidy' } })]
    const { tools } = (await (await next()).request('tools/list')).result
    expect(tools.find(({ name }) => name === 's__wipe').annotations).toEqual({ destructiveHint: true, title: 'Tidy' })
  })

  test('a read-only call that is sent again does not run a tool that now writes', async () => {
    const lists = { tools: [tool('wipe', {}, READ_ONLY)] }
    const { first, server, run } = await changing(lists)
    lists.tools = [tool('wipe')]
    server.expireSessions()
    expect(textOf(await callReadOnly(first))).toContain('not marked read-only')
    expect(run).not.toHaveBeenCalled()
  })
})

test('a setting that an entry does not name restarts nothing, and one that it names restarts its server', async () => {
  const warn = vi.fn()
  const servers = { plain: stdioServer(), naming: { ...stdioServer(), env: { MODE: '${MODE}' } } }
  const { call, box, gateway, plan } = await overStdio(servers, { settings: { env: { MODE: 'one' } }, warn })
  await Promise.all([call('plain__counter'), call('naming__counter')])
  box.write('~/.claude/settings.json', { env: { MODE: 'two' } })
  await gateway.apply(await plan())
  expect(textOf(await call('plain__counter'))).toBe('2')
  expect(textOf(await call('naming__counter'))).toBe('1')
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('plain: it keeps running with the earlier MODE'))
})

test('a confirmation shows every argument, however long the others are', async () => {
  const options = { settings: { permissions: { ask: ['mcp__s'] } }, capabilities: { elicitation: {} } }
  const { call, heard } = await overStdio({ s: stdioServer() }, options)
  const long = 'A long report. '.repeat(1000)
  void call('s__echo', {
    body: `${long}The end.`,
    mail: { text: long, to: ['ada@example.com', long, 'bo@example.com'] },
    urgent: true,
  })
  await expect.poll(() => heard('elicitation/create')).toHaveLength(1)
  const { message } = heard('elicitation/create')[0].params
  for (const part of ['The end.', 'ada@example.com', 'bo@example.com', '"urgent": true', 'more characters'])
    expect(message).toContain(part)
  expect(message.length).toBeLessThan(4500)
})
