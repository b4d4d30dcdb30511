import { randomBytes } from 'node:crypto'
import { createResultStore } from '@mcpmoor/output-limits'
import { fileStore } from '@mcpmoor/store'
import { openCredentialStore } from '@mcpmoor/store/credentials'
import { sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { put, withValkey } from './opening.js'

test('a change of a credential is seen by a replica that has read it, and only a login changes the version', async () => {
  const { open } = await withValkey()
  const [a, b] = [await open(), await open()]
  const { credentials } = b.stores
  expect([await credentials.get('g', 'id'), await credentials.version('g')]).toEqual([undefined, ''])
  for (const [secret, version] of [
    ['one', 'v1'],
    ['refreshed', 'v1'],
    ['two', 'v2'],
  ]) {
    await put(a, 'g', 'id', { secret, version })
    await expect.poll(() => credentials.get('g', 'id'), { timeout: 1000 }).toEqual({ label: {}, secret, version })
    expect(await credentials.version('g')).toBe(version)
  }
  await a.stores.credentials.delete('g', 'id')
  expect(await credentials.list('g')).toEqual([])
})

test('reading a credential again asks Valkey nothing', async () => {
  const { open, raw } = await withValkey()
  const store = await open()
  await put(store, 'g', 'id', { secret: 's' })
  const client = raw()
  await client.config('RESETSTAT')
  for (let count = 0; count < 100; count++) await store.stores.credentials.get('g', 'id')
  expect(Number(/hget:calls=(\d+)/.exec(await client.info('commandstats'))[1])).toBeLessThan(5)
})

test('a lock lets one replica in at a time, and a login does not wait for another', async () => {
  const { open } = await withValkey()
  const replicas = [await open(), await open(), await open()].map(({ stores }) => stores.credentials)
  const increment = (store) =>
    store.withLock('g', 'n', async () => {
      const secret = String(Number((await store.get('g', 'n'))?.secret ?? 0) + 1)
      await store.set('g', 'n', { label: {}, secret })
    })
  await Promise.all([...replicas, ...replicas, ...replicas].map(increment))
  await expect.poll(async () => (await replicas[0].get('g', 'n')).secret).toBe('9')
  const whenHeld = () => new Error('held')
  await replicas[0].withLock('g', 'login', async () => {
    for (const store of replicas.slice(0, 2))
      await expect(store.withLock('g', 'login', async () => {}, { whenHeld })).rejects.toThrow('held')
  })
})

test('a holder that has lost its lock cannot spend or overwrite a token, but can save the only copy', async () => {
  const { open, raw } = await withValkey()
  const [next, late] = [await open(), await open()]
  await put(next, 'g', 'id', { secret: 'first' })
  const { credentials } = late.stores
  await credentials.withLock('g', 'id', async () => {
    await raw().del('mcpmoor:lock:g:id')
    await expect(credentials.reserve('g', 'id')).rejects.toMatchObject({ code: 'not-saved' })
    await credentials.set('g', 'id', { label: {}, secret: 'the only copy' })
    await put(next, 'g', 'id', { secret: 'newer' })
    await expect(credentials.set('g', 'id', { label: {}, secret: 'stale' })).rejects.toMatchObject({
      code: 'not-saved',
    })
  })
  expect((await credentials.get('g', 'id')).secret).toBe('newer')
})

test('a call is counted against all its quotas or none, across replicas', async () => {
  const { open } = await withValkey()
  const [a, b] = [(await open()).stores.counters, (await open()).stores.counters]
  const [narrow, wide] = [
    { key: 'tool', calls: 3, windowMs: 60_000 },
    { key: 'user', calls: 4, windowMs: 60_000 },
  ]
  const waits = await Promise.all(Array.from({ length: 10 }, (_, n) => [a, b][n % 2].take([narrow, wide])))
  expect(waits.filter(([wait]) => wait === 0)).toHaveLength(3)
  expect(waits.filter(([wait, other]) => wait > 30_000 && wait <= 60_000 && other === 0)).toHaveLength(7)
  expect([await a.take([wide]), (await b.take([wide]))[0] > 0]).toEqual([[0], true])
  const brief = { key: 'brief', calls: 1, windowMs: 50 }
  await a.take([brief])
  await expect.poll(() => b.take([brief])).toEqual([0])
})

test('a saved result reads and searches as it does from a file, for its owner only', async () => {
  const { open } = await withValkey()
  const [a, b] = [(await open()).stores.results, (await open()).stores.results]
  const files = createResultStore({ folder: sandbox().at('results') })
  const text = Array.from({ length: 60_000 }, (_, n) => `語 line ${n}`).join('\n')
  for (const content of [text, '', { bytes: randomBytes(600_000), extension: 'png' }]) {
    const [{ id }, file] = [await a.save('me', content), await files.save('me', content)]
    for (const offset of [0, 262_143, 262_144, 500_001, 1e9]) {
      const page = { offset, limit: 300_000 }
      expect(await b.read('me', id, page)).toEqual(await files.read('me', file.id, page))
    }
    if (content === text)
      expect(await b.search('me', id, 'LINE 5999')).toEqual(await files.search('me', file.id, 'LINE 5999'))
    expect(await b.read('you', id)).toBeUndefined()
  }
  files.close()
})

test('the oldest results make room, and one that can never fit costs no other', async () => {
  const { results } = (await (await withValkey()).open({ maxResultBytes: 25 })).stores
  const ids = []
  for (const letter of 'xyz') ids.push((await results.save('me', letter.repeat(10))).id)
  await expect(results.save('me', 'x'.repeat(26))).rejects.toMatchObject({ code: 'not-saved' })
  expect(await Promise.all(ids.map(async (id) => (await results.read('me', id))?.text[0]))).toEqual([
    undefined,
    'y',
    'z',
  ])
})

test('files are copied in under the same keys, and never over what the store has', async () => {
  const store = await (await withValkey()).open()
  const box = sandbox()
  const source = { state: box.at('state'), cache: box.at('cache') }
  const files = openCredentialStore(box.at('state/credentials'))
  for (const id of ['new', 'known', 'broken'])
    await files.set('g', id, { label: { name: id }, version: 'v', secret: 'file' })
  box.write('state/credentials/g/broken.json', '{')
  await put(store, 'g', 'known', { secret: 'rotated since' })
  const key = [`/home/é ${'long/'.repeat(60)}`, 'my.server']
  await fileStore(box.at('state/tools')).set(key, 'record')
  await fileStore(box.at('cache/discovery')).set([...key, 'digest'], 'lists')

  const problems = [expect.stringMatching(/broken\.json.*damaged/)]
  expect(await store.copyFiles(source)).toEqual({ credentials: 1, tools: 1, lists: 1, kept: 1, problems })
  const { credentials, tools, lists } = store.stores
  expect(await credentials.get('g', 'new')).toEqual(await files.get('g', 'new'))
  expect((await credentials.get('g', 'known')).secret).toBe('rotated since')
  expect([await tools.get(key), await lists.list(key)]).toEqual(['record', ['digest']])
  expect(await store.copyFiles(source)).toMatchObject({ credentials: 0, kept: 4 })
})
