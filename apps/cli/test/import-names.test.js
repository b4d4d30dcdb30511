import { sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'

const importing = (box, servers, ...flags) => box.run(['import', JSON.stringify({ servers }), '--json', ...flags])

test('servers whose names are mended alike are all imported, and only once', async () => {
  const box = sandbox()
  const servers = { 'owner/name': { command: 'a' }, 'owner-name': { command: 'b' }, 'owner.name': { command: 'b' } }
  const first = (await importing(box, servers)).json.servers
  expect(first.map(({ status }) => status)).toEqual(['imported', 'imported', 'imported'])
  expect(first[1].name).toBe('owner-name')
  const again = (await importing(box, servers)).json.servers
  expect(again).toMatchObject(first.map(({ name }) => ({ name, status: 'present' })))
})

test('a mended name that another file has taken gets a suffix, once', async () => {
  const box = sandbox()
  box.configure({ 'owner-name': { command: 'a' } })
  const servers = { 'owner/name': { command: 'b' } }
  expect((await importing(box, servers)).json.servers).toMatchObject([{ name: 'owner-name_1', status: 'imported' }])
  expect((await importing(box, servers)).json.servers).toMatchObject([{ name: 'owner-name_1', status: 'present' }])
})

test('--rename chooses the name, and a bad one is refused', async () => {
  const servers = { 'a/b': { command: 'a' }, 'c/d': { command: 'c' } }
  const { json } = await importing(sandbox(), servers, '--rename', 'a/b=mine', '--rename', 'c/d=not mine')
  expect(json.servers).toMatchObject([{ name: 'mine' }, { status: 'refused', hint: 'try "not-mine"' }])
})

test('a limit in quoted seconds becomes milliseconds', async () => {
  const box = sandbox()
  await importing(box, { a: { command: 'a', tool_timeout_sec: '90' } }, '-s', 'user')
  expect(box.readJson('~/.claude.json').mcpServers.a.timeout).toBe(90_000)
})

test('a dry run warns of a reference that nothing will fill', async () => {
  const { json } = await importing(sandbox(), { a: { command: 'a', args: ['${vault:kv/a}'] } }, '--dry-run')
  expect(json.servers[0].diagnostics).toMatchObject([{ code: 'foreign-syntax', field: 'args[0]' }])
})
