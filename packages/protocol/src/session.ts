import { type Diagnostic, McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { isObject, type RawJson } from '@mcpmoor/raw-json'
import { BoundedMap } from './bounded-map.ts'
import { type Clock, SharedTimer } from './clock.ts'
import { FAULTS } from './faults.ts'
import { InFlight } from './in-flight.ts'
import type { ClientCapabilities, Message, Progress, RequestId } from './messages.ts'
import { META } from './revisions.ts'
import { errorText, notificationText, requestText, resultText, RPC, RpcError } from './rpc-error.ts'
import { type SendOptions, type Transport, TransportError, type TransportEvents } from './transport.ts'
import { Cancellation, type Signal } from './signal.ts'
import { UnaddressedErrors } from './unaddressed-errors.ts'

/** A server that floods us with requests gets errors past this many unanswered ones. */
const MAX_OPEN_QUESTIONS = 256
/** Over HTTP each reply takes a socket, so past this many on their way, further ones are dropped. */
const MAX_UNSENT_REPLIES = 256
/** A server may repeat a fault in every message. */
const MAX_FAULTS_OF_A_KIND = 50

export interface TimeLimits {
  /** The most that a request may take. Progress does not extend it. */
  wallMs?: number
  /** The longest that it may go with no sign of life. */
  idleMs?: number
}

export interface SessionRequestOptions<Caller> extends TimeLimits {
  signal?: Signal
  /** Asks the server for progress. */
  onProgress?(progress: RawJson<Progress>): void
  /** Gets the progress that comes after the answer, as that of a task does. */
  onLateProgress?(this: void, progress: RawJson<Progress>): void
  /** Gets the notifications of the subscription that this request is. */
  onNotification?(this: void, method: string, params: RawJson): void
  /** The task whose end it waits for. */
  taskId?: string
  /** In revision 2026-07-28, stands in for the client's usual capabilities. */
  capabilities?: ClientCapabilities
  /** Called when we stop waiting while the server may still be at work. */
  onAbandon?(): void
  headers?: Record<string, string>
  /** Who asked. It is handed back with whatever the server sends about this request. */
  caller?: Caller
}

export interface Params {
  _meta?: Record<string, unknown>
  [member: string]: unknown
}

export interface SessionHandlers<Caller> {
  /** `callers` may have caused it: all who have a request in flight, or, when `certain`, the one that it came for. */
  question(
    method: string,
    params: RawJson | undefined,
    callers: Caller[],
    certain: boolean,
    signal: AbortSignal,
  ): Promise<unknown>
  notification(method: string, params: RawJson | undefined, callers: Caller[], certain: boolean): void
  /** The connection ended by itself. */
  closed(error: TransportError): void
  log?(line: string, stream?: 'stdout'): void
  /** The server broke the protocol in a way that was made up for. */
  fault?(fault: Diagnostic): void
  /** Sees every message. */
  trace?(direction: 'sent' | 'received', text: string): void
}

interface Pending<Caller> {
  id: number
  method: string
  options: SessionRequestOptions<Caller>
  http: AbortController | undefined
  began: number
  /** The time of its latest sign of life. */
  alive: number
  /** How many of our answers the server waits for. Until it has them, it is not idle. */
  holds: number
  resolve(result: RawJson): void
  reject(error: unknown): void
  giveUp: () => void
}

/** JSON-RPC toward one server: it pairs answers with requests, and keeps their time limits. It knows no method. */
export class Session<Caller = unknown> {
  readonly transport: Transport
  readonly clock: Clock
  readonly handlers: SessionHandlers<Caller>
  /** Aborts when the session ends. */
  readonly life = new Cancellation()
  readonly #pending = new InFlight<number, Pending<Caller>>()
  readonly #questions = new Map<string, AbortController>()
  readonly #lateProgress = new BoundedMap<(progress: RawJson<Progress>) => void>()
  readonly #timer: SharedTimer
  readonly #unaddressed: UnaddressedErrors<number>
  readonly #faults = new Map<string, number>()
  #nextId = 1
  /** Whether a request has ended with no answer, which may then still come. */
  #gaveUp = false
  #unsentReplies = 0
  #onIdle: (() => void)[] = []
  #ended: McpmoorError | undefined
  /** In revision 2026-07-28, hanging up an HTTP exchange is what cancels it. */
  cancelByHangingUp = false

  constructor(open: (events: TransportEvents) => Transport, handlers: SessionHandlers<Caller>, clock: Clock) {
    this.handlers = handlers
    this.clock = clock
    this.#timer = new SharedTimer(clock, (now) => this.#expire(now))
    this.#unaddressed = new UnaddressedErrors(
      clock,
      () => this.#pending.values().map(({ id }) => id),
      (id, error) => this.#take(id)?.reject(error),
    )
    this.transport = open({
      message: this.#receive,
      log: (line, stream) => handlers.log?.(line, stream),
      fault: this.report,
      closed: (error) => {
        this.#end(error)
        handlers.closed(error)
      },
    })
  }

  get ended(): boolean {
    return this.#ended !== undefined
  }

  /** Tells the handlers of a fault of the server's. */
  readonly report = (fault: Diagnostic): void => {
    const count = this.#faults.get(fault.code) ?? 0
    this.#faults.set(fault.code, count + 1)
    if (count < MAX_FAULTS_OF_A_KIND) this.handlers.fault?.(fault)
  }

  request<T>(method: string, params: Params, options: SessionRequestOptions<Caller> = {}): Promise<RawJson<T>> {
    return new Promise<RawJson>((resolve, reject) => {
      const { signal, headers, wallMs, idleMs } = options
      if (signal?.aborted) return reject(cancelled())
      if (this.#ended) return reject(new TransportError('dropped', this.#ended.message, { unsent: true }))
      const id = this.#nextId++
      const text = requestText(id, method, options.onProgress ? askingForProgress(params, id) : params)
      const http = this.transport.exchanges ? new AbortController() : undefined
      const began = this.clock.now()
      const giveUp = () => this.#abandon(id, cancelled())
      this.#pending.set(id, { id, method, options, http, began, alive: began, holds: 0, resolve, reject, giveUp })
      this.#timer.wakeBy(began + Math.min(wallMs || Infinity, idleMs || Infinity))
      signal?.addEventListener('abort', giveUp)
      if (options.onLateProgress) this.#lateProgress.set(String(id), options.onLateProgress)
      this.#send(text, { id, headers, signal: http?.signal })?.catch((error) => this.#take(id)?.reject(error))
    }) as Promise<RawJson<T>>
  }

  /** Nothing answers a notification, so nothing is told of a failure either. */
  async notify(method: string, params?: object): Promise<void> {
    this.#unaddressed.notified()
    if (!this.#ended) await this.#send(notificationText(method, params))?.catch(() => {})
  }

  /** Counts a task's sign of life for the requests that wait for it. */
  taskIsAlive(taskId: string, progress?: RawJson<Progress>): void {
    for (const pending of this.#pending.values()) {
      if (pending.options.taskId !== taskId) continue
      pending.alive = this.clock.now()
      if (progress) pending.options.onProgress?.(progress)
    }
  }

  /** Resolves once no request is in flight. */
  idle(): Promise<void> {
    return new Promise((resolve) => (this.#pending.size === 0 ? resolve() : this.#onIdle.push(resolve)))
  }

  close(reason = new McpmoorError('connection-lost', 'the connection was closed')): Promise<void> {
    this.#end(reason)
    return this.transport.close()
  }

  #send(text: string, options?: SendOptions): Promise<void> | undefined {
    this.handlers.trace?.('sent', text)
    return this.transport.send(text, options)
  }

  #reply(text: string): void {
    if (this.#ended || this.#unsentReplies >= MAX_UNSENT_REPLIES) return
    this.#unaddressed.notified()
    const sending = this.#send(text)
    if (!sending) return
    const sent = () => this.#unsentReplies--
    this.#unsentReplies++
    sending.then(sent, sent)
  }

  #end(error: McpmoorError): void {
    this.#ended ??= error
    this.life.abort()
    this.#timer.stop()
    for (const { id } of this.#pending.values()) this.#take(id)?.reject(error)
    for (const question of this.#questions.values()) question.abort()
  }

  #expire(now: number): void {
    for (const { id, options, began, alive, holds } of this.#pending.values()) {
      const [wallMs, idleMs] = [options.wallMs || Infinity, options.idleMs || Infinity]
      const due = Math.min(began + wallMs, (holds > 0 ? now : alive) + idleMs)
      if (due > now) this.#timer.wakeBy(due)
      else {
        const after = began + wallMs <= now ? `${wallMs / 1000} s` : `${idleMs / 1000} s with no answer or progress`
        this.#abandon(id, new McpmoorError('timeout', `timed out after ${after}`))
      }
    }
  }

  /** Stops waiting for a request, and tells the server so. */
  #abandon(id: number, error: McpmoorError): void {
    const pending = this.#take(id)
    if (!pending) return
    if (pending.method !== 'initialize' && !(pending.http && this.cancelByHangingUp)) {
      void this.notify('notifications/cancelled', { requestId: id, reason: error.message })
    }
    pending.http?.abort()
    pending.options.onAbandon?.()
    pending.reject(error)
  }

  /** The one place where a request stops being in flight, so that it ends exactly once. */
  #take(id: number, answered = false): Pending<Caller> | undefined {
    const pending = this.#pending.get(id)
    if (!pending) return undefined
    this.#pending.delete(id)
    if (!answered) this.#gaveUp = true
    pending.options.signal?.removeEventListener('abort', pending.giveUp)
    while (this.#onIdle.length > 0 && this.#pending.size === 0) this.#onIdle.pop()?.()
    if (this.#unaddressed.isWatching) this.#unaddressed.requestEnded(answered)
    return pending
  }

  readonly #receive = (message: RawJson<Message>, during?: RequestId): void => {
    try {
      this.handlers.trace?.('received', message.text)
      if (this.#ended) return
      const { jsonrpc, id, method } = message.value
      if (jsonrpc !== '2.0') this.report(FAULTS.noVersion)
      if (typeof method !== 'string') this.#settle(message, during)
      else if (id === undefined || id === null) this.#hear(method, message, during)
      else void this.#answer(method, message, during)
    } catch (error) {
      // This runs in a stream's event, where a throw would end the process, and every other server with it.
      this.handlers.log?.(`a message was skipped: ${messageOf(error)}`)
    }
  }

  #hear(method: string, message: RawJson<Message>, during: RequestId | undefined): void {
    const { params } = message.value
    if (method === 'notifications/progress') {
      const pending = this.#pending.get(ownId(params?.progressToken))
      const progress = message.get<Progress>('params')
      if (pending) pending.alive = this.clock.now()
      if (progress && pending) pending.options.onProgress?.(progress)
      else if (progress) this.#lateProgress.get(String(ownId(params?.progressToken)))?.(progress)
    } else if (method === 'notifications/cancelled') {
      this.#questions.get(message.get('params')?.get('requestId')?.text ?? '')?.abort()
      // In revision 2026-07-28 a server asks nothing, and this is how it ends a subscription of ours.
      if (this.cancelByHangingUp) this.#take(ownId(params?.requestId))?.reject(cancelled())
    } else {
      const told = isObject(params) ? message.get('params') : undefined
      const stream = this.#pending.get(ownId(params?._meta?.[META.subscription] ?? during))?.options.onNotification
      if (stream && told) stream(method, told)
      else this.handlers.notification(method, told, callersOf(this.#concerned(during)), during !== undefined)
    }
  }

  #settle(message: RawJson<Message>, during: RequestId | undefined): void {
    const { id, result, error } = message.value
    // An error over HTTP may carry no id.
    const pending = this.#take(ownId(id ?? (result !== undefined || error ? during : undefined)), true)
    if (!pending) return this.#unmatched(message)
    if (id !== pending.id) this.report(FAULTS.changedId)
    if (error !== undefined && (result !== undefined || !isWellFormed(error))) this.report(FAULTS.malformedError)
    const part = message.get(error ? 'error' : 'result')
    if (!part) pending.reject(new McpmoorError('server-error', 'the answer holds neither a result nor an error'))
    else if (error) pending.reject(RpcError.from(part))
    else if (isObject(result)) pending.resolve(part)
    else pending.reject(new McpmoorError('server-error', 'the result is not a JSON object'))
  }

  /** An answer to no request in flight. One with an id of ours is only late. */
  #unmatched(message: RawJson<Message>): void {
    const { id, result, error } = message.value
    const wasAsked = ownId(id) >= 1 && ownId(id) < this.#nextId
    if (!wasAsked || !this.#gaveUp) this.report(wasAsked ? FAULTS.secondAnswer : FAULTS.unaskedAnswer)
    if (this.transport.exchanges || wasAsked) return
    const part = error && message.get('error')
    if (part) this.#unaddressed.received(RpcError.from(part))
    else if ((id ?? null) === null && isObject(result) && Object.keys(result).length > 0) {
      this.#unaddressed.received(new RpcError(RPC.invalidRequest, "the server's answer has no id to name its request"))
    }
  }

  #concerned(during: RequestId | undefined): Pending<Caller>[] {
    if (during === undefined) return this.#pending.values()
    const pending = this.#pending.get(Number(during))
    return pending ? [pending] : []
  }

  async #answer(method: string, message: RawJson<Message>, during: RequestId | undefined): Promise<void> {
    const id = message.get('id')?.text ?? 'null'
    if (method === 'ping') return this.#reply(resultText(id, {}))
    if (this.#questions.size >= MAX_OPEN_QUESTIONS || this.#questions.has(id)) {
      return this.#reply(errorText(id, new RpcError(RPC.invalidRequest, 'too many unanswered requests')))
    }
    const question = new AbortController()
    const concerned = this.#concerned(during)
    this.#questions.set(id, question)
    for (const pending of concerned) pending.holds++
    const reply = await this.handlers
      .question(method, message.get('params'), callersOf(concerned), during !== undefined, question.signal)
      .then(
        (result) => resultText(id, result),
        (error) => errorText(id, error),
      )
    this.#questions.delete(id)
    for (const pending of concerned) {
      pending.holds--
      pending.alive = this.clock.now()
    }
    if (!question.signal.aborted) this.#reply(reply)
  }
}

/** Adding a member after a spread is many times slower than `Object.assign`. */
const askingForProgress = (params: Params, progressToken: number): Params =>
  params._meta
    ? { ...params, _meta: { ...params._meta, progressToken } }
    : Object.assign({}, params, { _meta: { progressToken } })

/** Some servers send a numeric id back as a string. */
const ownId = (id: unknown) => (typeof id === 'number' ? id : typeof id === 'string' ? Number(id) : NaN)

const isWellFormed = (error: unknown) =>
  isObject(error) && Number.isInteger(error.code) && typeof error.message === 'string'

const cancelled = () => new McpmoorError('cancelled', 'the request was cancelled')

const callersOf = <Caller>(requests: Pending<Caller>[]) => requests.flatMap(({ options }) => options.caller ?? [])
