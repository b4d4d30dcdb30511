import { remoteServer, stdioServer } from '@mcpmoor/testkit'
import { describe, expect, test } from 'vitest'
import { anthropicTools } from '../src/model-sdks/anthropic.ts'
import { textOf } from './hosting.js'
import { conversing, from, offering, textsOf, tool } from './modelling.js'

const numbered = (count, name) => Array.from({ length: count }, (_, n) => name(n))

/** Follows a listing's last line to its end, and gives every page. */
async function pagesOf(call, name, args) {
  const text = textOf(await call(name, args))
  const next = /more: \w+ (\{.*\})\]$/.exec(text)
  return next ? `${text}\n${await pagesOf(call, name, JSON.parse(next[1]))}` : text
}

describe('the start', () => {
  async function start(servers, tools, request) {
    const entry = await offering(
      numbered(tools, (n) => tool(`action_${n}`)),
      { instructions: '"注意"\n'.repeat(60) },
    )
    const talk = await conversing(Object.fromEntries(servers.map((name) => [name, entry])), { request })
    await talk.host.settled()
    const { instructions } = await talk.greet()
    const listed = await talk.tools()
    return { ...talk, instructions, listed, bytes: Buffer.byteLength(JSON.stringify([instructions, listed])) }
  }

  test.each([
    ['every tool', 4, 30, 'server-with-a-long-descriptive-name-3 (action_0, action_1'],
    ['every server', 30, 30, 'name-28, server-with-a-long-descriptive-name-29'],
    ['the number of servers', 90, 1, 'There are 90 servers.'],
  ])('names %s in under 6,000 bytes', async (_, servers, tools, expected) => {
    const names = numbered(servers, (n) => `server-with-a-long-descriptive-name-${n}`)
    const { listed, bytes, instructions } = await start(names, tools)
    expect(listed[0].description).toContain(expected)
    expect(instructions.split('\n')[0]).toContain(names[0])
    expect(bytes).toBeLessThan(5600)
  })

  test.each(['claude-code', 'codex-mcp-client', 'gemini-cli-mcp-client'])('is as small for %s', async (name) => {
    const { bytes } = await start(['a', 'b', 'c', 'd', 'e'], 40, from(name))
    expect(bytes).toBeLessThan(5600)
  })

  test('leaves the instructions that do not fit to the first search result', async () => {
    const { instructions, call } = await start(['a', 'b', 'c', 'd', 'e'], 30)
    expect(instructions).not.toContain('## e')
    const { structuredContent } = (await call('search_tools', { query: 'e__action_1', limit: 1 })).value
    expect(structuredContent.instructions.e).toContain('注意')
  })
})

describe('search_tools', () => {
  const shop = async () =>
    conversing({
      'my-shop': await offering(numbered(120, (n) => tool(`order_${n}`, { description: 'Orders.\nMuch more.' }))),
      notes: await offering([tool('write'), tool('erase')]),
    })
  const search = async (call, args) => (await call('search_tools', args)).value.structuredContent

  test('names the next 25 candidates', async () => {
    const { call } = await shop()
    const { tools, more } = await search(call, { query: 'order' })
    const thirty = await search(call, { query: 'order', limit: 30 })
    expect([...tools.map(({ name }) => name), ...more]).toEqual(thirty.tools.map(({ name }) => name))
  })

  test('names the other tools of a server when few match', async () => {
    expect((await search((await shop()).call, { query: 'write' })).more).toEqual(['notes__erase'])
  })

  test('searches one server', async () => {
    const { tools } = await search((await shop()).call, { query: 'write order', server: 'notes' })
    expect(tools.map(({ name }) => name)).toEqual(['notes__write'])
  })

  test('says what to try after a miss', async () => {
    expect((await search((await shop()).call, { query: 'zebra' })).hint).toMatch(/my-shop, notes.*"server"/)
  })

  test('pages through the tools of a server, a line each', async () => {
    const text = await pagesOf((await shop()).call, 'search_tools', { server: 'My-Shop' })
    expect(text.match(/^my-shop__.*/gm)).toEqual(numbered(120, (n) => `my-shop__order_${n}: Orders.`))
  })

  test('pages through the servers, and says which are not there', async () => {
    const { call } = await conversing({ a: await offering([tool('t')]), b: stdioServer('--fail', 'no database') })
    const text = await pagesOf(call, 'search_tools', { limit: 1, query: null })
    expect(text).toMatch(/^a \(1 tool\)$/m)
    expect(text).toMatch(/^"b" failed to connect.*no database/m)
  })

  test('corrects the name of a server', async () => {
    const result = await (await shop()).call('search_tools', { server: 'ntoes' })
    expect(result.value.isError).toBe(true)
    expect(textOf(result)).toContain('notes')
  })
})

test('a model lists resources and templates, and reads them', async () => {
  const { call } = await conversing({ s: (await remoteServer({ type: 'http', manyResources: 70 })).entry })
  const text = await pagesOf(call, 'list_resources', {})
  expect(text).toContain('{"server":"s","uri":"test://items/69"}')
  expect(text).toContain('test://items/{id}')
  const { content } = (await call('read_resource', { server: 's', uri: 'test://greeting' })).value
  expect(content).toEqual([{ type: 'text', text: expect.stringMatching(/hello/i) }])
  const pixel = await call('read_resource', { server: 's', uri: 'test://pixel' })
  expect(pixel.value.content[0].resource.mimeType).toBe('image/png')
  expect((await call('read_resource', { server: 's', uri: 'test://none' })).value.isError).toBe(true)
})

test.each([
  ['empties', () => ({ tools: [], resources: [], resourceTemplates: [] })],
  ['refuses', () => Promise.reject(new Error('not for you'))],
])('nothing is named of a server whose lists middleware %s', async (_, hide) => {
  const middleware = [
    async (operation, _, next) => {
      if (operation.server.startsWith('secret')) return hide()
      const result = await next(operation)
      if (operation.method !== 'tools/list') return result
      return { tools: result.value.tools.filter(({ name }) => !name.includes('secret')) }
    },
  ]
  const servers = {
    open: await offering([tool('payroll_view'), tool('payroll_secret')]),
    secrets: await offering([tool('payroll_edit')], { instructions: 'secret words' }),
    'secret-broken': stdioServer('--fail', 'secret failure'),
  }
  const request = { principal: { id: 'ann', claims: {} } }
  const { host, greet, tools, call } = await conversing(servers, { middleware, request })
  await host.settled()
  const told = [await greet(), await tools()]
  for (const args of [{}, { server: 'open' }, { server: 'nope' }, { query: 'payroll' }, { query: 'zebra' }])
    told.push(textsOf(await call('search_tools', args)))
  for (const name of ['list_resources', 'wait_for_servers']) told.push(textsOf(await call(name)))
  expect(JSON.stringify(told)).toContain('open__payroll_view')
  expect(JSON.stringify(told)).not.toMatch(/secret|payroll_edit/)
  expect(textOf(await call('search_tools', { server: 'secrets' }))).toContain('no server is named')
})

test('a model can neither find nor run a tool that is only for an app', async () => {
  const only = (visibility) => ({ annotations: { readOnlyHint: true }, _meta: { ui: { visibility } } })
  const servers = { s: await offering([tool('cart_show', only(['model', 'app'])), tool('cart_buy', only(['app']))]) }
  const { host, call, tools } = await conversing(servers)
  const found = [await call('search_tools', { query: 'cart buy' }), await call('search_tools', { server: 's' })]
  const told = JSON.stringify([found.map(textsOf), await tools(), (await anthropicTools(host)).tools])
  expect(told).toContain('cart_show')
  expect(told).not.toContain('cart_buy')
  for (const via of ['call_tool', 'call_readonly_tool'])
    expect(textOf(await call(via, { name: 's__cart_buy' }))).toContain('no tool is named')
  expect(textOf(await call('run_script', { code: 'await tools.s.cart_buy()' }))).toContain('no tool is named')
})
