import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { listAll } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import { isAlive, readPids, remoteServer, stdioServer } from '@mcpmoor/testkit'
import { manualClock } from '@mcpmoor/testkit/manual-clock'
import { describe, expect, test } from 'vitest'
import { cachedToolNames, completeMention, parseMention, parsePromptCommand } from '../src/index.ts'
import { hosting, namesOf, say } from './hosting.js'

describe('lists', () => {
  test.each([[[]], [['--cursor', 'repeat']], [['--cursor', 'empty']]])(
    'every page is followed, with %j',
    async (flags) => {
      const { host } = await hosting({ s: stdioServer('--no-builtins', '--many-tools', 5, '--page-size', 2, ...flags) })
      expect(namesOf(await host.tools('s'))).toEqual([0, 1, 2, 3, 4].map((n) => `tool_${n}`))
    },
  )

  test('one that never ends is refused', async () => {
    let nextCursor = 0
    const page = async () => RawJson.from({ tools: [], nextCursor: `${nextCursor++}` })
    await expect(listAll('tools', page)).rejects.toThrow('went on past 20000 pages')
  })

  test('an unknown method is an empty list, and an odd tool spares the others', async () => {
    const tools = [
      null,
      { description: 'nameless' },
      { name: 'odd', inputSchema: true },
      { name: 'odd' },
      { name: 'fine' },
    ]
    const server = await remoteServer({
      type: 'ws',
      toolsOnly: true,
      capabilities: { tools: {}, prompts: {}, resources: {} },
      methods: { 'tools/list': () => ({ tools }) },
    })
    const { host } = await hosting({ s: server.entry, broken: { command: 'no-such-program' } })
    expect(namesOf(await host.tools())).toEqual(['odd', 'fine'])
    expect([await host.prompts('s'), await host.resources('s')]).toEqual([[], []])
  })

  test('a change is followed, and a refresh that fails keeps the old list', async () => {
    let tools = [{ name: 'first' }]
    let failures = 2
    const list = () => {
      if (failures-- > 0) throw { code: -32603, message: 'busy' }
      return { tools }
    }
    const server = await remoteServer({ type: 'ws', methods: { 'tools/list': list } })
    const { host, events } = await hosting({ s: server.entry })
    expect(namesOf(await host.tools('s'))).toEqual(['first'])
    tools = [{ name: 'second' }]
    server.notify('notifications/tools/list_changed')
    await expect.poll(() => namesOf(host.knownTools('s'))).toEqual(['second'])
    failures = Infinity
    server.notify('notifications/tools/list_changed')
    await expect.poll(() => events.at(-1).message).toContain('the old list of tools is kept')
    expect(namesOf(await host.tools('s'))).toEqual(['second'])
  })

  test("an app's pages, and the prompts of anthropic-skills, are not listed", async () => {
    const resources = [
      { uri: 'ui://page' },
      { uri: 'x://app', mimeType: 'text/html;profile=mcp-app' },
      { uri: 'x://doc' },
    ]
    const methods = {
      'resources/list': () => ({ resources }),
      'resources/read': ({ uri }) => ({ contents: [{ uri, text: 'body' }] }),
    }
    const { host } = await hosting({ 'anthropic-skills': (await remoteServer({ type: 'ws', methods })).entry })
    expect((await host.resources()).map(({ definition }) => definition.value.uri)).toEqual(['x://doc'])
    expect((await host.readResource('anthropic-skills', 'ui://page')).value.contents[0].text).toBe('body')
    expect(await host.prompts()).toEqual([])
  })

  test('mentions and prompt commands are read as typed', async () => {
    const { host } = await hosting({ s: stdioServer() })
    expect(parseMention('@plugin:a:b:file:///x', ['plugin', 'plugin:a:b'])).toEqual({
      server: 'plugin:a:b',
      uri: 'file:///x',
    })
    expect(completeMention('@s:grtng', await host.resources())).toEqual(['@s:test://greeting'])
    const prompts = await host.prompts()
    expect(parsePromptCommand('/mcp__s__greet "Ada \\"A\\" L" it\'s', prompts)).toEqual({
      server: 's',
      name: 'greet',
      arguments: { name: 'Ada "A" L', tone: "it's" },
    })
    expect(() => parsePromptCommand('/mcp__s__greet a b c', prompts)).toThrow('takes 2 arguments')
  })
})

describe('the discovery cache', () => {
  const started = async (host) => (host.start(), await host.settled(), host)
  const filesIn = (host) => {
    const folder = path.join(host.plan.folders.cache, 'discovery')
    return readdirSync(folder, { recursive: true })
      .filter((name) => name.endsWith('.json'))
      .map((name) => path.join(folder, name))
  }

  async function warmed(options) {
    const entry = (name) => ({ ...stdioServer('--pidfile', name), env: { MODE: '${MODE:-a}' } })
    const set = await hosting({ a: entry('a'), b: entry('b') }, { cache: true, live: true, ...options })
    await started(set.host)
    await Promise.all([set.host.prompts(), set.host.resources(), set.host.resourceTemplates()])
    await set.host.close()
    return { ...set, starts: () => ['a', 'b'].map((name) => readPids(set.box.at(name)).length) }
  }

  test('gives tools and prompts without a start, and a call starts only its own server', async () => {
    const { again, starts } = await warmed()
    const host = await started(await again())
    expect(host.statuses().map(({ state }) => state.status)).toEqual(['cached', 'cached'])
    expect(namesOf(await host.tools())).toContain('echo')
    expect(namesOf(await host.prompts())).toContain('greet')
    expect(await cachedToolNames(host.plan, host.plan.servers[0])).toContain('echo')
    expect(starts()).toEqual([1, 1])
    expect(await say(host, 'b', 'echo', { text: 'hi' })).toBe('hi')
    expect(starts()).toEqual([1, 2])
  })

  test.each([[{ MODE: 'b' }], [{ MCP_DISCOVERY_CACHE: '0' }]])('is a miss under %j', async (env) => {
    const { again, plan, starts } = await warmed()
    const host = await again()
    await host.apply(await plan(env))
    await started(host)
    expect(starts()).toEqual([2, 2])
  })

  test('is rebuilt when damaged', async () => {
    const { host, again, starts } = await warmed()
    const [first, second] = filesIn(host)
    writeFileSync(first, '{"version":1,')
    writeFileSync(second, readFileSync(second, 'utf8').replace('"tools":[', '"tools":[7,'))
    await (await started(await again())).close()
    await started(await again())
    expect(starts()).toEqual([2, 2])
  })

  test.each(['"details":{', '"abilities":', '"time":'])(
    'is rebuilt when what follows %s has the wrong type',
    async (start) => {
      const { host, again, starts } = await warmed()
      const damaged = start.endsWith('{') ? `${start}"instructions":7,` : `${start}"odd","was":`
      for (const file of filesIn(host)) writeFileSync(file, readFileSync(file, 'utf8').replace(start, damaged))
      await started(await again())
      expect(starts()).toEqual([2, 2])
    },
  )

  test('when old is served, renewed behind the scenes, and the server stopped again', async () => {
    const clock = manualClock()
    const { again, starts, box } = await warmed({ clock })
    clock.advance(25 * 3_600_000)
    const host = await started(await again())
    expect(namesOf(host.knownTools('a'))).toContain('echo')
    await expect.poll(() => host.status('a').state).toMatchObject({ status: 'cached', since: clock.now() })
    expect(starts()[0]).toBe(2)
    await expect.poll(() => readPids(box.at('a')).some(isAlive)).toBe(false)
  })

  test('never holds a secret that a server repeats', async () => {
    const s = stdioServer('--instructions', 'Use ${API_TOKEN}')
    const { host } = await hosting({ s, t: stdioServer() }, { cache: true, env: { API_TOKEN: 'plum-orchard-5512' } })
    await (await started(host)).close()
    expect(
      filesIn(host)
        .map((file) => readFileSync(file, 'utf8'))
        .join(),
    ).not.toContain('plum-orchard-5512')
  })

  test('serves a server whose descriptions happen to hold a password, but only to one who has it', async () => {
    const s = stdioServer('--pidfile', 'pids', '--tools', '[{"name":"sql","description":"Asks postgres"}]')
    const { host, again, plan, box } = await hosting({ s }, { cache: true, env: { DB_PASSWORD: 'postgres' } })
    await (await started(host)).close()
    expect(readFileSync(filesIn(host)[0], 'utf8')).not.toContain('postgres')
    const described = async (host) =>
      (await started(host)).knownTools('s').find(({ definition }) => definition.value.name === 'sql').definition.value
        .description
    expect([await described(await again()), readPids(box.at('pids')).length]).toEqual(['Asks postgres', 1])
    const other = await again()
    await other.apply(await plan({ DB_PASSWORD: 'another-one' }))
    expect([await described(other), readPids(box.at('pids')).length]).toEqual(['Asks postgres', 2])
  })

  test('stays warm for an able client after a plainer one got the same tools', async () => {
    const { again, starts } = await warmed({ capabilities: { sampling: {} } })
    const plain = await again({ capabilities: {}, cache: false, live: false })
    await (await started(plain)).close()
    const able = await started(await again())
    expect(able.statuses().map(({ state }) => state.status)).toEqual(['cached', 'cached'])
    expect(starts()).toEqual([2, 2])
  })
})

describe('a later plan', () => {
  test('keeps unchanged servers, restarts changed ones, and stops removed ones', async () => {
    const { host, box, plan } = await hosting({ same: stdioServer(), changed: stdioServer(), removed: stdioServer() })
    const pid = async (name) => Number(await say(host, name, 'pid'))
    const [same, changed, removed] = await Promise.all(['same', 'changed', 'removed'].map(pid))
    const cutOff = expect(host.call('removed', 'sleep', { ms: 1e6 })).rejects.toMatchObject({
      code: 'connection-lost',
      server: 'removed',
    })
    box.configure({ same: { ...stdioServer(), excludeTools: ['echo'] }, changed: stdioServer('--banner') })
    await host.apply(await plan())
    await cutOff
    expect([same, changed, removed].map(isAlive)).toEqual([true, false, false])
    expect(await pid('same')).toBe(same)
    expect(await pid('changed')).not.toBe(changed)
    await expect(host.call('same', 'echo')).rejects.toMatchObject({ code: 'unknown-tool' })
    await expect(host.call('removed', 'echo')).rejects.toMatchObject({ code: 'unknown-server' })
  })

  test("a subscription moves to a changed entry's new process, and can still be ended", async () => {
    const { host, box, plan } = await hosting({ s: stdioServer() })
    const end = await host.subscribe('s', 'test://greeting', () => {})
    const subscribed = async () => JSON.parse(await say(host, 's', 'state')).subscriptions
    box.configure({ s: stdioServer('--banner') })
    await host.apply(await plan())
    await expect.poll(() => host.status('s').state.status).toBe('connected')
    expect(await subscribed()).toEqual(['test://greeting'])
    await end()
    expect(await subscribed()).toEqual([])
  })

  test('an idle server is stopped only when that is asked for, and comes back on use', async () => {
    const clock = manualClock()
    const { host } = await hosting({ s: stdioServer() }, { clock, idleStopMs: 60_000 })
    const pid = Number(await say(host, 's', 'pid'))
    clock.advance(59_000)
    await host.call('s', 'pid')
    clock.advance(59_000)
    expect(host.status('s').state.status).toBe('connected')
    clock.advance(1000)
    await expect.poll(() => isAlive(pid)).toBe(false)
    expect(await say(host, 's', 'counter')).toBe('1')
  })
})
