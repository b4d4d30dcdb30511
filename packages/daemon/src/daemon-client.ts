import { McpmoorError, messageOf, systemCode } from '@mcpmoor/diagnostics'
import { type Audience, type Host, type HostEvent, type RequestOptions, resolveTimeouts } from '@mcpmoor/host'
import { type Plan, type PlannedServer, type PlanOptions, variablesOf } from '@mcpmoor/loader'
import type { RawJson } from '@mcpmoor/raw-json'
import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import type { Comparison, ServerReport } from './daemon-servers.ts'
import { identityOf } from './identity.ts'
import { type DaemonRecord, dropDamagedRecord, readDaemonRecord, removeRecord } from './record.ts'
import { openRpc, type Rpc } from './rpc.ts'
import type { Greeting } from './serve-caller.ts'

const ANSWER_MS = 10_000
const REPLACE = { hint: 'stop it and start it again', remedy: { action: 'restart-daemon' } } as const

/** What a command can do with one server, whether it connects by itself or through the daemon. */
export type ServerUse = Pick<
  Host,
  'tools' | 'call' | 'resources' | 'resourceTemplates' | 'readResource' | 'prompts' | 'getPrompt'
>

export interface ClientOptions {
  /** The caller's own version of mcpmoor. */
  version: string
  signal: AbortSignal
  warn: (message: string) => void
}

/** Who hears from the server that a client is attached to. */
export interface Listener {
  audience: Audience
  onEvent: (event: HostEvent) => void
  /** Whether the events include the server's stderr. */
  debug: boolean
  /** Whether they include each message, starting with those by which the connection was opened. */
  trace?: boolean
}

/** One connection to a project's daemon. */
export class DaemonClient {
  readonly record: DaemonRecord
  readonly #socket: Socket
  readonly #options: ClientOptions
  readonly #rpc: Rpc
  #greeting: Greeting = { proof: '', version: '', since: 0, servers: [] }
  /** It is set only after the greeting, so that nobody who lacks the proof is answered. */
  #attached: (Listener & { server: string }) | undefined

  constructor(record: DaemonRecord, socket: Socket, options: ClientOptions) {
    this.record = record
    this.#socket = socket
    this.#options = options
    this.#rpc = openRpc(socket, {
      answer: (method, params, signal) => this.#answer(method, params, signal),
      hear: (method, params) => this.#hear(method, params),
    })
  }

  get greeting(): Greeting {
    return this.#greeting
  }

  /** Why this program cannot work with the daemon, if it cannot. `stop` works even so. */
  get versionClash(): McpmoorError | undefined {
    const [theirs, ours] = [this.#greeting.version, this.#options.version]
    if (theirs === ours) return undefined
    const message = `the daemon of this project is mcpmoor ${theirs}, and this is ${ours}`
    return new McpmoorError('connection-failed', message, REPLACE)
  }

  /** Shows the record's secret, and says whether the answer proves the other end to be its daemon. */
  async greet(): Promise<boolean> {
    const { secret, proof } = this.record
    const limits = { signal: this.#options.signal, wallMs: ANSWER_MS }
    const greeting = (await this.#rpc.request<Greeting | null>('hello', { secret }, limits).catch(unlessHungUp))?.value
    if (greeting?.proof !== proof) return false
    this.#greeting = greeting
    return true
  }

  /** Has the daemon run these servers as `options` describe them. `afresh` also restarts those that already do. */
  up(options: PlanOptions, plan: Plan, servers: PlannedServer[], afresh: boolean): Promise<ServerReport[]> {
    const wanted = Object.fromEntries(servers.map((server) => [server.name, identityOf(plan, server)]))
    return this.#request('up', { options, wanted, afresh })
  }

  reconnect(server: string): Promise<ServerReport> {
    return this.#request('reconnect', { server })
  }

  down(names: string[]): Promise<void> {
    return this.#request('down', { names })
  }

  status(): Promise<ServerReport[]> {
    return this.#request('status', {})
  }

  /** Resolves once the daemon and its servers have ended. */
  async stop(): Promise<void> {
    const socket = this.#socket
    const ended = new Promise((resolve) => (socket.destroyed ? resolve(true) : socket.on('close', resolve)))
    // Its end is the answer that counts, and may come first.
    this.#rpc.request('stop').catch(() => {})
    await ended
  }

  /** The server that is up, as `use`, if it is the very one that `plan` describes. Nothing, if it is not up at all. */
  async attach(
    plan: Plan,
    planned: PlannedServer,
    listener: Listener,
  ): Promise<(Comparison & { use?: ServerUse }) | undefined> {
    const { name: server, entry } = planned
    this.#attached = { ...listener, server }
    const attaching = { server, identity: identityOf(plan, planned), debug: listener.debug, trace: listener.trace }
    const found = await this.#request<Comparison | null>('attach', attaching)
    if (!found || found.differs.length > 0) return found ?? undefined

    const variables = variablesOf(plan)
    const ownLimit = variables.MCP_TOOL_TIMEOUT ? resolveTimeouts(entry, variables).wallMs : undefined
    const request = (method: string, params: object, options: RequestOptions = {}) =>
      this.#rpc.request<never>(
        method,
        { ...params, timeoutMs: options.timeoutMs ?? ownLimit, canAsk: 'confirm' in listener.audience },
        { signal: options.signal, onProgress: (progress) => options.onProgress?.(progress) },
      )
    const lister = (list: string) => async (_?: string, options?: RequestOptions) =>
      (await request(list, {}, options)).items<never>().map((definition) => ({ server, definition }))
    const use: ServerUse = {
      tools: lister('tools'),
      prompts: lister('prompts'),
      resources: lister('resources'),
      resourceTemplates: lister('resourceTemplates'),
      call: (_: string, name: string, args?: object, options?: RequestOptions) =>
        request('call', { name, arguments: args }, options),
      getPrompt: (_, name, args, options) => request('getPrompt', { name, arguments: args }, options),
      readResource: (_, name, options) => request('readResource', { name }, options),
    }
    return { ...found, use }
  }

  close(): void {
    this.#socket.destroy()
  }

  async #request<T>(method: string, params: Record<string, unknown>): Promise<T> {
    const clash = this.versionClash
    if (clash) throw clash
    return (await this.#rpc.request<T>(method, params, { signal: this.#options.signal })).value
  }

  #answer(method: string, params: RawJson, signal: AbortSignal): unknown {
    if (!this.#attached) return undefined
    const { audience, server } = this.#attached
    if (method === 'elicit') return audience.elicit?.({ server, params: params.get('params') as never }, signal)
    const { tool, reason } = params.value as { tool: string; reason: string }
    return audience.confirm?.({ server, tool, reason, arguments: params.get('arguments') as RawJson }, signal)
  }

  #hear(method: string, params: RawJson): void {
    if (!this.#attached) return
    const { audience, server, onEvent } = this.#attached
    if (method === 'event') onEvent(params.value as HostEvent)
    else if (method === 'log') audience.log?.({ server, params: params.get('params') as never })
  }
}

function unlessHungUp(error: unknown): undefined {
  const code = error instanceof McpmoorError && error.code
  if (code === 'connection-lost') return undefined
  if (code !== 'timeout') throw error
  throw new McpmoorError('connection-failed', 'the daemon does not answer', { ...REPLACE, cause: 'silent' })
}

/** A connection to the daemon of `record`; nothing if it has died. */
export async function openSocket({ address }: DaemonRecord): Promise<Socket | undefined> {
  const socket = connect(address)
  try {
    await once(socket, 'connect')
    return socket
  } catch (error) {
    if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET'].includes(systemCode(error) ?? '')) return undefined
    throw new McpmoorError('connection-failed', `the daemon cannot be reached: ${messageOf(error)}`, REPLACE)
  }
}

/** The daemon whose record is `file`, of whatever version, or nothing. What a dead one left is told of, and cleared. */
export async function connectToDaemon(file: string, options: ClientOptions): Promise<DaemonClient | undefined> {
  if (await dropDamagedRecord(file))
    options.warn(`${file} was damaged and is deleted, which ends any daemon of this project`)
  const record = readDaemonRecord(file)
  if (!record) return undefined
  const socket = await openSocket(record)
  let isDaemon = false
  try {
    const client = socket && new DaemonClient(record, socket, options)
    isDaemon = (await client?.greet()) ?? false
    if (isDaemon) return client
  } finally {
    if (!isDaemon) socket?.destroy()
  }
  // One that was stopped in good order has taken its record with it. On a full or read-only disk the record stays.
  if (await removeRecord(file, record).catch(() => true))
    options.warn('the daemon of this project has died, and its servers with it')
  return undefined
}
