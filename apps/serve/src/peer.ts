import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Audience, HostEvent } from '@mcpmoor/host'
import {
  type ClientCapabilities,
  errorText,
  InFlight,
  type Message,
  notificationText,
  requestText,
  type Root,
  RPC,
  RpcError,
} from '@mcpmoor/protocol'
import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'
import type { Account } from './account.ts'
import { audienceOf, type Line } from './audience.ts'
import { checkEnvelope, isModern } from './eras.ts'
import { Errand } from './errand.ts'
import type { Gateway } from './gateway.ts'
import { handle } from './methods.ts'

const MAX_IN_FLIGHT = 10_000
/** Channel messages that wait for a client to listen. The oldest makes room. */
const MAX_HELD = 100

/** A way out to the client. */
export interface Outlet {
  /** Says whether there was a stream to write it to. */
  send(text: string): boolean
  /** Like `send`, for a message that may be dropped when the client is behind in reading. */
  offer(text: string): boolean
}

/** The way out for one request, and for what is sent about it. */
export interface Reply extends Outlet {
  /** `ownErrorCode` is set when the answer is an error of the gateway's, which over HTTP may decide the status. */
  end(text: string | undefined, ownErrorCode?: number): void
}

export type ListKind = 'tools' | 'prompts' | 'resources'

/** One client: a stdio connection, an HTTP session, or a single HTTP request of revision 2026-07-28. */
export class Peer implements Line {
  readonly gateway: Gateway
  readonly account: Account
  /** The requests that await an answer, by the text of their id. */
  readonly errands = new InFlight<string, Errand>()
  /** For each URI subscribed to, what ends the subscription. */
  readonly subscriptions = new Map<string, Promise<() => Promise<void>>>()
  readonly listListeners = new Set<(list: ListKind) => void>()
  capabilities: ClientCapabilities = {}
  logLevel: string | undefined
  /** Its revision, when that lacks some kinds of content. */
  olderRevision: string | undefined
  /** Whether it has finished `initialize`, and so can be told things unasked. */
  #inSession = false
  readonly #outlet: Outlet
  readonly #asked = new Map<number, (answer: RawJson<Message> | undefined) => void>()
  readonly #held: string[] = []
  #nextId = 1

  constructor(gateway: Gateway, account: Account, outlet: Outlet) {
    this.gateway = gateway
    this.account = account
    this.#outlet = outlet
    gateway.peers.add(this)
  }

  get wantedLevel(): string {
    return this.logLevel ?? 'debug'
  }

  get audience(): Audience {
    return this.#inSession ? audienceOf(this, this.account) : {}
  }

  /** Takes one message. `reply` is ended exactly once if that is a request, and not touched otherwise. */
  receive(message: RawJson<Message>, reply: Reply): void {
    const { id, method, params } = message.value
    if (method === undefined) return this.#asked.get(Number(scalarText(id)))?.(message)
    if (id === undefined) return this.#notice(method, message)
    const rawId = message.get('id') as RawJson
    try {
      const wellFormed =
        typeof method === 'string' && (typeof id === 'string' || typeof id === 'number') && isObject(params ?? {})
      if (!wellFormed) throw new RpcError(RPC.invalidRequest, 'Invalid request')
      if (this.errands.get(rawId.text)) throw new RpcError(RPC.invalidRequest, 'a request with this id is in flight')
      if (this.errands.size >= MAX_IN_FLIGHT)
        throw new RpcError(RPC.internalError, `${MAX_IN_FLIGHT} requests are in flight`)
      if (isModern(message.value)) checkEnvelope(message.value)
      if (params?.requestState !== undefined) {
        if (this.account.parked.get(params.requestState as string)?.resume(this, message, rawId, reply)) return
        throw new RpcError(RPC.invalidParams, 'the requestState is unknown or has expired')
      }
    } catch (error) {
      return reply.end(errorText(rawId.text, error), (error as RpcError).rpcCode)
    }
    void this.#carryOut(new Errand(this, message, rawId, reply))
  }

  tell(method: string, params?: unknown): void {
    if (this.#inSession) this.#outlet.offer(notificationText(method, params))
  }

  /** `during` is the reply of the request that the question is about. */
  ask<T>(method: string, params: unknown, signal?: AbortSignal, during?: Outlet): Promise<RawJson<T>> {
    return new Promise((resolve, reject) => {
      const id = this.#nextId++
      const send = (text: string) => during?.send(text) || this.#outlet.send(text)
      const settle = (answer: RawJson<Message> | undefined) => {
        this.#asked.delete(id)
        signal?.removeEventListener('abort', withdraw)
        const [result, error] = [answer?.get<T>('result'), answer?.get('error')]
        if (result && isObject(result.value)) resolve(result)
        else reject(error ? RpcError.from(error) : new McpmoorError('cancelled', 'the client gave no answer'))
      }
      const withdraw = () => {
        send(notificationText('notifications/cancelled', { requestId: id }))
        settle(undefined)
      }
      this.#asked.set(id, settle)
      signal?.addEventListener('abort', withdraw)
      if (signal?.aborted || !send(requestText(id, method, params))) settle(undefined)
    })
  }

  listChanged(list: ListKind): void {
    if (this.#inSession) this.#outlet.send(notificationText(`notifications/${list}/list_changed`))
    for (const listener of this.listListeners) listener(list)
  }

  /** Delivers the channel messages that came before it could take them, as a server's backlog does at the start. */
  deliverHeld(): void {
    while (this.#inSession && this.#held[0] && this.#outlet.offer(this.#held[0])) this.#held.shift()
  }

  /** Passes on a server's notification, if it concerns this client. */
  hear(event: Extract<HostEvent, { type: 'channel' | 'notification' }>): void {
    const { server, params } = event
    if (event.type === 'channel') {
      const meta = (event.params.get('meta') ?? RawJson.from({})).with({ server })
      const text = notificationText('notifications/claude/channel', event.params.with({ meta }))
      if (this.#held.push(text) > MAX_HELD) this.#held.shift()
      return this.deliverHeld()
    }
    const { tasks, elicitations } = this.account
    const mine =
      event.method === 'notifications/tasks/status'
        ? tasks.idOf(server, params?.get('taskId')?.value) !== undefined
        : event.method === 'notifications/elicitation/complete' &&
          elicitations.get(scalarText(params?.get('elicitationId')?.value)) === server
    if (mine && params) this.tell(event.method, tasks.relabel(server, params))
  }

  close(): void {
    this.#inSession = false
    this.gateway.peers.delete(this)
    for (const errand of this.errands.values()) errand.cancel()
    for (const settle of this.#asked.values()) settle(undefined)
    for (const subscription of this.subscriptions.values()) subscription.then((end) => end()).catch(() => {})
    this.subscriptions.clear()
    if (!this.account.anonymous) this.account.close()
  }

  async #carryOut(errand: Errand): Promise<void> {
    try {
      errand.finish({ result: await handle(errand) })
    } catch (error) {
      this.account.noteError(error)
      errand.finish({ error })
    }
  }

  #notice(method: string, message: RawJson<Message>): void {
    if (method === 'notifications/cancelled')
      this.errands.get(message.get('params')?.get('requestId')?.text ?? '')?.cancel()
    if (method === 'notifications/initialized') {
      this.#inSession = true
      this.deliverHeld()
    }
    if (method === 'notifications/initialized' || method === 'notifications/roots/list_changed') this.#fetchRoots()
  }

  /** Clients that share the servers do not get to widen each other's roots, so only a sole one is asked. */
  #fetchRoots(): void {
    if (!this.gateway.front.sole || !this.capabilities.roots) return
    const isRoot = (root: unknown): root is Root =>
      isObject(root) && scalarText(root.uri).startsWith('file://') && URL.canParse(scalarText(root.uri))
    this.ask<{ roots?: unknown }>('roots/list', {})
      .then(({ value }) => this.gateway.setRoots([value.roots].flat().filter(isRoot)))
      .catch(() => {})
  }
}
