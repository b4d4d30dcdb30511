import { CLIENT_TRAITS } from '@mcpmoor/clients/traits'
import { stdioServer, until } from '@mcpmoor/testkit'
import { manualClock } from '@mcpmoor/testkit/manual-clock'
import { describe, expect, test, vi } from 'vitest'
import { textOf } from './hosting.js'
import { conversing, from, offering, textsOf, tool } from './modelling.js'

const [CLAUDE, CODEX, GEMINI, OPENCODE] = ['claude-code', 'codex-mcp-client', 'gemini-cli-mcp-client', 'opencode']
const NO_SEARCH = { ENABLE_TOOL_SEARCH: 'false' }
const answering = (text, more) => ({ result: { content: [{ type: 'text', text }], ...more } })
const idIn = (text) => /"id":"([\w-]+)"/.exec(text)[1]

describe('start-up', () => {
  test('a stuck server keeps Codex waiting for neither the greeting nor the list', async () => {
    const clock = manualClock()
    const servers = { ready: await offering([tool('one')]), stuck: stdioServer('--silent') }
    const { host, greet, names } = await conversing(servers, { clock, env: NO_SEARCH, request: from(CODEX) })
    await host.settled({ servers: ['ready'] })
    const greeting = greet()
    clock.advance(CLIENT_TRAITS.codex.firstRequestWaitMs / 2)
    expect((await greeting).instructions).toBe('Tools of these MCP servers: ready, stuck')
    const listing = names()
    clock.advance(0)
    expect(await listing).toContain('ready__one')
  })

  test('instructions stay under the cut of Claude Code, and the others come with the first call', async () => {
    const servers = {}
    for (const name of ['a', 'b', 'c'])
      servers[name] = await offering([tool('t', answering('ran', { structuredContent: { n: 1 } }))], {
        instructions: name.toUpperCase().repeat(1800),
      })
    const { host, greet, call } = await conversing(servers, { env: NO_SEARCH, request: from(CLAUDE) })
    await host.settled()
    const { instructions } = await greet()
    expect(instructions.length).toBeLessThanOrEqual(4096)
    expect(instructions).toContain('B'.repeat(1800))
    expect(textsOf(await call('a__t'))).toEqual(['ran'])
    const first = await call('c__t')
    const note = expect.stringContaining('C'.repeat(1800))
    expect(textsOf(first)).toEqual(['ran', note])
    expect(first.value.structuredContent).toEqual({ n: 1, mcpmoorNotes: [note] })
    expect(textsOf(await call('c__t'))).toEqual(['ran'])
  })

  test('alwaysLoad is passed on to an agent that defers tools itself', async () => {
    const servers = {
      a: { ...(await offering([tool('pinned')])), alwaysLoad: true },
      b: await offering([tool('other')]),
    }
    const { tools } = await conversing(servers, { env: NO_SEARCH, request: from(CLAUDE) })
    const marked = (await tools()).filter(({ _meta }) => _meta?.['anthropic/alwaysLoad'])
    expect(marked.map(({ name }) => name)).toEqual(['a__pinned'])
  })

  test("a proxy in front of Claude's API leaves search on", async () => {
    const env = { ANTHROPIC_BASE_URL: 'https://proxy.test', CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: '1' }
    const { names } = await conversing({}, { env, request: from(CLAUDE) })
    expect(await names()).toContain('search_tools')
  })
})

describe('the schema profile', () => {
  const inputSchema = { type: 'object', properties: { n: { type: 'integer' } } }
  const schemaFor = async (conversation, name) => (await conversation.tools(from(name)))[0].value.inputSchema

  test('is each client’s own, in one shared conversation', async () => {
    const servers = { s: await offering([tool('t', { inputSchema })]) }
    const { conversation } = await conversing(servers, { env: NO_SEARCH, anonymous: true })
    expect(await schemaFor(conversation, CODEX)).toMatchObject({ required: ['n'], additionalProperties: false })
    expect(await schemaFor(conversation, CLAUDE)).toEqual(inputSchema)
  })

  test.each([{ profile: 'claude' }, { client: 'claude-code' }])('follows %j before the client’s name', async (view) => {
    const servers = { s: await offering([tool('t', { inputSchema })]) }
    const { conversation } = await conversing(servers, { env: NO_SEARCH, view })
    expect(await schemaFor(conversation, CODEX)).toEqual(inputSchema)
  })
})

describe('size', () => {
  const prose = (characters) => 'some ordinary words '.repeat(characters / 20)
  const echoing = async (text, options, definition) =>
    conversing({ s: await offering([tool('t', { ...answering(text), ...definition })]) }, options)

  test.each([
    [CLAUDE, prose(70_000), (page) => page.length < 50_000],
    [CODEX, 'привет мир '.repeat(2600), (page) => Buffer.byteLength(page) < 40_000],
    [GEMINI, prose(45_000), (page) => page.length < 39_900],
    [OPENCODE, 'a\n'.repeat(2500), (page) => page.split('\n').length < 2000],
  ])('what %s would cut is saved, and every page of it fits', async (name, text, fits) => {
    const { call } = await echoing(text, { request: from(name) })
    const preview = textOf(await call('s__t'))
    expect(preview).toSatisfy(fits)
    let whole = ''
    for (let offset = 0; offset !== undefined;) {
      const [page, place] = textsOf(await call('read_result', { id: idIn(preview), offset, limit: 90_000 }))
      expect(page).toSatisfy(fits)
      whole += page
      offset = JSON.parse(place).nextOffset
    }
    expect(whole).toBe(text)
  })

  test.each([
    ['it fits', 38_000, { request: from(CODEX) }],
    ['the client is not known', 70_000, {}],
    ['the user has raised the limit', 70_000, { request: from(CODEX), env: { MAX_MCP_OUTPUT_TOKENS: '50000' } }],
    ['the agent reads the tool’s limit', 70_000, { request: from(CLAUDE) }, { 'anthropic/maxResultSizeChars': 90_000 }],
  ])('a result is whole when %s', async (_, size, options, _meta) => {
    const { call } = await echoing(prose(size), options, { _meta })
    expect(textOf(await call('s__t'))).toBe(prose(size))
  })

  test('structured content that the agent would cut is saved beside the text', async () => {
    const structuredContent = { rows: prose(45_000), last: 'NEEDLE' }
    const { call } = await echoing('', { request: from(CODEX) }, answering(prose(50_000), { structuredContent }))
    const result = await call('s__t')
    expect(result.value.structuredContent).toBeUndefined()
    const found = await call('search_result', { id: idIn(textOf(result)), query: 'NEEDLE' })
    expect(found.value.structuredContent.matches).toHaveLength(1)
  })
})

describe('a long call', () => {
  /** Starts a call that ends with `finish()`. */
  async function slow({ entry, name = 's__slow', ...options }) {
    const clock = manualClock()
    let finish
    const run = () => new Promise((resolve) => (finish = () => resolve(answering('slow result').result)))
    const servers = { s: { ...(await offering([tool('slow', { run }), tool('quick', answering('quick'))])), ...entry } }
    const talk = await conversing(servers, { clock, ...options })
    await talk.host.settled()
    const answer = talk.call(name)
    await until(() => finish)
    return { ...talk, clock, answer, finish }
  }
  const own = (client) => ({ name: 'slow', view: { client, bareNames: true } })

  test.each([
    [{ request: from(OPENCODE) }, 50_000],
    [{ request: from(CODEX) }, 110_000],
    [{ request: from(GEMINI) }, 120_000],
    [{ request: from(OPENCODE), entry: { timeout: 300_000 } }, 50_000],
    [{ request: from(OPENCODE), env: { CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: '90000' } }, 90_000],
    [{ ...own('opencode'), entry: { timeout: 300_000 } }, 290_000],
  ])('under %j moves to the background after %i ms', async (options, ms) => {
    const { clock, answer } = await slow(options)
    expect(clock.waits()).toContain(ms)
    clock.advance(ms)
    expect(textOf(await answer)).toContain('now in the background')
  })

  test('is left to Claude Code in a server’s own entry', async () => {
    const { clock, answer, finish, names } = await slow({ ...own('claude-code'), entry: { timeout: 300_000 } })
    clock.advance(200_000)
    finish()
    expect(textOf(await answer)).toBe('slow result')
    expect(await names()).not.toContain('background_task')
  })

  test('has its end told to the client, and once to the model', async () => {
    const log = vi.fn()
    const { clock, answer, finish, call } = await slow({ request: from(OPENCODE, { audience: { log } }) })
    clock.advance(50_000)
    const id = idIn(textOf(await answer))
    expect(textsOf(await call('s__quick'))).toEqual(['quick'])
    finish()
    await expect.poll(() => log.mock.calls[0]?.[0].params.value.data).toContain(id)
    expect(textsOf(await call('s__quick'))).toEqual(['quick', expect.stringContaining(id)])
    expect(textsOf(await call('background_task', { action: 'wait', id }))).toEqual(['slow result'])
  })

  test('has its end told without the id, and to no other client, where clients share a conversation', async () => {
    const log = vi.fn()
    const request = from(OPENCODE, { audience: { log } })
    const { clock, answer, finish, call } = await slow({ request, anonymous: true })
    clock.advance(50_000)
    const id = idIn(textOf(await answer))
    finish()
    await expect.poll(() => log).toHaveBeenCalled()
    expect(textsOf(await call('s__quick', {}, from(CODEX)))).toEqual(['quick'])
    const [, note] = textsOf(await call('s__quick'))
    expect(note).toContain('s__slow has finished')
    expect(note).not.toContain(id)
  })
})

describe('a server’s own entry', () => {
  const view = { client: 'codex', bareNames: true }

  test('greets as the server does', async () => {
    const instructions = ` ${'long '.repeat(1000)}`
    const { greet } = await conversing({ s: await offering([], { name: 'real', instructions }) }, { view })
    expect(await greet()).toMatchObject({ instructions, serverInfo: { name: 'real' } })
  })

  test('keeps every name of the server, and moves ours aside', async () => {
    const theirs = ['call_tool', 'read_result', 'a.b', 's__a_b', 'big']
    const tools = theirs.map((name) => tool(name, answering(name === 'big' ? 'word '.repeat(20_000) : name)))
    const { names, call } = await conversing({ s: await offering(tools) }, { view })
    expect(await names()).toEqual([
      ...theirs,
      'mcpmoor_read_result',
      'mcpmoor_search_result',
      'mcpmoor_background_task',
    ])
    for (const name of theirs.slice(0, -1)) expect(textOf(await call(name))).toBe(name)
    const preview = textOf(await call('big'))
    expect(preview).toContain('with mcpmoor_read_result')
    expect(textOf(await call('mcpmoor_read_result', { id: idIn(preview), limit: 9 }))).toBe('word word')
  })

  test.each(['call_tool', 'call_readonly_tool', 'run_script'])(
    'does not run %s, whatever the settings',
    async (name) => {
      const { call } = await conversing(
        { s: await offering([tool('t')]) },
        { view, env: { ENABLE_TOOL_SEARCH: 'true' } },
      )
      await expect(call(name, { name: 't', code: 'tools.s.t()' })).rejects.toMatchObject({ code: 'unknown-tool' })
    },
  )

  test('has no tools while the server is off', async () => {
    const { names } = await conversing({ s: { ...stdioServer(), disabled: true } }, { view })
    expect(await names()).toEqual([])
  })
})
