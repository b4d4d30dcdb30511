import {
  errorText,
  type Message,
  notificationText,
  resultText,
  RPC,
  RpcError,
  type Transport,
  type TransportError,
  type TransportEvents,
} from '@mcpmoor/protocol'
import { ignore, META } from '@mcpmoor/protocol/internal'
import { RawJson, scalarText } from '@mcpmoor/raw-json'
import { ENDLESS } from '../session/client-session.ts'

/** For this long after a client has left, the server may still mean it. */
const LINGER_MS = 10_000
/** The requests that a host makes for itself, and for no user. */
const HOUSEKEEPING = /^(initialize|ping|server\/discover|subscriptions\/listen|logging\/setLevel|.*\/list)$/
/** The questions that any host answers alike. */
const FOR_ANY = ['ping', 'roots/list']

interface Client {
  number: number
  events: TransportEvents
  uris: Set<string>
}

interface Sent {
  client: Client
  id: RawJson
  method: string
}

const withMeta = (params: RawJson, meta: Record<string, unknown>) =>
  params.with({ _meta: params.get('_meta')?.with(meta) })

/** Lets the hosts of several replicas use one connection to a program. It ends when the last of them has left. */
export class Multiplexer {
  readonly #transport: Transport
  readonly #onEnd: (closed: Promise<void>) => void
  readonly #clients = new Map<number, Client>()
  /** The clients that have made a request for a user. */
  readonly #callers = new Set<Client>()
  /** By the id that the program knows. */
  readonly #sent = new Map<number, Sent>()
  /** The program is greeted once, and every client gets that answer. */
  #greeting: { waiting: Sent[]; answer?: RawJson<Message>; acknowledged?: boolean } | undefined
  #count = 0
  #closed: Promise<void> | undefined

  constructor(open: (events: TransportEvents) => Transport, onEnd: (closed: Promise<void>) => void) {
    this.#onEnd = onEnd
    this.#transport = open({
      message: (message) => this.#fromProgram(message),
      closed: (error) => void this.end(error),
      log: (line) => this.#first?.events.log?.(line),
    })
  }

  get ended(): boolean {
    return this.#closed !== undefined
  }

  get busy(): boolean {
    return [...this.#sent.values()].some(({ method }) => !ENDLESS.includes(method))
  }

  join(events: TransportEvents): Transport {
    const client = { number: ++this.#count, events, uris: new Set<string>() }
    this.#clients.set(client.number, client)
    return {
      exchanges: false,
      send: (text) => this.#fromClient(client, RawJson.parse<Message>(text)),
      // One client cannot hold up the others.
      pause() {},
      resume() {},
      close: () => this.#leave(client),
    }
  }

  /** Stops the program, and tells its clients why. */
  end(error?: TransportError): Promise<void> {
    if (this.#closed) return this.#closed
    const clients = [...this.#clients.values()]
    this.#clients.clear()
    this.#onEnd((this.#closed = this.#transport.close()))
    if (error) for (const { events } of clients) events.closed(error)
    return this.#closed
  }

  get #first(): Client | undefined {
    return this.#clients.values().next().value
  }

  async #leave(client: Client): Promise<void> {
    this.#clients.delete(client.number)
    if (this.#clients.size === 0) return this.end()
    for (const [requestId, sent] of this.#sent) {
      if (sent.client !== client || sent.method === 'initialize') continue
      this.#sent.delete(requestId)
      this.#transport.send(notificationText('notifications/cancelled', { requestId }))?.catch(ignore)
    }
    setTimeout(() => this.#callers.delete(client), LINGER_MS).unref()
  }

  #tell(client: Client | undefined, message: RawJson<Message>): void {
    if (client && this.#clients.has(client.number)) client.events.message(message)
  }

  #fromClient(client: Client, message: RawJson<Message>): Promise<void> | undefined {
    const { method } = message.value
    const [id, params] = [message.get('id'), message.get('params')]
    if (method !== undefined && id) return this.#request({ client, id, method }, message)
    if (method === 'notifications/initialized' && this.#greeting) {
      if (this.#greeting.acknowledged) return undefined
      this.#greeting.acknowledged = true
    } else if (method === 'notifications/cancelled') {
      const own = params?.get('requestId')?.text
      const [requestId] = [...this.#sent].find(([, sent]) => sent.client === client && sent.id.text === own) ?? []
      if (requestId === undefined || !this.#sent.delete(requestId)) return undefined
      message = message.with({ params: params?.with({ requestId }) })
    }
    return this.#transport.send(message.text)
  }

  #request(sent: Sent, message: RawJson<Message>): Promise<void> | undefined {
    const { client, id, method } = sent
    const answer = (given: RawJson<Message>) => void queueMicrotask(() => this.#tell(client, given.with({ id })))
    let params = message.get('params')
    const uri = scalarText(params?.get('uri')?.value)
    if (!HOUSEKEEPING.test(method)) this.#callers.add(client)
    if (method === 'initialize') {
      if (this.#greeting?.answer) return answer(this.#greeting.answer)
      if ((this.#greeting ??= { waiting: [] }).waiting.push(sent) > 1) return undefined
    } else if (method === 'resources/subscribe') client.uris.add(uri)
    else if (method === 'resources/unsubscribe') {
      client.uris.delete(uri)
      if ([...this.#clients.values()].some(({ uris }) => uris.has(uri)))
        return answer(RawJson.parse(resultText('0', {})))
    }
    // A task reports progress after its request is answered, so the token itself says whose it is.
    const token = params?.get('_meta')?.get('progressToken')
    if (params && token) params = withMeta(params, { progressToken: `${client.number}:${token.text}` })
    this.#sent.set(++this.#count, sent)
    return this.#transport.send(message.with({ id: this.#count, params }).text)
  }

  #fromProgram(message: RawJson<Message>): void {
    const { id, method } = message.value
    if (method === undefined) return this.#answer(message)
    const params = message.get('params')
    const stream = this.#sent.get(Number(params?.get('_meta')?.get(META.subscription)?.value))
    const sole = this.#callers.size > 1 ? undefined : ([...this.#callers][0] ?? this.#first)
    if (id !== undefined) {
      const client = FOR_ANY.includes(method) ? this.#first : sole
      if (client && this.#clients.has(client.number)) return client.events.message(message)
      const refusal = new RpcError(
        RPC.invalidRequest,
        'several users share this server, and it did not say whom it asks',
      )
      this.#transport.send(errorText(message.get('id')?.text ?? 'null', refusal))?.catch(ignore)
    } else if (params && stream) {
      this.#tell(stream.client, message.with({ params: withMeta(params, { [META.subscription]: stream.id }) }))
    } else if (method === 'notifications/progress') {
      const [, number, token] = /^(\d+):(\d+|"[\w -]*")$/.exec(scalarText(params?.get('progressToken')?.value)) ?? []
      if (token)
        this.#tell(
          this.#clients.get(Number(number)),
          message.with({ params: params?.with({ progressToken: RawJson.parse(token) }) }),
        )
    } else if (method === 'notifications/message') this.#tell(sole, message)
    else for (const { events } of this.#clients.values()) events.message(message)
  }

  #answer(message: RawJson<Message>): void {
    const id = Number(scalarText(message.value.id))
    const sent = this.#sent.get(id)
    // An error without an id concerns a request that the program could not read. Only a sole caller can tell which.
    if (!sent)
      return (message.value.id ?? null) === null && this.#callers.size === 1
        ? this.#tell([...this.#callers][0], message)
        : undefined
    this.#sent.delete(id)
    const greeted = sent.method === 'initialize' ? this.#greeting?.waiting : undefined
    if (greeted) this.#greeting = message.value.error ? undefined : { waiting: [], answer: message }
    for (const { client, id } of greeted ?? [sent]) this.#tell(client, message.with({ id }))
  }
}
