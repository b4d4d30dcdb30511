import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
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
import { fault, MODERN_REVISION, sleep } from '@mcpmoor/protocol/internal'
import type { Attachment } from '../api.ts'
import type { Timeouts } from '../timeouts.ts'
import { isTransient, retryAfter, retryPause } from './failure.ts'

/** The pauses before each further try at a first connection. */
const RETRY_MS = [200, 400, 800]
/** A server that is silent this long to the question about the newer revision gets `initialize`. */
const PROBE_MS = 3000
/** How a server that speaks only SSE answers a POST. */
const SSE_ONLY = [400, 404, 405, 406, 415]

const UNKNOWN_METHOD = fault(
  'error',
  'unknown-method',
  'the server exits, or says nothing, when it is asked for a method that it does not know',
  'answer with the error -32601',
  'server/discover',
)
const OLD_TRANSPORT = fault(
  'warning',
  'sse-only',
  'the server speaks only the deprecated SSE transport, which a client must be told to use',
  'serve Streamable HTTP',
)

type Open = (events: TransportEvents) => Transport

/** Opens transports to one server, whose entry is expanded. */
export interface TransportFactory {
  open: Open
  /** Takes the place of the handshake, where another process has made that. */
  client?: Attachment['client']
  /** The older transport, for an `http` entry whose server refuses Streamable HTTP. */
  fallback?: Open
  /** Whether a first connection is tried again after a passing failure. */
  retries: boolean
  /** Extensions that are declared to this server alone. */
  extensions?: Record<string, object>
}

export interface ConnectOptions<Caller> {
  factory: TransportFactory
  identity: ClientIdentity
  askModern: boolean
  /** The user's setting that rules out revision 2026-07-28, even for a server that speaks no other. */
  legacySetting: string | undefined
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
  if (factory.client) return factory.client(openSession(options, factory.open))
  try {
    return await handshake(options, factory.open, options.askModern, attempt)
  } catch (error) {
    if (namesModern(error)) {
      if (options.legacySetting) {
        const hint = `the server wants revision ${MODERN_REVISION}, which ${options.legacySetting} rules out`
        throw new McpmoorError('connection-failed', messageOf(error), { hint })
      }
      // A server that exits after refusing `initialize` has to be asked first.
      if (!options.askModern) return handshake(options, factory.open, true, attempt)
    }
    if (!factory.fallback || !(error instanceof TransportError) || !SSE_ONLY.includes(error.details.status ?? 0))
      throw error
    const client = await handshake(options, factory.fallback, false, attempt).catch((second: unknown) => {
      throw second instanceof TransportError && (second.failure === 'unauthorized' || retryAfter(second) !== undefined)
        ? second
        : error
    })
    client.session.report(OLD_TRANSPORT)
    return client
  }
}

function openSession<Caller>(options: ConnectOptions<Caller>, open: Open): Session<Caller> {
  const session: Session<Caller> = new Session(
    open,
    options.handlers(() => session),
    options.clock,
  )
  options.adopt(session)
  if (options.signal.aborted) void options.discard(session)
  return session
}

async function handshake<Caller>(
  options: ConnectOptions<Caller>,
  open: Open,
  askModern: boolean,
  attempt: number,
): Promise<Client<Caller>> {
  if (options.signal.aborted) throw new McpmoorError('cancelled', 'connecting was cancelled')
  const session = openSession(options, open)
  try {
    const { client, failure } = askModern ? await probe(options, session, attempt) : {}
    if (client) return client
    if (!askModern || !session.ended) {
      const opened = await initializeOrDiscover(options, session, failure)
      const wasIgnored = failure instanceof McpmoorError && failure.code === 'timeout'
      // A program may only have been slow to start.
      if (wasIgnored && session.transport.exchanges && opened.details.revision !== MODERN_REVISION)
        session.report(UNKNOWN_METHOD)
      return opened
    }
  } catch (error) {
    void options.discard(session)
    throw error
  }
  // Some servers exit on a method that they do not know.
  await options.discard(session)
  const client = await handshake(options, open, false, attempt)
  client.session.report(UNKNOWN_METHOD)
  return client
}

/** Asks for revision 2026-07-28. It throws only for a failure that `initialize` would meet too. */
async function probe<Caller>(
  options: ConnectOptions<Caller>,
  session: Session<Caller>,
  attempt: number,
): Promise<{ client?: Client<Caller>; failure?: unknown }> {
  try {
    return { client: await discover(session, identityOf(options), Math.min(PROBE_MS, options.timeouts.startMs / 3)) }
  } catch (error) {
    if (error instanceof TransportError && !isRefusedSignIn(error)) {
      if (['unreachable', 'unauthorized', 'unusable'].includes(error.failure)) throw error
      if (attempt === 1 && error.details.retryAfterMs !== undefined) throw error
    }
    return { failure: error }
  }
}

/** `initialize`, and revision 2026-07-28 after all if the server turns out to speak nothing else. */
async function initializeOrDiscover<Caller>(
  options: ConnectOptions<Caller>,
  session: Session<Caller>,
  probeFailure: unknown,
): Promise<Client<Caller>> {
  const identity = identityOf(options)
  try {
    return await initialize(session, identity)
  } catch (error) {
    if (error instanceof RpcError && isRefusedSignIn(probeFailure)) throw probeFailure
    const named = namesModern(error)
    // A server that was slow to wake, or busy, has not said which revisions it speaks.
    const unanswered =
      isTransient(probeFailure) || (probeFailure instanceof McpmoorError && probeFailure.code === 'timeout')
    if (options.legacySetting || !(named || (unanswered && error instanceof RpcError))) throw error
    const late = await discover(session, identity, options.timeouts.startMs).catch((second: unknown) => {
      // A passing failure is worth a retry, and a 401 a login. Anything else says less than the refusal did.
      if (
        named &&
        second instanceof TransportError &&
        second.details.status &&
        (isTransient(second) || isRefusedSignIn(second))
      )
        throw second
    })
    if (late) return late
    throw error
  }
}

/** A gateway may answer 401 or 403 to any method that it does not know, so `initialize` has the last word. */
const isRefusedSignIn = (error: unknown) =>
  error instanceof TransportError && error.failure === 'unauthorized' && error.details.status !== undefined

/** A server that speaks only revision 2026-07-28 names it when it refuses `initialize`, under any error code. */
function namesModern(error: unknown): boolean {
  if (error instanceof RpcError) return `${error.message} ${error.data?.text ?? ''}`.includes(MODERN_REVISION)
  return error instanceof TransportError && error.details.status === 400 && error.message.includes(MODERN_REVISION)
}

function identityOf({ identity, factory }: Pick<ConnectOptions<unknown>, 'identity' | 'factory'>): ClientIdentity {
  if (!factory.extensions) return identity
  const extensions = { ...(identity.capabilities.extensions as object | undefined), ...factory.extensions }
  return { ...identity, capabilities: { ...identity.capabilities, extensions } }
}
