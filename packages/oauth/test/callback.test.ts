import { once } from 'node:events'
import { createServer } from 'node:net'
import { closeAfterTest } from '@mcpmoor/testkit'
import { browse } from '@mcpmoor/testkit/oauth'
import { expect, test } from 'vitest'
import { failureOf, scripted, signedIn } from './accounts.ts'

const listening = (host) => {
  const server = createServer()
  return once(server.listen(0, host), 'listening').then(() => server)
}
const hasIpv6 = await listening('::1').then(
  (server) => Boolean(server.close()),
  () => false,
)
const LOOPBACKS = hasIpv6 ? ['127.0.0.1', '[::1]'] : ['127.0.0.1']
const redirectFrom = async (url) => new URL((await browse(url, { stopAtCallback: true })).url)

test.each([
  [undefined, /^http:\/\/localhost:\d+\/callback$/],
  ['127.0.0.1', /^http:\/\/127\.0\.0\.1:\d+\/callback$/],
])('callbackHost %s gives the redirect %s', async (callbackHost, expected) => {
  const { provider } = await signedIn({}, { callbackHost })
  expect(provider.seen.authorize[0].redirect_uri).toMatch(expected)
})

test.each([
  { callbackHost: 'example.com' },
  { authorizeParams: { redirect_uri: 'x' } },
  { authorizeParams: { state: 'x' } },
])('the settings %j are refused', async (settings) => {
  const { signIn, pages } = await scripted({}, settings)
  expect([(await failureOf(signIn())).code, pages]).toEqual(['invalid-config', []])
})

test.each(LOOPBACKS)('the callback answers on %s', async (hostname) => {
  const { signIn, tokens } = await scripted()
  await signIn({ visit: async (url) => browse(Object.assign(await redirectFrom(url), { hostname })) })
  expect(await tokens.token()).toBe('access-1')
})

test.each(LOOPBACKS)('a port that is busy on %s gives a clear error', async (host) => {
  const { port } = closeAfterTest(await listening(host.replace(/[[\]]/g, ''))).address()
  const { signIn } = await scripted({}, { callbackPort: port })
  expect((await failureOf(signIn())).message).toBe(`Port ${port} for the sign-in callback is in use`)
})

test('a wrong state is refused, and the right one still works', async () => {
  const { provider, signIn, notes } = await scripted()
  await signIn({
    async visit(url) {
      const right = await redirectFrom(url)
      expect((await browse(`${right.origin}/callback?code=forged&state=wrong`)).status).toBe(400)
      expect((await browse(`${right.origin}/callback?code=forged`)).status).toBe(400)
      await browse(right)
    },
  })
  expect(provider.seen.token.map(({ code }) => code)).toEqual(['the-code-41'])
  expect(notes[0]).toContain('wrong "state"')
})

test.each([
  ['a wrong iss', false, () => ({ code: 'c', iss: 'https://other.example' })],
  ['an iss with a slash more', true, (issuer) => ({ code: 'c', iss: `${issuer}/` })],
  ['no iss where one is promised', true, () => ({ code: 'c' })],
  [
    'an error with a wrong iss',
    true,
    () => ({ error: 'x', error_description: 'call us', iss: 'https://other.example' }),
  ],
])('%s is refused', async (_, promised, answer) => {
  const { provider, signIn, pages } = await scripted({
    metadata: { authorization_response_iss_parameter_supported: promised },
  })
  provider.on.authorize = () => answer(provider.issuer)
  const { message } = await failureOf(signIn())
  expect(message).toContain('"iss"')
  expect(message + (await pages[0]).text).not.toContain('call us')
  expect(provider.seen.token).toEqual([])
})

test("a provider's error stays text, on the page and in the terminal", async () => {
  const authorize = () => ({ error: 'access_denied', error_description: '<script>alert(1)</script>\u001b[2J\nno' })
  const { signIn, pages } = await scripted({ on: { authorize } })
  expect((await failureOf(signIn())).message).toMatch(/access_denied: <script>alert\(1\)<\/script> no$/)
  const { text, headers } = await pages[0]
  expect(text).toContain('&#60;script&#62;alert(1)')
  expect(headers.get('content-security-policy')).toContain("default-src 'none'")
})

test('the page reports a code that the provider would not redeem, and does not repeat it', async () => {
  const token = ({ code, code_verifier }) => [
    400,
    { error: 'invalid_grant', error_description: `${code} ${code_verifier}` },
  ]
  const { signIn, pages } = await scripted({ on: { token } })
  expect((await failureOf(signIn())).message).toMatch(/invalid_grant: \[REDACTED\] \[REDACTED\]$/)
  expect((await pages[0]).text).toContain('Sign-in failed')
})

test.each([
  ['as it is', (url) => url],
  ['with quotes, spaces and a line end', (url) => `  "${url}" \r`],
  ['in backticks', (url) => `\`${url}\``],
  ["with a terminal's paste marks", (url) => `\u001b[200~${url}\u001b[201~`],
  ['with no scheme and a fragment', (url) => `${url.replace('http://', '')}#_=_`],
])('a redirect can be pasted %s, after a mistake', async (_, mangle) => {
  const { signIn, notes, tokens } = await scripted()
  const lines = []
  await signIn({
    visit: (url) =>
      lines.push(
        url,
        redirectFrom(url).then(({ href }) => mangle(href)),
      ),
    pasted: async () => lines.shift(),
  })
  expect([await tokens.token(), notes]).toEqual(['access-1', [expect.stringContaining('holds no code')]])
})

test('a pasted redirect with a wrong state is refused', async () => {
  const { provider, signIn } = await scripted()
  const error = await failureOf(signIn({ visit() {}, pasted: async () => 'http://localhost/callback?code=c&state=s' }))
  expect([error.message, provider.seen.token]).toEqual([expect.stringContaining('wrong "state"'), []])
})

test('a login that is cancelled or takes too long frees its port and keeps the old tokens', async () => {
  const { provider, account, signIn, tokens } = await signedIn()
  account.settings.callbackPort = Number(new URL(provider.seen.authorize[0].redirect_uri).port)
  const stop = new AbortController()
  expect((await failureOf(signIn({ visit: () => stop.abort(), signal: stop.signal }))).code).toBe('cancelled')
  expect((await failureOf(signIn({ visit() {}, timeoutMs: 1 }))).message).toContain('not finished in time')
  expect(await tokens.token()).toBe('access-1')
})

test('the verifier and the state are never stored', async () => {
  const { provider, account, signIn } = await scripted()
  const written = []
  const { write } = account.storage
  account.storage.write = (key, record) => (written.push(JSON.stringify(record)), write(key, record))
  await signIn()
  expect(written.join()).toContain('access-1')
  expect(written.join()).not.toContain(provider.seen.token[0].code_verifier)
  expect(written.join()).not.toContain(provider.seen.authorize[0].state)
})
