import { expect, test } from 'vitest'
import { parseMcpJson } from './parse-servers.ts'

const mark = { version: 1, server: { command: 'inner' } }

test.for<[string, object, object[]]>([
  [
    'the gateway',
    { command: 'mcpmoor', args: ['serve'], timeout: 5000, mcpmoor: mark },
    [{ command: 'inner', timeout: 5000 }],
  ],
  ['no server', { type: 'http', url: '', mcpmoor: mark }, [{ type: 'stdio', command: 'inner' }]],
  ['an ordinary server', { command: 'outer', mcpmoor: mark }, [{ command: 'outer' }]],
  ["the gateway, for another file's server", { command: 'mcpmoor', args: ['serve'], mcpmoor: { version: 1 } }, []],
])('an entry with our mark that shows Claude Code %s', ([, written, entries]) => {
  const { servers } = parseMcpJson(JSON.stringify({ mcpServers: { a: written } }))
  expect(servers.map(({ entry }) => entry)).toMatchObject(entries)
})
