import { remoteServer } from '@mcpmoor/testkit'
import { manualClock } from '@mcpmoor/testkit/manual-clock'
import { describe, expect, test, vi } from 'vitest'
import { post } from './modern.js'
import { namesOf, NO_SEARCH, textOf } from './serving.js'
import { withJwts } from './with-jwts.js'

const call = (client, name, args = {}) => client.callTool({ name, arguments: args })
const callsAt = (server) =>
  server.messages.filter(({ method }) => method === 'tools/call').map(({ params }) => params.name)

describe.each([false, true])('groups, with shared: %s', (shared) => {
  const groups = {
    '*': { servers: ['docs'] },
    interns: { permissions: { deny: ['mcp__docs__echo'], ask: ['mcp__docs__pid'] } },
    admins: { servers: ['*'], permissions: { allow: ['mcp__docs__counter'] } },
  }
  async function team(options) {
    const [docs, vault] = [await remoteServer(), await remoteServer({ instructions: 'The vault holds the payroll.' })]
    const servers = { docs: { ...docs.entry, shared }, vault: { ...vault.entry, shared } }
    return { docs, vault, ...(await withJwts(servers, { settings: { groups }, ...options })) }
  }
  const ADMIN = { sub: 'a', groups: ['admins'] }
  const INTERN = { sub: 'i', groups: ['interns'] }

  test('shape the lists of tools, prompts and resources', async () => {
    const { as } = await team({ env: NO_SEARCH })
    const [admin, intern] = [await as(ADMIN), await as(INTERN)]
    expect(namesOf(await admin.listTools())).toEqual(expect.arrayContaining(['docs__echo', 'vault__echo']))
    const names = namesOf(await intern.listTools())
    expect(names).toContain('docs__pid')
    expect(names).not.toContain('docs__echo')
    const all = [names, await intern.listPrompts(), await intern.listResources(), intern.getInstructions()]
    expect(JSON.stringify(all)).not.toMatch(/vault/i)
  })

  test('shape searches, calls and scripts', async () => {
    const { as, docs, vault } = await team()
    const [admin, intern] = [await as(ADMIN), await as(INTERN)]
    expect(textOf(await call(admin, 'search_tools', { query: 'echo' }))).toMatch(/docs__echo/)
    expect(textOf(await call(intern, 'search_tools', { query: 'echo' }))).not.toMatch(/docs__echo|vault/)
    for (const name of ['docs__echo', 'vault__echo'])
      expect(await call(intern, 'call_tool', { name, arguments: { text: 'x' } })).toMatchObject({ isError: true })
    for (const code of ['tools.docs.echo({ text: "x" })', 'tools.vault.echo({ text: "x" })', 'tools.docs.counter()'])
      expect(await call(intern, 'run_script', { code: `return await ${code}` })).toMatchObject({ isError: true })
    expect([callsAt(docs), callsAt(vault)]).toEqual([[], []])
    expect(textOf(await call(admin, 'run_script', { code: 'return await tools.docs.counter()' }))).toBe('1')
  })

  test('ask only the members', async () => {
    const { as, docs } = await team()
    const decline = vi.fn(() => ({ action: 'decline' }))
    const answers = { 'elicitation/create': decline }
    expect((await call(await as(ADMIN, 'v1', answers), 'docs__pid')).isError).toBeFalsy()
    expect(textOf(await call(await as(INTERN, 'v1', answers), 'docs__pid'))).toContain('not approved')
    expect([decline.mock.calls.length, callsAt(docs)]).toEqual([1, ['pid']])
  })

  test("judge each request by its own token's groups", async () => {
    const { gateway, sign } = await team()
    const [before, after] = [await sign(ADMIN), await sign({ ...ADMIN, groups: 'interns' })]
    const echo = async (token, server) =>
      (await post({ ...gateway, token }, 'tools/call', { name: `${server}__echo`, arguments: { text: 'hi' } })).body
    for (const server of ['docs', 'vault']) {
      expect(textOf((await echo(before, server)).result)).toBe('hi')
      expect((await echo(after, server)).error.message).toContain('no tool is named')
      expect(textOf((await echo(before, server)).result)).toBe('hi')
    }
  })

  test('follow a change of the settings', async () => {
    const { as, box, plan, gateway } = await team({ env: NO_SEARCH })
    const admin = await as(ADMIN)
    expect(namesOf(await admin.listTools())).toContain('vault__echo')
    box.write('~/.claude/settings.json', { groups: { admins: { servers: ['docs'] } } })
    await gateway.apply(await plan())
    expect(namesOf(await admin.listTools()).join()).not.toContain('vault')
  })
})

test('a list of servers also rules out the workspace tools', async () => {
  const settings = { groups: { devs: { servers: ['workspace'] } } }
  const { as } = await withJwts({}, { settings, workspace: true, env: NO_SEARCH })
  expect(namesOf(await (await as({ sub: 'd', groups: ['devs'] })).listTools()).join()).toContain('workspace__')
  expect(namesOf(await (await as({ sub: 'o' })).listTools()).join()).not.toContain('workspace__')
})

test('a token that leaves out too many groups is refused, and not taken for one with none', async () => {
  const { gateway, sign } = await withJwts({}, { settings: { groups: { interns: { permissions: { deny: ['*'] } } } } })
  const token = await sign({ sub: 'a', _claim_names: { groups: 'src1' } })
  expect(await post({ ...gateway, token }, 'tools/list')).toMatchObject({ status: 403 })
})

describe('rate limits', () => {
  const rateLimits = [
    { calls: 5, seconds: 60 },
    { tools: 'mcp__s__c*', calls: 2, seconds: 10 },
  ]

  test('count for each user and tool, and refuse with the time to wait', async () => {
    const [clock, server] = [manualClock(), await remoteServer()]
    const { as } = await withJwts({ s: { ...server.entry, shared: true } }, { settings: { rateLimits }, clock })
    const [first, second] = [await as({ sub: 'a' }), await as({ sub: 'b' })]
    const burst = await Promise.all([1, 2, 3].map(() => call(first, 's__counter')))
    expect(burst.filter(({ isError }) => isError).map(textOf)).toEqual([
      expect.stringMatching(/the rate limit is 2 calls of this tool in 10 s.*try again in 10 s/s),
    ])
    expect((await call(first, 's__cwd')).isError).toBeFalsy()
    expect(textOf(await call(second, 's__counter'))).toBe('3')
    await clock.advance(10_000)
    expect(textOf(await call(first, 's__counter'))).toBe('4')
    expect((await call(first, 's__pid')).isError).toBeFalsy()
    expect(textOf(await call(first, 's__pid'))).toMatch(/5 calls in 60 s.*try again in 50 s/s)
  })

  test("count a script's calls, and hold when the counts cannot be had", async () => {
    const server = await remoteServer()
    const settings = { groups: { '*': { rateLimits, permissions: { allow: ['mcp__s'] } } } }
    const { as } = await withJwts({ s: server.entry }, { settings })
    const code = 'for (;;) await tools.s.counter()'
    expect(textOf(await call(await as({ sub: 'a' }), 'run_script', { code }))).toContain('try again in')
    const counters = { take: () => Promise.reject(new Error('the store is away')) }
    const broken = await withJwts({ s: server.entry }, { settings, stores: { counters } })
    await expect(call(await broken.as({ sub: 'a' }), 's__counter')).rejects.toThrow()
    expect(callsAt(server)).toEqual(['counter', 'counter'])
  })
})
