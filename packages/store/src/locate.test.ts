import { execFileSync } from 'node:child_process'
import { sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { findCheckout, locate } from './index.ts'
import { projectKeys } from './internal.ts'

test.each([
  ['linux', {}, { userFile: '/h/.claude.json', state: '/h/.local/state/mcpmoor', cache: '/h/.cache/mcpmoor' }],
  ['linux', { XDG_STATE_HOME: '/x', XDG_CACHE_HOME: 'relative' }, { state: '/x/mcpmoor', cache: '/h/.cache/mcpmoor' }],
  [
    'linux',
    { CLAUDE_CONFIG_DIR: '~/d' },
    { userFile: '/h/d/.claude.json', userSettings: '/h/d/settings.json', plugins: '/h/d/plugins' },
  ],
  ['linux', { CLAUDE_CONFIG_DIR: '', MCPMOOR_HOME: '/m' }, { configDir: '/h/.claude', state: '/m', cache: '/m/cache' }],
  ['darwin', {}, { state: '/h/Library/Application Support/mcpmoor', cache: '/h/Library/Caches/mcpmoor' }],
  [
    'win32',
    { USERPROFILE: 'C:\\u' },
    { userFile: 'C:\\u\\.claude.json', state: 'C:\\u\\AppData\\Local\\mcpmoor\\State' },
  ],
])('finds the folders on %s with %j', (platform, env, expected) => {
  expect(locate({ env: { HOME: '/h', ...env }, platform })).toMatchObject(expected)
})

test('on Windows, every spelling of a project is one, and a write goes to the record that exists', () => {
  expect(projectKeys(['D:/x', 'c:\\X\\'], 'C:\\x', 'win32')).toEqual(['c:\\X\\'])
  expect(projectKeys(['c:/x', 'C:/x'], 'C:\\x', 'win32')).toEqual(['C:/x', 'c:/x'])
  expect(projectKeys([], 'C:\\x', 'win32')).toEqual(['C:/x'])
  expect(projectKeys(['/X'], '/x', 'linux')).toEqual(['/x'])
})

test('a worktree belongs to its main checkout, and a copy of its .git file does not', () => {
  const box = sandbox({ git: true })
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@x.test', ...args], {
      cwd: box.project,
      env: box.env,
      stdio: 'pipe',
    })
  git('commit', '--allow-empty', '-m', 'first')
  git('worktree', 'add', '../tree')
  box.write('../copy/.git', box.read('../tree/.git'))
  expect(findCheckout(box.at('../tree/sub'))).toEqual({ top: box.at('../tree'), root: box.project })
  expect(findCheckout(box.at('../copy'))).toEqual({ top: box.at('../copy'), root: box.at('../copy') })
  expect(findCheckout(box.home)).toEqual({ top: box.home, root: box.home })
})
