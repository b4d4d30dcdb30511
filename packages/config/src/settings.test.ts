import { expect, test } from 'vitest'
import { parseSettings } from './index.ts'
import { documentOfValue } from './internal.ts'

const parse = (value) => parseSettings(documentOfValue(value, 'settings.json'))

test.each([
  [{ permissions: [] }, '"permissions" must be an object'],
  [{ permissions: { deny: ['a', 1] } }, '"permissions.deny" must be a list of strings'],
  [{ disableAllHooks: 'yes' }, '"disableAllHooks" must be true or false, without quotes'],
  [{ deniedMcpServers: [{ serverName: 'a', serverUrl: 'b' }] }, '"deniedMcpServers" must be a list of objects'],
  [{ deniedMcpServers: [{ serverCommand: [] }] }, '"deniedMcpServers" must be a list of objects'],
])('a restriction that is not understood, %j, makes the file unusable', (value, words) => {
  expect(parse(value).problem.message).toContain(words)
})

test.each([
  [{ permissions: { allow: ['a', 1, 2], deny: null } }, { permissions: { allow: ['a'] } }],
  [{ allowedMcpServers: [{ serverName: '' }, { serverUrl: 'u' }] }, { allowedMcpServers: [{ serverUrl: 'u' }] }],
  [{ allowedMcpServers: 'a' }, { allowedMcpServers: [] }],
  [
    { env: [], disableAllHooks: true },
    { env: {}, disableAllHooks: true },
  ],
])('the rest of %j is used, with one warning', (value, settings) => {
  expect(parse(value)).toMatchObject({ settings, diagnostics: [{ severity: 'warning', code: 'invalid-setting' }] })
})

test('hooks that are not commands are passed over', () => {
  const hooks = [{ type: 'prompt' }, null, { type: 'command', command: 'ask', timeout: 2 }]
  const { settings } = parse({ hooks: { Elicitation: [7, { matcher: '*', hooks }] } })
  expect(settings.elicitationHooks).toEqual([{ command: 'ask', timeoutMs: 2000 }])
})
