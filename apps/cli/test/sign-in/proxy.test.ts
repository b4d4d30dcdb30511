import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import { closeAfterTest } from '@mcpmoor/testkit'
import { certificate } from '@mcpmoor/testkit/certificate'
import { scriptedProvider } from '@mcpmoor/testkit/oauth'
import { expect, test } from 'vitest'
import { person } from './person.ts'

/** A proxy with its own certificate authority. The names in `origins` exist only behind it. */
async function inspectingProxy(box, origins) {
  const tls = await certificate(...Object.keys(origins))
  box.write('ca.pem', tls.cert)
  const seen = []
  const inside = createTlsServer(tls, (req, res) => {
    const { method, url, headers } = req
    seen.push({ place: headers.host + url, agent: headers['user-agent'] })
    const onward = request(origins[headers.host] + url, { method, headers, agent: false }, (reply) =>
      reply.pipe(res.writeHead(reply.statusCode, reply.headers)),
    )
    req.pipe(onward.on('error', () => res.destroy()))
  })
  const proxy = closeAfterTest(createServer()).on('connect', (_, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    inside.emit('connection', socket)
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  return {
    seen,
    env: { HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`, NODE_EXTRA_CA_CERTS: box.at('ca.pem') },
  }
}

test('discovery, registration, tokens, revocation and MCP share one proxy, authority and User-Agent', async () => {
  const provider = await scriptedProvider()
  const url = 'https://mcp.test/mcp'
  provider.metadata = JSON.parse(JSON.stringify(provider.metadata).replaceAll(provider.issuer, 'https://auth.test'))
  Object.assign(provider.mcp, {
    challenge: 'Bearer',
    metadata: { resource: url, authorization_servers: ['https://auth.test'] },
  })
  const me = person()
  const proxy = await inspectingProxy(me.box, { 'mcp.test': provider.mcp.origin, 'auth.test': provider.issuer })
  Object.assign(me.box.env, proxy.env)
  me.box.configure({ notes: { type: 'http', url } })

  const { child, address, ended } = me.start(['login', 'notes'])
  child.stdin.write(`/callback?code=c&state=${new URL(await address()).searchParams.get('state')}\n`)
  expect((await ended).code).toBe(0)
  provider.expireAccessTokens()
  expect(await me.whoami('notes')).toBe('alice')
  await me.run(['logout', 'notes'])

  expect([...new Set(proxy.seen.map(({ place }) => place))]).toEqual([
    'mcp.test/mcp',
    'mcp.test/.well-known/oauth-protected-resource/mcp',
    'auth.test/.well-known/oauth-authorization-server',
    'auth.test/register',
    'auth.test/token',
    'auth.test/revoke',
  ])
  expect([...new Set(proxy.seen.map(({ agent }) => agent))]).toEqual([expect.stringMatching(/^mcpmoor\/\d/)])
})
