import { formatDiagnostic } from '@mcpmoor/diagnostics'
import { expect, test } from 'vitest'
import { checkName, legalNames, parseEntry, parseEntryJson, parseMcpJson, rootsOf } from './index.ts'

const parse = (mcpServers) => parseMcpJson(JSON.stringify({ mcpServers }, null, 2), '.mcp.json')

test('a url without a type is named with its line and its fix', () => {
  expect(parse({ docs: { url: 'https://x.test' } }).diagnostics.map(formatDiagnostic)).toEqual([
    '.mcp.json:3:5  "docs" has a "url" but no "type"; add "type": "http" (or "sse" / "ws") to this entry',
  ])
})

test.each([
  [null, 'invalid-entry', undefined],
  [{ args: [] }, 'missing-command', 'command'],
  [{ command: ' ' }, 'invalid-field', 'command'],
  [{ command: ['npx', 'x'] }, 'invalid-field', 'command'],
  [{ command: 'x', args: ['--python', 3.1] }, 'invalid-field', 'args[1]'],
  [{ command: 'x', env: { PORT: [80] } }, 'invalid-field', 'env.PORT'],
  [{ command: 'x', env: JSON.parse('{"__proto__": {}}') }, 'invalid-field', 'env.__proto__'],
  [{ command: 'x', disabled: 'maybe' }, 'invalid-field', 'disabled'],
  [{ command: 'x', timeout: '30s' }, 'invalid-field', 'timeout'],
  [{ command: 'x', timeout: '' }, 'invalid-field', 'timeout'],
  [{ type: 'http', url: '', oauth: { callbackPort: '70000' } }, 'invalid-field', 'oauth.callbackPort'],
  [{ command: 'x', excludeTools: 'a' }, 'invalid-field', 'excludeTools'],
  [{ type: 'sdk' }, 'sdk-type', 'type'],
  [{ type: 'streamableHttp', url: 'https://x.test' }, 'unknown-type', 'type'],
  [{ serverUrl: 'https://x.test' }, 'missing-url', 'serverUrl'],
  [{ type: 'http', url: 'localhost:80' }, 'invalid-url', 'url'],
  [{ type: 'sse', url: 'wss://x.test' }, 'invalid-url', 'url'],
  [{ type: 'http', url: '', oauth: { scopes: ['a'] } }, 'invalid-field', 'oauth.scopes'],
  [{ type: 'http', url: '', oauth: { callbackPort: 70000 } }, 'invalid-field', 'oauth.callbackPort'],
])('skips %j, and loads its neighbour', (bad, code, field) => {
  const { servers, diagnostics } = parse({ bad, good: { command: 'x' } })
  expect(servers.map(({ name }) => name)).toEqual(['good'])
  expect(diagnostics).toMatchObject([{ severity: 'error', code, server: 'bad', hint: expect.any(String) }])
  expect(diagnostics[0].field).toBe(field)
})

test.each([
  [
    { command: 'x', env: null, mine: [1] },
    { type: 'stdio', command: 'x', mine: [1] },
  ],
  [
    { type: 'streamable-http', url: '${U}' },
    { type: 'http', url: '${U}' },
  ],
  [
    { type: 'http', url: '', env: {} },
    { type: 'http', url: '', env: {} },
  ],
  [
    { command: 'x', enabled: false },
    { type: 'stdio', command: 'x', enabled: false, disabled: true },
  ],
  [
    { command: 'x', timeout: '60000', disabled: 'False', args: ['--port', 80], env: { DEBUG: true } },
    { type: 'stdio', command: 'x', timeout: 60000, disabled: false, args: ['--port', '80'], env: { DEBUG: 'true' } },
  ],
  [
    { type: 'http', url: '', oauth: { callbackPort: '8080', mine: 1 }, roots: [], shared: true },
    { type: 'http', url: '', oauth: { callbackPort: 8080, mine: 1 }, roots: [], shared: true },
  ],
])('loads %j', (written, entry) => {
  expect(parse({ a: written })).toEqual({
    servers: [{ name: 'a', entry, file: '.mcp.json', line: 3 }],
    diagnostics: [],
  })
})

test.each(['workspace', 'Claude Preview', '', 'a\u001b[2J'])('skips the name %j', (name) => {
  expect(parse({ [name]: { command: 'x' } })).toMatchObject({ servers: [], diagnostics: [{ hint: 'rename it' }] })
})

test('__proto__ is a name like any other, and the last of two equal names wins', () => {
  const { servers, diagnostics } = parseMcpJson(
    '{"mcpServers": {"__proto__": {"command": "a"}, "__proto__": {"command": "b"}}}',
  )
  expect(servers).toMatchObject([{ name: '__proto__', entry: { command: 'b' } }])
  expect(diagnostics).toMatchObject([{ code: 'duplicate-key' }])
})

test('whitespace is named by field, never shown and never trimmed', () => {
  const { servers, diagnostics } = parse({ a: { command: 'x', args: [' y'], env: { T: 'hunter2\n', 'U ': 'v' } } })
  expect(servers[0].entry.env.T).toBe('hunter2\n')
  expect(diagnostics).toMatchObject([{ message: '"a" has leading or trailing whitespace in: args[0], env.T, env.U ' }])
})

test.each([
  [{ command: 'x', disabledTools: ['a'] }, 'excludeTools'],
  [{ command: 'x', b: { command: 'y' } }, 'the server "b" inside it'],
  [{ command: 'x', b: { type: 'http', url: 'https://x.test' } }, 'the server "b" inside it'],
  [{ command: 'C:\new\node.exe' }, 'each backslash twice'],
  [{ type: 'http', url: '', headers: { Authorization: 'Bearer' } }, 'no token'],
  [{ type: 'http', url: '', oauth: { clientId: 'a', clientSecret: 'b' } }, 'give it when you sign in'],
  [{ command: 'x', Env: {} }, '"env"'],
  [{ command: 'npx -y x' }, '"args"'],
  [{ type: 'http', url: '', headers: { A: 'Bearer\u00a0x' } }, 'no-break space'],
  [{ type: 'http', url: '', env: { A: 'b' } }, 'does not use'],
])('warns of the likely mistake in %j', (entry, words) => {
  expect(parse({ a: entry }).diagnostics.map(formatDiagnostic)).toEqual([expect.stringContaining(words)])
})

test.each([
  ['{"servers": {"a": {"command": "x"}}}', 'rename the key'],
  ['{"mcpservers": {"a": {"command": "x"}}}', 'rename the key'],
  ['{"a": {"command": "x"}}', 'wrap it'],
  ['{"command": "x"}', 'wrap it'],
  ['{"mcpServers": {"mcpServers": {"a": {"command": "x"}}}}', 'extra wrapper'],
  ['{"mcpServers": []}', '"NAME"'],
  ['{"mcpServers": {}} // x', 'remove them'],
])('says how to mend %s', (text, fix) => {
  expect(parseMcpJson(text)).toMatchObject({ servers: [], diagnostics: [{ hint: expect.stringContaining(fix) }] })
})

test('mending a field leaves the given object as it was', () => {
  const given = { command: 'x', env: { PORT: 80 } }
  expect(parseEntry(given).entry.env).toEqual({ PORT: '80' })
  expect(given.env.PORT).toBe(80)
})

test("another client's roots and shared stay in the entry, unused, so its approval holds", () => {
  const written = { type: 'stdio', command: 'x', roots: [{ uri: 'file:///a' }], shared: 'true' }
  const { servers, diagnostics } = parse({ a: written })
  expect(servers[0].entry).toEqual(written)
  expect(rootsOf(servers[0].entry)).toBeUndefined()
  expect(rootsOf({ ...written, roots: false })).toBeUndefined()
  expect(diagnostics).toMatchObject([
    { severity: 'warning', field: 'roots' },
    { severity: 'warning', field: 'shared' },
  ])
})

test.each([
  ['io.github.someone/demo-mcp', 'io-github-someone-demo-mcp'],
  ['@scope/name', 'scope-name'],
  ['Café Menu', 'Cafe-Menu'],
  ['workspace', 'workspace-server'],
  ['天气', expect.stringMatching(/^server-[\da-f]{6}$/)],
  ['a'.repeat(300), 'a'.repeat(100)],
  ['-legal_', '-legal_'],
])('%s gets a legal name', (name, legal) => expect(legalNames([name]).get(name)).toEqual(legal))

test('names that would be mended alike stay apart, in any order', () => {
  const names = ['a/b', 'a-b', 'a.b']
  expect(new Set(legalNames(names).values()).size).toBe(3)
  expect(legalNames(names).get('a-b')).toBe('a-b')
  expect(legalNames(names.toReversed())).toEqual(legalNames(names))
})

test('refuses a file with too many servers', () => {
  const servers = Object.fromEntries(Array.from({ length: 10_001 }, (_, n) => [`s${n}`, 0]))
  expect(parse(servers).diagnostics).toMatchObject([{ code: 'too-many-servers' }])
})

test.each([
  ['{"command": "x",', 'line 1, column 17'],
  ['{"mcpServers": {"a": {"command": "x"}}}', 'wrapped in "mcpServers"'],
  ['{"a": {"command": "x"}}', 'wrapped in "a"'],
  ['{"url": "https://x.test"}', 'no "type"'],
  ['', 'no object'],
])('one entry as JSON: %j is refused', (text, words) => {
  expect(() => parseEntryJson(text)).toThrow(words)
})

test('a new name holds only letters, digits, - and _', () => {
  expect(() => checkName('my-server_2')).not.toThrow()
  expect(() => checkName('my server')).toThrow(expect.objectContaining({ hint: 'try "my-server"' }))
  expect(() => checkName('computer-use')).toThrow('reserved')
  expect(() => checkName('TOKEN=hunter2')).toThrow(/^that is no valid name/)
})
