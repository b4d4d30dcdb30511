import { pathToFileURL } from 'node:url'
import { closeAfterTest, filesystemServer, remoteServer, sandbox, stdioServer, until } from '@mcpmoor/testkit'
import { modernHttpServer } from '@mcpmoor/testkit/modern-server'
import { describe, expect, test } from 'vitest'
import { CAPABILITIES, envelope, post, scriptedModernServer, send } from './modern.js'
import { NO_SEARCH, overHttp, overStdio, textOf } from './serving.js'

const FORM = { message: 'Colour?', requestedSchema: { type: 'object', properties: {} } }

describe('capabilities', () => {
  const telling = () =>
    scriptedModernServer({ tools: {} }, ({ method, params }) => {
      if (method === 'tools/list')
        return { tools: ['told', 'ask'].map((name) => ({ name, inputSchema: { type: 'object' } })) }
      if (params.name === 'ask')
        return { resultType: 'input_required', inputRequests: { a: { method: 'elicitation/create', params: FORM } } }
      return { content: [], structuredContent: params._meta[CAPABILITIES] }
    })

  test.for([{}, { elicitation: { url: {} } }, { sampling: { tools: {} } }])(
    'a server is told %o and no more',
    async (own) => {
      const servers = { s: (await telling()).entry }
      const params = { name: 's__told', _meta: envelope(own) }
      const { body } = await post((await overHttp(servers)).gateway, 'tools/call', params)
      expect(body.result.structuredContent).toEqual({ ...own, roots: {} })
      const { request } = await overStdio(servers, { capabilities: { elicitation: {} } })
      expect((await request('tools/call', params)).result.structuredContent).toEqual({ ...own, roots: {} })
    },
  )

  test.for([{ name: 's__ask' }, { name: 'call_tool', arguments: { name: 's__ask' } }])(
    'a question that the client cannot answer is status 400 and names the capability: $name',
    async (params) => {
      const { gateway } = await overHttp({ s: (await telling()).entry })
      expect(await post(gateway, 'tools/call', params)).toMatchObject({
        status: 400,
        body: { error: { code: -32021, data: { requiredCapabilities: { elicitation: { form: {} } } } } },
      })
    },
  )
})

test.for([
  [{}, 's__elicit', '"s" asks: Colour?'],
  [{ bareNames: true }, 'elicit', 'Colour?'],
])('with %o, the question of %s reads %s', async ([options, name, message]) => {
  const { connect } = await overHttp({ s: stdioServer() }, options)
  const asked = []
  const client = await connect('v1', {
    'elicitation/create': (params) => (asked.push(params.message), { action: 'decline' }),
  })
  await client.call(name, { params: FORM })
  expect(asked).toEqual([message])
})

describe('a server that wants a URL opened first', () => {
  async function paying(answers) {
    const elicitations = [{ mode: 'url', elicitationId: 'e', message: 'Connect', url: 'https://pay.invalid/?code=1' }]
    let calls = 0
    const call = () => {
      if (calls++ === 0) throw { code: -32042, message: 'Connect first', data: { elicitations } }
      return { content: [{ type: 'text', text: 'paid' }] }
    }
    const server = await closeAfterTest(remoteServer({ type: 'http', methods: { 'tools/call': call } }))
    const client = await (await overHttp({ s: server.entry })).connect('modern', answers)
    return { pay: () => client.call('call_tool', { name: 's__echo' }), calls: () => calls }
  }

  test('has the person asked, and is then called again', async () => {
    const asked = []
    const { pay } = await paying({ 'elicitation/create': (params) => (asked.push(params), { action: 'accept' }) })
    expect(textOf(await pay())).toBe('paid')
    expect(asked).toEqual([{ mode: 'url', message: '"s" asks: Connect', url: 'https://pay.invalid/?code=1' }])
  })

  test('is not called again when the person declines', async () => {
    const { pay, calls } = await paying({ 'elicitation/create': () => ({ action: 'decline' }) })
    expect((await pay()).isError).toBe(true)
    expect(calls()).toBe(1)
  })

  test('names the capability that a client lacks', async () => {
    await expect((await paying({})).pay()).rejects.toMatchObject({ code: -32021 })
  })
})

describe('roots', () => {
  const _meta = envelope({ roots: {} })
  /** Calls a tool, and gives `folder` whenever roots are asked for. */
  async function callWith({ request }, folder, name) {
    const roots = [{ uri: pathToFileURL(folder).href }]
    let { result } = await request('tools/call', { name, _meta })
    let rounds = 0
    for (; result.resultType === 'input_required'; rounds++) {
      const inputResponses = Object.fromEntries(Object.keys(result.inputRequests).map((key) => [key, { roots }]))
      ;({ result } = await request('tools/call', { name, _meta, inputResponses, requestState: result.requestState }))
    }
    return { text: textOf(result), rounds }
  }

  test('reach a server that read its roots as it started, and are not asked for on each call', async () => {
    const editor = sandbox().project
    const client = await overStdio({ files: filesystemServer() })
    await (await client.gateway.host).settled()
    const list = () => callWith(client, editor, 'files__list_allowed_directories')
    expect((await list()).text).toContain(editor)
    expect((await list()).rounds).toBe(0)
  })

  test('are asked for anew when a server asks', async () => {
    const client = await overStdio({ s: stdioServer() })
    const [first, second] = [sandbox().project, sandbox().project]
    expect((await callWith(client, first, 's__roots')).text).toContain(pathToFileURL(first).href)
    expect((await callWith(client, second, 's__roots')).text).toContain(pathToFileURL(second).href)
  })
})

test('with channels, a client that probes is turned to the revision that has them', async () => {
  const { request } = await overStdio({ s: stdioServer() }, { channels: ['s'] })
  const { error } = await request('server/discover', { _meta: envelope() })
  expect(error.data.supported).not.toContain('2026-07-28')
})

test.for([
  ['a log level', { _meta: { ...envelope(), 'io.modelcontextprotocol/logLevel': 'loud' } }],
  ['a cursor past the end', { _meta: envelope(), cursor: '999' }],
])('%s that is invalid is refused', async ([, params]) => {
  const { request } = await overStdio({ s: stdioServer() })
  expect((await request('tools/list', params)).error.code).toBe(-32602)
})

test('a header for an argument is required once the client has been shown the tool', async () => {
  const server = await closeAfterTest(modernHttpServer())
  const { gateway } = await overHttp({ s: server.entry }, { env: NO_SEARCH })
  const call = (headers) => post(gateway, 'tools/call', { name: 's__regional', arguments: { region: 'eu' } }, headers)
  expect((await call()).status).toBe(200)
  await post(gateway, 'tools/list')
  expect(await call()).toMatchObject({ status: 400, body: { error: { code: -32020 } } })
  expect((await call({ 'mcp-param-region': 'eu' })).status).toBe(200)
})

describe('a stream gets its closing result when the gateway ends', () => {
  const params = { notifications: { toolsListChanged: true }, _meta: envelope() }

  test('on stdio', async () => {
    const { request, heard, gateway } = await overStdio({})
    const answer = request('subscriptions/listen', params)
    await until(() => heard('notifications/subscriptions/acknowledged').length > 0)
    await gateway.close()
    expect((await answer).result._meta['io.modelcontextprotocol/subscriptionId']).toBe(answer.id)
  })

  test('over HTTP', async () => {
    const { gateway } = await overHttp({})
    const response = await send(gateway, 'subscriptions/listen', params)
    await gateway.close()
    expect(await response.text()).toContain('"resultType":"complete"')
  })
})
