import { createHash, randomUUID } from 'node:crypto'
import { EventEmitter } from 'node:events'
import type { Socket } from 'node:net'
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { type RedisOptions, Valkey } from 'iovalkey'
import { type AddressOptions, parseAddress } from './address.ts'

const RECONNECT_MS = 200
const CONNECT_MS = 3000
const WATCH_MS = 250
/** A connection that owes answers and brings nothing for this many looks is given up. */
const SILENT_LOOKS = 8
/** Each process listens on a channel with this prefix and its id, which shows others that it runs. */
const PRESENCE = 'mcpmoor:process:'
/** Carries the name of each key whose cached copies are out of date. */
export const CHANGES = 'mcpmoor:changes'

type Argument = string | number | Buffer

/** No command waits for a connection, and none is sent twice. */
const FAIL_FAST: RedisOptions = {
  lazyConnect: true,
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  autoResubscribe: false,
  maxRetriesPerRequest: 0,
  connectTimeout: CONNECT_MS,
  disconnectTimeout: WATCH_MS,
  maxLoadingRetryTime: RECONNECT_MS,
  retryStrategy: () => RECONNECT_MS,
  // After a failover, the address leads to the new primary.
  reconnectOnError: ({ message }) => message.startsWith('READONLY'),
}

/** Counts looks rather than time, so that a process that was itself held up does not blame Valkey. */
function watchdog(client: Valkey): () => void {
  let [read, silent] = [0, 0]
  return () => {
    const { stream } = client
    const waiting = ['connect', 'ready'].includes(client.status) && client.commandQueue.length > 0
    silent = waiting && stream.bytesRead === read ? silent + 1 : 0
    read = waiting ? stream.bytesRead : 0
    if (silent >= SILENT_LOOKS) stream.destroy(new Error('it does not answer'))
  }
}

/** One process's link to Valkey: a connection for commands, and one that hears of changes. Both come back by themselves. */
export class ValkeyConnection extends EventEmitter<{ up: []; down: [McpmoorError]; change: [key: string] }> {
  readonly id = randomUUID()
  /** The host and port. */
  readonly name: string
  /** Whether both connections work. */
  up = false
  closed = false
  readonly #client: Valkey
  readonly #listener: Valkey
  #subscribed = false
  #corked = false
  #cause = 'the connection was closed'
  #watching: NodeJS.Timeout | undefined

  constructor(address: AddressOptions) {
    super()
    const { name, options } = parseAddress(address)
    this.name = name
    this.#client = new Valkey({ ...FAIL_FAST, ...options })
    this.#listener = new Valkey({ ...FAIL_FAST, ...options })
    for (const client of [this.#client, this.#listener]) {
      client.on('error', (error) => (this.#cause = messageOf(error).split('\n')[0] || String(error)))
      // The client hears only a socket's first error. One with TLS may have a second, which would end the process.
      client.on('connecting', () => setImmediate(() => (client.stream as Socket | undefined)?.on('error', () => {})))
    }
    this.#client.on('ready', () => this.#update()).on('close', () => this.#update())
    this.#listener
      .on('message', (_, key: string) => this.emit('change', key))
      .on('close', () => ((this.#subscribed = false), this.#update()))
  }

  /** The address of this machine from which Valkey is reached. */
  get localAddress(): string {
    return this.#client.stream.localAddress ?? ''
  }

  async open(): Promise<void> {
    const [listener, client] = [this.#listener, this.#client]
    const watchdogs = [client, listener].map(watchdog)
    let looks = 0
    this.#watching = setInterval(() => {
      // Gives the listener something to answer, or its silence would mean nothing.
      if (++looks % SILENT_LOOKS === 0 && this.#subscribed) listener.ping().catch(() => {})
      for (const look of watchdogs) look()
    }, WATCH_MS).unref()
    try {
      await Promise.all([client.connect(), listener.connect()])
      // The client itself would go on in database 0 if this failed.
      if (client.options.db) await client.select(client.options.db)
      await this.#subscribe()
    } catch (error) {
      throw this.#failure(error, 'check that it runs, and its address, password and certificate')
    }
    listener.on('ready', () => void this.#subscribe().catch(() => listener.disconnect(true)))
  }

  /** Commands that are given in one turn of the event loop leave in one write. */
  async run<T>(command: (client: Valkey) => Promise<T>): Promise<T> {
    if (this.#client.status !== 'ready') throw this.#failure()
    if (!this.#corked) {
      const { stream } = this.#client
      this.#corked = true
      stream.cork()
      setImmediate(() => ((this.#corked = false), stream.uncork()))
    }
    try {
      return await command(this.#client)
    } catch (error) {
      throw this.#failure(error)
    }
  }

  /** A Lua script as a function. */
  script<T>(lua: string): (keys: string[], ...args: Argument[]) => Promise<T> {
    const name = `script${createHash('sha256').update(lua).digest('hex')}`
    this.#client.defineCommand(name, { lua })
    const run = Reflect.get(this.#client, name) as (...args: unknown[]) => Promise<T>
    return (keys, ...args) => this.run((client) => run.call(client, keys.length, keys, args))
  }

  /** Whether the process with this id has a connection to Valkey. One that is frozen has. */
  async isPresent(id: string): Promise<boolean> {
    const [, count] = await this.run((client) => client.pubsub('NUMSUB', PRESENCE + id))
    return count !== 0
  }

  async close(): Promise<void> {
    if (this.closed) return
    this.closed = true
    await this.run((client) => client.ping()).catch(() => {})
    clearInterval(this.#watching)
    for (const client of [this.#client, this.#listener]) client.disconnect()
  }

  async #subscribe(): Promise<void> {
    await this.#listener.subscribe(CHANGES, PRESENCE + this.id)
    this.#subscribed = true
    this.#update()
  }

  #update(): void {
    const up = this.#subscribed && this.#client.status === 'ready'
    if (up === this.up) return
    this.up = up
    if (this.closed) return
    if (!up) return void this.emit('down', this.#failure())
    this.#cause = 'the connection was closed'
    this.emit('up')
  }

  #failure(error?: unknown, hint = 'try again in a moment'): McpmoorError {
    if (error instanceof McpmoorError) return error
    const refused = error instanceof Error && error.name === 'ReplyError'
    // The error itself is not kept as a cause, since it holds the command's arguments.
    const why = refused ? `refused a command: ${error.message}` : `is unavailable: ${this.#cause}`
    return new McpmoorError('connection-failed', `the store (Valkey at ${this.name}) ${why}`, { hint })
  }
}
