import { remoteServer } from '@mcpmoor/testkit'
import { describe, expect, test } from 'vitest'
import { Cookies } from '../src/http/cookies.ts'
import { failure } from './peer.ts'
import { connect, isCall, stream } from './remote-peer.ts'

describe('cookies', () => {
  const intercept = (_, res) => void res.setHeader('set-cookie', ['node=b; Path=/; HttpOnly', 'zone=1'])

  test.each([
    ['http', ['POST', 'GET', 'DELETE']],
    ['sse', ['POST']],
  ])('go back on every later request over %s, beside those of the entry', async (type, methods) => {
    const server = await remoteServer({ type, intercept })
    const peer = await connect({ ...server.entry, headers: { Cookie: 'key=k; node=a' } }).initialize()
    await peer.transport.listen?.()
    await peer.transport.close()
    const later = server.requests.slice(1)
    expect([...new Set(later.map(({ method }) => method))]).toEqual(methods)
    for (const { headers } of later) expect(headers.cookie).toBe('key=k; node=b; zone=1')
  })

  test('stay with their connection', async () => {
    const server = await remoteServer({ intercept })
    await connect(server.entry).initialize()
    await connect(server.entry)
      .request('ping')
      .catch(() => {})
    expect(server.requests.at(-1).headers.cookie).toBeUndefined()
  })

  test('neither follow a redirect to another origin nor come from one', async () => {
    const other = await remoteServer({ intercept: (_, res) => res.writeHead(500, { 'set-cookie': 'node=x' }).end() })
    const server = await remoteServer({ intercept })
    const peer = await connect(server.entry).initialize()
    server.intercept = (req, res) => isCall(req) && res.writeHead(307, { location: other.url }).end()
    await failure(peer.call('echo'))
    await peer.request('ping')
    expect(other.requests[0].headers.cookie).toBeUndefined()
    expect(server.requests.at(-1).headers.cookie).toBe('node=b; zone=1')
  })

  test.each([
    ['a=2; Max-Age=0', undefined],
    ['a=2; Expires=Thu, 01 Jan 1970 00:00:00 GMT', undefined],
    ['a=2; Max-Age=5; Expires=Thu, 01 Jan 1970 00:00:00 GMT', 'a=2'],
    ['b=2; Path=/mc', 'a=1'],
    ['b=x=y; Path=/mcp', 'a=1; b=x=y'],
    ['no value', 'a=1'],
  ])('after %j the header is %j', (header, expected) => {
    const cookies = new Cookies()
    cookies.set('a=1', 1000)
    cookies.set(header, 1000)
    expect(cookies.header(new URL('http://localhost/mcp'), 2000)).toBe(expected)
  })
})

describe('an SSE endpoint that lacks the prefix of a proxy', () => {
  async function behind(routed) {
    let events
    const server = await remoteServer({
      intercept(req, res) {
        if (req.method === 'GET') (events = stream(res)).write('event: endpoint\ndata: /v1/messages?s=1\n\n')
        else if (req.url !== routed) res.writeHead(404).end()
        else {
          events.write(`data: ${JSON.stringify({ jsonrpc: '2.0', id: req.message.id, result: {} })}\n\n`)
          res.writeHead(202).end()
        }
        return true
      },
    })
    return connect({ type: 'sse', url: `${server.origin}/team/gw/v1/sse` })
  }

  test('is found, and kept', async () => {
    const peer = await behind('/team/gw/v1/messages?s=1')
    await peer.request('initialize')
    expect((await peer.request('tools/call')).result).toEqual({})
  })

  test('is named when nothing routes it', async () => {
    expect((await failure((await behind('/other')).request('initialize'))).message).toContain('/v1/messages')
  })
})
