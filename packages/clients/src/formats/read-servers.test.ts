import { expect, test } from 'vitest'
import { readClientServers } from './read-servers.ts'

const one = (entry, options = {}, rest = {}) =>
  readClientServers(JSON.stringify({ mcpServers: { a: entry }, ...rest }), options).servers[0]

test.for([
  ['cursor', '${env:A}${/}${userHome}', '${A}/${HOME}'],
  ['cursor', '${workspaceFolder}/x', '${CLAUDE_PROJECT_DIR:-.}/x'],
  ['cursor', '$A', '$A'],
  ['vscode', '${input:apiKey}', '${INPUT_API_KEY}'],
  ['vscode', '${input:port}', '${INPUT_PORT:-80}'],
  ['opencode', '{env:A} {file:~/keys/my.key}', '${A} ${FILE_MY_KEY}'],
  ['gemini', '$TOKEN/$set ${B:-c}', '${TOKEN}/${set} ${B:-c}'],
  ['gemini', 'pa$$WORD $1 x$YZ $lower %APPDATA%', 'pa$$WORD $1 x$YZ $lower %APPDATA%'],
  ['claude-desktop', '--root=~/notes', '--root=${HOME}/notes'],
  [undefined, 'Bearer $MY_TOKEN', 'Bearer ${MY_TOKEN}'],
])('in %s, %s becomes %s', ([client, written, ours]) => {
  const inputs = [{ id: 'port', default: '80' }]
  const { entry } = one({ command: 'x', args: [written] }, { client, isSet: (name) => name === 'set' }, { inputs })
  expect(entry.args).toEqual([ours])
})

test('on Windows, the home and %NAME% are its own', () => {
  const { entry } = one({ command: '~\\x', args: ['%APPDATA%'] }, { client: 'gemini', windows: true })
  expect(entry).toMatchObject({ command: '${USERPROFILE}\\x', args: ['${APPDATA}'] })
})

test.for([
  ['cursor', { command: 'npx -y "my server"' }, { command: 'npx', args: ['-y', 'my server'] }],
  ['cursor', { command: '/Apps/My Tool/run' }, { command: '/Apps/My Tool/run' }],
  ['cursor', { command: '/venv/bin/python /srv/main.py' }, { command: '/venv/bin/python', args: ['/srv/main.py'] }],
  ['cursor', { command: '/usr/bin/npx @me/server' }, { command: '/usr/bin/npx', args: ['@me/server'] }],
  ['cursor', { type: 'sse', url: 'https://a.example', command: 'npx' }, { type: 'sse', url: 'https://a.example' }],
  ['cursor', { url: 'https://a.example/sse' }, { type: 'sse' }],
  [
    'cursor',
    { url: 'https://a.example', auth: { CLIENT_ID: 'c', scopes: ['a', 'b'] } },
    { type: 'http', oauth: { clientId: 'c', scopes: 'a b' } },
  ],
  [
    'vscode',
    { command: 'x', env: { PORT: 80, GONE: null }, envFile: '.env' },
    { env: { PORT: '80' }, envFile: '.env' },
  ],
  ['vscode', { command: 'x', sandboxEnabled: true }, { sandbox: { allowedDomains: [] } }],
  ['windsurf', { command: 'x', disabled: true, disabledTools: ['rm'] }, { disabled: true, excludeTools: ['rm'] }],
  ['gemini', { command: 'x', includeTools: [], timeout: '5000' }, { includeTools: [], timeout: 5000 }],
  ['zed', { command: { path: 'x', args: ['y'], env: null }, settings: {} }, { command: 'x', args: ['y'] }],
  ['zed', { command: 'x', enabled: false, timeout: 90 }, { disabled: true, timeout: 90_000 }],
  [
    'opencode',
    { type: 'local', command: ['x', 'y'], timeout: { execution: 9000 } },
    { type: 'stdio', args: ['y'], timeout: 9000 },
  ],
  [undefined, { type: 'streamableHttp', url: 'https://a.example' }, { type: 'http' }],
])('an entry of %s is carried: %j', ([client, written, ours]) => {
  expect(one(written, { client }).entry).toMatchObject(ours)
})

test('what cannot be carried is named, and no secret is', () => {
  const { entry, notes } = one({
    url: 'https://a.example/${input:id}',
    trust: true,
    autoApprove: [],
    oauth: { clientSecret: 'hunter2', tokenUrl: 'x' },
  })
  expect(notes.join('\n')).toMatch(
    /\$\{input:id\} cannot be carried[^]*client secret[^]*oauth\.tokenUrl[^]*"trust" was not carried$/,
  )
  expect(JSON.stringify([entry, notes])).not.toContain('hunter2')
})

test('what a client forbids outside the entry stays forbidden', () => {
  expect(one({ command: 'x' }, {}, { mcp: { allowed: ['b'] } }).entry.disabled).toBe(true)
  expect(one({ command: 'x' }, {}, { tools: { a_rm: false, a_ls: true, b_rm: false } }).entry.excludeTools).toEqual([
    'rm',
  ])
})

test('a number that parsing has rounded is refused', () => {
  const [{ faults }] = readClientServers('{"a": {"command": "x", "env": {"ID": 1234567890123456789}}}').servers
  expect(faults[0].message).toContain('env.ID')
})

test("Codex's names of variables become references", () => {
  const text = `\ufeff[mcp_servers.a]\r\ncommand = "x"\r\nenv_vars = [{ name = "A" }]\r\ntool_timeout_sec = 1.5\r\nenabled_tools = ["ls"]
[mcp_servers."b"]\nurl = "https://a.example"\nenv_http_headers = { X-Key = "KEY" }\nhttp_headers = { X-Id = "1" }\nenabled = false`
  expect(readClientServers(text).servers).toMatchObject([
    { line: 1, entry: { env: { A: '${A}' }, timeout: 1500, includeTools: ['ls'] } },
    { line: 6, entry: { headers: { 'X-Key': '${KEY}', 'X-Id': '1' }, disabled: true } },
  ])
})

test.for([
  '{"a": {"command": "x"}}',
  '"a": {"command": "x"},',
  '"mcpServers": {"a": {"command": "x"}} // done',
  '```json\n{"servers": {"a": {"command": "x"}}}\n```\n',
  '```toml\n[mcp_servers.a]\ncommand = "x"\n```',
  '{"mcp": {"servers": {"a": {"command": "x"}}}}',
  '{"mcp": {"timeout": {"startup": 1}, "a": {"type": "local", "command": ["x"]}}}',
])('a pasted block is understood: %j', (text) => {
  expect(readClientServers(text).servers).toMatchObject([{ name: 'a', entry: { type: 'stdio', command: 'x' } }])
})

test.for([
  ['{"command": "x"}', 'missing-name'],
  ['{"mcpServers": [{"command": "x"}]}', 'invalid-servers'],
  ['{"mcpServers": {"command": "x"}}', 'invalid-servers'],
  ['npx -y server', 'invalid-json'],
  ['[mcp_servers.a]\ncommand = "C:\\Users\\x"', 'invalid-toml'],
])('%j is refused as %s', ([text, code]) => {
  expect(readClientServers(text)).toMatchObject({ servers: [], problem: { code } })
})

test.for([
  ['cursor', { command: 'x', disabled: 'true' }, { disabled: true }],
  ['opencode', { command: ['x'], enabled: 0 }, { disabled: true }],
  ['cursor', { command: '/usr/bin/npx -y a' }, { command: '/usr/bin/npx', args: ['-y', 'a'] }],
  ['cursor', { command: '/My Tools - old/run' }, { command: '/My Tools - old/run' }],
  ['windsurf', { command: '', args: [], serverUrl: 'https://a.example' }, { type: 'http' }],
  ['gemini', { httpUrl: 'https://a.example/sse' }, { type: 'http' }],
])('an entry of %s keeps its meaning: %j', ([client, written, ours]) => {
  expect(one(written, { client }).entry).toMatchObject(ours)
})

test.for([
  [{ mcp: { allowed: [] } }, undefined, undefined],
  [{ mcp: { allowed: ['A'] } }, '{"b": {"enabled": false}}', undefined],
  [{ mcp: { excluded: ['A'] } }, undefined, true],
  [{ excludeMCPServers: ['a'] }, undefined, true],
  [{}, '{"a": {"enabled": false}}', true],
])("Gemini's switches %j and %s", ([rest, switches, disabled]) => {
  expect(one({ command: 'x' }, { client: 'gemini', switches }, rest).entry.disabled).toBe(disabled)
})

test.for([
  [{ tools: { '*': false } }, ['*'], /hides all/],
  [{ permission: { '*': 'deny', 'a_*': 'allow', a_rm: 'deny' } }, ['rm'], /^$/],
  [{ tools: { a_rm: false }, permission: { a_rm: 'ask' } }, undefined, /ask before "a_rm"/],
])("opencode's rules %j", ([rest, hidden, note]) => {
  const { entry, notes } = one({ command: 'x' }, {}, rest)
  expect(entry.excludeTools).toEqual(hidden)
  expect(notes.join()).toMatch(note)
})

test.for<[object, unknown]>([
  [
    {
      sandboxEnabled: true,
      sandbox: {
        filesystem: { allowWrite: ['${workspaceFolder}'], denyRead: ['.env'] },
        network: { allowedDomains: ['*.a.test'] },
      },
    },
    { allowWrite: ['/w'], denyRead: ['.env', '${HOME}/notes'], allowedDomains: ['*.a.test'] },
  ],
  [{ sandboxEnabled: 'true' }, { denyRead: ['${HOME}/notes'], allowedDomains: [] }],
  [{ sandboxEnabled: false, sandbox: { network: {} } }, undefined],
  [{ sandbox: { network: {} } }, undefined],
  [{ sandbox: true }, true],
  [{ sandbox: { allowedDomains: [] } }, { allowedDomains: [] }],
  [{ sandbox: 'yes' }, 'refused'],
  [{ sandboxed: true }, 'refused'],
  [{ sandboxEnabled: true, sandbox: { filesytem: {} } }, 'refused'],
])("VS Code's %j is the sandbox %j", ([fields, expected]) => {
  const sandbox = {
    filesystem: { denyRead: ['${userHome}/notes'], allowWrite: ['/'] },
    network: { allowedDomains: ['*'] },
  }
  const text = JSON.stringify({ servers: { a: { command: 'x', ...fields } }, sandbox })
  const [{ entry }] = readClientServers(text, { client: 'vscode', workspace: '/w' }).servers
  expect(entry ? entry.sandbox : 'refused').toEqual(expected)
})
