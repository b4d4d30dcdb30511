import type { LookupAddress } from 'node:dns'
import { lookup } from 'node:dns/promises'
import { once } from 'node:events'
import http, { type IncomingMessage, type ServerResponse } from 'node:http'
import { type AddressInfo, connect, isIP, type Server, type Socket } from 'node:net'
import { pipeline } from 'node:stream'
import { ignore } from '@mcpmoor/protocol/internal'
import { basicAuthorization, proxyFor } from '@mcpmoor/transports/internal'
import type { Denial } from '../denials.ts'
import type { Env } from '../files/paths.ts'
import { canonicalHost, type HostRules, withoutBrackets } from './host-rules.ts'

/** Each takes two of the host's descriptors, which all servers share. */
const MAX_CONNECTIONS = 512
const MAX_NAMES = 0xffff
const LOOPBACK = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
]

class Refused extends Error {}

const statusOf = (error: unknown) => (error instanceof Refused ? 403 : 502)
const credentialsFor = (proxy: URL) => {
  const value = basicAuthorization(proxy)
  return value ? { 'proxy-authorization': value } : {}
}

/** A request to the user's own proxy. */
async function askProxy(proxy: URL, options: http.RequestOptions): Promise<http.ClientRequest> {
  const { request } = proxy.protocol === 'https:' ? await import('node:https') : http
  return request(proxy.origin, { ...options, headers: { ...options.headers, ...credentialsFor(proxy) }, agent: false })
}

/** The only way out of one sandbox: an HTTP proxy, and for programs that ignore it, listeners that stand in for hosts. */
export class Relay {
  readonly #hosts: HostRules
  readonly #env: Env
  readonly #onDenial: (denial: Denial) => void
  readonly #resolve: (name: string) => Promise<LookupAddress[]>
  /** The made-up address that a name was given, and the reverse. */
  readonly #addresses = new Map<string, string>()
  readonly #names = new Map<string, string>()
  readonly #listeners: { close(): unknown }[] = []
  readonly #sockets = new Set<Socket>()
  readonly #proxy = http.createServer({ requestTimeout: 0 })
  #closed = false

  constructor(
    hosts: HostRules,
    env: Env,
    onDenial: (denial: Denial) => void,
    resolve = (name: string): Promise<LookupAddress[]> => lookup(name, { all: true }),
  ) {
    this.#hosts = hosts
    this.#env = env
    this.#onDenial = onDenial
    this.#resolve = resolve
    this.#proxy.on('request', (request, response) => {
      this.#forward(request, response).catch((error: unknown) =>
        response.writeHead(statusOf(error)).end(error instanceof Refused ? error.message : ''),
      )
    })
    this.#proxy.on('connect', ({ url = '' }: IncomingMessage, socket: Socket, head: Buffer) => {
      const [, host = '', port] = /^(.*):(\d+)$/.exec(url) ?? []
      socket.unshift(head)
      this.#join(socket, host, Number(port), 'HTTP/1.1 200 Connected\r\n\r\n').catch((error: unknown) => {
        socket.resume().end(`HTTP/1.1 ${statusOf(error)} ${http.STATUS_CODES[statusOf(error)]}\r\n\r\n`)
      })
    })
  }

  /** The address that an allowed name has inside the sandbox. By it, a connection tells which name was meant. */
  addressFor(name: string, everyAddress: boolean): string | undefined {
    const host = canonicalHost(name) ?? ''
    if (host === 'localhost') return '127.0.0.1'
    const why = this.#hosts.refusal(host)
    if (why && host) this.#onDenial({ use: 'connect', target: host, why })
    if (why || !host) return undefined
    const count = this.#names.size + 1
    if (!this.#addresses.has(host) && count <= MAX_NAMES) {
      const address = `${everyAddress ? 198 : 127}.18.${count >> 8}.${count & 0xff}`
      this.#addresses.set(host, address)
      this.#names.set(address, host)
    }
    return this.#addresses.get(host)
  }

  /** Takes the connections of a listener. The one on `proxyPort` is the proxy. */
  accept(listener: Server, proxyPort: number): void {
    const { port } = listener.address() as AddressInfo
    this.keep(listener.on('error', ignore))
    listener.on('connection', (socket: Socket) => {
      if (this.#sockets.size >= MAX_CONNECTIONS * 2) return void socket.destroy()
      this.#track(socket)
      if (port === proxyPort) return void this.#proxy.emit('connection', socket)
      const address = socket.localAddress?.replace(/^::ffff:/, '') ?? ''
      this.#join(socket, this.#names.get(address) ?? address, port).catch(() => socket.destroy())
    })
  }

  keep(listener: { close(): unknown }): void {
    if (this.#closed) listener.close()
    else this.#listeners.push(listener)
  }

  close(): void {
    this.#closed = true
    for (const listener of this.#listeners.splice(0)) listener.close()
    for (const socket of this.#sockets) socket.destroy()
  }

  #track(socket: Socket): Socket {
    socket.allowHalfOpen = true
    this.#sockets.add(socket.on('error', ignore).once('close', () => this.#sockets.delete(socket)))
    return this.#closed ? socket.destroy(new Error('the sandbox has ended')) : socket
  }

  #refuse(denial: Omit<Denial, 'use'>): never {
    this.#onDenial({ use: 'connect', ...denial })
    throw new Refused(`The sandbox does not allow a connection to ${denial.target}.\n`)
  }

  /** Checks a destination, and gives the user's proxy for it or else a socket to the very addresses that were checked. */
  async #route(given: string, port: number, scheme: string): Promise<URL | Socket> {
    const host = canonicalHost(given)
    if (!host || !(port > 0 && port <= 0xffff)) throw new Error('that is no destination')
    const target = `${host}:${port}`
    const why = this.#hosts.refusal(host, port)
    if (why) this.#refuse({ target, why })

    const name = withoutBrackets(host)
    const proxy = proxyFor(new URL(`${scheme}//${target}`), this.#env)
    const known = host === 'localhost' ? LOOPBACK : isIP(name) ? [{ address: name, family: isIP(name) }] : undefined
    // Behind a proxy, outside names often cannot be resolved at all.
    const found =
      known ??
      (await this.#resolve(name).catch((error: Error) => (proxy ? [] : Promise.reject<LookupAddress[]>(error))))
    const refused = found.filter(({ address }) => !this.#hosts.allowsResolved(address, port))
    if (refused[0] && (proxy || refused.length === found.length)) {
      this.#refuse({ target: `${canonicalHost(refused[0].address)}:${port}`, why: 'private', name })
    }
    if (proxy) return proxy
    const allowed = found.filter((one) => !refused.includes(one))
    const socket = connect({
      host: name,
      port,
      autoSelectFamily: true,
      autoSelectFamilyAttemptTimeout: 1000,
      noDelay: true,
      lookup: (_name, _options, done) => setImmediate(done, null, allowed),
    })
    await once(this.#track(socket), 'connect')
    return socket
  }

  async #tunnel(proxy: URL, target: string): Promise<Socket> {
    const request = await askProxy(proxy, { method: 'CONNECT', path: target, headers: { host: target } })
    request.once('socket', (socket) => this.#track(socket))
    const [{ statusCode }, socket, head] = (await once(request.end(), 'connect')) as [IncomingMessage, Socket, Buffer]
    if (statusCode !== 200) {
      socket.destroy()
      throw new Error(`the proxy answered ${statusCode}`)
    }
    socket.unshift(head)
    return socket
  }

  async #join(inner: Socket, host: string, port: number, greeting = ''): Promise<void> {
    const route = await this.#route(host, port, port === 80 ? 'http:' : 'https:')
    const outer = route instanceof URL ? await this.#tunnel(route, `${canonicalHost(host)}:${port}`) : route
    inner.setNoDelay().write(greeting)
    pipeline(inner, outer, ignore)
    pipeline(outer, inner, ignore)
  }

  async #forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? '')
    if (url.protocol !== 'http:') throw new Error('only http is forwarded')
    const route = await this.#route(url.hostname, Number(url.port || 80), url.protocol)
    const passed = Object.entries(request.headers).filter(([name]) => !name.startsWith('proxy-'))
    const options = {
      method: request.method,
      headers: { ...Object.fromEntries(passed), host: url.host, connection: 'close' },
    }
    const path = url.pathname + url.search
    const outgoing =
      route instanceof URL
        ? await askProxy(route, { ...options, path: url.origin + path })
        : http.request({ ...options, path, createConnection: () => route })
    response.once('close', () => outgoing.destroy())
    request.pipe(outgoing.on('error', ignore))
    const [answer] = (await once(outgoing, 'response')) as [IncomingMessage]
    pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.rawHeaders), ignore)
  }
}
