import type { IncomingMessage, ServerResponse } from 'node:http'
import { setTimeout as delay } from 'node:timers/promises'
import type { HostOptions, HostStores, Principal } from '@mcpmoor/host'
import { ignore } from '@mcpmoor/protocol/internal'
import type { ReplicaStore } from '@mcpmoor/store'
import type { Gateway } from '../gateway.ts'
import { withToken } from '../http/auth.ts'
import { readText } from '../http/body.ts'
import type { HttpCallers } from '../http/callers.ts'
import { notRun } from '../http/http-error.ts'
import type { Routed } from '../http/routes.ts'
import { ENDLESS } from '../session/client-session.ts'
import { forward } from './forward.ts'
import { KeptSessions } from './kept-sessions.ts'
import { Lease } from './lease.ts'
import { lostCall, reportLoss } from './lost-calls.ts'
import { type Contact, listenForPeers, type Miss, NOT_OWNER, parseReplicaAddress, peerAnswers } from './peer.ts'
import { Router } from './router.ts'
import { SharedPrograms } from './shared-programs.ts'

/** Tells the owner what the replica that took a request has found out about it. Only peers can send it. */
const ROUTED_HEADER = 'mcpmoor-routed'
const DRAIN_POLL_MS = 25
const [USER, OPERATOR] = ['user/', 'operator']

const nameOf = (user: string | undefined) => (user === undefined ? OPERATOR : USER + user)
const isUser = (name: string) => name === OPERATOR || name.startsWith(USER)
const userOf = (name: string) => (name === OPERATOR ? undefined : name.slice(USER.length))

const encode = (routed: Routed) => Buffer.from(JSON.stringify(routed)).toString('base64')

function decode({ headers }: IncomingMessage): Routed {
  const routed = JSON.parse(Buffer.from(String(headers[ROUTED_HEADER]), 'base64').toString()) as Routed
  if (routed.principal) withToken(routed.principal, headers.authorization)
  return routed
}

export interface ReplicaOptions {
  /** Makes the gateway one of several replicas, which share this store. The caller closes it. */
  store: ReplicaStore & { stores: HostStores }
  /** `HOST` or `HOST:PORT` at which other replicas reach this one. By default, a free port at the address that faces the store. */
  replicaAddress?: string
}

/** The gateway in this process. */
export interface LocalGateway {
  gateway: Gateway
  clients: HttpCallers
  serve(request: IncomingMessage, response: ServerResponse, routed: Routed): unknown
  turnAway(request: IncomingMessage, response: ServerResponse, error: unknown, principal?: Principal): void
}

/** One of several gateways on one store. Each user is owned by one of them, to which the others forward. */
export class Replica {
  readonly #store: ReplicaStore
  readonly #address: { host: string; port: number }
  readonly #lease: Lease
  readonly #router: Router
  readonly #programs: SharedPrograms
  /** The responses that we relay, and that end by themselves. */
  readonly #relayed = new Set<ServerResponse>()
  #listener!: ReturnType<typeof listenForPeers>
  #local!: LocalGateway
  #sessions!: KeptSessions

  /** It does nothing before `join`. */
  constructor({ store, replicaAddress }: ReplicaOptions, warn: (message: string) => void) {
    this.#store = store
    this.#address =
      replicaAddress === undefined ? { host: store.localAddress, port: 0 } : parseReplicaAddress(replicaAddress)
    this.#lease = new Lease(store, {
      lost: (name) => (isUser(name) ? this.#letGo(name) : void this.#programs.stop(name)),
      lapsed: () => this.#sessions.saveAgain((user) => this.#lease.owned.has(nameOf(user))),
      living: (ids) => this.#router.keepOnly(ids),
      warn,
    })
    this.#router = new Router(this.#lease, store.leases)
    this.#programs = new SharedPrograms(this.#lease, this.#router)
  }

  readonly shareProgram: HostOptions['shareProgram'] = (key, start, events) => this.#programs.open(key, start, events)

  get ready(): boolean {
    return this.#store.connected && this.#lease.valid
  }

  /** Listens for the other replicas, and resolves when it has its lease. */
  join(local: LocalGateway): Promise<void> {
    this.#local = local
    this.#sessions = new KeptSessions(this.#store.sessions, local.clients, local.gateway.host.options.observers)
    local.clients.keeper = this.#sessions
    this.#listener = listenForPeers(this.#address)
    this.#listener.server
      .on('request', (request, response) => void this.#fromPeer(request, response))
      .on('upgrade', ({ url = '' }, socket) => this.#programs.accept(url, socket))
    this.#store.leases.probeWith((contact) => peerAnswers(JSON.parse(contact) as Contact))
    return this.#lease.begin(this.#listener.contact.then((contact) => JSON.stringify(contact)))
  }

  /** Answers a client's request here, or has its user's owner do so. */
  async route(request: IncomingMessage, response: ServerResponse, routed: Routed): Promise<void> {
    const body = await this.#read(request)
    // A proxy should not have a request under way on a connection that we are about to close.
    if (this.#lease.leaving) response.setHeader('connection', 'close')
    await this.#router
      .run(nameOf(routed.principal?.id), {
        movable: true,
        here: () => this.#serve(request, response, routed),
        there: (peer) => {
          const ends = body !== undefined && !ENDLESS.includes(String(request.headers['mcp-method']))
          if (ends && !response.destroyed && !this.#relayed.has(response))
            this.#relayed.add(response.on('close', () => this.#relayed.delete(response)))
          const headers = { [ROUTED_HEADER]: encode(routed) }
          return forward(peer, {
            request,
            response,
            body,
            headers,
            onLost: (lost) => reportLoss(this.#local.gateway.host.options.observers, lost, routed.principal),
          })
        },
      })
      .catch((error: unknown) => {
        throw notRun(error)
      })
  }

  /** Gives up the users of whom nothing is left here. */
  sweep(): void {
    // Another replica may have ended a session that we no longer own.
    if (!this.ready || this.#lease.leaving) return
    this.#sessions.sweep()
    for (const name of this.#lease.owned)
      if (isUser(name) && !this.#local.gateway.knownTenant(userOf(name))) void this.#lease.release(name)
  }

  /**
   * Hands each user over as soon as the calls that they had here have ended, since those may need an answer or be
   * resumed. Until `stopListening`, every request is still served. The last replica keeps its users.
   */
  async drain(signal: AbortSignal | undefined, stopListening: () => void = ignore): Promise<void> {
    const lease = this.#lease
    const { clients } = this.#local
    const canHandOver = () => this.ready && lease.successors.length > 0
    const until = async (check: () => boolean) => {
      while (canHandOver() && !check() && !signal?.aborted) await delay(DRAIN_POLL_MS)
    }
    lease.leaving = true
    await lease.renew().catch(ignore)
    const earlier = new Set([...clients.work().values()].flat())
    const relayedEarlier = [...this.#relayed]
    await until(() => {
      const work = clients.work()
      const users = [...lease.owned].filter(isUser)
      for (const name of users) {
        if (work.get(userOf(name))?.some((request) => earlier.has(request))) continue
        void lease.release(name).then(() => clients.endListeners(userOf(name)))
      }
      return users.length === 0 && !relayedEarlier.some((response) => this.#relayed.has(response))
    })
    if (!canHandOver()) return
    stopListening()
    await until(
      () => this.#relayed.size === 0 && !clients.busy && !this.#local.gateway.host.busy && !this.#programs.busy,
    )
    if (canHandOver()) await this.#programs.stop()
  }

  /** Calls in flight fail, and the sessions stay in the store. */
  async close(): Promise<void> {
    this.#local.clients.letGo(() => true, lostCall())
    await this.#programs.stop()
    await this.#lease.end()
    this.#router.keepOnly([])
    this.#listener.close()
  }

  /** The body is read first, so that the owner cannot change between finding it and handing the request to it. */
  async #read(request: IncomingMessage & { body?: unknown }): Promise<string | undefined> {
    if (request.method !== 'POST') return undefined
    return (request.body = await readText(request, this.#local.clients.bodies))
  }

  async #fromPeer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    let routed: Routed | undefined
    try {
      routed = decode(request)
      const name = nameOf(routed.principal?.id)
      await this.#read(request)
      if (!this.#lease.owns(name)) await this.#lease.ownerOf(name, !this.#lease.leaving)
      if (!this.#lease.owns(name) || (await this.#serve(request, response, routed))) response.writeHead(NOT_OWNER).end()
    } catch (error) {
      this.#local.turnAway(request, response, notRun(error), routed?.principal)
    }
  }

  async #serve(request: IncomingMessage, response: ServerResponse, routed: Routed): Promise<Miss | void> {
    const id = request.headers['mcp-session-id']
    if (typeof id === 'string' && !this.#local.clients.sessions.has(id)) {
      const restore = await this.#sessions.fetch(id, routed.principal)
      if (!this.#lease.owns(nameOf(routed.principal?.id))) return 'not-owner'
      restore?.()
    }
    if (!request.socket.destroyed) await this.#local.serve(request, response, routed)
  }

  #letGo(name: string): void {
    const user = userOf(name)
    this.#local.clients.letGo((own) => own === user, lostCall())
    if (user !== undefined) this.#local.gateway.endTenant(user)
  }
}
