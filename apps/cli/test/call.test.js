import { remoteServer, sandbox, stdioServer } from '@mcpmoor/testkit'
import { once } from 'node:events'
import { closeSync, existsSync, openSync, readdirSync } from 'node:fs'
import { expect, test } from 'vitest'

const TOOLS = [
  {
    name: 'typed',
    inputSchema: { type: 'object', properties: { id: { type: 'string' }, count: { type: 'integer' } } },
  },
  { name: 'pay', inputSchema: { type: 'object' }, _meta: { 'anthropic/requiresUserInteraction': true } },
]

async function boxWithServer() {
  const box = sandbox()
  const server = await remoteServer({ type: 'http', tools: TOOLS })
  box.configure({ srv: server.entry, broken: stdioServer('--fail', 'DATABASE_URL is not set') })
  const calls = () => server.requests.filter(({ message }) => message?.method === 'tools/call')
  return { box, server, calls }
}

test('arguments are typed by the schema, and big integers keep their digits both ways', async () => {
  const { box, calls } = await boxWithServer()
  await box.run(['call', 'srv', 'typed', 'id=007', 'count=9007199254740993'])
  expect(calls()[0].body).toContain('{"id":"007","count":9007199254740993}')
  const json = '{"content":[],"extra":9007199254740993}'
  expect((await box.run(['call', 'srv', 'raw_result', `json=${json}`, '--json'])).stdout).toBe(`${json}\n`)
})

test('arguments come from a file or stdin as Windows saves them, and a value that starts with @ is text', async () => {
  const { box } = await boxWithServer()
  const saved = '\ufeff{\r\n  // accents\r\n  "text": "é",\r\n}\r\n'
  box.write('args.json', saved)
  box.write('~/note', 'two\nlines\n')
  const echoed = async (words, input) => (await box.run(['call', 'srv', 'echo', ...words], { input })).stdout
  expect(await echoed(['--args', '@args.json'])).toBe('é')
  expect(await echoed(['--args', '-'], saved)).toBe('é')
  expect(await echoed(['text@=~/note'])).toBe('two\nlines\n')
  expect(await echoed(['text=@note'])).toBe('@note')
})

test.each([
  [['srb', 'echo'], 2, 'unknown-server', 'did you mean "srv"?'],
  [['srv', 'ecko', 'text=a'], 2, 'unknown-tool', 'did you mean "echo"?'],
  [['srv', 'echo', 'txt=a'], 2, 'invalid-arguments', 'did you mean "text"?'],
  [['srv', 'typed', 'count=abc'], 2, 'invalid-arguments', 'count must be an integer'],
  [['srv', 'typed', '--args', '[]'], 2, 'invalid-arguments', 'must hold a JSON object'],
  [['srv', 'typed', '--args', '@missing.json'], 2, 'usage', 'cannot read missing.json'],
  [['srv', 'typed', 'id@=utf16'], 2, 'usage', 'utf16 is not UTF-8 text'],
  [['srv', 'typed', 'id@=-', '--args', '-'], 2, 'usage', 'only one value can come from stdin'],
  [['srv', 'image', '--save-images', 'utf16'], 1, 'not-saved', 'cannot save'],
  [['srv', 'echo', '--tiemout=1s'], 2, 'usage', 'did you mean --timeout?'],
  [['broken', 'echo'], 3, 'connection-failed', 'DATABASE_URL is not set'],
  [['srv', 'pay'], 4, 'denied', 'pay'],
])('call %j runs nothing, and exits with %i and the code %s', async (words, exitCode, errorCode, text) => {
  const { box, calls } = await boxWithServer()
  box.write('utf16', Buffer.from('\ufeffa', 'utf16le'))
  const { code, json, stderr } = await box.run(['call', ...words, '--json'], { input: '{}' })
  expect([code, json.error.code, calls()]).toEqual([exitCode, errorCode, []])
  expect(stderr).toContain(text)
  expect(stderr).not.toMatch(/^\s+at /m)
})

test("a tool's own failure is printed, and exits with 1", async () => {
  const { box } = await boxWithServer()
  expect(await box.run(['call', 'srv', 'error', 'message=no such row'])).toMatchObject({
    code: 1,
    stdout: 'no such row\n',
  })
  expect(await box.run(['call', 'srv', 'error', '--json'])).toMatchObject({ code: 1, json: { isError: true } })
})

test('a large result comes whole through a pipe', async () => {
  const { box } = await boxWithServer()
  expect((await box.run(['call', 'srv', 'big', 'size=5000000'])).stdout).toHaveLength(5_000_000)
})

test.skipIf(!existsSync('/dev/full'))('output that cannot be written fails the command', async () => {
  const { box } = await boxWithServer()
  const full = openSync('/dev/full', 'w')
  const child = box.spawn(['call', 'srv', 'echo', 'text=hi'], { stdio: ['ignore', full, 'ignore'] })
  closeSync(full)
  expect(await once(child, 'close')).toEqual([1, null])
})

test('images go to new files, and never over old ones', async () => {
  const { box } = await boxWithServer()
  box.write('out/image-1.png', 'mine')
  expect((await box.run(['call', 'srv', 'image', '--save-images', 'out'])).stdout).toBe(
    `${box.at('out/image-2.png')}\n`,
  )
  await box.run(['call', 'srv', 'image', '--save-images', 'out', '--json'])
  expect([readdirSync(box.at('out')).length, box.read('out/image-1.png')]).toEqual([3, 'mine'])
})

test('a URL stands for a server, under the same policy and rules', async () => {
  const { box, server } = await boxWithServer()
  const echo = () => box.run(['call', server.url, 'echo', 'text=hi'])
  box.write('~/.claude/settings.json', { permissions: { deny: ['mcp__srv__echo'] } })
  expect((await echo()).code).toBe(4)
  box.configure({})
  expect(await echo()).toMatchObject({ code: 0, stdout: 'hi' })
  box.write(`${box.policy}/managed-settings.json`, { deniedMcpServers: [{ serverUrl: `${server.origin}/*` }] })
  expect((await echo()).code).toBe(4)
})

test('tools lists every server that answers, names those that do not, and describes one tool', async () => {
  const { box } = await boxWithServer()
  const all = await box.run(['tools'])
  expect(all).toMatchObject({ code: 0, stderr: expect.stringContaining('DATABASE_URL is not set') })
  expect(all.stdout).toContain('  typed(id?: string, count?: integer)\n')
  expect((await box.run(['tools', 'srv', 'typed'])).stdout).toContain('mcpmoor call srv typed id=ID')
  expect((await box.run(['tools', 'srv', 'pay', '--json'])).json.tools).toEqual([{ ...TOOLS[1], server: 'srv' }])
})

test('resources are listed, and read as their bodies', async () => {
  const { box } = await boxWithServer()
  expect((await box.run(['resources', 'srv'])).stdout).toMatch(/test:\/\/greeting[^]*test:\/\/items\/\{id\}.*template/)
  const [{ text }] = (await box.run(['read', 'srv', 'test://greeting', '--json'])).json.contents
  expect((await box.run(['read', '@srv:test://greeting'])).stdout).toBe(text)
  const bytes = Buffer.concat(await box.spawn(['read', 'srv', 'test://pixel']).stdout.toArray())
  expect(bytes.toString('latin1')).toMatch(/^\x89PNG/)
  expect((await box.run(['read', 'srv', 'test://greting'])).stderr).toContain('did you mean "test://greeting"?')
})

test('prompts are listed, and filled in by key or in order', async () => {
  const { box } = await boxWithServer()
  expect((await box.run(['prompts', 'srv'])).stdout).toContain('greet(name, tone?)')
  const { stdout } = await box.run(['prompt', 'srv', 'greet', 'name=Ann Lee', 'tone=warm'])
  expect(stdout).toContain('Ann Lee')
  expect((await box.run(['prompt', '/mcp__srv__greet', 'Ann Lee', 'warm'])).stdout).toBe(stdout)
  expect((await box.run(['prompt', '/mcp__srv__greet "Ann Lee" warm'])).stdout).toBe(stdout)
  expect(await box.run(['prompt', 'srv', 'greet'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('name is required'),
  })
  expect((await box.run(['prompt', 'srv', 'gret'])).stderr).toContain('did you mean "greet"?')
})

test.for(['srv.echo', 'srv/echo'])('%s is not run, and gets the two words to type', async (word) => {
  const { box } = await boxWithServer()
  const stderr = expect.stringContaining('two words: srv echo')
  expect(await box.run(['call', word, 'text=a'])).toMatchObject({ code: 2, stdout: '', stderr })
})
