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
  sleep,
  type Transport,
  TransportError,
  type TransportEvents,
} from '@mcpmoor/protocol'
import type { Tuning } from '../tuning.ts'
import { isTransient } from './failure.ts'

/** The pauses before each further try at a first connection. */
const RETRY_MS = [200, 400, 800]
/** A server that is silent this long to the question about the newer revision gets `initialize`. */
const PROBE_MS = 3000
/** How a server that speaks only SSE answers a POST. */
const SSE_ONLY = [400, 404, 405, 406, 415]

type Open = (events: TransportEvents) => Transport

/** The way to a server, with its entry expanded. */
export interface Route {
  open: Open
  /** The older transport, for an `http` entry whose server refuses Streamable HTTP. */
  fallback?: Open
  /** Whether a first connection is tried again after a passing failure. */
  retries: boolean
}

export interface Dialling<Caller> {
  route: Route
  identity: ClientIdentity
  tuning: Tuning
  clock: Clock
  signal: AbortSignal
  handlers: (session: () => Session<Caller>) => SessionHandlers<Caller>
  /** Is given each session as it is made. Closing them is its job. */
  adopt: (session: Session<Caller>) => void
  discard: (session: Session<Caller>) => Promise<void>
  onRetry: (attempt: number) => void
}

/** Connects and settles the revision, with the retries and fallbacks of a first connection. */
export async function dial<Caller>(dialling: Dialling<Caller>): Promise<Client<Caller>> {
  const { route, clock, signal } = dialling
  for (let attempt = 1; ; attempt++) {
    try {
      return await dialOnce(dialling)
    } catch (error) {
      const pause = RETRY_MS[attempt - 1]
      const helperRefused = error instanceof TransportError && error.details.ownAuthorization === 'helper'
      if (!route.retries || pause === undefined || !(isTransient(error) || helperRefused)) throw error
      dialling.onRetry(attempt + 1)
      await sleep(clock, pause, signal)
      if (signal.aborted) throw error
    }
  }
}

async function dialOnce<Caller>(dialling: Dialling<Caller>): Promise<Client<Caller>> {
  const { route, tuning } = dialling
  try {
    return await handshake(dialling, route.open, tuning.askModern)
  } catch (error) {
    if (!route.fallback || !(error instanceof TransportError) || !SSE_ONLY.includes(error.details.status ?? 0))
      throw error
    return handshake(dialling, route.fallback, false).catch((second: unknown) => {
      throw second instanceof TransportError && second.failure === 'unauthorized' ? second : error
    })
  }
}

async function handshake<Caller>(dialling: Dialling<Caller>, open: Open, askModern: boolean): Promise<Client<Caller>> {
  const { identity, tuning, clock, signal } = dialling
  if (signal.aborted) throw new McpmoorError('cancelled', 'connecting was cancelled')
  const session: Session<Caller> = new Session(
    open,
    dialling.handlers(() => session),
    clock,
  )
  dialling.adopt(session)
  try {
    if (!askModern) return await initialize(session, identity)
    let silent = false
    const modern = await discover(session, identity, Math.min(PROBE_MS, tuning.startMs / 3)).catch((error: unknown) => {
      const failure = error instanceof TransportError ? error.failure : undefined
      if (failure === 'unreachable' || failure === 'unauthorized' || failure === 'unusable') throw error
      silent = error instanceof McpmoorError && error.code === 'timeout'
    })
    if (modern) return modern
    if (!session.ended) {
      return await initialize(session, identity).catch(async (error: unknown) => {
        // A server that was only slow to wake may speak nothing but the newer revision.
        const late =
          silent &&
          error instanceof RpcError &&
          (await discover(session, identity, tuning.startMs).catch(() => undefined))
        if (late) return late
        throw error
      })
    }
  } catch (error) {
    void dialling.discard(session)
    throw error
  }
  // Some servers exit on a method that they do not know.
  await dialling.discard(session)
  return handshake(dialling, open, false)
}
