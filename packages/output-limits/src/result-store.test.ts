import { readFileSync, statSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { log, temporaryStore } from '../test/temporary-store.ts'
import { estimateTokens } from './index.ts'

test.skipIf(process.platform === 'win32')('a result is a plain file that only its owner can read', async () => {
  const { path } = await temporaryStore().store.save('me', 'secret')
  expect(readFileSync(path, 'utf8')).toBe('secret')
  expect([path, dirname(path)].map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o700])
})

test("another owner's id, a file name and a path are all unknown", async () => {
  const { store } = temporaryStore()
  const { id, path } = await store.save('me', 'secret')
  for (const [owner, guess] of [
    ['you', id],
    ['me', basename(path)],
    ['me', path],
    ['me', `../v1/${id}`],
    ['me', '0'.repeat(24)],
  ]) {
    expect([await store.read(owner, guess), await store.search(owner, guess, 'secret')]).toEqual([undefined, undefined])
  }
})

test('a result expires, and its file goes', async () => {
  const { store, clock, files } = temporaryStore({ ttlMs: 1000 })
  const { id } = await store.save('me', 'soon gone')
  clock.time += 999
  expect((await store.read('me', id)).text).toBe('soon gone')
  clock.time += 1
  expect(await store.read('me', id)).toBeUndefined()
  await store.sweep()
  expect(files()).toEqual([])
})

test('the oldest results make room, and one that can never fit costs no other', async () => {
  const { store, clock, files } = temporaryStore({ maxBytes: 25 })
  const old = await store.save('me', 'x'.repeat(10))
  clock.time += 1000
  await Promise.all([store.save('me', 'y'.repeat(10)), store.save('me', 'z'.repeat(10))])
  await expect(store.save('me', 'x'.repeat(26))).rejects.toMatchObject({ code: 'not-saved' })
  expect([files().length, await store.read('me', old.id)]).toEqual([2, undefined])
})

test('pages of any size join to the whole text', async () => {
  const { store, pages } = temporaryStore()
  const text = fc.string({ unit: fc.constantFrom('a', '\n', 'é', '語', '😀', '\ufeff'), maxLength: 30, size: 'max' })
  const property = fc.asyncProperty(
    text,
    fc.nat(20),
    fc.option(fc.nat(5), { nil: undefined }),
    async (saved, limit, maxTokens) => {
      const { id } = await store.save('me', saved)
      expect((await pages(id, { limit, maxTokens })).join('')).toBe(saved)
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 50 })
})

test('a page keeps to its tokens, and an odd offset to whole characters', async () => {
  const { store } = temporaryStore()
  const { id } = await store.save('me', `語${log(3000)}`)
  expect(estimateTokens((await store.read('me', id, { limit: 1e9, maxTokens: 500 })).text)).toBeLessThanOrEqual(500)
  expect(await store.read('me', id, { offset: 1, limit: 5 })).toMatchObject({ text: '語li', offset: 0, nextOffset: 5 })
  expect((await store.read('me', id, { offset: 1e9 })).text).toBe('')
})

test('a binary file is read as base64 pages that join', async () => {
  const { store, pages } = temporaryStore()
  const bytes = Buffer.from(Array.from({ length: 100 }, (_, n) => 255 - n))
  const { id, path } = await store.save('me', { bytes, extension: '../x' })
  expect(path).toMatch(/\.bin$/)
  expect((await pages(id, { limit: 10 })).join('')).toBe(bytes.toString('base64'))
})

test('search takes literal text in any case, and gives offsets that can be read', async () => {
  const { store } = temporaryStore()
  const { id } = await store.save('me', 'première ligne\nÉCHEC (a+)* ici\naaa')
  const { matches } = await store.search('me', id, 'échec (A+)*')
  expect(matches).toEqual([{ offset: 16, text: 'ÉCHEC (a+)* ici' }])
  expect((await store.read('me', id, { offset: 16 })).text).toMatch(/^ÉCHEC/)
  await expect(store.search('me', id, '')).rejects.toMatchObject({ code: 'invalid-arguments' })
})

test('in one huge line, a match across a chunk boundary is found once, in a short excerpt', async () => {
  const { store } = temporaryStore()
  for (const shift of [-323, -3, 0, 3]) {
    const { id } = await store.save('me', `${'x'.repeat(2 ** 20 + shift)}needle${'x'.repeat(2 ** 20)}`)
    const { matches } = await store.search('me', id, 'needle')
    expect(matches).toEqual([{ offset: 2 ** 20 + shift - 160, text: `${'x'.repeat(160)}needle${'x'.repeat(160)}` }])
  }
})

test('many matches come twenty at a time, and none is missed', async () => {
  const { store } = temporaryStore()
  const { id } = await store.save('me', log(50))
  const batches = []
  for (let offset = 0; offset !== undefined; offset = batches.at(-1).nextOffset)
    batches.push(await store.search('me', id, 'build', { offset }))
  expect(batches.map(({ matches }) => matches.length)).toEqual([20, 20, 10])
  expect(batches.flatMap(({ matches }) => matches.map(({ text }) => text)).join('\n')).toBe(log(50))
})

test('offsets stay right after letters whose case has another length, and across chunks of wide characters', async () => {
  const { store } = temporaryStore()
  const before = `İ\u212a${'語'.repeat(400_000)}\n`
  const { id } = await store.save('me', `${before}ΟΔΟΣ`)
  expect((await store.search('me', id, 'οδοσ')).matches).toEqual([{ offset: Buffer.byteLength(before), text: 'ΟΔΟΣ' }])
})
