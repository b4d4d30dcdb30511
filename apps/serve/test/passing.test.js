import { pathToFileURL } from 'node:url'
import { closeAfterTest, remoteServer, stdioServer } from '@mcpmoor/testkit'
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
    const [a, b] = [await connect(kind, first), await connect(kind, second)]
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
