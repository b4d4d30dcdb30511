import { describe, expect, test } from 'vitest'
import { CAPABILITIES, scriptedModernServer } from './modern.js'
import { NO_SEARCH, overStdio, textOf } from './serving.js'

const UI = { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } }
const tool = (name, ui) => ({ name, description: name, inputSchema: { type: 'object' }, ...(ui && { _meta: { ui } }) })

/** A server whose page is in no list. A call answers with the server's label and the tool's name. */
async function app(label, resourceUri = `ui://${label}/page`) {
  const tools = [
    tool('show', { resourceUri }),
    tool('refresh', { visibility: ['app'] }),
    tool(`${label}_data`, { visibility: ['app'] }),
    tool('advise', { visibility: ['model'] }),
    tool('plain'),
  ]
  const { entry } = await scriptedModernServer({ tools: {}, resources: {} }, ({ method, params }) => {
    if (method === 'tools/list') return { tools: params._meta[CAPABILITIES].extensions ? tools : [tool('plain')] }
    if (method === 'resources/read') return { contents: [{ uri: params.uri, text: `page of ${label}` }] }
    if (method !== 'tools/call') return undefined
    const filler = 'word '.repeat(params.arguments.size ?? 0)
    return { content: [{ type: 'text', text: `${label} ${params.name}${filler}` }], structuredContent: { filler } }
  })
  return entry
}

async function client(servers, options) {
  const served = await overStdio(servers, { capabilities: { extensions: UI }, ...options })
  const { tools } = (await served.request('tools/list')).result
  const ui = (name) => tools.find((listed) => listed.name === name)?._meta?.ui
  const read = async (uri) => (await served.request('resources/read', { uri })).result.contents[0]
  const failure = async (name) => (await served.request('tools/call', { name })).error?.message
  return { ...served, tools, ui, read, failure }
}

describe.for([{}, NO_SEARCH])('with %o', (env) => {
  const two = async (options) => client({ shop: await app('shop'), bank: await app('bank') }, { env, ...options })

  test("a tool's page is read from its server, and calls that server's tools by their own names", async () => {
    const { ui, read, call } = await two()
    expect((await read(ui('shop__show').resourceUri)).text).toBe('page of shop')
    expect(textOf(await call('refresh'))).toBe('shop refresh')
    expect(textOf(await call('plain'))).toBe('shop plain')
  })

  test("the pages' tools are listed for pages only, and the model's for the model only", async () => {
    const { ui, call } = await two()
    expect(ui('refresh')).toEqual({ visibility: ['app'] })
    expect(ui('show')).toEqual({ visibility: ['app'] })
    expect(ui('shop__refresh')).toBeUndefined()
    expect(ui('advise')).toBeUndefined()
    expect(ui('read_result')).toEqual({ visibility: ['model'] })
    expect((await call('call_tool', { name: 'shop_data' })).isError).toBe(true)
  })

  test("a page reaches neither another server's tool nor one that is for the model", async () => {
    const { call, failure } = await two()
    await call('shop__show')
    expect(await failure('bank_data')).toContain('no tool is named')
    expect(await failure('advise')).toContain('does not let a page call')
  })

  test('a name that two open pages may mean is refused, and a page fetched ahead does not count', async () => {
    const { call, read, failure } = await two()
    await read('ui://bank/page')
    await call('shop__show')
    expect(textOf(await call('refresh'))).toBe('shop refresh')
    await call('bank__show')
    expect(await failure('refresh')).toContain('may each mean')
  })

  test("the rules hold for a page's calls", async () => {
    const permissions = { deny: ['mcp__shop__refresh'], ask: ['mcp__shop__shop_data'] }
    const { call, read, failure } = await two({ settings: { permissions } })
    await read('ui://bank/page')
    await call('shop__show')
    expect(await failure('refresh')).toContain('no tool is named')
    expect(textOf(await call('shop_data'))).toContain('nobody to ask')
    await call('bank__show')
    expect(await failure('refresh')).toContain('may each mean')
  })
})

test('two servers with the same page URI each get their own page', async () => {
  const { ui, read } = await client({ shop: await app('shop', 'ui://page'), bank: await app('bank', 'ui://page') })
  expect(await read(ui('bank__show').resourceUri)).toEqual({ uri: 'ui://mcpmoor~bank/page', text: 'page of bank' })
})

test("what a page reads is whole, while the model's text is cut", async () => {
  const { call } = await client({ shop: await app('shop') })
  const shown = await call('shop__show', { size: 100_000 })
  expect(textOf(shown)).toContain('read_result')
  expect(shown.structuredContent.filler).toHaveLength(500_000)
  expect(textOf(await call('refresh', { size: 100_000 }))).toHaveLength('shop refresh'.length + 500_000)
})

test('without a prefix, the tools are listed as their server marks them', async () => {
  const { ui, call } = await client({ shop: await app('shop') }, { bareNames: true, env: NO_SEARCH })
  expect(ui('show')).toEqual({ resourceUri: 'ui://shop/page' })
  expect(ui('plain')).toBeUndefined()
  expect(textOf(await call('refresh'))).toBe('shop refresh')
})

test("a tool that middleware leaves out of the list is not a page's to call", async () => {
  const hide = async (operation, _context, next) => {
    const result = await next(operation)
    return operation.method === 'tools/list'
      ? { tools: result.value.tools.filter(({ name }) => name !== 'refresh') }
      : result
  }
  const { failure } = await client({ shop: await app('shop') }, { middleware: [hide] })
  expect(await failure('refresh')).toContain('no tool is named')
})

test('a client that renders no apps is offered none', async () => {
  const { tools } = await client({ shop: await app('shop') }, { capabilities: {}, env: NO_SEARCH })
  expect(tools.map(({ name }) => name).filter((name) => name.startsWith('shop'))).toEqual(['shop__plain'])
})

test('a client that declares nothing can make the calls of a page only once it has read that page', async () => {
  const tools = [tool('show', { resourceUri: 'ui://page' }), tool('refresh', { visibility: ['app'] })]
  const { entry } = await scriptedModernServer({ tools: {}, resources: {} }, ({ method }) =>
    method === 'tools/list'
      ? { tools }
      : { contents: [{ uri: 'ui://page', text: '' }], content: [{ type: 'text', text: 'ran' }] },
  )
  const { call, read, failure } = await client({ shop: entry }, { capabilities: {}, env: NO_SEARCH })
  expect(await failure('refresh')).toContain('no tool is named')
  await read('ui://page')
  expect(textOf(await call('refresh'))).toBe('ran')
})
