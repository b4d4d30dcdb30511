import { expect, test } from 'vitest'
import { workspace } from './workspace.js'

test.each([
  '~/.ssh/id_work',
  '~/.aws/credentials',
  '~/.config/gcloud/credentials.db',
  '~/.config/gh/hosts.yml',
  '~/.git-credentials',
  '~/.npmrc',
  '~/.docker/config.json',
  '~/.kube/config',
  '~/.config/google-chrome/Default/Cookies',
  '~/.local/share/keyrings/login.keyring',
  '~/.local/state/mcpmoor/credentials.json',
  '~/.claude.json',
  '~/.claude/.credentials.json',
  '~/.codex/auth.json',
  '~/.some-new-tool/token',
  'deploy/.ssh/key',
  'deploy/id_ed25519',
])('%s is not read, found or changed, even with the home as a root', async (file) => {
  const files = { [file]: 'made-up-secret', link: { link: file } }
  const { box, call, read, write } = workspace(files, { roots: ['.', '~/'] })
  expect(await read(file)).toContain('may hold credentials')
  expect(await read('link')).toContain('may hold credentials')
  expect(await write(file)).toContain('do not change it')
  for (const path of [box.home, box.project]) {
    expect(await call('grep', { pattern: 'made-up', path })).toBe('No matches.')
    expect(await call('glob', { pattern: '**', path })).toBe('No matches.')
  }
})

test('a store is known where a variable or a link has put it', async () => {
  const files = { cluster: 'x', 'dotfiles/key': 'x', '~/.ssh/id_work': { link: 'dotfiles/key' } }
  const { read } = workspace(files, { env: (box) => ({ KUBECONFIG: box.at('cluster') }) })
  expect(await read('cluster')).toContain('may hold credentials')
  expect(await read('dotfiles/key')).toContain('may hold credentials')
})

test.runIf(process.platform === 'linux')("a process's variables are not read", async () => {
  const { call } = workspace({}, { roots: ['/proc/self'] })
  expect(await call('read', { path: 'environ' })).toContain('may hold credentials')
})

test.each([
  ['.npmrc', 'save-exact=true\n//r.example/:_authToken=${TOKEN}', '//r.example/:_authToken=made-up'],
  ['.git/config', '[remote "o"]\nurl = https://git.example/a', '[remote "o"]\nurl = https://me:made-up@git.example/a'],
])('%s is read until it holds a token', async (file, plain, withToken) => {
  const { box, read } = workspace({ [file]: plain })
  expect(await read(file)).toBe(plain)
  box.write(file, withToken)
  expect(await read(file)).toContain('may hold credentials')
})

test("a project in one of the home's hidden folders is ordinary", async () => {
  const { read, write } = workspace({ '~/.config/notes/a.md': 'text' }, { roots: ['~/.config/notes', '~/'] })
  expect(await read('~/.config/notes/a.md')).toBe('text')
  expect(await write('~/.config/notes/b.md')).toMatch(/^Wrote/)
})
