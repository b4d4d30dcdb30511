import { type Advice, type ErrorCode, McpmoorError, messageOf, redact } from '@mcpmoor/diagnostics'
import {
  type Message,
  type SessionRequestOptions,
  type Params,
  Session,
  systemClock,
  TransportError,
} from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { streamTransport } from '@mcpmoor/transports/stdio'
import type { Socket } from 'node:net'

/** An error as data, with all that decides its wording and exit code. */
export interface Failure extends Advice {
  code: ErrorCode
  message: string
  server?: string
}

export function failureOf(error: unknown): Failure {
  if (!(error instanceof McpmoorError)) return { code: 'internal', message: redact(messageOf(error)) }
  const { code, message, hint, remedy, server } = error
  return { code, message, hint, remedy, server }
}

export const errorOf = ({ code, message, ...details }: Failure): McpmoorError =>
  new McpmoorError(code, message, details)

export interface Rpc {
  /** Sends once. It rejects with the other end's own error, or with `connection-lost`. */
  request<T = unknown>(method: string, params?: Params, options?: SessionRequestOptions<never>): Promise<RawJson<T>>
  session: Session<never>
  /** From now on `take` sees each message first, and says whether it has dealt with it. */
  divert(take: (message: RawJson<Message>) => boolean): void
}

/** JSON-RPC in both directions between a command and the daemon. JSON text passes through as it was written. */
export function openRpc(socket: Socket, answer?: (method: string, params: RawJson) => unknown): Rpc {
  let diverted: Parameters<Rpc['divert']>[0] | undefined
  const session = new Session<never>(
    (events) =>
      streamTransport(socket, socket, {
        ...events,
        message: (message) => diverted?.(message) || events.message(message),
      }),
    {
      async question(method, params) {
        try {
          return { value: (params && (await answer?.(method, params))) ?? null }
        } catch (error) {
          return { failure: failureOf(error) }
        }
      },
      notification: () => {},
      closed: () => void socket.destroy(),
    },
    systemClock,
  )
  return {
    async request<T>(method: string, params: Params = {}, options?: SessionRequestOptions<never>) {
      const reply = await session.request<{ failure?: Failure }>(method, params, options).catch((error: unknown) => {
        if (!(error instanceof TransportError)) throw error
        const advice: Advice = error.details.unsent
          ? { hint: 'start it again', remedy: { action: 'start-daemon' } }
          : { hint: 'the request may have run, so it was not sent again' }
        throw new McpmoorError('connection-lost', 'the connection to the daemon was lost', advice)
      })
      if (reply.value.failure) throw errorOf(reply.value.failure)
      return reply.get('value') as RawJson<T>
    },
    session,
    divert: (take) => void (diverted = take),
  }
}
