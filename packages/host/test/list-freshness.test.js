import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { closeAfterTest, needsPosix } from '@mcpmoor/testkit'
import { manualClock } from '@mcpmoor/testkit/manual-clock'
import { describe, expect, test } from 'vitest'
import { createModelView } from '../src/model/index.ts'
import { hosting, namesOf } from './hosting.js'

const MINUTE = 60_000
const METHODS = {
  tools: 'tools/list',
  prompts: 'prompts/list',
  resources: 'resources/list',
  resourceTemplates: 'resources/templates/list',
}

/** A host in front of a server of revision 2026-07-28, each of whose lists holds one item called `server.name`. */
async function served(hints, { listChanged, entry, ...options } = {}) {
  const server = { name: 'old_report', hints: () => hints, failing: false, asked: [] }
  const http = createServer(async (request, response) => {
    const { id, method, params } = JSON.parse(await text(request))
    const send = (body) =>
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ jsonrpc: '2.0', id, ...body }))
    server.asked.push(method)
    const list = Object.keys(METHODS).find((name) => METHODS[name] === method)
    if (list && server.failing) return send({ error: { code: -32000, message: 'out of order' } })
    const { name, meta } = server
    const item = { name, uri: `test://${name}`, uriTemplate: `test://${name}/{id}`, inputSchema: { type: 'object' } }
    if (list)
      return send({ result: { [list]: name ? [{ ...item, _meta: meta }] : [], ...server.hints(params.cursor) } })
    const capabilities = { tools: { listChanged }, prompts: {}, resources: {} }
    send({ result: { supportedVersions: ['2026-07-28'], capabilities, content: [] } })
  }).listen(0, '127.0.0.1')
  await once(http, 'listening')
  closeAfterTest({ close: () => http.close().closeAllConnections() })
  const clock = manualClock()
  const url = `http://127.0.0.1:${http.address().port}/mcp`
  const kit = await hosting({ s: { type: 'http', url, ...entry } }, { clock, live: true, ...options })
  const listings = (list = 'tools') => server.asked.filter((method) => method === METHODS[list]).length
  return { ...kit, server, clock, listings }
}

const viewOf = (host) => closeAfterTest(createModelView(host))
const found = async (view) => (await view.search('report', 5)).map(({ tool }) => tool)

describe('while a server is connected', () => {
  test.each(Object.keys(METHODS))('its %s are kept for their ttlMs, and no longer', async (list) => {
    const { host, server, clock } = await served({ ttlMs: 5000 })
    await host[list]('s')
    server.name = 'new_report'
    clock.advance(4999)
    expect(namesOf(await host[list]('s'))).toEqual(['old_report'])
    clock.advance(1)
    expect(namesOf(await host[list]('s'))).toEqual(['new_report'])
  })

  test('the page with the shortest ttlMs decides', async () => {
    const { host, server, clock } = await served()
    server.hints = (cursor) => (cursor ? { ttlMs: MINUTE } : { ttlMs: 5000, nextCursor: 'more' })
    await host.tools('s')
    server.name = 'new_report'
    clock.advance(5000)
    expect(namesOf(await host.tools('s'))).toEqual(['new_report'])
  })

  test('resources are listed again after a call, which may have made one', async () => {
    const { host, server } = await served({ ttlMs: MINUTE })
    await host.resources('s')
    await host.call('s', 'old_report')
    server.name = 'new_report'
    expect(namesOf(await host.resources('s'))).toEqual(['new_report'])
  })

  test.each([5000, 0, -1])('a search renews tools whose ttlMs of %i has passed', async (ttlMs) => {
    const { host, server, clock } = await served({ ttlMs })
    const view = viewOf(host)
    await found(view)
    server.name = 'new_report'
    clock.advance(5000)
    expect(await found(view)).toEqual(['new_report'])
  })

  test('nothing is listed until somebody needs it', async () => {
    const { host, clock, listings } = await served({ ttlMs: 5000 })
    await host.tools('s')
    clock.advance(10 * MINUTE)
    await host.prompts('s')
    expect(listings()).toBe(1)
  })

  test.each([
    ['has a ttlMs of 0', { ttlMs: 0 }, {}],
    ['announces changes', { ttlMs: 100 }, { listChanged: true }],
    ['gives no ttlMs', {}, {}],
  ])('calls cost no listing if it %s', async (_, hints, options) => {
    const { host, clock, listings } = await served(hints, options)
    for (let calls = 0; calls < 10; calls++) {
      await host.call('s', 'old_report')
      clock.advance(3000)
    }
    expect(listings()).toBe(1)
  })

  test('a listing that fails leaves the old tools, and is not repeated at once', async () => {
    const { host, server, clock, listings } = await served({ ttlMs: 100 })
    await host.tools('s')
    server.failing = true
    clock.advance(100)
    await host.tools('s')
    clock.advance(100)
    expect(namesOf(await host.tools('s'))).toEqual(['old_report'])
    expect(listings()).toBe(2)
  })

  test('a call is judged by the tool as it is now', async () => {
    const { host, server, clock } = await served({ ttlMs: 5000 })
    await host.call('s', 'old_report')
    server.meta = { 'anthropic/requiresUserInteraction': true }
    clock.advance(5000)
    await expect(host.call('s', 'old_report')).rejects.toMatchObject({ code: 'denied' })
  })

  test('the tools given to a model with no search are renewed too', async () => {
    const { host, server, clock } = await served({ ttlMs: 5000 }, { env: { ENABLE_TOOL_SEARCH: 'false' } })
    const view = viewOf(host)
    await view.tools()
    server.name = 'new_report'
    clock.advance(5000)
    expect((await view.tools()).map(({ value }) => value.name)).toContain('s__new_report')
  })
})

describe('a server that offers tools and lists none', () => {
  test('is asked again in the background', async () => {
    const { host, server, clock } = await served({})
    server.name = undefined
    await host.connect('s')
    server.name = 'new_report'
    clock.advance(500)
    await expect.poll(() => namesOf(host.knownTools('s'))).toEqual(['new_report'])
  })

  test('is asked again when its tools are wanted, at most every 2 s', async () => {
    const { host, server, clock } = await served({}, { live: false })
    server.name = undefined
    await host.connect('s')
    await host.tools('s')
    server.name = 'new_report'
    expect(await host.tools('s')).toEqual([])
    clock.advance(2000)
    expect(namesOf(await host.tools('s'))).toEqual(['new_report'])
  })
})

describe('the discovery cache', () => {
  async function cached(hints, options) {
    const kit = await served(hints, { cache: true, ...options })
    await found(viewOf(kit.host))
    await kit.host.close()
    kit.server.name = 'new_report'
    return kit
  }

  test('answers within ttlMs', async () => {
    const { again, clock } = await cached({ ttlMs: MINUTE, cacheScope: 'private' })
    clock.advance(MINUTE - 1)
    expect(await found(viewOf(await again()))).toEqual(['old_report'])
  })

  test.each([MINUTE, 0])('is renewed by the first search after a ttlMs of %i', async (ttlMs) => {
    const { again, clock } = await cached({ ttlMs })
    clock.advance(MINUTE)
    expect(await found(viewOf(await again()))).toEqual(['new_report'])
  })

  test('is renewed by a missed search 5 s after the last', async () => {
    const { again, clock, server } = await cached({})
    const view = viewOf(await again())
    await view.search('nothing_like_it', 5)
    server.name = 'latest_export'
    clock.advance(5000)
    expect(await view.search('latest_export', 5)).toHaveLength(1)
  })

  test('renews prompts after their ttlMs', async () => {
    const { again, clock } = await cached({ ttlMs: MINUTE })
    clock.advance(MINUTE)
    const host = await again()
    host.start()
    expect(namesOf(await host.prompts())).toEqual(['new_report'])
  })

  test('keeps the later time of a list that has not changed', async () => {
    const { again, clock, server } = await cached({ ttlMs: MINUTE })
    server.name = 'old_report'
    clock.advance(MINUTE)
    const second = await again()
    await found(viewOf(second))
    await second.close()
    server.name = 'new_report'
    const third = await again()
    third.start()
    expect(namesOf(await third.prompts())).toEqual(['old_report'])
  })

  test.each(['public', 'private'])('gives another user no %s list', async (cacheScope) => {
    const { again } = await cached({ ttlMs: MINUTE, cacheScope })
    expect(await found(viewOf((await again()).forPrincipal({ id: 'bob' })))).toEqual(['new_report'])
  })

  test.each([
    ['public', 'old_report'],
    ['private', 'new_report'],
  ])('gives a %s list behind a header helper as %s', async (cacheScope, name) => {
    needsPosix('a shell command')
    const entry = { headersHelper: `echo '{"X-Account":"whoever"}'` }
    const { again } = await cached({ ttlMs: MINUTE, cacheScope }, { entry })
    expect(await found(viewOf(await again()))).toEqual([name])
  })
})
