import { existsSync, symlinkSync } from 'node:fs'
import { needsPosix, sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { saveLocks, saveWithEntry } from '../src/edit.ts'
import { lockIn, parseLockFile, serverLock } from '../src/lock-file.ts'

const NODE = { version: '1.0.0', integrity: `sha512-${'A'.repeat(86)}==` }
const withTree = (tree) =>
  JSON.stringify({ version: 1, servers: { s: { package: { type: 'npm', requested: ['a'], tree } } } })
const lockWith = (tool) => serverLock('', `{"tools":[{"name":"${tool}","max":9007199254740993}]}`)

test.each([
  ['', 'is empty'],
  ['{"version":1,"servers":{', 'not valid JSON'],
  ['{\r\n<<<<<<< HEAD\r\n', 'merge conflict'],
  ['{"version":2}', 'newer mcpmoor (format 2'],
  ['{"servers":{}}', '"version"'],
  ['{"version":1,"servers":{"s":{"approved":true}}}', 'the field "approved"'],
  ['{"version":1,"servers":{"s":{"tools":[{}]}}}', 'no valid "tools"'],
  [
    '{"version":1,"servers":{"s":{"package":{"type":"pypi","requested":[],"version":"1 --with x"}}}}',
    'no valid "version"',
  ],
  [withTree({ 'node_modules/a': { ...NODE, bin: 'x' } }), 'the field "bin"'],
  [withTree({ 'node_modules/a': { ...NODE, resolved: 'https://a.test/a.tgz' } }), 'the field "resolved"'],
  [withTree({ 'node_modules/a': { version: '1.0.0' } }), 'no valid "integrity"'],
  [withTree({ 'node_modules/a': { ...NODE, version: 'file:..' } }), 'no valid "version"'],
  [withTree({ 'node_modules/../../a': NODE }), 'no place for a package'],
  [withTree({ 'node_modules/a': NODE, 'node_modules/A': NODE }), 'only in case'],
])('%j is refused, and is not written over', async (text, cause) => {
  const box = sandbox()
  const file = box.write('lock.json', text)
  expect(parseLockFile(text, file).problem.message).toContain(cause)
  await expect(saveLocks({ file, shared: true }, new Map([['s', lockWith('a')]]))).rejects.toThrow(cause)
  expect(box.read(file)).toBe(text)
})

test('a byte-order mark, CRLF, comments and another order of keys leave the pin as it is', () => {
  const pinOf = (text) => parseLockFile(text, '').value.servers.get('s').pin
  const other = withTree({ 'node_modules/a': { integrity: NODE.integrity, version: '1.0.0' } })
  expect(pinOf(`\uFEFF// ours\r\n${other.replaceAll(',', ',\r\n')}`)).toBe(pinOf(withTree({ 'node_modules/a': NODE })))
})

test('writers at once lose nothing; digits and line ends are kept, and an emptied file goes', async () => {
  const box = sandbox()
  const place = { file: box.write('lock.json', '{"version":1,\r\n"servers":{}}'), shared: true }
  const names = ['__proto__', 'a', 'b', 'c']
  await Promise.all(names.toReversed().map((name) => saveLocks(place, new Map([[name, lockWith(name)]]))))
  const text = box.read(place.file)
  expect([...parseLockFile(text, '').value.servers.keys()]).toEqual(names)
  expect(text).toContain('9007199254740993\r\n')
  await saveLocks(place, new Map(names.map((name) => [name, undefined])))
  expect(existsSync(place.file)).toBe(false)
})

test("a repository's link is not written through", async () => {
  needsPosix('symbolic links')
  const box = sandbox()
  symlinkSync(box.at('~/other'), box.at('lock.json'))
  const saving = saveLocks({ file: box.at('lock.json'), shared: true }, new Map([['s', lockWith('a')]]))
  await expect(saving).rejects.toThrow('symbolic link')
})

test('at each step of saving with an entry, the entry has its own lock', async () => {
  const box = sandbox()
  const place = { file: box.at('lock.json'), shared: true }
  const server = (command) => ({ name: 's', entry: { command }, lock: lockWith(command) })
  const toolOf = (command) =>
    JSON.parse(lockIn(parseLockFile(box.read(place.file), '').value, server(command)).text).tools[0].name
  const context = { stateFolder: box.home, replaced: async () => server('old') }
  await saveLocks(place, new Map([['s', lockWith('old')]]))
  const before = box.read(place.file)
  await expect(saveWithEntry(place, server('new'), context, () => Promise.reject(new Error('no')))).rejects.toThrow(
    'no',
  )
  expect(box.read(place.file)).toBe(before)

  const between = await saveWithEntry(place, server('new'), context, async () => [toolOf('old'), toolOf('new')])
  expect([between, toolOf('new'), box.readJson(place.file).pending]).toEqual([['old', 'new'], 'new', undefined])
})
