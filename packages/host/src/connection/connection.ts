import { McpmoorError } from '@mcpmoor/diagnostics'
import { type Client, type Session, type SessionHandlers, TransportError, type Signal } from '@mcpmoor/protocol'
import { ignore, MODERN_REVISION, within } from '@mcpmoor/protocol/internal'
import { variablesOf } from '@mcpmoor/scopes'
import type { ServerState } from '../api.ts'
import type { Timeouts } from '../timeouts.ts'
import { legacySetting } from '../variables.ts'
import { connect, type TransportFactory } from './connect.ts'
import { connectFailure, helperRefusal, isTransient, unavailableError } from './failure.ts'
import { sessionEvents } from './server-events.ts'
import { takeTurn, type Turn } from './start-queue.ts'
import type { Runtime } from '../runtime.ts'

/** How long a request waits for a connection that was begun in the background. */
const JOIN_MS = 10_000
/** A use this soon after a failure gets the same error, so a busy client cannot respawn a broken server in a loop. */
const COOL_DOWN_MS = 1000
/** The pauses before each try at a remote server that dropped. */
const RECOVERY_MS = [1000, 2000, 4000, 8000, 16_000]

export interface ConnectionOwner<Caller> extends Pick<SessionHandlers<Caller>, 'question' | 'notification'> {
  timeouts(): Timeouts
  asksModern(): boolean
  /** Whether connecting starts a program. */
  isProgram(): boolean
  /** What has to be done before the time to start begins to count, if anything. */
  install(): Promise<unknown> | undefined
  transportFactory(timeouts: Timeouts, secrets: Set<string>, signal: AbortSignal): Promise<TransportFactory>
  /** The rest of start-up. The server counts as connected once it resolves. */
  prepare(client: Client<Caller>): Promise<void>
  changed(state: ServerState): void
  /** Adds what is known of the server to the error of a start. */
  explain(error: McpmoorError): McpmoorError
}

interface Opening<Caller> {
  client: Promise<Client<Caller>>
  stop: AbortController
  background: boolean
  turn: Turn | undefined
}

/** The connection to one server through time: made, lost, made again, and ended. Its state changes only here. */
export class Connection<Caller> {
  /** What to mask in any text from this server. */
  readonly secrets = new Set<string>()
  /** While it is connected. Only this class sets it. */
  client: Client<Caller> | undefined
  readonly #name: string
  readonly #runtime: Runtime
  readonly #owner: ConnectionOwner<Caller>
  /** Every session that holds a process or socket, those on their way out included. */
  readonly #sessions = new Set<Session<Caller>>()
  #state: ServerState = { status: 'idle' }
  #opening: Opening<Caller> | undefined
  #recovery: number[] = []
  #cancelRecovery = () => {}
  #failedAt = -Infinity
  #closed: McpmoorError | undefined

  constructor(name: string, runtime: Runtime, owner: ConnectionOwner<Caller>) {
    this.#name = name
    this.#runtime = runtime
    this.#owner = owner
  }

  get state(): ServerState {
    return this.#state
  }

  get sinceFailure(): number {
    return this.#runtime.clock.now() - this.#failedAt
  }

  /** The open client, made now if need be. An `urgent` start does not wait for its turn. */
  async ready(signal?: Signal, urgent = true): Promise<Client<Caller>> {
    if (this.client) return this.client
    if (this.#closed) throw this.#closed
    // A refusal is not held over: the login may have followed it at once.
    if (this.#state.status === 'failed' && this.sinceFailure < COOL_DOWN_MS)
      throw unavailableError(this.#name, this.#state.error)
    const patience = this.#opening?.background ? JOIN_MS : undefined
    const opening = this.open(false)
    if (urgent) this.hurry()
    const client = await within(opening, this.#runtime.clock, patience, signal)
    if (client) return client
    throw new McpmoorError('connection-failed', `"${this.#name}" is still connecting`, {
      server: this.#name,
      hint: 'try again in a moment',
    })
  }

  open(background: boolean): Promise<Client<Caller>> {
    if (this.client) return Promise.resolve(this.client)
    if (this.#closed) return Promise.reject(this.#closed)
    if (!this.#opening) {
      const stop = new AbortController()
      this.#cancelRecovery()
      const attempt = this.#state.status === 'connecting' ? this.#state.attempt : 1
      const turn = this.#owner.isProgram() ? takeTurn() : undefined
      this.#opening = { stop, background, turn, client: this.#connect(stop, turn) }
      this.#set({ status: 'connecting', attempt })
    }
    return this.#opening.client
  }

  /** Starts the program now, if it is waiting for its turn. */
  hurry(): void {
    this.#opening?.turn?.hurry()
  }

  /** Reads or not, as the host's consumer can take it. A session on its way up or out is never newly held back. */
  pace(): void {
    if (this.#runtime.paused) this.client?.session.transport.pause()
    else for (const { transport } of this.#sessions) transport.resume()
  }

  /** Starts or stops reporting each message, as the host's listeners want it. */
  updateTracing(): void {
    const { trace } = sessionEvents(this.#runtime, this.#name, this.secrets)
    for (const { handlers } of this.#sessions) handlers.trace = trace
  }

  /** Stops giving out `client`. Requests in flight there end by themselves, and then it is closed. */
  lose(client: Client<Caller>, error: TransportError): void {
    if (this.client !== client) return
    this.client = undefined
    void client.session.idle().then(() => this.#discard(client.session))
    const expired = error.failure === 'session-expired'
    if (this.#runtime.options.live && (expired || isTransient(error))) this.#recovery = [...RECOVERY_MS]
    else if (expired) return this.#set({ status: 'idle' })
    this.#fail(helperRefusal(this.#name, error, this.secrets) ?? connectFailure(this.#name, error, this.secrets))
  }

  /** Ends the connection and rests in `state`, from which the next use connects again. */
  async rest(state: ServerState, why = 'the connection was closed'): Promise<void> {
    const reason = new McpmoorError('connection-lost', why)
    this.#cancelRecovery()
    this.#recovery = []
    this.#opening?.stop.abort(reason)
    this.#opening = this.client = undefined
    this.#set(state)
    await Promise.all([...this.#sessions].map((session) => this.#discard(session, reason)))
  }

  close(why: string): Promise<void> {
    this.#closed = new McpmoorError('connection-lost', `"${this.#name}": ${why}`, { server: this.#name })
    return this.rest({ status: 'idle' }, why)
  }

  #set(state: ServerState): void {
    this.#state = state
    if (!this.#closed) this.#owner.changed(state)
  }

  #fail(error: McpmoorError): void {
    const pause = error.code === 'needs-auth' ? undefined : this.#recovery.shift()
    if (pause === undefined) {
      this.#recovery = []
      return this.#set({ status: error.code === 'needs-auth' ? 'needs-auth' : 'failed', error })
    }
    this.#cancelRecovery = this.#runtime.clock.after(pause, () => void this.open(true).catch(ignore), {
      background: true,
    })
    this.#set({ status: 'connecting', attempt: RECOVERY_MS.length - this.#recovery.length })
  }

  async #discard(session: Session<Caller>, reason?: McpmoorError): Promise<void> {
    await session.close(reason)
    this.#sessions.delete(session)
  }

  async #connect(stop: AbortController, turn: Turn | undefined): Promise<Client<Caller>> {
    const made: Session<Caller>[] = []
    // Begun on the next tick at the earliest, so that `#opening` is set before anything can fail.
    const begun = within(turn?.begun ?? Promise.resolve(), this.#runtime.clock, undefined, stop.signal)
    const work = begun.then(() => this.#startUp(stop.signal, made)).finally(() => turn?.end())
    try {
      const client = await work
      if (stop.signal.aborted || client.session.ended) throw new Error('the server closed the connection at once')
      this.#opening = undefined
      this.#recovery = []
      this.client = client
      if (this.#runtime.paused) this.pace()
      this.#set({ status: 'connected', details: client.details })
      return client
    } catch (thrown) {
      const failure = connectFailure(this.#name, stop.signal.aborted ? stop.signal.reason : thrown, this.secrets)
      const unusable = thrown instanceof TransportError && thrown.failure === 'unusable'
      const error = stop.signal.aborted || unusable ? failure : this.#owner.explain(failure)
      if (this.#opening?.stop === stop) {
        this.#opening = undefined
        this.#failedAt = this.#runtime.clock.now()
        this.#fail(error)
      }
      stop.abort()
      for (const session of made) void this.#discard(session)
      throw unavailableError(this.#name, error)
    }
  }

  async #startUp(signal: AbortSignal, made: Session<Caller>[]): Promise<Client<Caller>> {
    const { clock, identity } = this.#runtime
    const installing = this.#owner.install()
    if (installing) await within(installing, clock, undefined, signal)
    const timeouts = this.#owner.timeouts()
    const open = async () => {
      const factory = await this.#owner.transportFactory(timeouts, this.secrets, signal)
      const client = await connect<Caller>({
        factory: {
          ...factory,
          retries:
            factory.retries &&
            this.#state.status === 'connecting' &&
            this.#state.attempt === 1 &&
            this.#recovery.length === 0,
        },
        identity,
        askModern: this.#owner.asksModern(),
        legacySetting: legacySetting(variablesOf(this.#runtime.plan)),
        timeouts,
        clock,
        signal,
        handlers: (session) => this.#handlers(session),
        adopt: (session) => {
          made.push(session)
          this.#sessions.add(session)
        },
        discard: (session) => this.#discard(session),
        onRetry: (attempt) => this.#set({ status: 'connecting', attempt }),
      })
      await this.#owner.prepare(client)
      return client
    }
    const client = await within(open(), clock, timeouts.startMs, signal)
    if (client) return client
    throw new McpmoorError('timeout', `timed out after ${timeouts.startMs / 1000} s`, {
      hint: 'if the server is only slow to start, raise MCP_TIMEOUT',
    })
  }

  #handlers(session: () => Session<Caller>): SessionHandlers<Caller> {
    return {
      question: (...asked) => this.#owner.question(...asked),
      notification: (...told) => this.#owner.notification(...told),
      ...sessionEvents(this.#runtime, this.#name, this.secrets),
      closed: (error) => {
        if (this.client?.session === session()) this.lose(this.client, error)
      },
    }
  }
}

/** Whether a failed request shows that the connection is of no more use. */
export const endsConnection = (error: unknown): error is TransportError =>
  error instanceof TransportError && ['session-expired', 'unauthorized', 'unreachable'].includes(error.failure)

/**
 * Whether a request met a session or process that had already ended, so that a new one may be given it.
 * In revision 2026-07-28 earlier rounds of it may have run.
 */
export const neverArrived = (error: unknown, { details }: Pick<Client, 'details'>): error is TransportError =>
  error instanceof TransportError &&
  error.details.unsent === true &&
  (error.failure === 'session-expired' || (error.failure === 'exited' && details.revision !== MODERN_REVISION))
