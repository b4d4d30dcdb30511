import { randomUUID } from 'node:crypto'
import type { ServerResponse } from 'node:http'
import { errorText, type Message, RPC, RpcError } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import { Account } from '../account.ts'
import type { Gateway } from '../gateway.ts'
import { Peer, type Reply } from '../peer.ts'
import { Refusal } from './refusal.ts'
import { ResponseBudget } from './response-budget.ts'
import type { Stream, StreamOptions } from './stream.ts'
import { Streams } from './streams.ts'

const MAX_CLIENTS = 2000
/** Many clients leave without ending their session. */
const IDLE_MS = 24 * 60 * 60_000

export const NO_REPLY: Reply = { send: () => false, offer: () => false, end() {} }

export interface Client {
  principal: string
  account: Account
  streams: Streams
  lastSeen: number
}

export interface Session extends Client {
  id: string
  peer: Peer
  /** The stream for what concerns no request. */
  listener: Stream | undefined
  /** What holds for all its streams. */
  streamOptions: StreamOptions
}

/** Answers a question that never reached the client, so that the server which asked does not wait for ever. */
function failQuestion(peer: Peer, text: string): boolean {
  const id = RawJson.parse(text).get('id')
  const error = new RpcError(RPC.internalError, 'the client has lost its connection')
  if (id) peer.receive(RawJson.parse<Message>(errorText(id.text, error)), NO_REPLY)
  return id !== undefined
}

/** The gateway's HTTP clients: sessions, and the holders of a token who come without one. */
export class Clients {
  readonly #gateway: Gateway
  readonly #sessions = new Map<string, Session>()
  readonly #stateless = new Map<string, Client>()
  readonly #budget = new ResponseBudget()

  constructor(gateway: Gateway) {
    this.#gateway = gateway
  }

  openSession(principal: string, options: Pick<StreamOptions, 'resumable' | 'primed'> = {}): Session {
    const id = randomUUID()
    const client = this.#newClient(principal, false)
    const peer = new Peer(this.#gateway, client.account, {
      send: (text) => session.listener?.send(text) ?? false,
      offer: (text) => session.listener?.offer(text) ?? false,
    })
    const streamOptions = { ...options, onMissed: (text: string) => failQuestion(peer, text) }
    const session: Session = { ...client, id, peer, listener: undefined, streamOptions }
    this.#sessions.set(id, session)
    return session
  }

  /** Someone else's session gets the same answer as one that never was. */
  session(id: unknown, principal: string): Session {
    if (typeof id !== 'string') throw new Refusal(400, 'the Mcp-Session-Id header is missing; begin with initialize')
    const session = this.#sessions.get(id)
    if (session?.principal !== principal) throw new Refusal(404, 'the session is unknown or has expired')
    session.lastSeen = this.#gateway.host.clock.now()
    return session
  }

  /** A later connection takes the place of an earlier one, which may be dead without our knowing. */
  listen(session: Session, response: ServerResponse): Stream {
    session.listener?.resume(response)
    const stream = (session.listener ??= session.streams.add(response, session.streamOptions))
    stream.keepAlive()
    session.peer.deliverHeld()
    return stream
  }

  resume(session: Session, eventId: string, response: ServerResponse): void {
    if (session.streams.resume(eventId, response) === session.listener) session.peer.deliverHeld()
  }

  stateless(principal: string): Client {
    const client = this.#stateless.get(principal) ?? this.#newClient(principal, true)
    client.lastSeen = this.#gateway.host.clock.now()
    this.#stateless.set(principal, client)
    return client
  }

  end(client: Client | Session): void {
    if ('peer' in client) {
      this.#sessions.delete(client.id)
      client.peer.close()
    } else {
      this.#stateless.delete(client.principal)
      client.account.close()
    }
    client.streams.close()
  }

  /** Keeps open streams alive, and lets go of clients that have long been away. */
  tend(): void {
    const now = this.#gateway.host.clock.now()
    for (const client of this.#all) {
      client.streams.tend()
      if (client.streams.open.size > 0) client.lastSeen = now
      else if (now - client.lastSeen > IDLE_MS) this.end(client)
    }
  }

  close(): void {
    for (const client of this.#all) this.end(client)
  }

  get #all(): Client[] {
    return [...this.#sessions.values(), ...this.#stateless.values()]
  }

  #newClient(principal: string, anonymous: boolean): Client {
    if (this.#sessions.size + this.#stateless.size >= MAX_CLIENTS) {
      const [oldest] = this.#all
        .filter(({ streams }) => streams.open.size === 0)
        .sort((a, b) => a.lastSeen - b.lastSeen)
      if (!oldest) throw new Refusal(503, `${MAX_CLIENTS} clients are connected`, { headers: { 'retry-after': '5' } })
      this.end(oldest)
    }
    const account = new Account(this.#gateway.view.conversation({ anonymous }), anonymous)
    return { principal, account, streams: new Streams(this.#budget), lastSeen: this.#gateway.host.clock.now() }
  }
}
