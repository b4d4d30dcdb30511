import { needsPosix } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { withSharedPaths } from './shared-paths.ts'

test("the user's paths in a project's entry hold for a clone, and other words stay", () => {
  needsPosix('paths from /')
  const given = ['/h/p', '/h/p/a.db', '/h/notes', '/srv']
  const entry = {
    args: ['/h/p', '--db=/h/p/a.db', '/h/notes', '/srv', '/h/p2', '/h/other'],
    env: { DB: '/h/p/a.db' },
    roots: ['/h/p/docs', '/h/notes'],
    sandbox: { allowWrite: ['/h/p/out', '/srv'], allowRead: ['/h/.aws'], allowedDomains: [] },
  }
  expect(withSharedPaths(entry, given, { project: '/h/p', home: '/h' })).toEqual({
    args: ['.', '--db=./a.db', '${HOME}/notes', '/srv', '/h/p2', '/h/other'],
    env: { DB: './a.db' },
    roots: ['./docs', '~/notes'],
    sandbox: { allowWrite: ['./out', '/srv'], allowRead: ['~/.aws'], allowedDomains: [] },
  })
})
