import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Audience, ClientDetails, ContextOptions, Observation, RequestOptions } from '@mcpmoor/host'
import { errorText, type Message, notificationText, type Progress, resultText, RPC, RpcError } from '@mcpmoor/protocol'
import { Cancellation, extensionOf, META } from '@mcpmoor/protocol/internal'
import { RawJson } from '@mcpmoor/raw-json'
import { audienceOf, type ClientChannel } from './audience.ts'
import { clientIn, isModern, modernResult, passedOn, rpcErrorFor, sessionResult } from '../protocol-versions.ts'
import { downgradeResult } from '../downgrade-content.ts'
import type { ClientSession, Reply } from './client-session.ts'

/** How long a request waits for a client of revision 2026-07-28 to come back with the input that it was asked for. */
const PARKED_MS = 30 * 60_000
const MAX_PARKED = 1000
/** The requests that may end with `input_required`. */
export const TAKING_INPUT = ['tools/call', 'prompts/get', 'resources/read']
const NO_PARAMS = RawJson.parse<Message['params']>('{}')

/** What the transport knows of where a message came from. */
export type Sender = Pick<ContextOptions, 'principal' | 'trace'>

/** A request of the client that has not been answered. */
interface Open {
  session: ClientSession
  id: string
  reply: Reply
  progressToken: RawJson | undefined
}

type Outcome = { result: unknown } | { error: unknown }

/**
 * One piece of work for a client, and the options under which the host does it. Usually that is one request. A client
 * of revision 2026-07-28 cannot be asked anything, so a server's question ends its request with `input_required`, and
 * the work waits here for the request that brings the answer.
 */
export class InboundRequest implements RequestOptions, ClientChannel {
  readonly session: ClientSession
  readonly principal: Sender['principal']
  trace: Sender['trace']
  observation: Observation | undefined
  readonly client: ClientDetails
  readonly method: string
  readonly modern: boolean
  /** The client's `params`, whole. */
  readonly asked: RawJson<Message['params']>
  readonly params: RawJson | undefined
  readonly id: RawJson
  readonly signal = new Cancellation()
  #open: Open | undefined
  #audience: Audience | undefined
  #questions: Map<string, { method: string; params: unknown; answer(result: RawJson): void }> | undefined
  #questionCount = 0
  #askedRoots = false
  #outcome: Outcome | undefined
  #unpark: (() => void) | undefined
  #parkedAt: number | undefined

  constructor(session: ClientSession, message: RawJson<Message>, id: RawJson, reply: Reply, sender: Sender) {
    this.session = session
    this.principal = sender.principal
    this.trace = sender.trace
    this.id = id
    this.method = message.value.method ?? ''
    this.modern = isModern(message.value)
    this.asked = message.get('params') ?? NO_PARAMS
    this.client = this.modern ? clientIn(message.value, session.state) : session.details
    this.params = passedOn(this.asked, this.modern)
    if (this.modern && this.method === 'tools/call' && extensionOf(this.capabilities, 'tasks'))
      this.params = (this.params ?? NO_PARAMS).with({ acceptsTask: true })
    this.#attach(session, this.asked, id, reply)
  }

  get capabilities() {
    return this.client.capabilities
  }

  get awaySince() {
    return this.#open ? this.#open.reply.awaySince : this.#parkedAt
  }

  get audience(): Audience {
    this.#audience ??= audienceOf(this, this.session.state)
    if (this.mayAskRoots) this.#audience.refreshRoots ??= async (signal) => void (await this.askRoots(signal))
    return this.#audience
  }

  /** A client of revision 2026-07-28 gives its roots only when a request of its own asks. */
  get mayAskRoots(): boolean {
    return (
      this.modern && Boolean(this.capabilities.roots) && this.session.tenant.sole && TAKING_INPUT.includes(this.method)
    )
  }

  /** Asks once, and says whether the roots have changed. */
  async askRoots(signal: AbortSignal): Promise<boolean> {
    if (this.#askedRoots) return false
    this.#askedRoots = true
    return this.session.tenant.takeRoots(await this.ask('roots/list', {}, signal))
  }

  get wantedLevel(): string | undefined {
    return this.modern ? (this.asked.value?._meta?.[META.logLevel] as string | undefined) : this.session.wantedLevel
  }

  /** It is passed around alone, so it is bound. */
  readonly onProgress = (progress: RawJson<Progress>): void => {
    const progressToken = this.#open?.progressToken
    if (progressToken) this.tell('notifications/progress', progress.with({ progressToken }))
  }

  tell(method: string, params?: unknown): void {
    if (this.#open) this.#open.reply.offer(notificationText(method, params))
    else if (!this.modern) this.session.tell(method, params)
  }

  /** Like `tell`, for what must not be dropped when the client is behind in reading. */
  push(method: string, params: unknown): void {
    this.#open?.reply.send(notificationText(method, params))
  }

  /** Runs the work of a stream. If the gateway ends first, the stream gets its closing result. */
  async stream<T>(work: () => Promise<T>): Promise<T> {
    const { streams } = this.session.state
    const end = () => {
      this.finish({ result: { _meta: { [META.subscription]: this.id } } })
      this.signal.abort()
    }
    streams.add(end)
    try {
      return await work()
    } finally {
      streams.delete(end)
    }
  }

  ask<T>(method: string, params: unknown, signal: AbortSignal): Promise<RawJson<T>> {
    if (!this.modern) return this.session.ask(method, params, signal, this.#open?.reply)
    return new Promise((answer, reject) => {
      if (!this.#open && !this.#unpark)
        return reject(new RpcError(RPC.invalidRequest, 'the client is not waiting for this call'))
      const key = `input_${++this.#questionCount}`
      ;(this.#questions ??= new Map()).set(key, { method, params, answer: answer as (result: RawJson) => void })
      const withdraw = () => {
        this.#questions?.delete(key)
        reject(new McpmoorError('cancelled', 'the question was withdrawn'))
      }
      for (const reason of [signal, this.signal]) reason.addEventListener('abort', withdraw)
      this.#park()
    })
  }

  finish(outcome: Outcome): void {
    this.#outcome = outcome
    this.observation?.end('error' in outcome ? outcome : { result: RawJson.from(outcome.result) })
    if (!this.#open) return
    const { id } = this.#open
    if ('error' in outcome) {
      const error = rpcErrorFor(outcome.error, this.modern, this.session.tenant.host.options.describeRemedy)
      // A missing capability is the client's own, whoever noticed it.
      const isOwn = error instanceof RpcError && (error.server === undefined || error.rpcCode === RPC.missingCapability)
      return this.#end(errorText(id, error), isOwn ? error.rpcCode : undefined)
    }
    const result = RawJson.from<Record<string, unknown>>(outcome.result)
    if (this.modern) return this.#end(resultText(id, modernResult(this.method, result)))
    const { olderRevision } = this.session
    const answer = sessionResult(result)
    this.#end(resultText(id, olderRevision ? downgradeResult(this.method, answer, olderRevision) : answer))
  }

  /** A cancelled request gets no answer. */
  cancel(): void {
    this.#unpark?.()
    this.#end(undefined)
    this.signal.abort()
  }

  /** Goes on with the request that repeats this one and brings input. It says false for any other request. */
  resume(session: ClientSession, message: RawJson<Message>, id: RawJson, reply: Reply): boolean {
    const { method, params } = message.value
    const again = message.get<Message['params']>('params')
    if (
      !again ||
      method !== this.method ||
      params?.name !== this.asked.value?.name ||
      params?.uri !== this.asked.value?.uri
    )
      return false
    this.#unpark?.()
    this.#attach(session, again, id, reply)
    for (const [key, answer] of again.get('inputResponses')?.entries() ?? []) {
      this.#questions?.get(key)?.answer(answer)
      this.#questions?.delete(key)
    }
    // A question that this request carries may be another's, which still waits for its answer.
    this.#park()
    if (this.#outcome) this.finish(this.#outcome)
    return true
  }

  #attach(session: ClientSession, params: RawJson<Message['params']>, id: RawJson, reply: Reply): void {
    const progressToken =
      params.value?._meta?.progressToken === undefined ? undefined : params.get('_meta')?.get('progressToken')
    this.#open = { session, id: id.text, reply, progressToken }
    session.requests.set(id.text, this)
  }

  #end(text: string | undefined, ownErrorCode?: number): void {
    const open = this.#open
    this.#open = undefined
    open?.session.requests.delete(open.id)
    open?.reply.end(text, ownErrorCode)
  }

  #park(): void {
    if (!this.#open || !this.#questions?.size) return
    const { parked } = this.session.state
    if (parked.size >= MAX_PARKED) [...parked.values()][0]?.cancel()
    const requestState = crypto.randomUUID()
    const cancelTimer = this.session.tenant.host.clock.after(PARKED_MS, () => this.cancel(), { background: true })
    parked.set(requestState, this)
    this.#parkedAt = this.session.tenant.host.clock.now()
    this.#unpark = () => {
      this.#unpark = undefined
      parked.delete(requestState)
      cancelTimer()
    }
    const inputRequests = Object.fromEntries(
      [...this.#questions].map(([key, { method, params }]) => [key, { method, params }]),
    )
    this.#end(resultText(this.#open.id, { resultType: 'input_required', inputRequests, requestState }))
  }
}
