import { once } from 'node:events'
import { needsPosix, until } from '@mcpmoor/testkit'
import { oidcServer } from '@mcpmoor/testkit/oauth'
import { expect, test } from 'vitest'
import { person } from './person.ts'

const PROCESSES = 20
const SLOW = { timeout: 180_000 }

async function signedIn(options) {
  const provider = await oidcServer(options)
  const me = person({ MCP_TIMEOUT: '150000' })
  me.box.configure({ notes: provider.mcp.entry })
  await me.login('notes')
  provider.tokenSeconds = 3600
  provider.expireAccessTokens()
  const refreshes = () => provider.grants.filter(({ type }) => type === 'refresh_token').length
  return { provider, me, refreshes }
}
const together = (count, work) => Promise.all(Array.from({ length: count }, work))

test('twenty processes that meet one expired, rotating token refresh it once', SLOW, async () => {
  const { provider, me, refreshes } = await signedIn()
  // The server holds its refusals back until all twenty have shown the expired token.
  const { intercept } = provider.mcp
  const held = []
  provider.mcp.intercept = async (req, res) => {
    if (held.length < PROCESSES && held.push(req)) await until(() => held.length === PROCESSES, 120_000)
    return intercept(req, res)
  }
  expect(await together(PROCESSES, () => me.whoami('notes'))).toEqual(Array(PROCESSES).fill('alice'))
  expect(new Set(held.map(({ headers }) => headers.authorization))).toEqual(new Set([`Bearer ${provider.issued[0]}`]))
  expect(refreshes()).toBe(1)
})

test('a process that is killed while it holds the lock signs nobody out', SLOW, async () => {
  const { provider, me, refreshes } = await signedIn({ tokenSeconds: 1 })
  const victim = me.box.spawn(['call', 'notes', 'whoami'])
  provider.intercept = (req) => req.url === '/token' && victim.kill('SIGKILL')
  expect((await once(victim, 'close'))[1]).toBe('SIGKILL')
  provider.intercept = undefined
  expect(await together(4, () => me.whoami('notes'))).toEqual(Array(4).fill('alice'))
  expect(refreshes()).toBe(1)
})

test('a process that is interrupted in a refresh still saves the rotated token', async () => {
  needsPosix('signals that a process can catch')
  const { provider, me, refreshes } = await signedIn()
  const interrupted = me.box.spawn(['call', 'notes', 'whoami'])
  provider.intercept = async (req) => {
    if (req.url !== '/token') return
    interrupted.kill('SIGINT')
    // A slow provider: by now a process that does not wait is gone.
    await Promise.race([once(interrupted, 'close'), new Promise((resolve) => setTimeout(resolve, 1000))])
    return req.socket.destroyed
  }
  await once(interrupted, 'close')
  provider.intercept = undefined
  expect(refreshes()).toBe(1)
  expect([await me.whoami('notes'), refreshes()]).toEqual(['alice', 1])
})

test('a provider that is down signs nobody out', SLOW, async () => {
  const { provider, me } = await signedIn()
  provider.intercept = (_, res) => res.writeHead(503).end()
  expect(await me.whoami('notes')).toEqual({ code: 3, stderr: expect.stringContaining('still signed in') })
  provider.intercept = undefined
  expect(await me.whoami('notes')).toBe('alice')
})
