import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Audience, ClientDetails, HostEvent } from '@mcpmoor/host'
import { InFlight, type Message, notificationText, requestText, RpcError } from '@mcpmoor/protocol'
import { META } from '@mcpmoor/protocol/internal'
import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'
import { audienceOf, type ClientChannel } from './audience.ts'
import type { ClientState } from './client-state.ts'
import type { ListKind, Tenant, TenantClient } from './tenant.ts'

/** Channel messages that wait for a client to listen. The oldest makes room. */
const MAX_HELD = 100

/** The requests that go on until the client or the gateway ends them. */
export const ENDLESS = ['subscriptions/listen', 'events/stream']

/** A request that awaits its answer. */
interface OpenRequest {
  readonly method: string
  cancel(): void
  finish(outcome: { error: unknown }): void
}

/** A way out to the client. */
export interface MessageSink {
  /** Says whether there was a stream to write it to. */
  send(text: string): boolean
  /** Like `send`, for a message that may be dropped when the client is behind in reading. */
  offer(text: string): boolean
}

/** The way out for one request, and for what is sent about it. */
export interface Reply extends MessageSink {
  /** When its connection broke, on the host's clock. */
  readonly awaySince?: number | undefined
  /** `ownErrorCode` is set when the answer is an error of the gateway's, which over HTTP may decide the status. */
  end(text: string | undefined, ownErrorCode?: number): void
}

/** One client: a stdio connection, an HTTP session, or a single HTTP request of revision 2026-07-28. */
export class ClientSession implements ClientChannel, TenantClient {
  readonly tenant: Tenant
  readonly state: ClientState
  /** The requests that await an answer, by the text of their id. */
  readonly requests = new InFlight<string, OpenRequest>()
  /** For each URI subscribed to, what ends the subscription. */
  readonly subscriptions = new Map<string, Promise<() => Promise<void>>>()
  readonly listListeners = new Set<(list: ListKind) => void>()
  /** What it said of itself in `initialize`. */
  details: ClientDetails
  logLevel: string | undefined
  /** Its revision, when that lacks some kinds of content. */
  olderRevision: string | undefined
  /** Whether it has finished `initialize`, and so can be told things unasked. */
  #inSession = false
  readonly #sink: MessageSink
  readonly #asked = new Map<number, (answer: RawJson<Message> | undefined) => void>()
  readonly #held: string[] = []
  #nextId = 1

  constructor(tenant: Tenant, state: ClientState, sink: MessageSink) {
    this.tenant = tenant
    this.details = { id: state.id, capabilities: {} }
    this.state = state
    this.#sink = sink
    tenant.clients.set(this, state.id)
  }

  get capabilities() {
    return this.details.capabilities
  }

  get wantedLevel(): string {
    return this.logLevel ?? 'debug'
  }

  get audience(): Audience {
    return this.#inSession ? audienceOf(this, this.state) : {}
  }

  /** Takes a notification, or the answer to a question of ours. */
  take(message: RawJson<Message>): void {
    const { id, method } = message.value
    if (method === undefined) this.#asked.get(Number(scalarText(id)))?.(message)
    else if (method === 'notifications/cancelled')
      this.requests.get(message.get('params')?.get('requestId')?.text ?? '')?.cancel()
    else if (method === 'notifications/roots/list_changed') this.#fetchRoots()
    else if (method === 'notifications/initialized') {
      this.#inSession = true
      this.deliverHeld()
      this.#fetchRoots()
    }
  }

  tell(method: string, params?: unknown): void {
    if (this.#inSession) this.#sink.offer(notificationText(method, params))
  }

  /** `during` is the reply of the request that the question is about. */
  ask<T>(method: string, params: unknown, signal?: AbortSignal, during?: MessageSink): Promise<RawJson<T>> {
    return new Promise((resolve, reject) => {
      const id = this.#nextId++
      const send = (text: string) => during?.send(text) || this.#sink.send(text)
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
    if (this.#inSession) this.#sink.send(notificationText(`notifications/${list}/list_changed`))
    for (const listener of this.listListeners) listener(list)
  }

  /** Delivers the channel messages that came before it could take them, as a server's backlog does at the start. */
  deliverHeld(): void {
    while (this.#inSession && this.#held[0] && this.#sink.offer(this.#held[0])) this.#held.shift()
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
    const { tasks, elicitations } = this.state
    if (event.method === 'notifications/progress' && params) {
      const id = tasks.idOf(server, params.get('_meta')?.get(META.relatedTask)?.get('taskId')?.value)
      const progressToken = tasks.get(id ?? '')?.progressToken
      if (progressToken) this.tell(event.method, tasks.relabel(server, params).with({ progressToken }))
      return
    }
    const mine =
      event.method === 'notifications/tasks/status'
        ? tasks.idOf(server, params?.get('taskId')?.value) !== undefined
        : event.method === 'notifications/elicitation/complete' &&
          elicitations.get(scalarText(params?.get('elicitationId')?.value)) === server
    if (mine && params) this.tell(event.method, tasks.relabel(server, params))
  }

  close(): void {
    this.#inSession = false
    this.tenant.clients.delete(this)
    for (const request of this.requests.values()) request.cancel()
    for (const settle of this.#asked.values()) settle(undefined)
    for (const subscription of this.subscriptions.values()) subscription.then((end) => end()).catch(() => {})
    this.subscriptions.clear()
    if (!this.state.anonymous) this.state.close()
  }

  /** Clients that share the servers do not get to widen each other's roots, so only a sole one is asked. */
  #fetchRoots(): void {
    if (!this.tenant.sole || !this.capabilities.roots) return
    this.ask('roots/list', {})
      .then((answer) => this.tenant.takeRoots(answer))
      .catch(() => {})
  }
}
