import { McpmoorError } from '@mcpmoor/diagnostics'
import {
  type Client,
  type ClientIdentity,
  type Clock,
  discover,
  initialize,
  RpcError,
  Session,
  type SessionHandlers,
  type Transport,
  TransportError,
  type TransportEvents,
} from '@mcpmoor/protocol'
import { sleep } from '@mcpmoor/protocol/internal'
import type { Timeouts } from '../timeouts.ts'
import { isTransient, retryAfter, retryPause } from './failure.ts'

/** The pauses before each further try at a first connection. */
const RETRY_MS = [200, 400, 800]
/** A server that is silent this long to the question about the newer revision gets `initialize`. */
const PROBE_MS = 3000
/** How a server that speaks only SSE answers a POST. */
const SSE_ONLY = [400, 404, 405, 406, 415]

type Open = (events: TransportEvents) => Transport

/** Opens transports to one server, whose entry is expanded. */
export interface TransportFactory {
  open: Open
  /** The older transport, for an `http` entry whose server refuses Streamable HTTP. */
  fallback?: Open
  /** Whether a first connection is tried again after a passing failure. */
  retries: boolean
}

export interface ConnectOptions<Caller> {
  factory: TransportFactory
  identity: ClientIdentity
  askModern: boolean
  timeouts: Timeouts
  clock: Clock
  signal: AbortSignal
  handlers: (session: () => Session<Caller>) => SessionHandlers<Caller>
  /** Is given each session as it is made. Closing them is its job. */
  adopt: (session: Session<Caller>) => void
  discard: (session: Session<Caller>) => Promise<void>
  onRetry: (attempt: number) => void
}

/** Connects and settles the revision, with the retries and fallbacks of a first connection. */
export async function connect<Caller>(options: ConnectOptions<Caller>): Promise<Client<Caller>> {
  const { factory, clock, signal, timeouts } = options
  const until = clock.now() + timeouts.startMs
  for (let attempt = 1; ; attempt++) {
    try {
      return await connectOnce(options, attempt)
    } catch (error) {
      const pause = retryPause(error, RETRY_MS[attempt - 1], until - clock.now())
      const helperRefused = error instanceof TransportError && error.details.ownAuthorization === 'helper'
      const mayPass = retryAfter(error) !== undefined || (factory.retries && (isTransient(error) || helperRefused))
      if (pause === undefined || !mayPass) throw error
      options.onRetry(attempt + 1)
      await sleep(clock, pause, signal)
      if (signal.aborted) throw error
    }
  }
}

async function connectOnce<Caller>(options: ConnectOptions<Caller>, attempt: number): Promise<Client<Caller>> {
  const { factory } = options
  try {
    return await handshake(options, factory.open, options.askModern, attempt)
  } catch (error) {
    if (!factory.fallback || !(error instanceof TransportError) || !SSE_ONLY.includes(error.details.status ?? 0))
      throw error
    return handshake(options, factory.fallback, false, attempt).catch((second: unknown) => {
      throw second instanceof TransportError && (second.failure === 'unauthorized' || retryAfter(second) !== undefined)
        ? second
        : error
    })
  }
}

async function handshake<Caller>(
  options: ConnectOptions<Caller>,
  open: Open,
  askModern: boolean,
  attempt: number,
): Promise<Client<Caller>> {
  const { identity, timeouts, clock, signal } = options
  if (signal.aborted) throw new McpmoorError('cancelled', 'connecting was cancelled')
  const session: Session<Caller> = new Session(
    open,
    options.handlers(() => session),
    clock,
  )
  options.adopt(session)
  try {
    if (!askModern) return await initialize(session, identity)
    let silent = false
    let unauthorized: TransportError | undefined
    const modern = await discover(session, identity, Math.min(PROBE_MS, timeouts.startMs / 3)).catch(
      (error: unknown) => {
        silent = error instanceof McpmoorError && error.code === 'timeout'
        if (!(error instanceof TransportError)) return
        const { failure, details } = error
        // A gateway may answer 401 or 403 to any method that it does not know, so `initialize` has the last word.
        if (failure === 'unauthorized' && details.status) unauthorized = error
        else if (failure === 'unreachable' || failure === 'unauthorized' || failure === 'unusable') throw error
        if (attempt === 1 && details.retryAfterMs !== undefined) throw error
      },
    )
    if (modern) return modern
    if (!session.ended) {
      return await initialize(session, identity).catch(async (error: unknown) => {
        // A server that was only slow to wake may speak nothing but the newer revision.
        const late =
          silent &&
          error instanceof RpcError &&
          (await discover(session, identity, timeouts.startMs).catch(() => undefined))
        if (late) return late
        throw error instanceof RpcError ? (unauthorized ?? error) : error
      })
    }
  } catch (error) {
    void options.discard(session)
    throw error
  }
  // Some servers exit on a method that they do not know.
  await options.discard(session)
  return handshake(options, open, false, attempt)
}
