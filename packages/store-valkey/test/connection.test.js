import { until } from '@mcpmoor/testkit'
import { certificate } from '@mcpmoor/testkit/certificate'
import { expect, test } from 'vitest'
import { openValkeyStore } from '../src/index.ts'
import { put, withValkey } from './opening.js'

const QUOTA = [{ key: 'k', calls: 100, windowMs: 60_000 }]

test('over TLS, the certificate and the password are checked, and no message holds the password', async () => {
  const tls = await certificate('127.0.0.1')
  const { valkey, open } = await withValkey({ tls, args: ['--requirepass', 'p@ss/hush'] })
  const withPassword = (password) => valkey.url.replace('//', `//:${encodeURIComponent(password)}@`)
  const ca = tls.cert
  await put(await open({ ca, url: `${withPassword('p@ss/hush')}/3` }), 'g', 'id', { secret: 's' })
  const idsIn = async (url) => (await open({ ca, url, password: 'p@ss/hush' })).stores.credentials.list('g')
  expect([await idsIn(`${valkey.url}/3`), await idsIn(valkey.url)]).toEqual([['id'], []])
  for (const [options, words] of [
    [{ url: withPassword('p@ss/hush') }, /self.signed certificate/],
    [{ ca, url: withPassword('wrong-hush') }, /WRONGPASS/],
    [{ ca }, /NOAUTH/],
    [{ ca, url: `${withPassword('p@ss/hush')}/99` }, /DB index is out of range/],
    [{ url: withPassword('p@ss/hush').replace('rediss', 'redis') }, /is unavailable/],
  ]) {
    // Now and then a socket has two errors, and the second must not go unhandled.
    for (let attempt = 0; attempt < 6; attempt++) {
      const { message } = await open(options).catch((error) => error)
      expect(message).toMatch(words)
      expect(message).not.toContain('hush')
    }
  }
})

test.each(['localhost:1', 'http://:hush@a:1', 'redis://', 'redis://a:1/x', 'redis://:%hush@a:1', 'redis://a:1?tls=1'])(
  '%s is refused as a URL',
  (url) => expect(openValkeyStore({ url, key: undefined })).rejects.toThrow(/^the URL of the store (?!.*hush)/),
)

test('settings that can lose sign-ins are pointed out', async () => {
  const warnings = []
  const { open } = await withValkey({ args: ['--appendonly', 'no', '--maxmemory-policy', 'allkeys-lru'] })
  await open({ warn: (message) => warnings.push(message) })
  expect(warnings).toEqual([expect.stringContaining('appendonly yes'), expect.stringContaining('noeviction')])
})

test.each([
  ['killed', (valkey) => valkey.kill(), (valkey) => valkey.start()],
  ['frozen', (valkey) => valkey.signal('SIGSTOP'), (valkey) => valkey.signal('SIGCONT')],
])('while Valkey is %s everything fails, and a lock is still its holder’s afterwards', async (_, begin, end) => {
  const { valkey, open } = await withValkey()
  const warnings = []
  const [a, b] = [await open({ warn: (message) => warnings.push(message) }), await open()]
  const { credentials, counters } = a.stores
  await put(a, 'g', 'cached', { secret: 's' })
  await credentials.get('g', 'cached')
  let waiter
  await credentials.withLock('g', 'id', async () => {
    await begin(valkey)
    const away = {
      code: 'connection-failed',
      message: expect.stringMatching(/^the store \(Valkey at .*\) is unavailable/),
    }
    await expect(counters.take(QUOTA)).rejects.toMatchObject(away)
    await until(() => !a.connected)
    await expect(credentials.get('g', 'cached')).rejects.toMatchObject(away)
    await end(valkey)
    await until(() => a.connected && b.connected)
    waiter = b.stores.credentials.withLock('g', 'id', () => b.stores.credentials.get('g', 'id'))
    await credentials.reserve('g', 'id')
    await credentials.set('g', 'id', { label: {}, secret: 'rotated' })
  })
  expect((await waiter).secret).toBe('rotated')
  expect(await counters.take(QUOTA)).toEqual([0])
  expect(warnings).toEqual([expect.stringContaining('is unavailable'), expect.stringContaining('is back')])
})
