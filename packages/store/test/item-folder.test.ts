import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { sandbox } from '@mcpmoor/testkit'
import { expect, test, vi } from 'vitest'
import { openShelf, systemKeychain } from '../src/credentials/index.ts'

const LONG = `tökén-${'0123456789'.repeat(500)}`

/** Like the one of Windows, it refuses a long entry. */
function fakeKeychain() {
  const entries = new Map()
  const keychain = {
    entries,
    calls: 0,
    before: () => {},
    get: async (name) => (await step('get'), entries.get(name)),
    delete: async (name) => (await step('delete'), entries.delete(name)),
    async set(name, value) {
      await step('set')
      if (value.length > 1280) throw new Error('too long')
      entries.set(name, value)
    },
  }
  const step = (call) => (keychain.calls++, keychain.before(call))
  return keychain
}

function setUp(keychain = fakeKeychain()) {
  const folder = sandbox().at('~/credentials/server')
  const open = () => openShelf(folder, keychain)
  return { folder, keychain, open, shelf: open(), text: () => readFileSync(open().fileOf('a'), 'utf8') }
}

test('a long secret is split over keychain entries, and none of it is in the file', async () => {
  const { shelf, open, keychain, text } = setUp()
  await shelf.write('a', { label: { name: 'A' }, secret: LONG })
  expect(await open().read('a')).toEqual({ label: { name: 'A' }, secret: LONG })
  expect(keychain.entries.size).toBe(6)
  expect(text()).not.toContain('0123456789')
  await shelf.write('a', { label: {}, secret: 'short' })
  expect(keychain.entries.size).toBe(1)
  await shelf.remove('a')
  expect([keychain.entries.size, shelf.ids()]).toEqual([0, []])
})

test.each([
  ['is absent', { set: () => Promise.reject(new Error('no D-Bus')) }],
  ['forgets', { set: async () => {} }],
  ['cuts entries short', { get: async (name) => (name.endsWith('.0') ? 'AAAA' : undefined) }],
])('where the keychain %s, an owner-only file holds the secret', async (_, fault) => {
  const { shelf, folder } = setUp({ ...fakeKeychain(), ...fault })
  await shelf.write('a', { label: {}, secret: LONG })
  expect((await openShelf(folder).read('a')).secret).toBe(LONG)
  if (process.platform === 'win32') return
  expect([statSync(shelf.fileOf('a')).mode & 0o777, statSync(folder).mode & 0o777]).toEqual([0o600, 0o700])
})

test('the keychain is left alone for labels, for absent items, and for a secret that was read before', async () => {
  const { shelf, open, keychain } = setUp()
  await open().write('a', { label: { n: 1 }, secret: 'one' })
  await shelf.read('a')
  keychain.calls = 0
  await shelf.write('b', { label: { n: 2 } })
  expect([shelf.ids(), shelf.label('a'), await shelf.read('none')]).toEqual([['a', 'b'], { n: 1 }, undefined])
  expect([(await shelf.read('a')).secret, await shelf.remove('b'), keychain.calls]).toEqual(['one', undefined, 0])
  await open().write('a', { label: {}, secret: 'two' })
  expect((await shelf.read('a')).secret).toBe('two')
})

test('a writer that stops at any keychain call leaves the old secret or the new', async () => {
  const found = new Set()
  for (let stopAt = 1, finished = false; !finished; stopAt++) {
    const { shelf, open, keychain } = setUp()
    await shelf.write('a', { label: {}, secret: `old${LONG}` })
    keychain.calls = 0
    finished = await new Promise((resolve) => {
      keychain.before = () => (keychain.calls === stopAt ? new Promise(() => resolve(false)) : undefined)
      void shelf.write('a', { label: {}, secret: `new${LONG}` }).then(() => resolve(true))
    })
    keychain.before = () => {}
    found.add((await open().read('a')).secret)
    await open().remove('a')
    expect(keychain.entries.size).toBe(0)
  }
  expect(found).toEqual(new Set([`old${LONG}`, `new${LONG}`]))
})

test('a reader that a writer overtakes gets the new secret', async () => {
  const { shelf, open, keychain } = setUp()
  await shelf.write('a', { label: {}, secret: 'old' })
  keychain.before = () => {
    keychain.before = () => {}
    return shelf.write('a', { label: {}, secret: 'new' })
  }
  expect((await open().read('a')).secret).toBe('new')
})

test('a process that is killed while it writes leaves a whole file, and the next write clears up', async () => {
  const { folder } = setUp()
  const shelf = openShelf(folder)
  const script = `
    import { openShelf } from '@mcpmoor/store/credentials'
    for (let round = 0; ; round++) {
      await openShelf(process.argv[1]).write('a', { label: {}, secret: String(round % 10).repeat(1e6) })
      console.log(round)
    }`
  for (const lateMs of [0, 3, 7]) {
    const child = spawn(process.execPath, ['--input-type=module', '-e', script, folder], { cwd: import.meta.dirname })
    await once(child.stdout, 'data')
    setTimeout(() => child.kill('SIGKILL'), lateMs)
    await once(child, 'close')
    const { secret } = await shelf.read('a')
    expect(secret === secret[0].repeat(1e6)).toBe(true)
  }
  await shelf.write('a', { label: {} })
  expect(readdirSync(folder)).toEqual(['a.json'])
})

test.each([
  ['{"version":1,"label":{},"secret":"hush', 'is damaged'],
  ['{"version":1,"label":{},"keychain":"hush"}', 'is damaged'],
  ['{"version":2,"secret":"hush"}', 'newer mcpmoor'],
])('the file %s is reported without being quoted, and is not overwritten', async (content, words) => {
  const { shelf, text } = setUp()
  await shelf.write('a', { label: {} })
  writeFileSync(shelf.fileOf('a'), content)
  for (const attempt of [shelf.read('a'), shelf.write('a', { label: {}, secret: 'new' })]) {
    const { code, message } = await attempt.catch((error) => error)
    expect([code, message.includes(words), message.includes('hush')]).toEqual(['damaged-state', true, false])
  }
  expect(text()).toBe(content)
})

test('a keychain that is locked, or has lost an entry, is an error and not an empty item', async () => {
  const { shelf, open, keychain } = setUp()
  await shelf.write('a', { label: {}, secret: 'one' })
  const reader = open()
  keychain.before = () => Promise.reject(new Error('locked'))
  await expect(reader.read('a')).rejects.toThrow('cannot be opened: locked')
  keychain.before = () => {}
  expect((await reader.read('a')).secret).toBe('one')
  keychain.entries.clear()
  await expect(open().read('a')).rejects.toThrow('missing or damaged')
  keychain.before = () => Promise.reject(new Error('locked'))
  expect(await shelf.remove('a')).toContain('The keychain still holds')
})

test("on Linux only the Secret Service counts as a keychain, not the kernel's keyring", async () => {
  const AsyncEntry = vi.fn(function () {
    return { getPassword: async () => null }
  })
  vi.doMock('@napi-rs/keyring', () => ({ AsyncEntry }))
  expect(await systemKeychain().get('x')).toBeUndefined()
  expect(AsyncEntry).toHaveBeenCalledWith('mcpmoor', 'x', { linux: { store: 'secret-service' } })
})
