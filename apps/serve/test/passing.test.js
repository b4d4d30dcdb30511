import { pathToFileURL } from 'node:url'
import { closeAfterTest, remoteServer, stdioServer } from '@mcpmoor/testkit'
import { manualClock } from '@mcpmoor/testkit/manual-clock'
import { modernHttpServer } from '@mcpmoor/testkit/modern-server'
import { CLIENT_KINDS } from '@mcpmoor/testkit/sdk-clients'
import { describe, expect, test, vi } from 'vitest'
import { overHttp, overStdio, textOf } from './serving.js'

const answering = (name) => ({
  'elicitation/create': vi.fn(() => ({ action: 'accept', content: { name } })),
  'sampling/createMessage': vi.fn(() => ({ role: 'assistant', model: 'm', content: { type: 'text', text: name } })),
})

describe.each(CLIENT_KINDS)('two %s clients on one HTTP gateway', (kind) => {
  test('each get their own questions and progress, when the server says whose they are', async () => {
    const { connect } = await overHttp({ s: (await remoteServer({ type: 'http', reply: 'sse' })).entry })
    await Promise.all(
      ['Ada', 'Bo'].map(async (name, index) => {
        const client = await connect(kind, answering(name))
        const onprogress = vi.fn()
        const calls = [
          client.call('s__elicit'),
          client.call('s__sample'),
          client.call('s__sleep', { ms: 300, steps: 3 + index }, { onprogress }),
        ]
        const [elicited, sampled] = await Promise.all(calls)
        expect([JSON.parse(textOf(elicited)).content.name, JSON.parse(textOf(sampled)).content.text]).toEqual([
          name,
          name,
        ])
        expect(new Set(onprogress.mock.calls.map(([{ total }]) => total))).toEqual(new Set([3 + index]))
      }),
    )
  })

  test('are not guessed between when it does not, and one cannot cancel the other', async () => {
    const server = await remoteServer({ type: 'ws' })
    const { connect } = await overHttp({ s: server.entry })
    const [first, second] = [answering('Ada'), answering('Bo')]
    const [a, b] = [await connect(kind, first, { name: 'one' }), await connect(kind, second, { name: 'two' })]
    const running = async () => JSON.parse(textOf(await b.call('s__state'))).running
    const stops = [a, b].map((client) => {
      const stop = new AbortController()
      client.call('s__sleep', { ms: 1e6 }, { signal: stop.signal }).catch(() => {})
      return stop
    })
    await expect.poll(running).toBe(2)
    expect(textOf(await b.call('s__elicit'))).toContain('several clients')
    stops[0].abort()
    await expect.poll(running).toBe(1)
    for (const answers of [first, second]) expect(answers['elicitation/create']).not.toHaveBeenCalled()
  })

  test('can use a server of revision 2026-07-28', async () => {
    const { connect } = await overHttp({ s: (await closeAfterTest(modernHttpServer())).entry })
    const client = await connect(kind, answering('Ada'))
    expect(textOf(await client.call('s__greet'))).toBe('Hello Ada')
    expect(textOf(await client.call('s__regional', { region: 'north' }))).toBe('north')
    expect((await client.call('s__list')).structuredContent).toEqual(kind === 'modern' ? [1, 2] : { result: [1, 2] })
    expect((await client.readResource({ uri: 'modern://note' })).contents[0].text).toBe('a note')
  })
})

test("a log message reaches only the client that caused it, at that client's level", async () => {
  const { connect } = await overHttp({ s: stdioServer() })
  const [a, b] = [await connect(), await connect()]
  await a.setLoggingLevel('warning')
  for (const level of ['info', 'error']) await a.call('s__log', { text: `a ${level}`, level })
  await b.call('s__log', { text: 'b info' })
  expect([a, b].map((client) => client.heardOf('message').map(({ data }) => data))).toEqual([['a error'], ['b info']])
})

test('resources keep their URIs unless two servers share one, and updates reach subscribers alone', async () => {
  const own = {
    'resources/list': () => ({
      resources: [
        { uri: 'test://greeting', name: 'g' },
        { uri: 'own://one', name: 'o' },
      ],
    }),
    'resources/templates/list': () => ({ resourceTemplates: [] }),
    'resources/read': ({ uri }) => ({ contents: [{ uri, text: 'from b' }] }),
  }
  const [a, b] = [await remoteServer({ type: 'ws' }), await remoteServer({ type: 'ws', methods: own })]
  const { connect } = await overHttp({ a: a.entry, b: b.entry })
  const [client, other, modern] = [await connect(), await connect(), await connect('modern')]
  expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual([
    'mcpmoor:a:test://greeting',
    'test://pixel',
    'mcpmoor:b:test://greeting',
    'own://one',
  ])
  for (const uri of ['mcpmoor:b:test://greeting', '@b:test://greeting', 'own://one', 'own://unlisted']) {
    expect((await client.readResource({ uri })).contents).toEqual([{ uri, text: 'from b' }])
  }
  expect((await client.readResource({ uri: 'test://items/7' })).contents[0].text).toContain('7')
  await expect(client.readResource({ uri: 'test://greeting' })).rejects.toThrow('several servers')

  const uri = 'mcpmoor:a:test://greeting'
  await client.subscribeResource({ uri })
  await modern.listen({ resourceSubscriptions: [uri] })
  await expect
    .poll(
      () => (
        a.notify('notifications/resources/updated', { uri: 'test://greeting' }),
        client.heardOf('resources/updated')[0]
      ),
    )
    .toEqual({ uri })
  await expect.poll(() => modern.heardOf('resources/updated')[0]?.uri).toBe(uri)
  expect(other.heardOf('resources/updated')).toEqual([])
})

test('prompts and their completions go to the right server', async () => {
  const client = await (await overHttp({ a: stdioServer('--tools-only'), b: stdioServer() })).connect()
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(['b__plain', 'b__greet'])
  expect(
    (await client.getPrompt({ name: 'mcp__b__greet', arguments: { name: 'Ada' } })).messages[0].content.text,
  ).toContain('Ada')
  const asked = { ref: { type: 'ref/prompt', name: 'b__greet' }, argument: { name: 'name', value: 'al' } }
  expect((await client.complete(asked)).completion.values).toEqual(['alice', 'alex'])
  await expect(client.getPrompt({ name: 'b__gret' })).rejects.toThrow('did you mean "b__greet"?')
})

test("a stdio client's roots join the host's, and an HTTP client's do not", async () => {
  const roots = [{ uri: 'file:///from/client' }]
  const urisIn = (result) => JSON.parse(textOf(result)).roots.map(({ uri }) => uri)
  const stdio = await overStdio({ s: stdioServer() }, { capabilities: { roots: {} } })
  await expect.poll(() => stdio.heard('roots/list')).toHaveLength(1)
  stdio.write({ id: stdio.heard('roots/list')[0].id, result: { roots } })
  await expect
    .poll(async () => urisIn(await stdio.call('s__roots')))
    .toEqual([pathToFileURL(stdio.box.project).href, roots[0].uri])

  const { connect, box } = await overHttp({ s: stdioServer() })
  expect(urisIn(await (await connect('v1', { 'roots/list': () => ({ roots }) })).call('s__roots'))).toEqual([
    pathToFileURL(box.project).href,
  ])
})

test('a channel message passes only from a server that declares the channel and is named', async () => {
  const declaring = stdioServer('--capabilities', { tools: {}, experimental: { 'claude/channel': {} } })
  const client = await overStdio(
    { named: declaring, unnamed: declaring, undeclared: stdioServer() },
    { channels: ['server:named', 'undeclared'] },
  )
  expect(client.hello.capabilities.experimental).toEqual({ 'claude/channel': {} })
  for (const server of ['unnamed', 'undeclared', 'named']) {
    await client.call(`${server}__notify`, {
      method: 'notifications/claude/channel',
      params: { content: 'ping', meta: { server: 'forged' } },
    })
  }
  expect(client.heard('notifications/claude/channel').map(({ params }) => params)).toEqual([
    { content: 'ping', meta: { server: 'named' } },
  ])
})

test.each([
  ['not json', -32700],
  ['{"jsonrpc":"2.0","id":"x","method":"constructor"}', -32601],
  ['{"jsonrpc":"2.0","id":"x","method":"tools/call"}', -32602],
  ['{"jsonrpc":"2.0","id":"x","method":"tools/call","params":[1]}', -32600],
  ['{"jsonrpc":"2.0","id":"x","method":"tools/call","params":{"name":"s__echo","requestState":"guess"}}', -32602],
  [
    '{"jsonrpc":"2.0","id":"x","method":"tools/list","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"1999"}}}',
    -32022,
  ],
])('the line %s gets error %i, and the gateway goes on', async (line, code) => {
  const client = await overStdio({})
  client.write(line)
  await expect.poll(() => client.lines.at(-1).error?.code).toBe(code)
  expect((await client.request('ping')).result).toEqual({})
})

test('a client that stops reading holds the servers back, and then gets every answer', async () => {
  const client = await overStdio({ s: stdioServer() }, { env: { MAX_MCP_OUTPUT_TOKENS: '100000000' } })
  await client.call('s__echo', { text: 'up' })
  client.reader.pause()
  const size = 2_000_000
  const calls = Array.from({ length: 30 }, () => client.call('s__big', { size }))
  await expect.poll(() => client.input.isPaused()).toBe(true)
  expect(client.output.writableLength).toBeLessThan(8 * size)
  client.reader.resume()
  expect((await Promise.all(calls)).map((result) => textOf(result).length)).toEqual(Array(30).fill(size))
})

test.each(CLIENT_KINDS)(
  "one server's loosely written prompts and resources do not cost a %s client its lists",
  async (kind) => {
    const loose = { title: null, description: null, icons: null, _meta: null }
    const annotations = { audience: ['user'], priority: 5, lastModified: '2030-01-02T03:04:05' }
    const methods = {
      'prompts/list': () => ({
        prompts: [
          { name: 'p', ...loose, arguments: [{ name: 'a', description: null, required: null }, {}] },
          { name: 'q', arguments: null },
        ],
      }),
      'resources/list': () => ({ resources: [{ uri: 'odd://a', ...loose, mimeType: null, size: '7', annotations }] }),
      'resources/templates/list': () => ({ resourceTemplates: [{ uriTemplate: 'odd://{x}', name: null, ...loose }] }),
    }
    const odd = await remoteServer({ type: 'ws', methods })
    const client = await (await overHttp({ odd: odd.entry })).connect(kind)
    expect((await client.listPrompts()).prompts).toEqual([
      { name: 'odd__p', arguments: [{ name: 'a' }] },
      { name: 'odd__q' },
    ])
    expect((await client.listResources()).resources).toEqual([
      { uri: 'odd://a', name: 'odd://a', annotations: { audience: ['user'] } },
    ])
    expect((await client.listResourceTemplates()).resourceTemplates).toEqual([
      { uriTemplate: 'odd://{x}', name: 'odd://{x}' },
    ])
  },
)

test('a link leads to the server that gave it, unless that has no resources or another lists the URI', async () => {
  const holding = (text, resources) => ({
    'resources/list': () => ({ resources }),
    'resources/templates/list': () => ({ resourceTemplates: [{ uriTemplate: `doc://${text}/{id}`, name: 't' }] }),
    'resources/read': ({ uri }) => ({ contents: [{ uri, text }] }),
  })
  const a = await remoteServer({ type: 'ws', methods: holding('a', []) })
  const b = await remoteServer({ type: 'ws', methods: holding('b', [{ uri: 'doc://listed', name: 'l' }]) })
  const finder = stdioServer('--tools-only', '--capabilities', { tools: {} })
  const client = await overStdio({ a: a.entry, b: b.entry, finder })
  for (const [linker, uri, holder] of [
    ['a', 'doc://unlisted', 'a'],
    ['a', 'doc://listed', 'b'],
    ['finder', 'doc://b/7', 'b'],
  ]) {
    const json = JSON.stringify({ content: [{ type: 'resource_link', uri, name: 'n' }] })
    await client.call(`${linker}__raw_result`, { json })
    expect((await client.request('resources/read', { uri })).result.contents).toEqual([{ uri, text: holder }])
  }
})

test("a subscription outlasts a change to its server's entry, and can still be ended", async () => {
  const client = await overStdio({ s: stdioServer() })
  const uri = 'test://greeting'
  const subscribed = async () => JSON.parse(textOf(await client.call('s__state'))).subscriptions
  await client.request('resources/subscribe', { uri })
  client.box.configure({ s: stdioServer('--name', 'changed') })
  await client.gateway.apply(await client.plan())
  await expect.poll(subscribed).toEqual([uri])
  await client.gateway.apply(await client.plan())
  await client.call('s__notify', { method: 'notifications/resources/updated', params: { uri } })
  expect(client.heard('notifications/resources/updated')).toHaveLength(1)
  await client.request('resources/unsubscribe', { uri })
  expect(await subscribed()).toEqual([])
})

test.each([
  ['resource', (client) => client.readResource({ uri: 'test://greeting' })],
  ['prompt', (client) => client.getPrompt({ name: 's__plain' })],
])('a late log message reaches nobody once a second client has used a %s of that server', async (_, use) => {
  const server = await remoteServer({ type: 'ws' })
  const { connect } = await overHttp({ s: server.entry })
  const [a, b] = [await connect(), await connect()]
  await a.call('s__echo')
  await use(b)
  server.notify('notifications/message', { level: 'info', data: "b's business" })
  await a.subscribeResource({ uri: 'test://greeting' })
  server.notify('notifications/resources/updated', { uri: 'test://greeting' })
  await expect.poll(() => a.heardOf('resources/updated')).not.toEqual([])
  expect(a.heardOf('message')).toEqual([])
})

describe('a channel message that comes before the client listens is kept for it', () => {
  const capabilities = { tools: {}, experimental: { 'claude/channel': {} } }
  const push = (server) => server.notify('notifications/claude/channel', { content: 'early' })
  const early = { content: 'early', meta: { server: 's' } }

  test('on stdio', async () => {
    const methods = { 'tools/list': () => (push(server), { tools: [] }) }
    const server = await remoteServer({ type: 'ws', capabilities, methods })
    const client = await overStdio({ s: server.entry }, { channels: ['s'] })
    await expect.poll(() => client.heard('notifications/claude/channel').map(({ params }) => params)).toEqual([early])
  })

  test('over HTTP', async () => {
    let greeting
    const greeted = new Promise((resolve) => (greeting = resolve))
    const methods = { 'tools/list': () => greeted.then(() => (push(server), { tools: [] })) }
    const server = await remoteServer({ type: 'ws', capabilities, methods })
    const clock = manualClock()
    const { connect } = await overHttp({ s: server.entry }, { channels: ['s'], clock })
    const connecting = connect()
    await expect.poll(clock.waits).toContain(1500)
    greeting()
    const client = await connecting
    await expect.poll(() => client.heardOf('claude/channel')).toEqual([early])
  })
})

test.each(CLIENT_KINDS)('a URL to open reaches a %s client from a server that gives it no id', async (kind) => {
  const client = await (
    await overHttp({ s: stdioServer() })
  ).connect(kind, { 'elicitation/create': () => ({ action: 'accept' }) })
  const params = { mode: 'url', message: 'Sign in', url: 'https://example.com/in' }
  expect(textOf(await client.call('s__elicit', { params }))).toBe('{"action":"accept"}')
})

test.each([
  ['2024-11-05', ['text', 'resource'], 1],
  ['2025-03-26', ['text', 'audio'], 1],
  ['2025-06-18', ['resource_link', 'audio'], 0],
])('a client of revision %s gets only the kinds of content that it knows', async (protocolVersion, types, copies) => {
  const content = [
    { type: 'resource_link', uri: 'doc://a', name: 'a' },
    { type: 'audio', data: 'AAAA', mimeType: 'audio/wav' },
  ]
  const methods = { 'prompts/get': () => ({ messages: content.map((block) => ({ role: 'user', content: block })) }) }
  const client = await overStdio({ s: (await remoteServer({ type: 'ws', methods })).entry }, { protocolVersion })
  const through = async (result) => (await client.call('s__raw_result', { json: JSON.stringify(result) })).content
  const blocks = await through({ content })
  expect(blocks.map(({ type }) => type)).toEqual(types)
  expect(JSON.stringify(blocks)).toMatch(/doc:\/\/a.*AAAA/)
  const { messages } = (await client.request('prompts/get', { name: 's__plain' })).result
  expect(messages.map((message) => message.content)).toEqual(blocks)
  expect(await through({ content: [], structuredContent: { n: 1 } })).toEqual(
    Array(copies).fill({ type: 'text', text: '{"n":1}' }),
  )
})

test("tasks of two servers that chose one id stay apart, each under its tool's own limit", async () => {
  const task = { taskId: '1', status: 'working' }
  const _meta = { 'anthropic/maxResultSizeChars': 30_000 }
  const related = (taskId) => ({ 'io.modelcontextprotocol/related-task': { taskId } })
  const resultOf = (name, id) => ({ content: [{ type: 'text', text: `${name} `.repeat(5000) }], _meta: related(id) })
  const start = (name) =>
    remoteServer({
      type: 'ws',
      tools: [{ name: 'job', inputSchema: { type: 'object' }, _meta, result: { task } }],
      methods: { 'tasks/get': () => task, 'tasks/result': ({ taskId }) => resultOf(name, taskId) },
    })
  const servers = { a: await start('a'), b: await start('b') }
  const client = await overStdio({ a: servers.a.entry, b: servers.b.entry }, { env: { MAX_MCP_OUTPUT_TOKENS: '1000' } })
  const ask = async (method, params) => (await client.request(method, params)).result
  const ids = {}
  for (const name of ['a', 'b']) ids[name] = (await ask('tools/call', { name: `${name}__job`, task: {} })).task.taskId
  expect((await ask('tasks/list')).tasks.map(({ taskId }) => taskId)).toEqual(['1', 'mcpmoor:b:1'])
  for (const [name, taskId] of Object.entries(ids))
    expect(await ask('tasks/result', { taskId })).toEqual(resultOf(name, taskId))
  servers.b.notify('notifications/tasks/status', task)
  await expect.poll(() => client.heard('notifications/tasks/status')[0]?.params.taskId).toBe(ids.b)
})

test("a client's root on another machine leaves the workspace usable", async () => {
  const client = await overStdio({}, { workspace: true, capabilities: { roots: {} }, files: { 'a.txt': 'here' } })
  await expect.poll(() => client.heard('roots/list')).toHaveLength(1)
  client.write({ id: client.heard('roots/list')[0].id, result: { roots: [{ uri: 'file://elsewhere/a%2Fb' }] } })
  await client.request('ping')
  expect(textOf(await client.call('workspace__read', { path: 'a.txt' }))).toBe('here')
})
