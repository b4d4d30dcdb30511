import { McpmoorError } from '@mcpmoor/diagnostics'
import { isAlive, needsPosix, readPids, remoteServer, sandbox, until } from '@mcpmoor/testkit'
import { describe, expect, test, vi } from 'vitest'
import { failure, manualClock } from './peer.ts'
import { connect, json, TYPES } from './remote-peer.ts'

const CHALLENGE = 'Bearer error="invalid_token"'
const demand = (wanted) => (req, res) =>
  req.headers.authorization !== wanted && res.writeHead(401, { 'www-authenticate': CHALLENGE }).end()
const helperIn = (box, command) => ({ command, cwd: box.project, env: { ...box.env, WHO: 'me' } })
const COUNTING = `echo >> runs; echo "{\\"authorization\\": \\"run-$(grep -c '' runs)\\", \\"X-Who\\": \\"$WHO\\"}"`

function rotating(...values) {
  return {
    token: vi.fn(async () => values[0]),
    refused: vi.fn(async () => Boolean(values.length > 1 && values.shift())),
  }
}

describe.each(TYPES)('%s', (type) => {
  test('a refused token is renewed, and the request tried once more', async () => {
    const server = await remoteServer({ type, intercept: demand('Bearer new') })
    const tokens = rotating('old', 'new')
    expect(await (await connect(server.entry, { tokens }).initialize()).call('counter')).toBe('1')
    expect(tokens.refused.mock.calls.map(([refusal]) => refusal)).toEqual([
      { status: 401, challenge: CHALLENGE, token: 'old' },
    ])
  })

  test('a second refusal is final', async () => {
    const server = await remoteServer({ type, intercept: demand('never') })
    const error = await failure(connect(server.entry, { tokens: rotating('a', 'b', 'c') }).initialize())
    expect(error).toMatchObject({
      failure: 'unauthorized',
      details: { status: 401, challenge: CHALLENGE, unsent: true },
    })
    expect(error.details.ownAuthorization).toBeUndefined()
    expect(server.requests).toHaveLength(2)
  })

  test("an entry's own Authorization keeps the token source out", async () => {
    const server = await remoteServer({ type, intercept: demand('never') })
    const tokens = rotating('a', 'b')
    const error = await failure(
      connect({ ...server.entry, headers: { AUTHORIZATION: 'mine' } }, { tokens }).initialize(),
    )
    expect(error.details.ownAuthorization).toBe('entry')
    expect([server.requests.length, tokens.token.mock.calls, tokens.refused.mock.calls]).toEqual([1, [], []])
  })

  test('a 403 with a web page is a firewall', async () => {
    const intercept = (_, res) => res.writeHead(403, { 'content-type': 'text/html' }).end('<title>Blocked</title>')
    const tokens = rotating('a', 'b')
    const error = await failure(connect((await remoteServer({ type, intercept })).entry, { tokens }).initialize())
    expect(error).toMatchObject({ failure: 'http', message: expect.stringMatching(/^HTTP 403.*Blocked.*firewall/) })
    expect(tokens.refused).not.toHaveBeenCalled()
  })

  test('the helper overrides the entry, and runs once more on a refusal', async () => {
    needsPosix('POSIX shell')
    const box = sandbox()
    const server = await remoteServer({ type, intercept: demand('run-2') })
    const entry = {
      ...server.entry,
      headers: { Authorization: 'static', 'X-Kept': 'yes' },
      helper: helperIn(box, COUNTING),
    }
    await (await connect(entry).initialize()).request('ping')
    expect(box.read('runs')).toBe('\n\n')
    expect(server.requests.at(-1).headers).toMatchObject({ 'x-who': 'me', 'x-kept': 'yes' })
  })

  test("a server's echo brings no credential or URL back", async () => {
    const intercept = ({ headers, url }, res) =>
      res.writeHead(500).end(`${headers.authorization.slice(7)} ${headers['x-a']} ${headers.cookie.slice(7)} ${url}`)
    const server = await remoteServer({ type, intercept })
    const helper = helperIn(sandbox(), `echo '{"cookie": "a=1; b=hunter-in-a-cookie"}'`)
    const entry = {
      type,
      url: `${server.url}/hunter-in-the-path/hunter4?k=hunter5`,
      headers: { 'X-A': 'hunter2' },
      helper,
      secrets: ['hunter4'],
    }
    const { message } = await failure(connect(entry, { tokens: rotating('hunter1') }).initialize())
    expect(message).toMatch(/^HTTP 500.*REDACTED/)
    expect(message).not.toContain('hunter')
  })

  test('a redirect keeps credentials on its origin, and takes none to another', async () => {
    const other = await remoteServer({ type })
    const hops = { '/old': '/older', '/older': other.url }
    const intercept = (req, res) => res.writeHead(307, { location: hops[req.url] }).end()
    const server = await remoteServer({ type, intercept })
    const helper = helperIn(sandbox(), `echo '{"X-Helped": "hunter3"}'`)
    const entry = { type, url: `${server.origin}/old`, headers: { 'X-Key': 'hunter2' }, helper }
    expect(await (await connect(entry, { tokens: rotating('hunter1') }).initialize()).call('counter')).toBe('1')
    expect(server.requests[1].headers).toMatchObject({
      authorization: 'Bearer hunter1',
      'x-key': 'hunter2',
      'x-helped': 'hunter3',
    })
    expect(JSON.stringify(other.requests)).not.toContain('hunter')
  })
})

test('a session id stays home, and another origin cannot ask for a sign-in', async () => {
  const [server, other] = [await remoteServer(), await remoteServer({ intercept: demand('never') })]
  const tokens = rotating('a', 'b')
  const peer = await connect(server.entry, { tokens }).initialize()
  server.intercept = (_, res) => res.writeHead(308, { location: other.url }).end()
  expect(await failure(peer.request('ping'))).toMatchObject({
    failure: 'http',
    message: expect.stringContaining('another origin'),
  })
  expect(other.requests[0].headers).not.toHaveProperty('mcp-session-id')
  expect(tokens.refused).not.toHaveBeenCalled()
})

test.each([
  [302, '/next', 1, 'cannot follow'],
  [303, '/next', 1, 'cannot follow'],
  [307, '/mcp', 6, 'more than 5 times'],
  [307, 'file:///x', 1, 'no http URL'],
])('a %i to %s ends after %i requests', async (status, location, count, words) => {
  const server = await remoteServer({ intercept: (_, res) => res.writeHead(status, { location }).end() })
  expect((await failure(connect(server.entry).initialize())).message).toContain(words)
  expect(server.requests).toHaveLength(count)
})

test('a user and password in the URL are sent as Basic', async () => {
  const server = await remoteServer({ intercept: demand(`Basic ${btoa('me:p@ss')}`) })
  expect(await connect({ type: 'http', url: server.url.replace('//', '//me:p%40ss@') }).initialize()).toBeTruthy()
})

test('an error that is delivered as the answer is masked too', async () => {
  const intercept = (_, res) => json(res, 400, { id: 1, error: { code: 1, message: 'bad hunter1' } })
  const peer = connect((await remoteServer({ intercept })).entry, { tokens: rotating('hunter1') })
  expect((await peer.request('ping')).error.message).toBe('bad [REDACTED]')
})

test.each([
  ['connection-failed', 'unreachable'],
  ['sign-in-failed', 'unauthorized'],
  ['damaged-state', 'unusable'],
])("a token source's %s is %s", async (code, kind) => {
  const tokens = { token: () => Promise.reject(new McpmoorError(code, 'why', { hint: 'how' })) }
  const error = await failure(connect((await remoteServer()).entry, { tokens }).initialize())
  expect(error).toMatchObject({ failure: kind, message: 'why', hint: 'how', details: { unsent: true } })
})

describe('the headers helper', () => {
  test('requests refused together share one run', async () => {
    needsPosix('POSIX shell')
    const [box, server] = [sandbox(), await remoteServer()]
    const peer = await connect({ ...server.entry, helper: helperIn(box, COUNTING) }).initialize()
    server.intercept = demand('run-2')
    await Promise.all(Array.from({ length: 10 }, () => peer.request('ping')))
    expect(box.read('runs')).toBe('\n\n')
    server.intercept = demand('never')
    expect((await failure(peer.request('ping'))).details.ownAuthorization).toBe('helper')
  })

  test.each([
    ['true', 'printed nothing'],
    ['echo hunter22', 'printed something that is not JSON'],
    [`echo '["hunter22"]'`, 'printed JSON that is not an object'],
    [`echo '{"a": 1, "b": "hunter22"}'`, 'printed a value that is not a string'],
    [`printf %s '{"a": "hunter22\\nb"}'`, 'the header "a" from the headersHelper holds a line break'],
    ['yes hunter22', 'printed more than 64 KB'],
    ['echo hunter22; echo "not logged in hunter22 hunter2233445566" >&2; exit 3', 'exited with code 3: not logged in'],
    ['no-such-program', 'exited with code 127'],
  ])('`%s` gives a clear error', async (command, words) => {
    needsPosix('POSIX shell')
    const server = await remoteServer()
    const error = await failure(connect({ ...server.entry, helper: helperIn(sandbox(), command) }).initialize())
    expect(error).toMatchObject({ failure: 'unusable', message: expect.stringContaining(words) })
    expect(error.message).not.toContain('hunter')
    expect(server.requests).toEqual([])
  })

  test('a missing folder is named', async () => {
    const helper = { command: 'true', cwd: '/no/such/folder', env: {} }
    const error = await failure(connect({ ...(await remoteServer()).entry, helper }).initialize())
    expect(error.message).toContain('"/no/such/folder" does not exist')
  })

  test.each(['its time limit', 'closing'])('one that hangs is killed with its children by %s', async (cause) => {
    needsPosix('POSIX shell')
    const [box, clock] = [sandbox(), manualClock()]
    const helper = helperIn(box, 'sleep 60 & echo $! > pid; wait')
    const peer = connect({ ...(await remoteServer()).entry, helper }, { clock })
    const failed = failure(peer.initialize())
    const pid = await until(() => readPids(box.at('pid'))[0])
    await (cause === 'closing' ? peer.transport.close() : clock.pass(10_000))
    expect((await failed).message).toMatch(cause === 'closing' ? /closed/ : /did not finish within 10 s/)
    expect(isAlive(pid)).toBe(false)
  })

  test('what it leaves running does not hold up its answer', async () => {
    needsPosix('POSIX shell')
    const server = await remoteServer({ intercept: demand('ok') })
    const helper = helperIn(sandbox(), `sleep 60 & printf '\\357\\273\\277{"Authorization": "ok"}\\r\\n'`)
    expect(await connect({ ...server.entry, helper }, { clock: manualClock() }).initialize()).toBeTruthy()
  })
})
