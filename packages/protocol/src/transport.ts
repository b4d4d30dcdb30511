import { type Advice, type Diagnostic, McpmoorError } from '@mcpmoor/diagnostics'
import type { RawJson } from '@mcpmoor/raw-json'
import type { Message, RequestId } from './messages.ts'

/** The largest message that is read, in bytes. It leaves room for a result of 100 MB that JSON escaping has doubled. */
export const MAX_MESSAGE_BYTES = 256 * 1024 * 1024

export interface TransportEvents {
  /** One JSON object. `during` is the request on whose HTTP response it came. */
  message(message: RawJson<Message>, during?: RequestId): void
  /** The connection ended by itself. It is called at most once, and never after `close()`. */
  closed(error: TransportError): void
  /** A line of stderr, or of stdout that is not protocol. It is not redacted. */
  log?(line: string, stream?: 'stdout'): void
  /** The peer broke the protocol in a way that was made up for. It is not redacted. */
  fault?(this: void, fault: Diagnostic): void
}

export interface SendOptions {
  /** Set when the message is a request. */
  id?: RequestId
  /** Extra HTTP headers, such as `Mcp-Method`. */
  headers?: Record<string, string>
  /** Gives up on the HTTP exchange. It is passed only to a transport whose `exchanges` is true. */
  signal?: AbortSignal
}

/** Carries JSON text to one peer and back. It can be sent to at once; what it has to open first, it waits for. */
export interface Transport {
  /** Whether each request is an HTTP exchange of its own, as in Streamable HTTP. */
  readonly exchanges: boolean
  /**
   * Sends one message, and never throws. A promise rejects with a `TransportError` when this message failed while the
   * connection may live on; for an exchange it settles when the response has ended, and rejects if that held no answer.
   * No promise means that the message was written, or that `closed` tells why not.
   */
  send(text: string, options?: SendOptions): Promise<void> | undefined
  /** Called with the revision once `initialize` is answered, before `notifications/initialized` is sent. */
  negotiated?(revision: string): void
  /** Opens the optional stream on which a session's server sends unasked, and keeps it open. Settles once it was tried. */
  listen?(): Promise<void>
  /** Stops reading from the peer, for back-pressure. */
  pause(): void
  resume(): void
  /** Releases everything, a child's whole process tree included. It never rejects, and may be called again. */
  close(): Promise<void>
}

export type TransportFailure =
  /** The program could not be started, or the entry cannot work as written (a bad URL, header, helper or certificate). */
  | 'unusable'
  /** The child process ended. */
  | 'exited'
  /** No connection could be made: refused, no such host, or timed out. */
  | 'unreachable'
  /** The answer was an HTTP error; see `status`. */
  | 'http'
  /** 401, or a 403 that is not a firewall's page, after the token source and the helper had their turn. */
  | 'unauthorized'
  /** The server no longer knows our session, and so did not run the message. */
  | 'session-expired'
  /** The connection broke or fell silent, or the response ended with no answer. */
  | 'dropped'
  /** A message passed `MAX_MESSAGE_BYTES`. */
  | 'too-large'

export interface TransportErrorDetails extends Advice {
  status?: number
  /** True only when the server certainly did not run the message, so that sending it again is safe. */
  unsent?: boolean
  /** With `unauthorized`: the entry or its helper set `Authorization`, so signing in would not help. */
  ownAuthorization?: 'entry' | 'helper'
  /** With `unauthorized`: the `WWW-Authenticate` header. */
  challenge?: string
  /** The wait that a 429 or 5xx asked for with `Retry-After`. */
  retryAfterMs?: number
}

/** The message starts with the HTTP status or error code, has the server's own words, and holds no URL or secret. */
export class TransportError extends McpmoorError {
  override readonly name = 'TransportError'
  readonly failure: TransportFailure
  readonly details: TransportErrorDetails

  constructor(failure: TransportFailure, message: string, details: TransportErrorDetails = {}) {
    super('connection-failed', message, { hint: details.hint, remedy: details.remedy })
    this.failure = failure
    this.details = details
  }
}
