import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import {
  type Message,
  type RequestId,
  requestHeaders,
  RPC,
  RpcError,
  systemClock,
  type Transport,
  TransportError,
  type TransportEvents,
  UnaddressedErrors,
} from '@mcpmoor/protocol'
import { isSessionRevision, META } from '@mcpmoor/protocol/internal'
import { isObject, type RawJson, scalarText, stringify } from '@mcpmoor/raw-json'
import { createHttpClient, type HttpClient } from '../http/client.ts'
import { openRemote } from '../remote/open-remote.ts'
import { alreadyClosed } from '../sending.ts'
import { openStdio } from '../stdio/open-stdio.ts'
import type { RemoteTarget, StdioTarget } from '../targets.ts'
import { type SdkTransportOptions, type ServerEntry, sdkTarget } from './entry.ts'

/** The code that SDK 1 gives to a closed connection. */
const CONNECTION_CLOSED = -32000
/** How a server that speaks only SSE answers a POST. */
const SSE_ONLY = [400, 404, 405, 406, 415]
/** The SDK has its own time limit for each request. */
const NO_LIMIT_MS = 2 ** 31 - 1

interface SdkSendOptions {
  relatedRequestId?: RequestId | undefined
  requestSignal?: AbortSignal | undefined
  onRequestStreamEnd?: (() => void) | undefined
  headers?: Readonly<Record<string, string>> | undefined
}

/** It fits the `Transport` of both SDK generations, and names neither, so that a program needs only its own. */
export interface SdkTransport {
  readonly hasPerRequestStream: boolean
  start(): Promise<void>
  send(message: object, options?: SdkSendOptions): Promise<void>
  close(): Promise<void>
  setProtocolVersion(version: string): void
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each SDK has its own type for a message
  onmessage?: (message: any) => void
  onerror?: (error: Error) => void
  onclose?: () => void
}

interface PendingRequest {
  id: RequestId
  method: string
  hangUp: AbortController
}

/**
 * A transport for the `Client` of the official SDK, 1.x or 2.x.
 *
 * @example await client.connect(sdkTransport({ command: 'npx', args: ['-y', 'some-server'] }))
 */
export function sdkTransport(entry: ServerEntry, options: SdkTransportOptions = {}): SdkTransport {
  // eslint-disable-next-line no-restricted-properties -- it stands in for the SDK's transports, which read it too
  const variables = { ...process.env, ...options.env }
  const target = sdkTarget(entry, variables, options)
  const adapter = new Adapter(target, createHttpClient(variables), options)
  // SDK 2 takes silence to `server/discover` for an older server only from a transport that has these two members.
  return adapter.hasPerRequestStream ? adapter : Object.assign(adapter, { pid: null, stderr: null })
}

class Adapter implements SdkTransport {
  onmessage?: (message: unknown) => void
  onerror?: (error: Error) => void
  onclose?: () => void
  readonly #http: HttpClient
  readonly #options: SdkTransportOptions
  readonly #pending = new Map<string, PendingRequest>()
  readonly #unaddressed = new UnaddressedErrors<string>(
    systemClock,
    () => [...this.#pending.keys()],
    (id, error) => this.#fail(id, error),
  )
  #target: StdioTarget | RemoteTarget
  #transport: Transport | undefined
  /** Why Streamable HTTP was given up for SSE. It is the better error if that fails too. */
  #refusal: TransportError | undefined
  #closing: Promise<void> | undefined

  constructor(target: StdioTarget | RemoteTarget, http: HttpClient, options: SdkTransportOptions) {
    this.#target = target
    this.#http = http
    this.#options = options
  }

  get hasPerRequestStream(): boolean {
    return 'type' in this.#target && this.#target.type === 'http'
  }

  start(): Promise<void> {
    if (this.#transport || this.#closing) {
      return Promise.reject(new McpmoorError('invalid-arguments', 'a transport serves one connection; make a new one'))
    }
    return Promise.resolve(this.#open())
  }

  setProtocolVersion(version: string): void {
    if (isSessionRevision(version)) this.#transport?.negotiated?.(version)
  }

  async send(message: object, options: SdkSendOptions = {}): Promise<void> {
    const transport = this.#transport
    if (!transport || this.#closing) throw alreadyClosed()
    const { id, method, params = {} } = message as Message
    const modern = method !== undefined && params._meta?.[META.revision] !== undefined
    const headers = { ...options.headers, ...(modern && requestHeaders(method, params)) }
    if (method === undefined || id === undefined || id === null) {
      this.#unaddressed.notified()
      const cancelled = method === 'notifications/cancelled' ? this.#take(scalarText(params.requestId)) : undefined
      await transport.send(stringify(message), { headers })?.finally(() => cancelled?.hangUp.abort())
      if (method === 'notifications/initialized') await transport.listen?.()
      return
    }

    const request = { id, method, hangUp: new AbortController() }
    const key = String(id)
    const cancel = () => this.#take(key)?.hangUp.abort()
    if (options.requestSignal?.aborted) return
    this.#pending.set(key, request)
    options.requestSignal?.addEventListener('abort', cancel)
    try {
      await transport.send(stringify(message), { id, headers, signal: request.hangUp.signal })
    } catch (error) {
      if (this.#pending.get(key) === request) await this.#failed(request, error, () => this.send(message, options))
    } finally {
      options.requestSignal?.removeEventListener('abort', cancel)
    }
    if (transport.exchanges && !request.hangUp.signal.aborted) options.onRequestStreamEnd?.()
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close())
  }

  async #close(): Promise<void> {
    this.#pending.clear()
    await this.#transport?.close()
    await this.#http.close()
    this.onclose?.()
  }

  #open(): void {
    const events: TransportEvents = {
      message: (message) => {
        try {
          this.#receive(message)
        } catch (error) {
          this.onerror?.(error as Error)
        }
      },
      closed: (error) => this.#closed(error),
      log: this.#options.log,
    }
    void this.#transport?.close()
    const target = this.#target
    this.#transport =
      'type' in target
        ? openRemote(target, this.#http, events, { tokens: this.#options.tokens, firstByteMs: NO_LIMIT_MS })
        : openStdio(target, events)
  }

  async #failed({ id, method }: PendingRequest, error: unknown, again: () => Promise<void>): Promise<void> {
    const { failure, details } = error instanceof TransportError ? error : {}
    // SDK 2 goes on to `initialize` only after an error of its own transports, or an error answer.
    if (method === 'server/discover' && (failure === 'http' || failure === 'dropped'))
      return this.#fail(String(id), error)
    this.#take(String(id))
    if (method !== 'initialize' || !this.hasPerRequestStream || !SSE_ONLY.includes(details?.status ?? 0)) throw error
    const target = this.#target as RemoteTarget
    this.#target = { ...target, type: 'sse' }
    this.#refusal = error as TransportError
    this.#open()
    return again()
  }

  #closed(error: TransportError): void {
    const probing = [...this.#pending.values()].some(({ method }) => method === 'server/discover')
    const cause = error.details.unsent && error.failure !== 'unauthorized' ? (this.#refusal ?? error) : error
    // The SDK would tell its callers only that the connection closed.
    for (const id of [...this.#pending.keys()]) this.#fail(id, cause)
    // Some servers exit on a method that they do not know. `initialize` then shows whether this one can start at all.
    if (probing) return this.#open()
    this.onerror?.(cause)
    void this.close()
  }

  #take(id: string, answered = false): PendingRequest | undefined {
    const request = this.#pending.get(id)
    if (this.#pending.delete(id)) this.#unaddressed.requestEnded(answered)
    return request
  }

  #fail(id: string, error: unknown): void {
    const request = this.#take(id)
    if (request) this.onmessage?.({ jsonrpc: '2.0', id: request.id, error: errorBody(error) })
  }

  /** The SDK drops a message with a member too many or too few, and then waits for its time limit. */
  #receive(message: RawJson<Message>): void {
    const { id, method, params, result, error } = message.value
    if (typeof method === 'string') {
      return this.onmessage?.({
        jsonrpc: '2.0',
        method,
        ...((id ?? null) !== null && { id }),
        ...(params && { params }),
      })
    }
    const failure = error && message.get('error')
    const request = this.#take(scalarText(id), true)
    if (!request) {
      if (failure && (id ?? null) === null && !this.hasPerRequestStream)
        this.#unaddressed.received(RpcError.from(failure))
      return
    }
    const answer = (outcome: object) => this.onmessage?.({ jsonrpc: '2.0', id: request.id, ...outcome })
    if (failure) answer({ error: errorBody(RpcError.from(failure)) })
    else if (isObject(result)) answer({ result })
    else answer({ error: errorBody(new RpcError(RPC.internalError, 'the result is not a JSON object')) })
  }
}

function errorBody(error: unknown): NonNullable<Message['error']> {
  if (!(error instanceof RpcError)) return { code: CONNECTION_CLOSED, message: messageOf(error) }
  return { code: error.rpcCode, message: error.serverMessage, ...(error.data && { data: error.data.value }) }
}
