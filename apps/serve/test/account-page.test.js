import { readdirSync, readFileSync } from 'node:fs'
import { memoryCredentialStore } from '@mcpmoor/host/sign-in'
import { systemClock } from '@mcpmoor/protocol'
import { remoteServer, stdioServer } from '@mcpmoor/testkit'
import { formBrowser, oidcServer } from '@mcpmoor/testkit/oauth'
import { describe, expect, test } from 'vitest'
import { textOf } from './serving.js'
import { keyIn, linkIn, teamGateway } from './team.js'

const KEYED = { ...stdioServer(), env: { API_KEY: '${API_KEY}' } }
const SAVE = { action: 'set-key', server: 's', variable: 'API_KEY', value: 'abc123' }
const CREATE = { action: 'create-key', name: 'CI' }
const MINUTE = 60_000
const GROUPS = { groups: { dev: { servers: ['*'] }, '*': { servers: ['open'] } } }

/** The usual clock, which a test can put forward without firing its timers. */
function skippingClock() {
  let skipped = 0
  return { now: () => Date.now() + skipped, after: systemClock.after, skip: (ms) => (skipped += ms) }
}

const statusWith = async ({ url }, key) => (await fetch(url, { headers: { authorization: `Bearer ${key}` } })).status
/** A GET with no session is refused only once its token has been taken. */
const TAKEN = 405

describe('the page', () => {
  test("lists the servers of the user's groups with what each needs, and starts none", async () => {
    const [notes, open] = [await oidcServer(), await remoteServer()]
    const servers = { notes: notes.mcp.entry, open: open.entry, s: KEYED, common: { ...stdioServer(), shared: true } }
    const { browser, accountUrl, submit, gateway } = await teamGateway(servers, {
      settings: GROUPS,
      provider: { groups: { ada: ['dev'] } },
    })
    const page = await browser('ada').open(accountUrl)
    for (const row of ['ada@example.com', 'notes Not connected', 'open Ready', 's Needs a key', 'common Shared'])
      expect(page.text).toContain(row)
    expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'; style-src 'sha256-/)
    expect(gateway.host.status('common').state.status).toBe('idle')
    expect((await browser('bo').open(accountUrl)).text).not.toMatch(/notes|common/)
    expect((await submit('bo', SAVE)).text).toContain('no server of your own by that name')
    expect((await submit('ada', SAVE)).html).not.toContain(SAVE.value)
  })

  test('takes a link only from the user it was made for', async () => {
    const { agent, browser } = await teamGateway({ s: KEYED })
    const link = linkIn(textOf(await (await agent('ada', 'v1')).call('s__echo')))
    expect(await browser('bo').open(link)).toMatchObject({ status: 403, csrf: undefined })
    expect((await browser('ada').open(link)).status).toBe(200)
    expect((await fetch(link, { redirect: 'manual' })).headers.get('location')).toContain('/auth?')
  })

  test("takes a provider's redirect once, and only from the user who set out", async () => {
    const notes = await oidcServer()
    const { submit, browser, accountUrl } = await teamGateway({ notes: notes.mcp.entry })
    const { url } = await submit('ada', { action: 'connect', server: 'notes' }, { stopAt: '/account/callback/notes' })
    await browser('bo').open(accountUrl)
    for (const user of ['bo', 'stranger']) expect((await browser(user).open(url)).status).toBe(403)
    expect((await browser('ada').open(url)).text).toContain('notes is connected')
    expect((await browser('ada').open(url)).status).toBe(403)
    const login = await formBrowser('cy').open(accountUrl, { stopAt: '/account/callback?' })
    expect((await browser('bo').open(login.url)).status).toBe(400)
  })

  test('changes nothing for a form that is not its own, or is too large', async () => {
    const { browser, accountUrl, submit } = await teamGateway({ s: KEYED })
    const { csrf } = await browser('bo').open(accountUrl)
    await browser('ada').open(accountUrl)
    const refused = [
      await browser('ada').open(accountUrl, { form: SAVE }),
      await browser('ada').open(accountUrl, { form: { ...SAVE, csrf } }),
      await browser('stranger').open(accountUrl, { form: { ...SAVE, csrf } }),
      await submit('ada', SAVE, { headers: { origin: 'http://127.0.0.1:1' } }),
      await submit('ada', { ...SAVE, value: 'x'.repeat(300_000) }),
      await submit('ada', { ...SAVE, variable: 'NODE_OPTIONS' }),
      await submit('ada', { ...SAVE, value: 'two\nlines' }),
      await submit('ada', { action: 'other' }),
    ]
    expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 403, 413, 400, 400, 400])
    expect((await browser('ada').open(accountUrl)).text).toContain('s Needs a key')
  })

  test('ends a session when the user signs out, and after an hour', async () => {
    const clock = skippingClock()
    const { browser, accountUrl, submit } = await teamGateway({ s: KEYED }, { clock })
    const [other, bo] = [formBrowser('ada'), browser('bo')]
    const [ofAda, ofBo] = [await other.open(accountUrl), await bo.open(accountUrl)]
    expect((await submit('ada', { action: 'sign-out' })).text).toContain('Signed out')
    expect((await other.open(accountUrl, { form: { ...SAVE, csrf: ofAda.csrf } })).status).toBe(403)
    clock.skip(61 * MINUTE)
    expect((await bo.open(accountUrl, { form: { ...SAVE, csrf: ofBo.csrf } })).status).toBe(403)
  })

  test('lets nobody in who lacks a required scope, and says when its own secret is wrong', async () => {
    const { browser, accountUrl } = await teamGateway({}, { provider: { grantedScope: 'other' } })
    expect(await browser('ada').open(accountUrl)).toMatchObject({
      status: 403,
      text: expect.stringContaining('mcp:use'),
    })
    const wrong = await teamGateway({}, { login: { clientSecret: 'wrong' } })
    expect((await wrong.browser('ada').open(wrong.accountUrl)).status).toBe(503)
    expect(wrong.warnings).toEqual([expect.stringContaining('refused the login client')])
  })

  test('goes by the ID token where the provider refuses the resource, and makes no key without the groups', async () => {
    const provider = { takesResource: false, groups: { ada: ['dev'] } }
    const { submit, agent, withToken } = await teamGateway({ s: KEYED }, { provider, settings: GROUPS })
    await submit('ada', SAVE)
    for (const ada of [await agent('ada', 'v1'), await withToken(keyIn(await submit('ada', CREATE)))])
      expect(textOf(await ada.call('s__env', { name: 'API_KEY' }))).toBe(SAVE.value)
    expect((await submit('bo', CREATE)).text).toContain('did not say which groups')
  })

  test('tells the observers what a user does, and none of what they type', async () => {
    const seen = []
    const observer = ({ principal, method, server, params }) => ({
      end: (outcome) => seen.push([principal.id, method, server, params.text, 'error' in outcome].join(' ')),
    })
    const { submit } = await teamGateway({ s: KEYED }, { observers: [observer] })
    await submit('ada', SAVE)
    await submit('ada', { ...SAVE, csrf: 'old' })
    expect(seen).toEqual([
      'ada account/sign-in  {} false',
      'ada account/set-key s {} false',
      'ada account/set-key s {} true',
    ])
  })

  test('is not served over plain HTTP beyond loopback', async () => {
    await expect(teamGateway({}, { publicUrl: 'http://mcp.example/mcp' })).rejects.toThrow('neither https nor loopback')
  })
})

describe('a personal key', () => {
  test('is shown once, is not stored, and has a name that stays text', async () => {
    const { submit, browser, accountUrl, gateway, box } = await teamGateway({})
    const key = keyIn(await submit('ada', { ...CREATE, name: '<b>"CI"</b>' }))
    const page = await browser('ada').open(accountUrl)
    expect(page.text).toContain('<b>"CI"</b>')
    expect(page.html).not.toMatch(/<b>|mcpmoor_/)
    const files = readdirSync(box.root, { recursive: true }).filter((file) => /accounts-.*\.json$/.test(file))
    expect(files.map((file) => readFileSync(`${box.root}/${file}`, 'utf8').includes(key.slice(-40)))).toEqual([false])
    const others = [
      `${key}x`,
      key.replace(/.{4}$/, (end) => (end === 'aaaa' ? 'bbbb' : 'aaaa')),
      'mcpmoor_../x',
      'mcpmoor_',
    ]
    expect(await Promise.all([key, ...others].map((token) => statusWith(gateway, token)))).toEqual([
      TAKEN,
      401,
      401,
      401,
      401,
    ])
  })

  test('is no key of another gateway on the same store', async () => {
    const first = await teamGateway({})
    const second = await teamGateway({}, { provider: first.provider, box: first.box })
    expect(await statusWith(second.gateway, keyIn(await second.submit('ada', CREATE)))).toBe(TAKEN)
    expect(await statusWith(first.gateway, keyIn(await second.submit('ada', CREATE)))).toBe(401)
  })

  test("follows its user's groups within 15 minutes, and stops when the provider has removed them", async () => {
    const clock = skippingClock()
    const options = { clock, settings: GROUPS, provider: { refreshTokens: true, groups: { ada: ['dev'] } } }
    const { submit, withToken, provider } = await teamGateway({ s: stdioServer() }, options)
    const ada = await withToken(keyIn(await submit('ada', CREATE)))
    expect(textOf(await ada.call('s__echo', { text: 'hi' }))).toBe('hi')
    provider.groups.ada = []
    clock.skip(16 * MINUTE)
    // With a rotating refresh token, a second use would end the sign-in.
    await Promise.all([1, 2, 3].map(() => expect(ada.call('s__echo')).rejects.toThrow('no tool is named')))
    clock.skip(16 * MINUTE)
    await ada.listTools()
    provider.removed.add('ada')
    clock.skip(16 * MINUTE)
    await expect(ada.listTools()).rejects.toThrow('paused until you sign in again')
  })

  test('keeps a refresh token that was rotated while the store could not be written', async () => {
    const [clock, store] = [skippingClock(), memoryCredentialStore()]
    let isFull = false
    const credentials = {
      ...store,
      set: (...args) => (isFull ? Promise.reject(new Error('full')) : store.set(...args)),
    }
    const { submit, gateway } = await teamGateway(
      {},
      { clock, stores: { credentials }, provider: { refreshTokens: true } },
    )
    const key = keyIn(await submit('ada', CREATE))
    isFull = true
    clock.skip(16 * MINUTE)
    expect(await statusWith(gateway, key)).toBe(503)
    isFull = false
    expect(await statusWith(gateway, key)).toBe(TAKEN)
    clock.skip(16 * MINUTE)
    expect(await statusWith(gateway, key)).toBe(TAKEN)
  })

  test('with no refresh token, pauses after its time until the user signs in again', async () => {
    const clock = skippingClock()
    const { submit, gateway, accountUrl } = await teamGateway({}, { clock, login: { keyMaxAgeMs: 120 * MINUTE } })
    const key = keyIn(await submit('ada', CREATE))
    clock.skip(119 * MINUTE)
    expect(await statusWith(gateway, key)).toBe(TAKEN)
    clock.skip(2 * MINUTE)
    expect(await statusWith(gateway, key)).toBe(401)
    await formBrowser('ada').open(accountUrl)
    expect(await statusWith(gateway, key)).toBe(TAKEN)
  })
})

test("a remote server whose entry has no credential takes a user's API key as a bearer token", async () => {
  const server = await remoteServer({
    intercept: (req, res) => req.headers.authorization !== 'Bearer key-of-ada' && res.writeHead(401).end(),
  })
  const { agent, submit, browser, accountUrl } = await teamGateway({ s: server.entry })
  const [ada, bo] = [await agent('ada'), await agent('bo')]
  const save = (value) => submit('ada', { action: 'set-key', server: 's', variable: 'API_KEY', value })
  expect((await browser('ada').open(accountUrl)).text).toContain('API key')
  await save('a-wrong-key')
  expect(textOf(await ada.call('s__counter'))).toMatch(/key for it may be wrong.*\/account\?/)
  expect((await save('key-of-ada')).text).toContain('s Key saved')
  expect(textOf(await ada.call('s__counter'))).toBe('1')
  expect(textOf(await bo.call('s__counter'))).toContain('/account?')
  await submit('ada', { action: 'disconnect', server: 's' })
  expect(textOf(await ada.call('s__counter'))).toContain('/account?')
})

test('an API key is taken up by a server that was connected without one', async () => {
  const server = await remoteServer()
  const { agent, submit } = await teamGateway({ s: server.entry })
  await (await agent('ada')).call('s__counter')
  await submit('ada', { action: 'set-key', server: 's', variable: 'API_KEY', value: 'key-of-ada' })
  await expect.poll(() => server.requests.at(-1).headers.authorization).toBe('Bearer key-of-ada')
})
