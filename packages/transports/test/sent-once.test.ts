import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { closeAfterTest, remoteEverything, remoteServer } from '@mcpmoor/testkit'
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node'
import { McpServer as ServerV1 } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { McpServer as ServerV2 } from '@modelcontextprotocol/server'
import { describe, expect, test, vi } from 'vitest'
import { failure } from './peer.ts'
import { connect, isCall, json } from './remote-peer.ts'

const rpcError = (id, code, message) => ({ jsonrpc: '2.0', id, error: { code, message } })
const EXPIRED = { failure: 'session-expired', details: { unsent: true } }

async function refusing(type, status, body, headers?) {
  const tokens = { token: async () => 'token', refused: vi.fn(async () => true) }
  const intercept = (req, res) => isCall(req) && json(res, status, body(req.message.id), headers)
  const server = await remoteServer({ type, intercept })
  return { server, tokens, peer: await connect(server.entry, { tokens }).initialize() }
}

describe.each(['http', 'sse'])('over %s', (type) => {
  test.each([
    [404, -32000, 'card charged, but checkout session cs_1 was not found'],
    [404, -32000, 'Session not found'],
    [400, -32000, 'form sent, but the browser session timed out'],
    [403, -32603, 'issue created, but adding the label is forbidden'],
    [401, -32000, 'mail sent, but the calendar refused its key'],
  ])('a %i with the error %i "%s" is the answer', async (status, code, message) => {
    const { server, peer } = await refusing(type, status, (id) => rpcError(id, code, message))
    expect((await peer.request('tools/call')).error).toEqual({ code, message })
    expect(server.requests.filter(isCall)).toHaveLength(1)
  })

  test('a result under a 404 is the answer', async () => {
    const { peer } = await refusing(type, 404, (id) => ({ jsonrpc: '2.0', id, result: { isError: true } }))
    expect((await peer.request('tools/call')).result).toEqual({ isError: true })
  })

  test("a backend's own 404 is no expiry while the session answers a ping", async () => {
    const { peer } = await refusing(type, 404, () => ({ detail: 'no such order' }))
    const error = await failure(peer.request('tools/call'))
    expect(error.failure).toBe('http')
    expect(error.details.unsent).toBeUndefined()
  })

  test('unusual words are an expiry when a ping draws them too', async () => {
    const { server, peer } = await refusing(type, 200, () => ({}))
    server.intercept = (req, res) =>
      json(res, 400, rpcError(req.message?.id, -32603, `Stale session (${randomUUID()})`))
    expect(await failure(peer.request('tools/call'))).toMatchObject(EXPIRED)
  })

  test.each(['www-authenticate', 'x-amzn-remapped-www-authenticate'])('a 401 with %s is tried again', async (name) => {
    const challenge = 'Bearer error="invalid_token"'
    const { server, peer, tokens } = await refusing(type, 401, (id) => rpcError(id, -32001, 'Expired'), {
      [name]: challenge,
    })
    await failure(peer.request('tools/call'))
    expect(tokens.refused.mock.calls[0][0].challenge).toBe(challenge)
    expect(server.requests.filter(isCall)).toHaveLength(2)
  })
})

test.each([
  [1, ServerV1, StreamableHTTPServerTransport],
  [2, ServerV2, NodeStreamableHTTPServerTransport],
])('a session that SDK %i has closed is expired', async (_, Server, Transport) => {
  const transport = new Transport({ sessionIdGenerator: randomUUID })
  await new Server({ name: 'real', version: '1' }).connect(transport)
  const http = createServer((req, res) => transport.handleRequest(req, res))
  await once(http.listen(0, '127.0.0.1'), 'listening')
  closeAfterTest({ close: () => http.close().closeAllConnections() })
  const peer = await connect({ type: 'http', url: `http://127.0.0.1:${http.address().port}/` }).initialize()
  await transport.close()
  expect(await failure(peer.call('echo'))).toMatchObject(EXPIRED)
})

test('a session that the everything server does not have is expired', async () => {
  const { url } = await remoteEverything('http')
  const front = await remoteServer()
  const peer = await connect(front.entry).initialize()
  front.intercept = (req, res) => {
    const headers = { 'mcp-session-id': 'unknown', 'content-type': 'application/json' }
    void fetch(url, { method: req.method, headers, body: req.body || undefined }).then(
      async (reply) => res.writeHead(reply.status).end(await reply.text()),
      () => res.end(),
    )
    return true
  }
  expect(await failure(peer.call('echo'))).toMatchObject(EXPIRED)
})
