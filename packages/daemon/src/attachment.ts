import type { Attachment, HostEvent } from '@mcpmoor/host'
import {
  type ClientCapabilities,
  type Params,
  RpcError,
  type ServerDetails,
  type Session,
  type SessionRequestOptions,
  TransportError,
} from '@mcpmoor/protocol'
import type { Socket } from 'node:net'
import { errorOf, type Failure, type Rpc } from './rpc.ts'

/** The codes of errors that are the daemon's, and not the server's. They lie outside the range that JSON-RPC reserves. */
export const [FAILED, NOT_SENT] = [-627_001, -627_002]
/** The notification that carries a server's output, or a fault of its. */
export const EVENT = 'mcpmoor/event'
/** The daemon's last word. It has answered every request that it ran, and runs no more. */
export const ENDED = 'mcpmoor/ended'
/** The member of `_meta` that holds what would travel beside a request. */
export const RELAYED = 'mcpmoor/relayed'
export type Relayed = { headers?: Record<string, string>; capabilities?: ClientCapabilities }

const GONE = 'the server that was up has ended'

function unwrap(error: unknown): never {
  const unsent =
    error instanceof TransportError ? error.details.unsent : error instanceof RpcError && error.rpcCode === NOT_SENT
  if (unsent) throw new TransportError('session-expired', GONE, { unsent })
  if (!(error instanceof RpcError)) throw error
  throw error.rpcCode === FAILED && error.data ? errorOf(error.data.value as Failure) : error
}

function withRelayed(params: Params, { headers, capabilities }: Relayed = {}): Params {
  return headers || capabilities
    ? { ...params, _meta: { ...params._meta, [RELAYED]: { headers, capabilities } } }
    : params
}

/** The caller's end of a relay: the socket as a connection to the server, whose handshake the daemon has made. */
export function attachment(socket: Socket, rpc: Rpc, details: ServerDetails, secrets: string[] = []): Attachment {
  return {
    secrets,
    open(events) {
      let closed = false
      const end = (error: TransportError) => {
        if (!closed) events.closed(error)
        closed = true
      }
      const lost = () => end(new TransportError('exited', 'the connection to the daemon was lost'))
      rpc.divert((message) => {
        if (message.value.method === ENDED) return (end(new TransportError('exited', GONE, { unsent: true })), true)
        if (message.value.method !== EVENT) return (events.message(message), true)
        const event = message.value.params as unknown as HostEvent
        if (event.type === 'fault') events.fault?.(event.fault)
        else if ('line' in event) events.log?.(event.line, event.type === 'stdout' ? 'stdout' : undefined)
        return true
      })
      if (socket.destroyed) setImmediate(lost)
      else socket.on('close', lost)
      return {
        ...rpc.session.transport,
        close() {
          closed = true
          socket.destroy()
          return Promise.resolve()
        },
      }
    },
    client: <Caller>(session: Session<Caller>) => ({
      session,
      details,
      request: <T>(method: string, params: Params, options?: SessionRequestOptions<Caller>) =>
        session.request<T>(method, withRelayed(params, options), options).catch(unwrap),
    }),
  }
}
