import { once } from 'node:events'
import http from 'node:http'
import net from 'node:net'
import { text } from 'node:stream/consumers'
import { closeAfterTest } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { HostRules } from '../src/network/host-rules.ts'
import { Relay } from '../src/network/relay.ts'

async function listen(server, host = '127.0.0.1') {
  await once(server.listen(0, host), 'listening')
  closeAfterTest({ close: () => void server.close() })
  return server.address().port
}

/** A relay for which `app.test` is this machine, and no other name resolves. */
async function relaying(allowedDomains, env = {}) {
  const denials = []
  const resolve = async (name) =>
    name === 'app.test' ? [{ address: '127.0.0.1', family: 4 }] : Promise.reject(new Error('unknown'))
  const relay = closeAfterTest(
    new Relay(new HostRules({ allowedDomains }), env, (denial) => denials.push(denial), resolve),
  )
  const listener = net.createServer()
  const port = await listen(listener)
  relay.accept(listener, port)
  const send = (head, rest = '') => {
    const socket = net.connect(port, '127.0.0.1')
    socket.write(`${head} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n${rest}`)
    return text(socket)
  }
  return { relay, denials, send }
}

const echo = () => net.createServer((socket) => socket.once('data', (data) => socket.end(`got ${data}`)))

test('an allowed name that leads to this machine is refused, until that address is allowed too', async () => {
  const port = await listen(echo())
  const strict = await relaying(['app.test'])
  expect(await strict.send(`CONNECT app.test:${port}`)).toMatch(/^HTTP\/1.1 403/)
  expect(await strict.send(`GET http://app.test:${port}/`)).toMatch(/^HTTP\/1.1 403/)
  expect(strict.denials[0]).toEqual({ use: 'connect', target: `localhost:${port}`, why: 'private', name: 'app.test' })
  const open = await relaying(['app.test', `localhost:${port}`])
  expect(await open.send(`CONNECT app.test:${port}`, 'early')).toMatch(/^HTTP\/1.1 200 .*got early$/s)
})

test("the user's own proxy is used, with its password, and only for allowed hosts", async () => {
  const seen = []
  const note = ({ method, url, headers }) => seen.push([method, url, headers['proxy-authorization']])
  const upstream = http.createServer((request, response) => (note(request), response.end('page')))
  upstream.on('connect', (request, socket) => (note(request), socket.end('HTTP/1.1 200 OK\r\n\r\ntunnelled')))
  const { send } = await relaying(['far.test'], { HTTP_PROXY: `http://a:b@127.0.0.1:${await listen(upstream)}` })
  expect(await send('CONNECT far.test:443')).toMatch(/tunnelled$/)
  expect(await send('GET http://far.test/x?y')).toMatch(/page$/)
  expect(await send('CONNECT other.test:443')).toMatch(/^HTTP\/1.1 403/)
  expect(seen).toEqual([
    ['CONNECT', 'far.test:443', 'Basic YTpi'],
    ['GET', 'http://far.test/x?y', 'Basic YTpi'],
  ])
})

test.runIf(process.platform === 'linux')(
  'a connection to the address that a name was given goes to that name',
  async () => {
    const port = await listen(echo())
    const { relay } = await relaying(['app.test', 'localhost'])
    const address = relay.addressFor('APP.test', false)
    const listener = net.createServer().listen(port, address)
    await once(listener, 'listening')
    relay.accept(listener, 0)
    expect(await text(net.connect(port, address).end('hello'))).toBe('got hello')
    expect(relay.addressFor('other.test', false)).toBeUndefined()
  },
)

test.for(['CONNECT nothing', 'CONNECT localhost:99999', 'CONNECT a@localhost:1', 'GET /', 'GET ftp://localhost/'])(
  '%s fails',
  async (head) => {
    expect(await (await relaying([])).send(head)).toMatch(/^HTTP\/1.1 (400|502)/)
  },
)
