import { needsPosix, remoteServer } from '@mcpmoor/testkit'
import { modernHttpServer, modernStdioServer } from '@mcpmoor/testkit/modern-server'
import { describe, expect, test } from 'vitest'
import { hosting, say } from './hosting.js'

const json = (res, status, body) =>
  res.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))

describe('a server that speaks only 2026-07-28', () => {
  const echo = async (entry, env) => say((await hosting({ s: entry }, { env })).host, 's', 'echo', { text: 'hello' })

  test('connects on stdio with no setting', async () => {
    expect(await echo(modernStdioServer({ only: true }))).toBe('hello')
  })

  test('is started again if it exits after its refusal', async () => {
    const script = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line)
      const error = { code: -32022, message: 'No', data: { supported: ['2026-07-28'] } }
      const result = { supportedVersions: ['2026-07-28'], tools: [{ name: 'echo' }], content: [{ type: 'text', text: 'hello' }] }
      console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(method === 'initialize' ? { error } : { result }) }))
      if (method === 'initialize') process.exit(1)
    })`
    expect(await echo({ command: process.execPath, args: ['-e', script] })).toBe('hello')
  })

  test.each([
    ['MCP_PROTOCOL_NEGOTIATION', 'legacy'],
    ['MCP_SDK_GENERATION', 'v1'],
  ])('fails under %s=%s, and says so', async (name, value) => {
    await expect(echo(modernStdioServer({ only: true }), { [name]: value })).rejects.toMatchObject({
      hint: expect.stringContaining(name),
    })
  })

  test.each([1, 2, 3])('connects after %i answers of 503 to the probe', async (busy) => {
    const intercept = ({ headers }, res) =>
      headers['mcp-method'] === 'server/discover' && busy-- > 0 && res.writeHead(503).end()
    const server = await modernHttpServer({ only: true, intercept })
    try {
      expect(await echo(server.entry)).toBe('hello')
    } finally {
      server.close()
    }
  })
})

test.each([
  ['client_credentials', { 'io.modelcontextprotocol/oauth-client-credentials': {} }],
  ['authorization_code', undefined],
])('the grant %s declares the extensions %j', async (grant, extensions) => {
  const server = await remoteServer()
  const { host } = await hosting({ s: { ...server.entry, oauth: { clientId: 'robot', grant } } })
  expect(JSON.parse(await say(host, 's', 'state')).client.capabilities.extensions).toEqual(extensions)
})

describe("a header helper's credential", () => {
  async function refusing(method, status) {
    needsPosix('a shell command')
    const intercept = ({ message }, res) => message?.method === method && json(res, status, {})
    const { entry } = await remoteServer({ intercept })
    const { host } = await hosting({ s: { ...entry, headersHelper: `echo '{"Authorization":"Bearer made-up"}'` } })
    return { host, error: await host.call('s', 'echo', { text: 'hello' }).catch((error) => error) }
  }

  test.each([401, 403])('that a call finds refused twice with %i needs authentication', async (status) => {
    const { host, error } = await refusing('tools/call', status)
    expect(error).toMatchObject({ code: 'needs-auth', hint: expect.stringContaining('headersHelper') })
    expect(error.remedy).toBeUndefined()
    expect(host.status('s').state.status).toBe('needs-auth')
  })

  test('that is refused on connecting is a failed connection', async () => {
    expect((await refusing('initialize', 401)).error.code).toBe('connection-failed')
  })
})
