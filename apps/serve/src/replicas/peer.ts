import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import type { ClientRequest, OutgoingHttpHeaders } from 'node:http'
import https from 'node:https'
import type { AddressInfo } from 'node:net'
import type { Duplex } from 'node:stream'
import type { ConnectionOptions, TLSSocket } from 'node:tls'
import { McpmoorError, systemCode } from '@mcpmoor/diagnostics'

// Replicas speak HTTP over TLS with a pre-shared key. Each makes its own, and the store holds it encrypted. So only a
// holder of the store's key can connect or be connected to, nothing can be read or replayed, and no certificate is needed.
const TLS = { ciphers: 'ECDHE-PSK-CHACHA20-POLY1305', minVersion: 'TLSv1.2', maxVersion: 'TLSv1.2' } as const

/** A busy replica is slow to accept, and trying again would only lengthen its queue. A frozen one loses its lease sooner. */
const CONNECT_MS = 10_000
const PROBE_MS = 3000
const KEEP_ALIVE_MS = 10_000
/** A token comes with its claims. */
const MAX_HEADER_BYTES = 256 * 1024
const BACKLOG = 10_000
/** "Misdirected Request": the replica does not own what was asked for, and has done nothing. */
export const NOT_OWNER = 421

export interface Contact {
  host: string
  port: number
  /** In base64. */
  key: string
}

/** Why a request did not get to its owner. `refused` means that nothing listens at the peer's address. */
export type Miss = 'not-owner' | 'refused' | 'unreachable'

export function parseReplicaAddress(address: string): { host: string; port: number } {
  const [, bracketed, plain, port = '0'] =
    /^(?:\[([\da-f:.]+)\]|([\w.-]*[a-z.][\w.-]*))(?::(\d+))?$/i.exec(address) ?? []
  const host = bracketed ?? plain
  if (host && !['0.0.0.0', '::'].includes(host) && Number(port) < 2 ** 16) return { host, port: Number(port) }
  throw new McpmoorError('usage', `"${address}" is not an address at which other replicas can reach this one`, {
    hint: 'give HOST or HOST:PORT, such as 10.0.0.5:8809',
  })
}

/** The server that other replicas connect to, and once it listens, how they do. */
export function listenForPeers({ host, port }: Omit<Contact, 'key'>) {
  const key = randomBytes(32)
  const server = https.createServer({ ...TLS, pskCallback: () => key, maxHeaderSize: MAX_HEADER_BYTES })
  // It never closes an idle connection, on which a call might just be setting out.
  server.keepAliveTimeout = 0
  const sockets = new Set<Duplex>()
  server.on('connection', (socket: TLSSocket) =>
    sockets.add(socket.setKeepAlive(true, KEEP_ALIVE_MS).on('close', () => sockets.delete(socket))),
  )
  const listen = (address?: string) => once(server.listen({ host: address, port, backlog: BACKLOG }), 'listening')
  const contact = listen(host)
    .catch((error: unknown) => {
      // Behind a mapped port, the address that others use is none of this machine's own.
      if (systemCode(error) !== 'EADDRNOTAVAIL' || port === 0) throw error
      return listen()
    })
    .then(
      (): Contact => ({ host, port: (server.address() as AddressInfo).port, key: key.toString('base64') }),
      (error: unknown) => {
        throw new McpmoorError('usage', `cannot listen for replicas on ${host}:${port}: ${systemCode(error)}`, {
          hint: 'choose another address',
        })
      },
    )
  const close = () => {
    server.close()
    for (const socket of sockets) socket.destroy()
  }
  return { server, contact, close }
}

/** The connections to one other replica. */
export class Peer {
  readonly address: string
  /** Those that were upgraded, and so have left the agent. */
  readonly #tunnels = new Set<Duplex>()
  readonly #agent: https.Agent
  #closed = false

  constructor({ host, port, key }: Contact) {
    const tls: ConnectionOptions = {
      ...TLS,
      pskCallback: () => ({ psk: Buffer.from(key, 'base64'), identity: 'mcpmoor' }),
      // The only cipher has no certificate.
      checkServerIdentity: () => undefined,
    }
    this.address = `${host}:${port}`
    this.#agent = new https.Agent({
      ...tls,
      host,
      port,
      keepAlive: true,
      keepAliveMsecs: KEEP_ALIVE_MS,
      maxCachedSessions: 0,
    })
  }

  /** Opens a request. After an error, `missed` says why it never left, or gives `undefined` if it may have arrived. */
  request(
    method: string,
    path: string,
    headers: OutgoingHttpHeaders,
  ): { request: ClientRequest; missed: (error: unknown) => Miss | undefined } {
    const { host, port } = this.#agent.options
    const request = https.request({ agent: this.#agent, host, port, servername: '', method, path, headers })
    let connected = false
    request.on('socket', (socket) => {
      if ((connected = request.reusedSocket)) return
      const timer = setTimeout(() => request.destroy(new Error('no answer')), CONNECT_MS)
      socket
        .once('secureConnect', () => ((connected = true), clearTimeout(timer)))
        .once('close', () => clearTimeout(timer))
    })
    if (this.#closed) request.destroy(new Error('it is gone'))
    const missed = (error: unknown) =>
      connected ? undefined : systemCode(error) === 'ECONNREFUSED' ? 'refused' : 'unreachable'
    return { request, missed }
  }

  /** Opens a connection of its own, for messages both ways. */
  tunnel(path: string): Promise<Duplex | Miss> {
    const { request, missed } = this.request('GET', path, { connection: 'upgrade', upgrade: 'mcpmoor' })
    return new Promise((resolve) => {
      request.on('error', (error) => resolve(missed(error) ?? 'unreachable'))
      request.on('response', () => (resolve('not-owner'), request.destroy()))
      request.on('upgrade', (_, socket, head) => {
        socket.unshift(head)
        this.#tunnels.add(socket.on('error', () => {}).on('close', () => this.#tunnels.delete(socket)))
        resolve(socket)
      })
      request.end()
    })
  }

  /** Breaks off whatever is under way. */
  close(): void {
    this.#closed = true
    this.#agent.destroy()
    for (const socket of this.#tunnels) socket.destroy()
  }
}

/** Whether that very replica runs. A later one on the same port has another key. */
export async function peerAnswers(contact: Contact): Promise<boolean> {
  const peer = new Peer(contact)
  const timer = setTimeout(() => peer.close(), PROBE_MS)
  const outcome = await peer.tunnel('/')
  clearTimeout(timer)
  peer.close()
  return outcome === 'not-owner'
}
