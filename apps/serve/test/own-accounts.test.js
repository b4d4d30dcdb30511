import { memoryCredentialStore, setClientSecret, setSecret } from '@mcpmoor/host/sign-in'
import { closeAfterTest, remoteServer, stdioServer } from '@mcpmoor/testkit'
import { CLIENTS, formBrowser, oidcServer, scriptedProvider } from '@mcpmoor/testkit/oauth'
import { startProtectedServer } from '@mcpmoor/testkit/oauth/protected-server'
import { describe, expect, test, vi } from 'vitest'
import { namesOf, NO_SEARCH, overHttp, textOf } from './serving.js'
import { keyIn, linkIn, teamGateway } from './team.js'

const CONNECT = { action: 'connect', server: 'notes' }
const saveKey = (value, server = 's', variable = 'API_KEY') => ({ action: 'set-key', server, variable, value })
const answering = (answer) => ({ 'elicitation/create': vi.fn(answer) })
const KEYED = { ...stdioServer(), env: { API_KEY: '${API_KEY}' } }

async function withNotes(options) {
  const notes = await oidcServer()
  return { notes, ...(await teamGateway({ notes: notes.mcp.entry }, options)) }
}

describe('a server that the user has not connected', () => {
  test.each(['v1', 'v2'])('tells a %s client to open a URL, and then that it may call again', async (kind) => {
    const { agent, submit, browser, warnings } = await withNotes()
    const ada = await agent('ada', kind, answering())
    const error = await ada.call('call_tool', { name: 'notes__whoami' }).catch((thrown) => thrown)
    expect(error.code).toBe(-32042)
    const [{ url, mode, elicitationId }] = error.data.elicitations
    expect(mode).toBe('url')
    expect((await browser('ada').open(url)).text).toContain('Your agent wants to use notes')
    expect((await submit('ada', CONNECT)).text).toContain('notes is connected')
    expect(textOf(await ada.call('call_tool', { name: 'notes__whoami' }))).toBe('ada')
    await expect.poll(() => ada.heardOf('elicitation/complete'), { timeout: 5000 }).toEqual([{ elicitationId }])
    expect(warnings).toEqual([])
  })

  test('asks a client of 2026-07-28 once, and finishes the call when the user has connected', async () => {
    const { agent, submit } = await withNotes()
    const answers = answering(() => ({ action: 'accept' }))
    const calling = (await agent('ada', 'modern', answers)).call('notes__whoami')
    await expect.poll(() => answers['elicitation/create']).toHaveBeenCalled()
    await submit('ada', CONNECT)
    expect(textOf(await calling)).toBe('ada')
    expect(answers['elicitation/create'].mock.calls).toEqual([
      [{ mode: 'url', url: expect.stringContaining('/account?server=notes'), message: expect.any(String) }],
    ])
  })

  test('gives its link as text to a client that cannot be asked, to one that declines, and to a script', async () => {
    const { agent } = await withNotes()
    const plain = await agent('ada', 'v1')
    const results = [
      await plain.call('notes__whoami'),
      await (await agent('ada', 'modern')).call('call_tool', { name: 'notes__whoami' }),
      await (
        await agent(
          'ada',
          'modern',
          answering(() => ({ action: 'decline' })),
        )
      ).call('notes__whoami'),
      await plain.call('run_script', { code: 'return await tools.notes.connect_account({})' }),
    ]
    expect(results.map(({ isError }) => isError)).toEqual([true, true, true, true])
    expect(new Set(results.map((result) => linkIn(textOf(result))))).toEqual(new Set([expect.stringContaining('for=')]))
  })

  test.each([[undefined], [[(operation, _, next) => next(operation)]]])(
    'can be found by a model, whose call of the stand-in works afterwards (middleware: %o)',
    async (middleware) => {
      const { agent, submit } = await withNotes({ middleware })
      const ada = await agent('ada', 'v1')
      const { structuredContent } = await ada.call('search_tools', { query: 'notes' })
      expect(namesOf(structuredContent)).toEqual(['notes__connect_account'])
      const connect = () => ada.call('call_tool', { name: 'notes__connect_account' })
      expect(linkIn(textOf(await connect()))).toBeDefined()
      await submit('ada', CONNECT)
      expect(textOf(await connect())).toContain('"notes" is connected')
      expect(textOf(await ada.call('search_tools', { server: 'notes' }))).toContain('notes__whoami')
    },
  )

  test("tells the user's clients of its tools once they have connected, and nobody else's", async () => {
    const { agent, submit } = await withNotes({ env: NO_SEARCH })
    const [ada, bo] = [await agent('ada', 'v1'), await agent('bo', 'v1')]
    for (const client of [ada, bo]) expect(namesOf(await client.listTools())).toContain('notes__connect_account')
    await submit('ada', CONNECT)
    await expect.poll(() => ada.heardOf('tools/list_changed')).not.toEqual([])
    expect(namesOf(await ada.listTools())).toContain('notes__whoami')
    expect(namesOf(await ada.listTools())).not.toContain('notes__connect_account')
    for (const client of [bo, await agent('cy', 'v1')])
      expect(namesOf(await client.listTools())).not.toContain('notes__whoami')
  })

  test('asks again for a scope that the sign-in lacks', async () => {
    const { agent, submit } = await withNotes()
    await submit('ada', CONNECT)
    const ada = await agent('ada', 'v1')
    expect(linkIn(textOf(await ada.call('notes__write')))).toBeDefined()
    await submit('ada', CONNECT)
    expect((await ada.call('notes__write')).isError).toBeFalsy()
  })

  test('does not have a call made again whose task had begun', async () => {
    const tools = [
      {
        name: 'slow',
        inputSchema: { type: 'object' },
        execution: { taskSupport: 'required' },
        result: { task: { taskId: 't' } },
      },
    ]
    const intercept = (req, res) => req.message?.method === 'tasks/result' && res.writeHead(401).end()
    const { agent } = await teamGateway({ s: (await remoteServer({ tools, intercept })).entry })
    const result = await (await agent('ada', 'v1', answering())).call('s__slow')
    expect(textOf(result)).toMatch(/was not made again.*\/account\?server=s/)
  })

  test('names no command of the operator when the gateway has no page', async () => {
    const { provider, gateway } = await teamGateway({})
    const { connect } = await overHttp({ s: KEYED }, { jwt: { issuer: provider.issuer, audience: gateway.url } })
    const ada = await connect('v1', answering(), { token: await provider.tokenFor('ada', gateway.url) })
    expect(textOf(await ada.call('s__echo'))).toMatch(/your own API_KEY.*turn on the account page/)
  })
})

describe("a user's credentials", () => {
  test('are revoked at the provider when they disconnect, and the others stay', async () => {
    const { agent, submit, notes } = await withNotes()
    for (const user of ['ada', 'bo']) await submit(user, CONNECT)
    const [ada, bo] = [await agent('ada', 'v1'), await agent('bo', 'modern')]
    notes.expireAccessTokens()
    expect(textOf(await ada.call('notes__whoami'))).toBe('ada')
    const before = notes.count('RefreshToken')
    expect((await submit('ada', { action: 'disconnect', server: 'notes' })).text).toContain('notes is disconnected.')
    expect(notes.count('RefreshToken')).toBeLessThan(before)
    expect(linkIn(textOf(await ada.call('notes__whoami')))).toBeDefined()
    expect(textOf(await bo.call('notes__whoami'))).toBe('bo')
  })

  test("are never the operator's stored ones, unless the entry is shared", async () => {
    const { agent, submit, plan } = await teamGateway({ s: KEYED, common: { ...KEYED, shared: true } })
    const operators = await plan()
    for (const server of operators.servers) await setSecret(operators, server, 'API_KEY', 'of-the-operator')
    const ada = await agent('ada', 'v1')
    expect(textOf(await ada.call('common__env', { name: 'API_KEY' }))).toBe('of-the-operator')
    expect(textOf(await ada.call('s__env', { name: 'API_KEY' }))).toMatch(/your own API_KEY.*\/account\?server=s/)
    await submit('ada', saveKey(' of-ada/+= \n'))
    expect(textOf(await ada.call('s__env', { name: 'API_KEY' }))).toBe('of-ada/+=')
    expect((await (await agent('bo', 'v1')).call('s__env', { name: 'API_KEY' })).isError).toBe(true)
    expect((await submit('ada', saveKey('mine', 'common'))).status).toBe(400)
  })

  test('lead back to the page when the server refuses a key', async () => {
    const intercept = (req, res) => req.headers.authorization !== 'Bearer right' && res.writeHead(401).end()
    const far = await remoteServer({ intercept })
    const { agent, submit } = await teamGateway({
      s: { ...far.entry, headers: { Authorization: 'Bearer ${API_KEY}' } },
    })
    const ada = await agent('ada', 'v1')
    await ada.call('s__echo')
    expect(far.requests).toEqual([])
    await submit('ada', saveKey('wrong'))
    expect(textOf(await ada.call('s__echo'))).toMatch(/your key for it may be wrong.*\/account\?server=s/)
    await submit('ada', saveKey('right'))
    expect(textOf(await ada.call('s__echo', { text: 'hi' }))).toBe('hi')
  })

  test("come through the operator's client, whose secret outlasts a disconnect", async () => {
    const provider = await scriptedProvider()
    const entry = { ...provider.mcp.entry, oauth: { clientId: CLIENTS.app.id } }
    const { submit, plan } = await teamGateway({ notes: entry })
    const operators = await plan()
    await setClientSecret(operators, operators.servers[0], CLIENTS.app.secret)
    await submit('ada', CONNECT)
    await submit('ada', { action: 'disconnect', server: 'notes' })
    expect((await submit('bo', CONNECT)).text).toContain('notes is connected')
    const basic = Buffer.from(`${CLIENTS.app.id}:${CLIENTS.app.secret}`).toString('base64')
    expect(JSON.stringify(provider.seen.token.at(-1))).toMatch(new RegExp(`${basic}|${CLIENTS.app.secret}`))
  })
})

describe('two replicas on one store', () => {
  const publicUrl = 'https://mcp.example/team/mcp'

  /** The browser's requests go to each replica in turn, and the agents use the first. */
  async function replicas(servers) {
    const store = memoryCredentialStore()
    const state = { away: false }
    const flaky = Object.entries(store).map(([name, method]) => [
      name,
      (...args) => (state.away ? Promise.reject(new Error('it is away')) : method(...args)),
    ])
    const options = { publicUrl, stores: { credentials: Object.fromEntries(flaky) } }
    const first = await teamGateway(servers, options)
    const second = await teamGateway(servers, { ...options, provider: first.provider })
    const origins = [first, second].map(({ gateway }) => new URL(gateway.url).origin)
    const via = (pick) =>
      formBrowser('ada', { route: (url) => url.replace(/^https:\/\/mcp\.example/, () => origins[pick()]) })
    let turn = 0
    return { ...first, state, either: via(() => turn++ % 2), other: via(() => 1) }
  }

  test('serve any step of a sign-in, behind a proxy with a prefix', async () => {
    const notes = await oidcServer()
    const { agent, either, accountUrl } = await replicas({ notes: notes.mcp.entry })
    expect(accountUrl).toBe('https://mcp.example/team/account')
    const ada = await agent('ada', 'v1')
    const link = linkIn(textOf(await ada.call('notes__whoami')))
    expect((await either.open(link)).url).toBe(link)
    expect((await either.submit(accountUrl, CONNECT)).text).toContain('notes is connected')
    expect(textOf(await ada.call('notes__whoami'))).toBe('ada')
  })

  test("follow each other's new keys, disconnects and revoked keys at the next call", async () => {
    const { withToken, other, accountUrl } = await replicas({ s: KEYED })
    await other.submit(accountUrl, saveKey('first'))
    const made = await other.submit(accountUrl, { action: 'create-key', name: 'CI' })
    const ada = await withToken(keyIn(made))
    const key = async () => textOf(await ada.call('s__env', { name: 'API_KEY' }))
    expect(await key()).toBe('first')
    await other.submit(accountUrl, saveKey('second'))
    expect(await key()).toBe('second')
    await other.submit(accountUrl, { action: 'disconnect', server: 's' })
    expect(linkIn(await key())).toBeDefined()
    await other.submit(accountUrl, { action: 'revoke-key', id: /name="id" value="([^"]+)"/.exec(made.html)[1] })
    await expect(key()).rejects.toThrow('bearer token is wrong')
  })

  test('fail clearly while the store is away, and lose nothing', async () => {
    const { withToken, agent, other, accountUrl, state } = await replicas({ s: KEYED })
    await other.submit(accountUrl, saveKey('first'))
    const byKey = await withToken(keyIn(await other.submit(accountUrl, { action: 'create-key', name: 'CI' })))
    const byJwt = await agent('ada', 'v1')
    expect(textOf(await byJwt.call('s__counter'))).toBe('1')
    state.away = true
    expect((await other.open(accountUrl)).status).toBe(503)
    await expect(byKey.call('s__counter')).rejects.toMatchObject({ code: 503 })
    expect(await byJwt.call('s__counter').then(textOf, String)).toContain('store')
    state.away = false
    expect(textOf(await byKey.call('s__counter'))).toBe('2')
  })
})

describe('token exchange', () => {
  async function exchanging(oauth, options) {
    let far
    const served = await teamGateway(async (provider) => {
      // The server names a provider of its own, which must not get the user's token.
      far = await closeAfterTest(
        startProtectedServer({ issuer: 'http://127.0.0.1:1', verify: (token) => provider.exchanged.get(token) }),
      )
      return { s: { ...far.entry, oauth: { grant: 'token_exchange', ...oauth } } }
    }, options)
    return { ...served, far }
  }

  test("gives the server a token for each user, and never the user's own", async () => {
    const { provider, gateway, withToken, far, browser, accountUrl } = await exchanging({ scopes: 'notes:read' })
    for (const user of ['ada', 'bo']) {
      const token = await provider.tokenFor(user, gateway.url)
      const client = await withToken(token)
      for (let calls = 0; calls < 2; calls++) expect(textOf(await client.call('s__whoami'))).toBe(user)
      expect(JSON.stringify(far.requests.map(({ headers, body }) => [headers, body]))).not.toContain(token)
    }
    expect([...provider.exchanged.values()]).toEqual(
      ['ada', 'bo'].map((account) => ({ account, resource: far.url, scopes: ['notes:read'] })),
    )
    expect((await browser('ada').open(accountUrl)).text).toContain('It knows you by your team sign-in')
  })

  test("is made again when the server refuses the token, and a provider's no is no reason to sign in", async () => {
    const { provider, agent } = await exchanging({ audience: 'notes-api' })
    const ada = await agent('ada', 'v1', answering())
    await ada.call('s__whoami')
    provider.exchanged.clear()
    expect(textOf(await ada.call('s__whoami'))).toBe('ada')
    expect([...provider.exchanged.values()]).toEqual([{ account: 'ada', audience: 'notes-api', scopes: [] }])
    provider.exchanged.clear()
    provider.removed.add('ada')
    expect(textOf(await ada.call('s__whoami'))).toMatch(/invalid_grant.*tell the administrator/)
  })

  test('works for a personal key, with the token of the sign-in to the page', async () => {
    const { submit, withToken } = await exchanging({}, { provider: { refreshTokens: true, tokenSeconds: 9 } })
    const ada = await withToken(keyIn(await submit('ada', { action: 'create-key', name: 'CI' })))
    expect(textOf(await ada.call('s__whoami'))).toBe('ada')
  })
})
