import { expect, test } from 'vitest'
import { type Denial, explainDenial } from './denials.ts'
import { describeSandbox } from './describe.ts'

test.for<[Denial, string]>([
  [{ use: 'write', target: '/srv/out/a.txt', why: 'outside' }, 'set "allowWrite": ["/srv/out"]'],
  [{ use: 'write', target: '/home/me/a.txt', why: 'outside' }, 'set "allowWrite": ["/home/me/a.txt"]'],
  [{ use: 'write', target: '/p/.git/index.lock', why: 'protected' }, 'set "allowWrite": ["/p/.git"]'],
  [{ use: 'write', target: '/p/.git/config', why: 'protected' }, 'no setting allows that'],
  [
    { use: 'read', target: '/home/me/.aws/config', why: 'credentials' },
    'if you trust the server with them, set "allowRead"',
  ],
  [{ use: 'read', target: '/p/a', why: 'denyRead' }, 'take it out of "denyRead"'],
  [{ use: 'read', target: '/p/\u001b[2J\n', why: 'home' }, '["/p/\\u001b[2J\\n"]'],
  [{ use: 'connect', target: 'localhost:80', why: 'unlisted' }, 'set "allowedDomains": ["*", "localhost:80"]'],
  [{ use: 'variable', target: 'A_TOKEN', why: 'credentials' }, 'add "A_TOKEN": "${A_TOKEN}" to its "env"'],
])('%j is mended by: %s', ([denial, line]) => expect(explainDenial(denial, {}).hint).toContain(line))

test('a description names the folders and the hosts', () => {
  expect(describeSandbox({ allowWrite: ['out'], allowedDomains: [] }, ['/p'])).toEqual([
    expect.stringContaining('write to /p, out, its own data'),
    expect.stringContaining('not credentials'),
    'It has no network.',
  ])
})
