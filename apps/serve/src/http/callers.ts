import { randomUUID } from 'node:crypto'
import type { ServerResponse } from 'node:http'
import { errorText, type Message, RPC, RpcError } from '@mcpmoor/protocol'
import { ignore } from '@mcpmoor/protocol/internal'
import { RawJson } from '@mcpmoor/raw-json'
import type { Principal } from '@mcpmoor/host'
import type { Tenant } from '../session/tenant.ts'
import { ClientState, holderOf } from '../session/client-state.ts'
import type { Gateway } from '../gateway.ts'
import { ClientSession, ENDLESS, type Reply } from '../session/client-session.ts'
import { BodyQueue } from './body.ts'
import { HttpError } from './http-error.ts'
import { ResponseBudget } from './response-budget.ts'
import { type Stream, type StreamOptions, Streams } from './stream.ts'

const MAX_CLIENTS = 2000
/** A user with more clients than this may lose one that is connected, to make room for another user's. */
const FAIR_CLIENTS = 100
/** Many clients leave without ending their session. */
export const IDLE_MS = 24 * 60 * 60_000

export const NO_REPLY: Reply = { send: () => false, offer: () => false, end() {} }

export interface HttpCaller {
  /** Who may use it. */
  holder: string
  /** The id of the holder's principal. */
  user: string | undefined
  tenant: Tenant
  state: ClientState
  streams: Streams
  lastSeen: number
}

export interface HttpSession extends HttpCaller {
  id: string
  mcp: ClientSession
  /** The stream for what concerns no request. */
  listener: Stream | undefined
  /** What holds for all its streams. */
  streamOptions: StreamOptions
}

/** Keeps sessions outside this process, so that another can go on with them. */
export interface SessionKeeper {
  readonly streamKey: StreamOptions['newKey']
  /** If it rejects, the session is ended. */
  opened(session: HttpSession, initialize: RawJson<Message>): Promise<void>
  received(session: HttpSession, messages: RawJson<Message>[]): void
  /** For the old SSE transport: tells a process that relays the session's stream which requests it has to answer. */
  announce(session: HttpSession, messages: RawJson<Message>[]): void
  ended(session: HttpSession): Promise<void>
  /** Answers a client that resumes a stream of another process, and says whether it did. */
  resumeLost(session: HttpSession, eventId: string, response: ServerResponse): boolean
}

/** Answers a question that never reached the client, so that the server which asked does not wait for ever. */
function failQuestion(mcp: ClientSession, text: string): boolean {
  const id = RawJson.parse(text).get('id')
  const error = new RpcError(RPC.internalError, 'the client has lost its connection')
  if (id) mcp.take(RawJson.parse<Message>(errorText(id.text, error)))
  return id !== undefined
}

const requestsOf = ({ clients }: Tenant) =>
  [...clients.keys()].flatMap((session) => (session instanceof ClientSession ? session.requests.values() : []))

/** The gateway's HTTP clients: sessions, and the holders of a token who come without one. */
export class HttpCallers {
  readonly bodies = new BodyQueue()
  keeper: SessionKeeper | undefined
  /** Once set, no new request is taken. Answers to questions still are. */
  #draining = false
  readonly #gateway: Gateway
  readonly #sessions = new Map<string, HttpSession>()
  readonly #stateless = new Map<string, HttpCaller>()
  readonly #budget = new ResponseBudget()

  constructor(gateway: Gateway) {
    this.#gateway = gateway
  }

  get sessions(): ReadonlyMap<string, HttpSession> {
    return this.#sessions
  }

  openSession(
    principal: Principal | undefined,
    options: Pick<StreamOptions, 'resumable' | 'primed'> = {},
    id: string = randomUUID(),
  ): HttpSession {
    const client = this.#newClient(principal, id)
    const mcp = new ClientSession(client.tenant, client.state, {
      send: (text) => session.listener?.send(text) ?? false,
      offer: (text) => session.listener?.offer(text) ?? false,
    })
    const streamOptions = {
      ...options,
      newKey: this.keeper?.streamKey,
      onMissed: (text: string) => failQuestion(mcp, text),
    }
    const session: HttpSession = Object.assign(client, { id, mcp, listener: undefined, streamOptions })
    this.#sessions.set(id, session)
    return session
  }

  /** Someone else's session gets the same answer as one that never was. */
  session(id: unknown, principal: Principal | undefined): HttpSession {
    if (typeof id !== 'string') throw new HttpError(400, 'the Mcp-Session-Id header is missing; begin with initialize')
    const session = this.#sessions.get(id)
    if (session?.holder !== holderOf(principal)) throw new HttpError(404, 'the session is unknown or has expired')
    session.lastSeen = this.#gateway.host.clock.now()
    return session
  }

  /** A later connection takes the place of an earlier one, which may be dead without our knowing. */
  listen(session: HttpSession, response: ServerResponse): Stream {
    session.listener?.resume(response)
    const stream = (session.listener ??= session.streams.add(response, session.streamOptions))
    stream.keepAlive()
    session.mcp.deliverHeld()
    return stream
  }

  resume(session: HttpSession, eventId: string, response: ServerResponse): void {
    const stream = session.streams.resume(eventId, response)
    if (!stream && !this.keeper?.resumeLost(session, eventId, response))
      throw new HttpError(400, 'the Last-Event-ID is unknown or has expired')
    if (stream && stream === session.listener) session.mcp.deliverHeld()
  }

  stateless(principal: Principal | undefined): HttpCaller {
    const client = this.#stateless.get(holderOf(principal)) ?? this.#newClient(principal)
    client.lastSeen = this.#gateway.host.clock.now()
    this.#stateless.set(client.holder, client)
    return client
  }

  end(client: HttpCaller | HttpSession): void {
    if ('mcp' in client) this.keeper?.ended(client).catch(ignore)
    this.#forget(client)
  }

  /** Fails the calls of these users with `error`, and leaves their sessions to another process. */
  letGo(isLeaving: (user: string | undefined) => boolean, error: Error): void {
    const leaving = this.#all.filter(({ user }) => isLeaving(user))
    for (const { state } of leaving) state.endStreams()
    for (const tenant of new Set(leaving.map(({ tenant }) => tenant)))
      for (const request of requestsOf(tenant)) request.finish({ error })
    for (const client of leaving) this.#forget(client)
  }

  /** Ends a user's streams that would never end by themselves. The clients then open them again. */
  endListeners(user: string | undefined): void {
    for (const client of this.#all) if (client.user === user) client.state.endStreams()
    for (const session of this.#sessions.values())
      if (session.user === user && session.streamOptions.resumable) session.listener?.disconnect()
  }

  /** By user, the requests that await their answer, or input from the client. */
  work(): Map<string | undefined, object[]> {
    const work = new Map<string | undefined, object[]>()
    for (const { user, tenant, state } of this.#all) {
      const requests = work.get(user) ?? requestsOf(tenant).filter(({ method }) => !ENDLESS.includes(method))
      work.set(user, [...requests, ...state.parked.values()])
    }
    return work
  }

  #forget(client: HttpCaller | HttpSession): void {
    client.state.endStreams()
    if ('mcp' in client) {
      this.#sessions.delete(client.id)
      client.mcp.close()
    } else {
      this.#stateless.delete(client.holder)
      client.state.close()
    }
    client.streams.close()
  }

  /** Keeps open streams alive, and lets go of clients that have long been away. */
  sweep(): void {
    const now = this.#gateway.host.clock.now()
    for (const client of this.#all) {
      client.streams.sweep()
      if (client.streams.open.size > 0) client.lastSeen = now
      else if (now - client.lastSeen > IDLE_MS) this.end(client)
    }
    this.#gateway.sweep(new Set(this.#all.map(({ tenant }) => tenant)))
  }

  /** Whether a request still awaits its answer. */
  get busy(): boolean {
    const tenants = new Set(this.#all.map(({ tenant }) => tenant))
    return [...tenants].some((tenant) => requestsOf(tenant).length > 0)
  }

  /** Takes no more requests, and ends the streams that would never end by themselves. */
  drain(): void {
    this.#draining = true
    for (const { state } of this.#all) state.endStreams()
  }

  checkAccepting(): void {
    if (!this.#draining) return
    throw new HttpError(503, 'the gateway is stopping, and the request was not run', {
      headers: { 'retry-after': '1', connection: 'close' },
    })
  }

  close(): void {
    for (const client of this.#all) this.#forget(client)
  }

  get #all(): HttpCaller[] {
    return [...this.#sessions.values(), ...this.#stateless.values()]
  }

  #newClient(principal: Principal | undefined, sessionId?: string): HttpCaller {
    if (this.#sessions.size + this.#stateless.size >= MAX_CLIENTS) {
      // Whoever has the most gives one up, so that one user cannot end the sessions of the others, or keep them out.
      const counts = new Map<string | undefined, number>()
      for (const { user } of this.#all) counts.set(user, (counts.get(user) ?? 0) + 1)
      const countOf = ({ user }: HttpCaller) => counts.get(user) ?? 0
      const mayEnd = (client: HttpCaller) =>
        client.streams.open.size === 0 || (client.user !== principal?.id && countOf(client) > FAIR_CLIENTS)
      const [oldest] = this.#all.filter(mayEnd).sort((a, b) => countOf(b) - countOf(a) || a.lastSeen - b.lastSeen)
      if (!oldest) throw new HttpError(503, `${MAX_CLIENTS} clients are connected`, { headers: { 'retry-after': '5' } })
      this.end(oldest)
    }
    const tenant = this.#gateway.tenant(principal)
    const { clock } = tenant.host
    const holder = holderOf(principal)
    const state = new ClientState(tenant, sessionId === undefined, this.keeper && (sessionId ?? `holder ${holder}`))
    const streams = new Streams(this.#budget, clock)
    return { holder, user: principal?.id, tenant, state, streams, lastSeen: clock.now() }
  }
}
