import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { inProcess } from '@mcpmoor/host'
import { loadPlan } from '@mcpmoor/host/plan'
import { closeAfterTest, isAlive, sandbox, stdioServer } from '@mcpmoor/testkit'
import { manualClock } from '@mcpmoor/testkit/manual-clock'
import { CLIENT_KINDS, sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { exportJWK, generateKeyPair, SignJWT } from 'jose'
import { describe, expect, test, vi } from 'vitest'
import { createHandler } from '../src/index.ts'
import { namesOf, NO_SEARCH, overHttp, overStdio, textOf } from './serving.js'

async function listening(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1')
  await once(server, 'listening')
  closeAfterTest({ close: () => server.close().closeAllConnections() })
  return `http://127.0.0.1:${server.address().port}`
}

/** A gateway that takes JWTs. `as(subject, kind, answers)` gives a client of that user. */
async function withUsers(servers, options) {
  const { publicKey, privateKey } = await generateKeyPair('ES256')
  const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] })
  const issuer = await listening((_, response) => response.end(keys))
  const served = await overHttp(servers, { jwt: { issuer, jwksUrl: issuer, audience: 'gateway' }, ...options })
  const as = async (sub, kind, answers) => {
    const claims = { iss: issuer, aud: 'gateway', sub, team: `${sub}'s`, exp: Math.floor(Date.now() / 1000) + 600 }
    const token = await new SignJWT(claims).setProtectedHeader({ alg: 'ES256' }).sign(privateKey)
    return served.connect(kind, answers, { token })
  }
  return { ...served, as }
}

const accepting = (name) => ({ 'elicitation/create': vi.fn(() => ({ action: 'accept', content: { name } })) })

describe.each(CLIENT_KINDS)("a program's middleware, with %s clients", (kind) => {
  const onlyAdaEchoes = async (operation, { principal }, next) => {
    if (principal.id === 'ada') return next(operation)
    if (operation.name === 'echo') throw new Error('only Ada may echo')
    const result = await next(operation)
    if (operation.method !== 'tools/list') return result
    return { tools: result.value.tools.filter(({ name }) => name !== 'echo') }
  }

  test('gives two subjects different lists of tools', async () => {
    const { as } = await withUsers({ s: stdioServer() }, { middleware: [onlyAdaEchoes], env: NO_SEARCH })
    expect(namesOf(await (await as('ada', kind)).listTools())).toContain('s__echo')
    const others = namesOf(await (await as('bo', kind)).listTools())
    expect(others).toContain('s__pid')
    expect(others).not.toContain('s__echo')
  })

  test('shapes their searches, and records each refused call_tool with its user', async () => {
    const refused = []
    const audit = (operation, { principal, client }, next) =>
      next(operation).catch((error) => {
        refused.push(
          `${principal.id} of ${principal.claims.team} by ${client.info.name}: ${operation.server} ${operation.name}`,
        )
        throw error
      })
    const settings = { permissions: { deny: ['mcp__s__pid'] } }
    const { as } = await withUsers(
      { s: stdioServer(), t: stdioServer() },
      { middleware: [audit, onlyAdaEchoes], settings },
    )
    const [ada, bo] = [await as('ada', kind), await as('bo', kind)]
    expect(textOf(await ada.call('search_tools', { query: 'echo' }))).toContain('s__echo')
    expect(textOf(await bo.call('search_tools', { query: 'echo' }))).not.toContain('s__echo')
    await expect(bo.call('call_tool', { name: 's__echo' })).rejects.toThrow('only Ada may echo')
    await ada.call('call_tool', { name: 's__pid' })
    await ada.call('call_readonly_tool', { name: 's__counter' })
    await ada.call('call_tool', { name: 'nowhere' })
    await ada.getPrompt({ name: 'nothing' }).catch(() => {})
    expect(refused).toEqual([
      "bo of bo's by test: s echo",
      "ada of ada's by test: s pid",
      "ada of ada's by test: s counter",
      "ada of ada's by test:  nowhere",
      "ada of ada's by test:  nothing",
    ])
  })
})

test('middleware on stdio gets the capabilities and trace of the request, and no principal', async () => {
  const middleware = [vi.fn((operation, _, next) => next(operation))]
  const { request, gateway } = await overStdio({ s: stdioServer() }, { middleware, capabilities: { sampling: {} } })
  const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01'
  await request('tools/call', { name: 's__pid', _meta: { traceparent } })
  expect(middleware[0].mock.lastCall[1]).toMatchObject({
    principal: undefined,
    client: { info: { name: 'raw' }, capabilities: { sampling: {} } },
    trace: { traceparent },
  })
  expect((await gateway.host).status('s').state.status).toBe('connected')
})

describe('two subjects', () => {
  test('each have their own server, with its state and its questions', async () => {
    const { as, gateway } = await withUsers({ s: stdioServer() })
    const [ada, bo] = [await as('ada', 'v1', accepting('Ada')), await as('bo', 'v1', accepting('Bo'))]
    expect(textOf(await ada.call('s__counter'))).toBe('1')
    void ada.call('s__sleep', { ms: 1e6 }).catch(() => {})
    expect(textOf(await bo.call('s__counter'))).toBe('1')
    expect(textOf(await bo.call('s__elicit'))).toContain('Bo')
    expect(textOf(await (await as('ada', 'modern')).call('s__counter'))).toBe('2')
    const pid = Number(textOf(await bo.call('s__pid')))
    await gateway.close()
    expect(isAlive(pid)).toBe(false)
  })

  test("do not get what a server listed after the other's calls", async () => {
    const { as } = await withUsers({ s: stdioServer() }, { env: NO_SEARCH })
    const ada = await as('ada', 'v1')
    await ada.call('s__add_tool', { name: 'of_ada' })
    await expect.poll(async () => namesOf(await ada.listTools())).toContain('s__of_ada')
    expect(namesOf(await (await as('bo', 'v1')).listTools())).not.toContain('s__of_ada')
  })

  test("of a shared server get no question or log message that may be the other's", async () => {
    const { as } = await withUsers({ s: { ...stdioServer(), shared: true } })
    const answers = accepting('Bo')
    const [ada, bo] = [await as('ada', 'v1'), await as('bo', 'v1', answers)]
    expect(textOf(await ada.call('s__counter'))).toBe('1')
    expect(textOf(await bo.call('s__counter'))).toBe('2')
    await bo.call('s__log', { text: 'whose?' })
    expect(textOf(await bo.call('s__elicit'))).toContain('several clients')
    expect(answers['elicitation/create']).not.toHaveBeenCalled()
    expect(bo.heardOf('message')).toEqual([])
  })

  test('get their own questions from a server in this process that says whose they are', async () => {
    const asking = {
      async connect(end) {
        const calls = new Map()
        end.onmessage = ({ id, method, result }) => {
          if (method === 'initialize')
            end.send({ id, result: { protocolVersion: '2025-11-25', capabilities: { tools: {} } } })
          else if (method === 'tools/list')
            end.send({ id, result: { tools: [{ name: 'ask', inputSchema: { type: 'object' } }] } })
          else if (method === 'tools/call') {
            calls.set(`q${id}`, id)
            const params = { message: 'Who?', requestedSchema: { type: 'object', properties: {} } }
            end.send({ id: `q${id}`, method: 'elicitation/create', params }, { relatedRequestId: id })
          } else if (result)
            end.send({ id: calls.get(id), result: { content: [{ type: 'text', text: result.content.name }] } })
        }
      },
    }
    const { as } = await withUsers({}, { inProcess: { s: inProcess(asking) } })
    for (const name of ['ada', 'bo'])
      expect(textOf(await (await as(name, 'v1', accepting(name))).call('s__ask'))).toBe(name)
  })
})

describe("one user's clients", () => {
  test('can overlap calls that ask questions, without a session', async () => {
    const client = await (await overHttp({ s: stdioServer() })).connect('modern', accepting('Ada'))
    const results = await Promise.all([1, 2, 3, 4].map(() => client.call('s__elicit')))
    for (const result of results) expect(textOf(result)).toContain('Ada')
  })

  test('are not blocked for long by one that never comes back to its question', async () => {
    const clock = manualClock()
    const { connect, gateway } = await overHttp({ s: stdioServer() }, { clock })
    await gateway.host.settled()
    const silent = { 'elicitation/create': vi.fn(() => new Promise(() => {})) }
    void (await connect('modern', silent)).call('s__elicit').catch(() => {})
    await expect.poll(() => silent['elicitation/create']).toHaveBeenCalled()
    clock.advance(10_000)
    expect(textOf(await (await connect('v1', accepting('Bo'))).call('s__elicit'))).toContain('Bo')
  })

  test("get nothing that may be another's while its person is still thinking", async () => {
    const clock = manualClock()
    const { connect, gateway } = await overHttp({ s: stdioServer() }, { clock })
    await gateway.host.settled()
    const slow = { 'elicitation/create': vi.fn(() => new Promise(() => {})) }
    void (await connect('v1', slow)).call('s__elicit').catch(() => {})
    await expect.poll(() => slow['elicitation/create']).toHaveBeenCalled()
    clock.advance(10_000)
    expect(textOf(await (await connect('v1', accepting('Bo'))).call('s__elicit'))).toContain('several clients')
  })
})

describe('a mounted handler', () => {
  async function mounted(options, prepare) {
    const box = sandbox()
    box.configure({ s: stdioServer() })
    const handler = closeAfterTest(await createHandler(await loadPlan({ cwd: box.project, env: box.env }), options))
    const origin = await listening(async (request, response) => {
      await prepare?.(request)
      handler.handle(request, response)
    })
    return { handler, origin }
  }

  test.each([
    ['v1', '/team/tools'],
    ['modern', '/team/tools'],
    ['v1', '/team/tools/sse'],
  ])('serves a %s client at %s, and only with its token', async (kind, path) => {
    const { handler, origin } = await mounted()
    const client = await closeAfterTest(sdkClient(kind, { url: origin + path, token: handler.token }))
    expect(textOf(await client.call('s__echo', { text: 'hi' }))).toBe('hi')
    expect(handler.host.status('s').state.status).toBe('connected')
    expect((await fetch(origin + path, { method: 'POST' })).status).toBe(401)
  })

  test("takes a body that the program has parsed, and the program's own users", async () => {
    const middleware = [vi.fn((operation, _, next) => next(operation))]
    const authenticate = ({ headers }) =>
      headers.authorization === 'Bearer ada' ? { id: 'ada', claims: {} } : undefined
    const parse = async (request) => request.method === 'POST' && (request.body = await json(request))
    const { origin } = await mounted({ middleware, authenticate }, parse)
    const client = await closeAfterTest(sdkClient('v1', { url: origin, token: 'ada' }))
    expect(textOf(await client.call('s__echo', { text: 'hi' }))).toBe('hi')
    expect(middleware[0].mock.lastCall[1].principal.id).toBe('ada')
    await expect(sdkClient('v1', { url: origin, token: 'bo' })).rejects.toThrow('bearer token is wrong')
  })
})
