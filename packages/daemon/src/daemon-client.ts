import { McpmoorError, messageOf, systemCode } from '@mcpmoor/diagnostics'
import type { Attachment, HostEvent } from '@mcpmoor/host'
import type { Plan, PlannedServer, PlanOptions } from '@mcpmoor/loader'
import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import { attachment } from './attachment.ts'
import type { Comparison, ServerReport, UpOptions } from './daemon-servers.ts'
import { identityOf } from './identity.ts'
import { type DaemonRecord, dropDamagedRecord, readDaemonRecord, removeRecord } from './record.ts'
import { errorOf, openRpc, type Rpc } from './rpc.ts'
import type { Attached, Attaching, Greeting } from './serve-caller.ts'

const ANSWER_MS = 10_000
const REPLACE = { hint: 'stop it and start it again', remedy: { action: 'restart-daemon' } } as const

export interface ClientOptions {
  /** The caller's own version of mcpmoor. */
  version: string
  signal: AbortSignal
  warn: (message: string) => void
}

/** One connection to a project's daemon. */
export class DaemonClient {
  readonly record: DaemonRecord
  readonly #socket: Socket
  readonly #options: ClientOptions
  readonly #rpc: Rpc
  greeting: Greeting = { proof: '', version: '', since: 0, servers: [] }

  constructor(record: DaemonRecord, socket: Socket, options: ClientOptions) {
    this.record = record
    this.#socket = socket
    this.#options = options
    this.#rpc = openRpc(socket)
  }

  /** Why this program cannot work with the daemon, if it cannot. `stop` works even so. */
  get versionClash(): McpmoorError | undefined {
    const [theirs, ours] = [this.greeting.version, this.#options.version]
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
    this.greeting = greeting
    return true
  }

  /** Has the daemon run these servers as `options` describe them. */
  up(options: PlanOptions, plan: Plan, servers: PlannedServer[], how: UpOptions = {}): Promise<ServerReport[]> {
    const wanted = Object.fromEntries(servers.map((server) => [server.name, identityOf(plan, server)]))
    return this.#request('up', { options, wanted, ...how })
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

  /**
   * Turns this connection into one to the server that is up, if that is the very one that `plan` describes. Otherwise it
   * says what differs, or gives nothing if the server is not up at all.
   */
  async attach(
    plan: Plan,
    planned: PlannedServer,
    wishes: Omit<Attaching, 'server' | 'identity'>,
  ): Promise<(Comparison & { attachment?: Attachment; handshake?: HostEvent[] }) | undefined> {
    const attaching = { ...wishes, server: planned.name, identity: identityOf(plan, planned) }
    const found = await this.#request<Attached | null>('attach', attaching)
    if (found?.failure) throw errorOf(found.failure)
    if (!found?.details) return found ?? undefined
    return { ...found, attachment: attachment(this.#socket, this.#rpc, found.details, found.secrets) }
  }

  close(): void {
    this.#socket.destroy()
  }

  async #request<T>(method: string, params: Record<string, unknown>): Promise<T> {
    const clash = this.versionClash
    if (clash) throw clash
    return (await this.#rpc.request<T>(method, params, { signal: this.#options.signal })).value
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
