import { readdirSync, renameSync, symlinkSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { workspace } from './workspace.js'

const under = (rules, files) => workspace(files, { roots: ['.', '~/'], restrictions: () => ({ rules }) })
const denying = (deny, files) => under([{ deny }], files)

test.each([
  ['Read(./.env)', '.env', '.env.example'],
  ['Read(.env)', 'a/b/.env', '~/a/env'],
  ['Read(*.pem)', 'a/b.PEM', 'a/b.pem.txt'],
  ['Read(secrets/**)', 'a/secrets/b/c', 'a/secrets.md'],
  ['Read(secrets/)', 'secrets/a', 'a/secrets'],
  ['Read(src/keys/**)', 'src/keys/a', 'b/src/keys/a'],
  ['Read(/src/**)', 'src/a', 'b/src/a'],
  ['Read(~/notes/*.md)', '~/notes/a.md', 'notes/a.md'],
  ['Read(//**/private.txt)', '~/a/private.txt', 'a/public.txt'],
  ['Read(../home/a.txt)', '~/a.txt', 'a.txt'],
  ['Read(./Money (2024)/**)', 'Money (2024)/a', 'Money/a'],
  ['Read(app/[id]/key)', 'app/[id]/key', 'app/[id]/page'],
])('%s covers %s, and not %s', async (rule, covered, free) => {
  const { box, call, read, write } = denying([rule], { [covered]: 'made-up', [free]: 'free', link: { link: covered } })
  expect(await read(covered)).toContain(`denied by the rule ${rule}`)
  expect(await read('link')).toContain('denied by the rule')
  expect(await write(covered)).toContain('denied by the rule')
  expect(await read(free)).toBe('free')
  for (const path of [box.project, box.home])
    expect(await call('grep', { pattern: 'made-up', path })).toBe('No matches.')
})

test('list and glob leave out what is denied', async () => {
  const { call } = denying(['Read(.env)', 'Read(keys/**)'], { '.env': '', 'keys/a': '', a: '' })
  expect(await call('list', {})).toBe('a')
  expect(await call('glob', { pattern: '**' })).toBe('a')
  expect(await call('list', { path: 'keys' })).toContain('denied by the rule')
})

test('a rule that names a link covers what it leads to', async () => {
  const files = { 'real.txt': '', '.env': { link: 'real.txt' }, 'store/a.key': '', keys: { link: 'store' } }
  const { read } = denying(['Read(./.env)', 'Read(keys/*.key)'], files)
  for (const path of ['.env', 'real.txt', 'store/a.key']) expect(await read(path)).toContain('denied by the rule')
})

test('a ! rule takes files out of the rules of its own source only', async () => {
  const rules = [{ deny: ['Read(*.env)', 'Read(!sample.env)', 'Read(!prod.env)'] }, { deny: ['Read(prod.env)'] }]
  const { read } = under(rules, { 'sample.env': 'free', 'prod.env': '' })
  expect(await read('sample.env')).toBe('free')
  expect(await read('prod.env')).toContain('denied by the rule')
})

test('an Edit rule stops write and edit, and not read', async () => {
  const { call, read, write } = denying(['Edit(docs/**)'], { 'docs/a': 'text' })
  expect(await write('docs/new')).toContain('denied by the rule')
  expect(await call('edit', { path: 'docs/a', old_string: 't', new_string: '' })).toContain('denied by the rule')
  expect(await read('docs/a')).toBe('text')
})

test.each([
  ['Read', 'write shell'],
  ['Edit', 'read list glob grep shell'],
  ['Write', 'read edit list glob grep shell'],
  ['Bash(*)', 'read write edit list glob grep'],
])('a denial of %s leaves the tools %s', (rule, left) => {
  expect(denying([rule]).server.tools.map(({ name }) => name)).toEqual(left.split(' '))
})

test.each([
  ['Bash', 'true'],
  ['Bash(touch *)', 'touch made'],
  ['Bash(touch:*)', 'true && A=1 timeout 5 touch made'],
  ['Bash(touch made)', 'echo "$(touch made)"'],
  ['Bash(* made)', 'true; touch  "made" | cat'],
  ['Read(.env)', 'cat .env'],
  ['Edit(made)', 'echo a >made'],
])('%s stops the command %s', async (rule, command) => {
  expect(await denying([rule]).call('shell', { command })).toContain(`denied by the rule ${rule}`)
})

test('a command that only resembles a rule runs', async () => {
  const { call } = denying(['Bash(ech *)', 'Bash(rm *)', 'Read(.env)'])
  expect(await call('shell', { command: 'echo "a; rm b" .env' })).toBe('a; rm b .env\n')
})

test('an ask rule needs a yes, to a question that shows the arguments', async () => {
  const { call, box } = under([{ ask: ['Edit(a)'] }], { a: 'old' })
  const args = { content: 'x'.repeat(9000), path: 'a' }
  expect(await call('write', args)).toContain("needs a person's yes")
  expect(await call('write', args, { confirm: async () => false })).toContain("needs a person's yes")
  expect(box.read('a')).toBe('old')
  const confirm = vi.fn(async () => true)
  expect(await call('write', args, { confirm })).toMatch(/^Wrote/)
  expect(confirm).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(/Edit\(a\)[^]*more characters\)\npath: "a"$/))
})

test('a search passes over what needs a yes, unless it got one', async () => {
  const { call } = under([{ ask: ['Read(private/**)'] }], { 'private/a': 'text' })
  expect(await call('grep', { pattern: 'text' })).toMatch(/^\[private\/a is not searched/)
  expect(await call('grep', { pattern: 'text', path: 'private' }, { confirm: async () => true })).toBe(
    'private/a:1:text',
  )
})

test.each([
  ['read', { path: 'sub/a' }],
  ['list', { path: 'sub' }],
  ['write', { path: 'sub/a', content: 'changed' }],
  ['write', { path: 'sub/new/a', content: 'changed' }],
])('%s %j stays inside when a folder becomes a link after the check', async (name, args) => {
  const { call, box } = under([{ ask: ['Read(sub)'] }], { 'sub/a': 'inside', '../outside/a': 'outside' })
  async function confirm() {
    renameSync(box.at('sub'), box.at('moved'))
    symlinkSync(box.at('../outside'), box.at('sub'))
    return true
  }
  expect(await call(name, args, { confirm })).toContain('replaced by a link')
  expect(readdirSync(box.at('../outside'))).toEqual(['a'])
  expect(box.read('../outside/a')).toBe('outside')
})
