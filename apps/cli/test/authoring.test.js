import {
  closeAfterTest,
  isAlive,
  needsPosix,
  needsProgram,
  readPids,
  remoteServer,
  sandbox,
  stdioServer,
  until,
} from '@mcpmoor/testkit'
import { once } from 'node:events'
import { renameSync } from 'node:fs'
import { expect, test } from 'vitest'
import { inTmux } from './tmux.js'

const SECRET = 'tide-4711-moon'
const commandOf = ({ command, args }) => [command, ...args].map((word) => `"${word}"`).join(' ')
const object = (properties, more) => ({ type: 'object', properties, ...more })

test('--stdio stands for a server in every command, under the policy', async () => {
  const box = sandbox()
  const target = ['--stdio', commandOf(stdioServer('--instructions', 'Be brief', '--banner'))]
  const run = async (command, ...words) => (await box.run([command, ...target, ...words])).stdout
  const outputs = await Promise.all([
    run('call', 'log', 'text=low tide'),
    run('call', 'echo', '--help'),
    run('read', 'test://greeting'),
    run('prompt', 'plain'),
    run('doctor'),
    run('get'),
  ])
  const wanted = [/./, /Example:\n {2}mcpmoor call --stdio .* echo text=/, /^Hello/, /^A plain/, /✔ Connected/]
  expect(outputs).toEqual(
    [...wanted, /protocol 2025.*\n.*Capabilities: tools \(listChanged\), logging.*\n.*Instructions: Be brief/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  )
  expect(await run('logs')).toMatch(/stdout +Test server 1.0[^]* log +info.*: low tide/)
  box.write(`${box.policy}/managed-settings.json`, { allowedMcpServers: [] })
  expect((await box.run(['check', ...target])).code).toBe(4)
})

test.each([
  [['--stdio', 'node "a.js'], 'not closed'],
  [['--stdio', 'cd a && node a.js'], 'runs no shell'],
  [['--stdio', 'node', 'a.js'], 'as one word'],
  [['--stdio', ' '], 'needs a command'],
  [['srv', '-H', 'A: b'], '-H goes with a URL'],
])('tools %j is refused', async (words, message) => {
  expect(await sandbox().run(['tools', ...words])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
})

test('--trace shows the handshake and each message without secrets, also of a server that is up', async () => {
  const box = sandbox()
  box.configure({ srv: { ...stdioServer('--pidfile', box.at('pids')), env: { API_TOKEN: SECRET } } })
  async function traced(file) {
    const { stdout, stderr } = await box.run(['call', 'srv', 'env', 'name=API_TOKEN', '--trace', '--debug-file', file])
    expect(stdout).toBe(SECRET)
    for (const text of [stderr, box.read(file)]) {
      expect(text).toMatch(
        /\d\d:\d\d:\d\d\.\d{3}.* → srv .*"initialize"[^]*← srv .*serverInfo[^]*→ srv .*tools\/call[^]*← srv .*REDACTED/,
      )
      expect(text).not.toContain(SECRET)
    }
  }
  await traced('own.log')
  await box.run(['up', 'srv'])
  closeAfterTest({ close: () => box.run(['down']) })
  await traced('up.log')
  expect(readPids(box.at('pids')).map(isAlive)).toEqual([false, true])
})

test('a hint that repeats --stdio leaves out its secrets', async () => {
  const box = sandbox()
  serverUnderWork(box)
  const { stdout } = await box.run(['call', '--stdio', `DEBUG=1 node server.cjs --token ${SECRET}`, 'say', '--help'])
  expect(stdout).toContain("--stdio 'DEBUG=1 node server.cjs --token [REDACTED]' say")
})

test('get and doctor mask a secret that a server repeats in a key', async () => {
  const box = sandbox()
  const tools = [{ name: 'a', inputSchema: object({ [SECRET]: { type: 'text' } }) }]
  const capabilities = { tools: {}, experimental: { [SECRET]: {} } }
  const { url } = await remoteServer({ type: 'http', tools, capabilities })
  for (const { stdout } of await Promise.all(
    ['get', 'doctor'].map((name) => box.run([name, url, '-H', `X-Api-Key: ${SECRET}`])),
  )) {
    expect(stdout).toMatch(/(experimental \(|properties\/)\[REDACTED/)
    expect(stdout).not.toContain(SECRET)
  }
})

test("call tells of a broken result and of an error's data, and fills in a required default", async () => {
  const box = sandbox()
  const kind = { type: 'string', enum: ['png', 'jpeg'], default: 'png' }
  const outputSchema = object({ n: { type: 'integer' } })
  const tools = [
    { name: 'shot.take', inputSchema: object({ kind }, { required: ['kind'] }) },
    { name: 'count', inputSchema: object({}), outputSchema, result: { content: [], structuredContent: { n: 'a' } } },
    {
      name: 'fail',
      inputSchema: object({}),
      run: () => Promise.reject({ code: -32000, message: 'no', data: { id: 7 } }),
    },
  ]
  box.configure({ my_srv: (await remoteServer({ type: 'http', tools })).entry })
  const call = (...words) => box.run(['call', ...words])
  const results = await Promise.all([
    call('my_srv__shot_take'),
    call('mcp__my_srv__shot_take', 'kind=gif', '--no-validate'),
    call('my_srv', 'count'),
    call('my_srv', 'count', '--no-validate'),
    call('my_srv', 'raw_result', 'json={"contents":"a"}'),
    call('my_srv', 'fail', '--json'),
    call('my_srv', 'raw_result', 'json={"content":[],"structuredContent":[1]}'),
  ])
  expect(results).toMatchObject([
    { code: 0, json: { kind: 'png' } },
    { code: 0, json: { kind: 'gif' } },
    {
      code: 1,
      json: { n: 'a' },
      stderr: expect.stringContaining('outputSchema: structuredContent.n must be an integer'),
    },
    { code: 0, stderr: '' },
    { code: 1, json: { contents: 'a' }, stderr: expect.stringContaining('rename "contents" to "content"') },
    { code: 1, json: { error: { rpcCode: -32000, data: { id: 7 } } } },
    { code: 0, json: [1], stderr: expect.stringContaining('takes only an object') },
  ])
  const offered = async (line) => (await box.run(['completion', 'fish', `--line=mcpmoor call ${line}`])).stdout
  expect(await Promise.all(['my_srv shot.take ', 'my_srv__shot_take kind=j', 'my_srv__sh'].map(offered))).toEqual(
    ['kind=', 'kind=jpeg', 'my_srv__shot_take'].map((word) => `none\n${word}\n`),
  )
})

/** A server that writes files beside its code, and answers with the word in `word.cjs` and its arguments. */
function serverUnderWork(box) {
  const rows = { type: 'array', items: object({ id: { type: 'integer' } }, { required: ['id'] }) }
  const tools = [{ name: 'say', inputSchema: object({ rows }) }]
  const hello = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, tools }
  box.write('word.cjs', 'module.exports = "one"')
  box.write(
    'server.cjs',
    `const [word, fs] = [require('./word.cjs'), require('fs')]
    fs.appendFileSync('pids', process.pid + '\\n')
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params } = JSON.parse(line)
      fs.writeFileSync('state.json', line)
      if (method === 'tools/call') fs.writeFileSync('made.js', '// ' + process.pid)
      const result = method === 'tools/call' ? { content: [{ type: 'text', text: word + JSON.stringify(params.arguments) }] } : ${JSON.stringify(hello)}
      if (id) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }))
    })`,
  )
  return (text) => renameSync(box.write('.word.tmp', text), box.at('word.cjs'))
}

test('--watch runs again after each edit, lives through a syntax error, and leaves no server', async () => {
  needsPosix('signals')
  const box = sandbox()
  const save = serverUnderWork(box)
  const child = box.spawn(['call', '--stdio', 'node server.cjs', 'say', '--watch'])
  const output = { stdout: '', stderr: '' }
  for (const name in output) child[name].on('data', (text) => (output[name] += text))
  const idle = (times) => until(() => output.stderr.split('Watching').length > times)
  await idle(1)
  save('module.exports = (')
  await idle(2)
  expect(output.stderr).toContain('SyntaxError')
  save('module.exports = "two"')
  await idle(3)
  child.kill('SIGINT')
  expect([(await once(child, 'close'))[0], output.stdout]).toEqual([130, 'one{}\ntwo{}\n'])
  expect(readPids(box.at('pids')).map(isAlive)).toEqual([false, false])
})

test('the panel edits a list of objects, and with --watch runs the tool again', async () => {
  needsProgram('tmux')
  const box = sandbox()
  const save = serverUnderWork(box)
  const panel = closeAfterTest(inTmux(box, ['panel', '--stdio', 'node server.cjs', '--watch']))
  await panel.shows('✔ Connected')
  panel.press('Enter')
  await panel.shows('[Tools 1]')
  panel.press('Enter', 'Enter', 'Enter', 'C-s')
  await panel.shows('id is required')
  panel.press('1', 'C-s', 'Enter', '2', 'C-s', 'Enter', '3', 'C-s')
  await panel.shows('3 items')
  panel.press('Up', 'K', 'Home', 'd', 'Enter', '0', 'C-s', 'C-s', 'C-s')
  await panel.shows('one{"rows":[{"id":30},{"id":2}]}')
  save('module.exports = (')
  await panel.shows('exited with code 1')
  save('module.exports = "two"')
  await panel.shows('two{"rows":[{"id":30},{"id":2}]}')
  expect(readPids(box.at('pids'))).toHaveLength(2)
})

test('the panel uses a server that is up, and leaves it running', async () => {
  needsProgram('tmux')
  const box = sandbox()
  serverUnderWork(box)
  box.configure({ srv: { command: process.execPath, args: [box.at('server.cjs')] } })
  await box.run(['up', 'srv'], { env: { LANG: 'C.UTF-8' } })
  closeAfterTest({ close: () => box.run(['down']) })
  const panel = closeAfterTest(inTmux(box, ['panel']))
  await panel.shows('✔ Connected')
  panel.press('q')
  await panel.shows('exit code 0')
  expect(readPids(box.at('pids')).map(isAlive)).toEqual([true])
})
