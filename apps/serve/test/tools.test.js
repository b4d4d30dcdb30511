import { readFileSync, statSync, symlinkSync } from 'node:fs'
import { needsPosix, readPids, remoteServer, stdioServer } from '@mcpmoor/testkit'
import { manualClock } from '@mcpmoor/testkit/manual-clock'
import { describe, expect, test, vi } from 'vitest'
import { namesOf, NO_SEARCH, overHttp, overStdio, textOf } from './serving.js'

const tool = (name, more) => ({ name, description: `About ${name}`, inputSchema: { type: 'object' }, ...more })
const offering = (...tools) => stdioServer('--no-builtins', '--tools', tools)
const listed = async (client) => namesOf((await client.request('tools/list')).result)
const FOR_CALLS = ['read_result', 'search_result', 'background_task']
const OWN = [...FOR_CALLS, 'list_resources', 'read_resource']
const SEARCHING = ['search_tools', 'call_tool', 'call_readonly_tool', 'run_script', ...OWN]

describe('what is listed', () => {
  const servers = {
    a: offering(tool('one'), tool('pinned', { _meta: { 'anthropic/alwaysLoad': true } })),
    b: { ...offering(tool('two.x')), alwaysLoad: true },
  }
  const ALL = ['a__one', 'a__pinned', 'b__two_x', ...OWN]

  test.each([
    [{ env: { MCP_CONNECTION_NONBLOCKING: '0' } }, [...SEARCHING, 'a__pinned', 'b__two_x']],
    [{ env: NO_SEARCH }, ALL],
    [{ env: { ENABLE_TOOL_SEARCH: 'auto' } }, ALL],
    [{ settings: { permissions: { deny: ['ToolSearch'] } } }, ALL],
    [{ env: NO_SEARCH, servers: ['a'], bareNames: true }, ['one', 'pinned', ...FOR_CALLS]],
  ])('under %j', async (options, names) => {
    expect(await listed(await overStdio(servers, options))).toEqual(names)
  })

  test('the built-in tools count as a server for going without a prefix', async () => {
    const options = { env: NO_SEARCH, bareNames: true, shell: true }
    expect(await listed(await overStdio({}, options))).toEqual(['shell', ...FOR_CALLS])
    await expect(overStdio({ a: servers.a }, options)).rejects.toThrow('only when one server is served')
  })

  test('a silent server holds the first list for 5 s, and its tools are announced when it wakes', async () => {
    const clock = manualClock()
    let wake
    const woken = new Promise((resolve) => (wake = resolve))
    const slow = await remoteServer({
      type: 'ws',
      methods: { 'tools/list': () => woken.then(() => ({ tools: [tool('late')] })) },
    })
    const client = await overStdio({ a: offering(tool('one')), slow: slow.entry }, { clock, env: NO_SEARCH })
    expect(textOf(await client.call('a__one'))).toBe('{}')
    const first = listed(client)
    await expect.poll(clock.waits).toContain(5000)
    clock.advance(5000)
    await client.hello
    expect(await first).toEqual(['a__one', ...OWN, 'wait_for_servers'])
    const waiting = client.call('wait_for_servers')
    wake()
    expect(textOf(await waiting)).toBe('2 tools are available.')
    clock.advance(100)
    await expect.poll(() => client.heard('notifications/tools/list_changed')).toHaveLength(1)
    expect(await listed(client)).toContain('slow__late')
  })

  test.each(['ENABLE_TOOL_SEARCH', 'MAX_MCP_OUTPUT_TOKENS'])(
    'a slip in %s while running keeps the earlier settings, and new rules still apply',
    async (name) => {
      const warn = vi.fn()
      const client = await overStdio({ a: offering(tool('one'), tool('two')) }, { warn, settings: { env: NO_SEARCH } })
      await listed(client)
      const env = { ...NO_SEARCH, [name]: 'tru' }
      client.box.write('~/.claude/settings.json', { env, permissions: { deny: ['mcp__a__two'] } })
      await client.gateway.apply(await client.plan())
      await expect.poll(() => client.heard('notifications/tools/list_changed')).not.toEqual([])
      await expect.poll(() => listed(client)).toEqual(['a__one', ...OWN])
      expect(warn).toHaveBeenCalledWith(expect.stringContaining(`the earlier settings are kept: ${name}`))
    },
  )

  test('a search stays within the limit of a result, and names the hits that had no room', async () => {
    const inputSchema = { type: 'object', properties: { x: { description: 'long words '.repeat(2000) } } }
    const servers = { a: offering(tool('note'), tool('note_vast', { inputSchema }), tool('note_small')) }
    const client = await overStdio(servers, { env: { MAX_MCP_OUTPUT_TOKENS: '1000' } })
    const search = async (query) => (await client.call('search_tools', { query })).structuredContent
    const found = await search('note')
    expect([namesOf(found), found.omitted]).toEqual([
      ['a__note', 'a__note_small'],
      expect.stringContaining('a__note_vast'),
    ])
    expect(namesOf(await search('a__note_vast'))).toEqual(['a__note_vast'])
  })

  test('a tool with a schema beyond repair is left out alone, and the model is told why', async () => {
    const bad = tool('bad', { inputSchema: { type: 'object', properties: { x: { type: 'no-such-type' } } } })
    const client = await overStdio({ a: offering(bad, tool('good')) }, { env: NO_SEARCH })
    expect(await listed(client)).toEqual(['a__good', ...OWN])
    expect((await client.request('tools/call', { name: 'a__bad' })).error.message).toMatch(
      /a__bad is left out because .*meta-schema|left out because/,
    )
  })

  test.each(['openai', 'gemini'])('the %s profile can still pass any arguments through call_tool', async (profile) => {
    const client = await overStdio(
      { a: offering(tool('one', { inputSchema: { type: 'object', properties: { n: { type: 'integer' } } } })) },
      { profile },
    )
    const { tools } = (await client.request('tools/list')).result
    expect(namesOf({ tools })).toEqual(SEARCHING)
    expect(textOf(await client.call('call_tool', { name: 'a__one', arguments: '{"n":12345678901234567890}' }))).toBe(
      '{"n":12345678901234567890}',
    )
  })
})

describe('calls', () => {
  test('unknown fields and big numbers pass both ways, under either form of the name', async () => {
    const client = await overStdio({ s: stdioServer(), t: stdioServer() })
    const params =
      '{"name":"mcp__s__raw_request","arguments":{"n":12345678901234567890},"later":1.0,"_meta":{"trace":98765432109876543210}}'
    const received = textOf((await client.request('tools/call', params)).result)
    for (const part of ['"arguments":{"n":12345678901234567890}', '"later":1.0', '"trace":98765432109876543210'])
      expect(received).toContain(part)
    const json = '{"content":[],"future":{"n":98765432109876543210,"x":1.0}}'
    expect((await client.request('tools/call', { name: 's__raw_result', arguments: { json } })).line).toContain(json)
    client.write('{"jsonrpc":"2.0","id":12345678901234567890,"method":"ping"}')
    await expect.poll(() => client.lines.map(({ line }) => line).join()).toContain('"id":12345678901234567890')
  })

  test('a renamed property, and an object sent as text, reach the server as it wants them', async () => {
    const inputSchema = { type: 'object', properties: { 'filter[name]': { type: 'object' } } }
    const client = await overStdio({ a: offering(tool('one', { inputSchema })) })
    const [found] = (await client.call('search_tools', { query: 'a__one' })).structuredContent.tools
    const [name] = Object.keys(found.inputSchema.properties)
    expect(name).toMatch(/^[\w.-]+$/)
    expect(textOf(await client.call('call_tool', { name: found.name, arguments: { [name]: '{"x":1}' } }))).toBe(
      '{"filter[name]":{"x":1}}',
    )
  })

  test.each([
    [{ name: 's__counter', args: { only: 'mine' } }, '"args" is out of place'],
    [{ name: 's__counter', arguments: {}, only: 'mine' }, '"only" is out of place'],
    [{ name: 'read_result', arguments: { id: 'x' } }, 'call it directly'],
  ])('call_tool with %j runs nothing, and says why', async (args, words) => {
    const client = await overStdio({ s: stdioServer() })
    const result = await client.call('call_tool', args)
    expect([result.isError, textOf(result)]).toEqual([true, expect.stringContaining(words)])
    expect(textOf(await client.call('call_tool', { name: 's__counter', arguments: null, args: null }))).toBe('1')
  })

  test('call_readonly_tool refuses a tool that may write', async () => {
    const client = await overStdio({
      a: offering(tool('look', { annotations: { readOnlyHint: true } }), tool('touch')),
    })
    expect(textOf(await client.call('call_readonly_tool', { name: 'a__look' }))).toBe('{}')
    expect(await client.call('call_readonly_tool', { name: 'a__touch' })).toMatchObject({ isError: true })
  })

  test('a denied, hidden, unapproved or unserved tool cannot be reached by any route', async () => {
    const read = (name) => tool(name, { annotations: { readOnlyHint: true } })
    const recorded = stdioServer(
      '--no-builtins',
      '--record',
      'seen',
      '--pidfile',
      'pids',
      '--tools',
      ['denied', 'hidden', 'open'].map(read),
    )
    const client = await overStdio(
      { a: { ...recorded, excludeTools: ['hid*'] }, other: recorded },
      {
        servers: ['a', 'repo'],
        settings: { permissions: { deny: ['mcp__a__denied'] } },
        files: { '.mcp.json': { mcpServers: { repo: recorded } } },
      },
    )
    for (const short of ['a__denied', 'a__hidden', 'repo__open', 'other__open', 'denied']) {
      for (const name of [short, `mcp__${short}`]) {
        const direct = await client.request('tools/call', { name })
        expect(direct.error ?? direct.result.isError).toBeTruthy()
        for (const via of ['call_tool', 'call_readonly_tool'])
          expect((await client.call(via, { name })).isError).toBe(true)
        const { tools } = (await client.call('search_tools', { query: name })).structuredContent
        expect(tools.filter((found) => found.name !== 'a__open')).toEqual([])
      }
    }
    expect(textOf(await client.call('repo__open'))).toContain('ask the user to press approve for repo')
    expect(client.box.read('seen')).not.toContain('tools/call')
    expect(readPids(client.box.at('pids'))).toHaveLength(1)
  })

  test('the workspace tools cannot rewrite the rules, by any path', async () => {
    needsPosix('symbolic links')
    const rules = { permissions: { deny: ['mcp__s__counter'] } }
    const client = await overStdio({ s: stdioServer() }, { workspace: true, files: { '.claude/settings.json': rules } })
    const { box, call } = client
    symlinkSync(box.at('.claude'), box.at('link'))
    box.write('~/.claude/settings.json', { permissions: { additionalDirectories: [box.home] } })
    const plan = await client.plan()
    await client.gateway.apply(plan)
    const own = ['.claude/settings.json', 'link/settings.json', '.claude/Settings.local.json', '.mcp.json']
    for (const path of [...own, box.at('~/.claude.json'), `${plan.folders.state}/new.json`])
      expect(textOf(await call('workspace__write', { path, content: '{}' })), path).toContain('configures this gateway')
    await call('workspace__edit', { path: own[0], old_string: 'deny', new_string: 'allow' })
    expect(JSON.parse(textOf(await call('workspace__read', { path: own[0] })))).toEqual(rules)
    for (const path of ['.claude/notes.md', box.at('~/notes.md')])
      expect(textOf(await call('workspace__write', { path, content: 'hi' }))).toContain('Wrote 2 bytes')
  })

  test.each(['v1', 'modern'])(
    'a call that needs a yes asks the %s client, and is refused if it cannot be asked',
    async (kind) => {
      const { connect } = await overHttp(
        { s: stdioServer() },
        { settings: { permissions: { ask: ['mcp__s__counter'] } } },
      )
      expect(textOf(await (await connect(kind)).call('s__counter'))).toContain('nobody to ask')
      const answer = vi
        .fn()
        .mockReturnValueOnce({ action: 'decline' })
        .mockReturnValue({ action: 'accept', content: {} })
      const client = await connect(kind, { 'elicitation/create': answer })
      expect(textOf(await client.call('s__counter'))).toContain('not approved')
      expect(textOf(await client.call('call_tool', { name: 's__counter' }))).toBe('1')
    },
  )

  test('search names the servers that failed or need sign-in, and brings late instructions once', async () => {
    const locked = await remoteServer({ type: 'http', intercept: (_, res) => res.writeHead(401).end() })
    const client = await overStdio({ broken: stdioServer('--fail', 'no database'), locked: locked.entry })
    const { tools, unavailable } = (await client.call('search_tools', { query: 'anything' })).structuredContent
    expect(tools).toEqual([])
    expect(unavailable).toEqual([
      expect.stringContaining('no database'),
      expect.stringContaining('ask the user to press sign-in for locked'),
    ])

    client.box.configure({ s: stdioServer('--instructions', 'x'.repeat(3000)) })
    await client.gateway.apply(await client.plan())
    const search = async () => (await client.call('search_tools', { query: 'echo', limit: 1 })).structuredContent
    expect((await search()).instructions.s).toHaveLength(2048)
    expect(await search()).toEqual({
      tools: [expect.objectContaining({ name: 's__echo', server: 's', tool: 'echo' })],
      more: expect.any(Array),
    })
  })
})

describe('a large result', () => {
  test('is saved whole, and can be paged and searched by its own client alone', async () => {
    const { connect } = await overHttp({ s: stdioServer() }, { env: { MAX_MCP_OUTPUT_TOKENS: '2000' } })
    const [client, stranger] = [await connect(), await connect()]
    const text = `${'plain words 日本語 '.repeat(3000)}NEEDLE`
    const preview = textOf(await client.call('s__echo', { text }))
    const id = /"id": ?"(\w+)"/.exec(preview)[1]
    const file = /\/\S+\.txt/.exec(preview)[0]
    expect(preview.length).toBeLessThan(text.length / 4)
    expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o077]).toEqual([text, 0])

    let pages = ''
    for (let offset = 0; offset !== undefined;) {
      const { content } = await client.call('read_result', { id, offset })
      pages += content[0].text
      offset = JSON.parse(content[1].text).nextOffset
    }
    expect(pages).toBe(text)
    expect((await client.call('search_result', { id, query: 'needle' })).structuredContent.matches).toHaveLength(1)
    for (const name of ['read_result', 'search_result'])
      expect((await stranger.call(name, { id, query: 'a' })).isError).toBe(true)
  })

  test("passes whole under a tool's own higher limit", async () => {
    const result = { content: [{ type: 'text', text: 'word '.repeat(4000) }] }
    const servers = { a: offering(tool('wide', { result, _meta: { 'anthropic/maxResultSizeChars': 30_000 } })) }
    expect(await (await overStdio(servers, { env: { MAX_MCP_OUTPUT_TOKENS: '1000' } })).call('a__wide')).toEqual(result)
  })
})

describe('a long call', () => {
  async function running(name, args, options) {
    const clock = manualClock()
    let finish
    const finished = new Promise((resolve) => (finish = resolve))
    const server = await remoteServer({ type: 'ws', tools: [tool('slow', { run: () => finished })] })
    const client = await overStdio({ s: server.entry }, { clock, ...options })
    await client.hello
    const answer = vi.fn()
    void client.call(name, args).then(answer)
    await expect.poll(() => server.messages.some(({ method }) => method === 'tools/call')).toBe(true)
    const task = (action, id) => client.call('background_task', { action, id })
    const moved = async () => (
      await expect.poll(() => answer).toHaveBeenCalled(),
      /task_[\w-]+/.exec(textOf(answer.mock.lastCall[0]))[0]
    )
    return { clock, client, server, finish, answer, task, moved }
  }

  test('becomes a task after 2 minutes, which can be listed and awaited', async () => {
    const { clock, finish, task, moved } = await running('s__slow')
    clock.advance(120_000)
    const id = await moved()
    expect((await task('list')).structuredContent.tasks).toEqual([
      { id, tool: 's__slow', status: 'running', seconds: 120 },
    ])
    const waiting = task('wait', id)
    finish({ content: [{ type: 'text', text: 'at last' }] })
    expect(textOf(await waiting)).toBe('at last')
  })

  test('is cancelled at the server when its task is stopped', async () => {
    const { clock, server, task, moved } = await running('s__slow')
    clock.advance(120_000)
    expect((await task('stop', await moved())).structuredContent.status).toBe('stopped')
    await expect.poll(() => server.messages.at(-1).method).toBe('notifications/cancelled')
  })

  test('stays in the foreground while a person is being asked', async () => {
    const { clock, client, answer } = await running('s__elicit', {}, { capabilities: { elicitation: {} } })
    await expect.poll(() => client.heard('elicitation/create')).toHaveLength(1)
    clock.advance(3_600_000)
    client.write({ id: client.heard('elicitation/create')[0].id, result: { action: 'decline' } })
    await expect.poll(() => answer.mock.lastCall?.[0].content[0].text).toBe('{"action":"decline"}')
  })

  test('stays in the foreground when background tasks are off', async () => {
    const { clock, finish, answer } = await running(
      's__slow',
      {},
      { env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' } },
    )
    clock.advance(200_000)
    finish({ content: [] })
    await expect.poll(() => answer).toHaveBeenCalledWith({ content: [] })
  })
})
