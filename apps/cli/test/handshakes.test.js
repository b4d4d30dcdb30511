import { needsPosix, remoteServer, sandbox } from '@mcpmoor/testkit'
import { describe, expect, test } from 'vitest'

const json = (res, status, body, headers) =>
  res.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
const rpcError = ({ message }, code, words, data) => ({
  jsonrpc: '2.0',
  id: message.id,
  error: { code, message: words, data },
})
const on = (method, answer) => (req, res) => req.message?.method === method && answer(req, res)

async function echo(options) {
  const server = await remoteServer(options)
  const box = sandbox()
  box.configure({ s: server.entry })
  const sent = (method) => server.requests.filter(({ message }) => message?.method === method)
  return { sent, ...(await box.run(['call', 's', 'echo', 'text=hello'])) }
}

test.each([401, 403, 429, 500])('a probe that is refused with %i leads to initialize', async (status) => {
  const { stdout } = await echo({ intercept: on('server/discover', (_, res) => json(res, status, {})) })
  expect(stdout).toContain('hello')
})

describe('a refused revision', () => {
  const only = (revision, refuse) =>
    on('initialize', (req, res) => req.message.params.protocolVersion !== revision && refuse(req, res))

  test.each([
    ['data', 2, (req, res) => json(res, 200, rpcError(req, -32602, 'No', { supported: ['2024-11-05'] }))],
    ['an HTTP error', 2, (_, res) => res.writeHead(400).end('Unsupported protocol version (supported: 2024-11-05)')],
    ['nothing', 4, (req, res) => json(res, 200, rpcError(req, -32602, 'Unsupported protocol version'))],
  ])('is followed by an older one, named in %s', async (_, tries, refuse) => {
    const { stdout, sent } = await echo({ intercept: only('2024-11-05', refuse) })
    expect(stdout).toContain('hello')
    expect(sent('initialize')).toHaveLength(tries)
  })

  test.each([
    ['Unsupported protocol version (supported: 2025-03-26)', '2025-03-26'],
    ['Invalid MCP-Protocol-Version', undefined],
  ])('in the header, with %j, changes the header to %s', async (words, accepted) => {
    const intercept = ({ headers }, res) =>
      ![undefined, accepted].includes(headers['mcp-protocol-version']) && res.writeHead(400).end(words)
    const { stdout, sent } = await echo({ intercept })
    expect(stdout).toContain('hello')
    expect(sent('tools/call').map(({ headers }) => headers['mcp-protocol-version'])).toEqual([accepted])
  })

  test('a date between two revisions stands for the earlier', async () => {
    const { sent } = await echo({ revision: '2025-04-01' })
    expect(sent('tools/call')[0].headers['mcp-protocol-version']).toBe('2025-03-26')
  })

  test.each(['2099-01-01', '1.0'])('the answer %s is named', async (revision) => {
    expect((await echo({ revision })).stderr).toContain(`"${revision}"`)
  })
})

describe.each(['initialize', 'tools/list'])('Retry-After on %s', (method) => {
  test.each([
    ['seconds', () => '1'],
    ['a date', () => new Date(Date.now() + 2000).toUTCString()],
  ])('in %s is waited for', async (_, value) => {
    let until
    const busy = (req, res) =>
      Date.now() < (until ??= Date.now() + 900) &&
      json(res, 429, rpcError(req, -32004, 'Busy'), { 'retry-after': value() })
    const { stdout, sent } = await echo({ intercept: on(method, busy) })
    expect(stdout).toContain('hello')
    expect(sent(method)).toHaveLength(2)
  })

  test('past the start-up limit fails, and is named', async () => {
    const { stderr, sent } = await echo({
      intercept: on(method, (_, res) => json(res, 503, {}, { 'retry-after': '600' })),
    })
    expect(stderr).toMatch(/Retry-After.*600 s/)
    expect(sent(method)).toHaveLength(1)
  })
})

test('a call that gets 429 is not sent again', async () => {
  const { stderr, sent } = await echo({
    intercept: on('tools/call', (_, res) => json(res, 429, {}, { 'retry-after': '1' })),
  })
  expect(stderr).toContain('HTTP 429')
  expect(sent('tools/call')).toHaveLength(1)
})

test("a helper's header that the server repeats in an error is masked", async () => {
  needsPosix('POSIX shell')
  const intercept = on('tools/call', (req, res) => json(res, 200, rpcError(req, -32000, `No ${req.headers['x-key']}`)))
  const box = sandbox()
  const headersHelper = `echo '{"X-Key":"'made-up-$((6 * 7))-for-this-test'"}'`
  box.configure({ s: { ...(await remoteServer({ intercept })).entry, headersHelper } })
  const { stderr } = await box.run(['call', 's', 'echo', 'text=hello'])
  expect(stderr).toContain('error -32000: No ')
  expect(stderr).not.toContain('made-up-42')
})
