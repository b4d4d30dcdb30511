import { randomBytes } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { put, withValkey } from './opening.js'

const newKey = () => randomBytes(32).toString('base64')
const renew = (store) => store.leases.renew({ contact: 'hush-contact', ms: 8000, leaving: false })

async function fill(store) {
  await put(store, 'g', 'id', { secret: 'hush-token' })
  await store.stores.lists.set(['a', 'b'], 'hush-list')
  await store.stores.tools.set(['a', 'b'], 'hush-tools')
  await store.sessions.set('hush-id', 'hush-session', 60_000)
  const { id } = await store.stores.results.save('hush-owner', 'hush-result')
  return async ({ stores, sessions }) =>
    expect([
      (await stores.credentials.get('g', 'id')).secret,
      await stores.lists.get(['a', 'b']),
      await stores.tools.get(['a', 'b']),
      await sessions.get('hush-id'),
      (await stores.results.read('hush-owner', id)).text,
    ]).toEqual(['hush-token', 'hush-list', 'hush-tools', 'hush-session', 'hush-result'])
}

test("nothing can be read from Valkey's files, and a value that is moved or changed is refused", async () => {
  const { valkey, open, raw } = await withValkey()
  const store = await open()
  await fill(store)
  await renew(store)
  const folder = join(valkey.folder, 'appendonlydir')
  const written = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join()
  expect(written).toContain('mcpmoor:data:credentials:g')
  expect(written).not.toContain('hush')

  const client = raw()
  const value = await client.hgetBuffer('mcpmoor:data:credentials:g', 'id')
  await client.hset('mcpmoor:data:credentials:other', 'id', value, 'short', value.subarray(0, 12))
  for (const id of ['id', 'short'])
    await expect(store.stores.credentials.get('other', id)).rejects.toMatchObject({ code: 'damaged-state' })
})

test('a key is rotated while replicas run, once they all have it', async () => {
  const { valkey, open } = await withValkey()
  const [key, both] = ((key) => [key, `${key}, ${valkey.key}\n`])(newKey())
  const [old, running, command] = [await open(), await open({ key: both }), await open({ key: both })]
  await Promise.all([old, running].map(renew))
  const check = await fill(running)
  await check(old)
  await expect(open({ key })).rejects.toThrow('encrypted with a key that is not in MCPMOOR_STORE_KEY')
  await expect(command.rotateKey()).rejects.toThrow('1 of the running replicas lacks the new key')
  expect(await command.usesOnlyFirstKey()).toBe(false)

  await old.leases.resign()
  const renewing = setInterval(() => renew(running), 20)
  expect(await command.rotateKey().finally(() => clearInterval(renewing))).toEqual({ values: 6, damaged: 0 })
  await put(running, 'g', 'later', { secret: 'later' })
  const fresh = await open({ key })
  await check(fresh)
  expect((await fresh.stores.credentials.get('g', 'later')).secret).toBe('later')
  await expect(open()).rejects.toThrow('encrypted with a key')
  await expect(renew(old)).rejects.toThrow('encrypted with a key')
})

test('a store of a later format, and a key that is none, are refused', async () => {
  const { open, raw } = await withValkey()
  await expect(open({ key: ' ' })).rejects.toThrow('MCPMOOR_STORE_KEY, is not set')
  for (const key of ['secret', randomBytes(32).toString('hex'), randomBytes(16).toString('base64'), `${newKey()},x`])
    await expect(open({ key })).rejects.toThrow(/^the key of the store, MCPMOOR_STORE_KEY, must be 32 bytes in base64$/)
  await raw().hset('mcpmoor:meta', 'format', 2)
  await expect(open()).rejects.toThrow('written by a newer mcpmoor (format 2; this one reads 1)')
})
