import { existsSync, statSync } from 'node:fs'
import { isAlive, readPids, sandbox, stdioServer } from '@mcpmoor/testkit'
import { manualClock } from '@mcpmoor/testkit/manual-clock'
import { describe, expect, test } from 'vitest'
import { overHttp, textOf } from './serving.js'

/** Each bearer token is the name of a user. */
async function withUsers(servers, options) {
  const authenticate = ({ headers }) => ({ id: headers.authorization.slice('Bearer '.length), claims: {} })
  const served = await overHttp(servers, { authenticate, ...options })
  return { ...served, as: (token) => served.connect('v1', {}, { token }) }
}

const pidOf = async (client, server) => Number(textOf(await client.call(`${server}__pid`)))

describe("a user's process", () => {
  test('starts on first use, stops when idle, and is not started for lists that the user has cached', async () => {
    const [box, clock] = [sandbox(), manualClock()]
    const pids = box.at('pids')
    const { as, gateway } = await withUsers({ s: stdioServer('--pidfile', pids) }, { box, clock })
    const ada = await as('ada')
    await ada.listTools()
    expect(existsSync(pids)).toBe(false)
    const pid = await pidOf(ada, 's')
    clock.advance(9 * 60_000)
    expect(await pidOf(ada, 's')).toBe(pid)
    clock.advance(10 * 60_000)
    await expect.poll(() => isAlive(pid)).toBe(false)
    await gateway.close()

    const later = await withUsers({ s: stdioServer('--pidfile', pids) }, { box })
    const search = async (user) => textOf(await (await later.as(user)).call('search_tools', { query: 'echo' }))
    expect(await search('ada')).toContain('s__echo')
    expect(readPids(pids)).toHaveLength(1)
    expect(await search('bo')).toContain('s__echo')
    expect(readPids(pids)).toHaveLength(2)
  })

  test("has a home of its own, and none of the operator's variables that its entry does not name", async () => {
    const env = { NAMED_TOKEN: 'named-value', GITHUB_TOKEN: 'ghp_other', PLAIN: 'hunter2', UV_PYTHON: '3.12' }
    const own = { NAMED: '${NAMED_TOKEN}', DATA: '${MCPMOOR_USER_HOME}/data' }
    const { as, box } = await withUsers({ s: { ...stdioServer(), env: own } }, { env })
    const [ada, bo] = [await as('ada'), await as('../bo')]
    const read = async (client, name) => textOf(await client.call('s__env', { name }))
    expect([await read(ada, 'NAMED'), await read(ada, 'UV_PYTHON')]).toEqual(['named-value', '3.12'])
    for (const name of ['NAMED_TOKEN', 'GITHUB_TOKEN', 'PLAIN']) expect(await read(ada, name)).not.toContain(env[name])
    const homes = [await read(ada, 'HOME'), await read(bo, 'HOME')]
    expect(new Set([...homes, box.home]).size).toBe(3)
    expect(homes.map((home) => statSync(home).isDirectory())).toEqual([true, true])
    expect(await read(bo, 'DATA')).toBe(`${homes[1]}/data`)
  })

  test("makes room among the user's own, least used first, while all their servers can be searched", async () => {
    const box = sandbox()
    const entry = stdioServer('--pidfile', box.at('pids'))
    const { as } = await withUsers({ a: entry, b: entry, c: entry }, { box, users: { maxProcessesEach: 2 } })
    const ada = await as('ada')
    const a = await pidOf(ada, 'a')
    const found = textOf(await ada.call('search_tools', { query: 'counter' }))
    for (const server of 'abc') expect(found).toContain(`${server}__counter`)
    const b = await pidOf(ada, 'b')
    expect(await pidOf(ada, 'a')).toBe(a)
    const c = await pidOf(ada, 'c')
    expect(readPids(box.at('pids')).filter(isAlive)).toEqual([a, c])
    expect(isAlive(b)).toBe(false)
  })

  test("is refused past the total while another's is in use, and takes its place once that has long been idle", async () => {
    const clock = manualClock()
    const { as } = await withUsers({ s: stdioServer() }, { clock, users: { maxProcesses: 1 } })
    const [ada, bo] = [await as('ada'), await as('bo')]
    const pid = await pidOf(ada, 's')
    const refused = bo.call('s__pid')
    await expect.poll(() => clock.waits()).toContain(50)
    clock.advance(5000)
    expect(textOf(await refused)).toContain('all users together may run 1')
    expect(isAlive(pid)).toBe(true)
    clock.advance(60_000)
    expect(await pidOf(bo, 's')).not.toBe(pid)
    expect(isAlive(pid)).toBe(false)
  })
})

test("a user's saved result is nothing to another who has its id", async () => {
  const { as } = await withUsers({ s: { ...stdioServer(), shared: true } })
  const [ada, bo] = [await as('ada'), await as('bo')]
  const [id] = /\b[\da-f]{24}\b/.exec(JSON.stringify(await ada.call('s__big', { size: 500_000 })))
  expect((await ada.call('read_result', { id })).isError).toBeFalsy()
  expect(textOf(await bo.call('read_result', { id }))).toContain('no saved result')
})
