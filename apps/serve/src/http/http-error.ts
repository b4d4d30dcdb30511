import type { ServerResponse } from 'node:http'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { errorText, RPC, RpcError } from '@mcpmoor/protocol'

/** A request that is turned away with an HTTP status. */
export class HttpError extends RpcError {
  readonly status: number
  readonly headers: Record<string, string>
  readonly id: string

  constructor(
    status: number,
    words: string,
    more: { code?: number; headers?: Record<string, string>; id?: string } = {},
  ) {
    super(more.code ?? RPC.invalidRequest, words)
    this.status = status
    this.headers = more.headers ?? {}
    this.id = more.id ?? 'null'
  }
}

/** The refusal of a request for which the store, or the replica that owns it, could not be reached. */
export const notRun = (error: unknown): unknown =>
  error instanceof McpmoorError && !(error instanceof HttpError)
    ? new HttpError(503, `the request was not run: ${error.message}`, {
        code: RPC.internalError,
        headers: { 'retry-after': '1' },
      })
    : error

export function sendJson(
  response: ServerResponse,
  status: number,
  text: string,
  headers?: Record<string, string>,
): void {
  response.writeHead(status, {
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(text),
    ...headers,
  })
  response.end(text)
}

export function refuse(response: ServerResponse, error: unknown): void {
  const failure = error instanceof HttpError ? error : new HttpError(500, 'Internal error', { code: RPC.internalError })
  if (response.headersSent) response.destroy()
  else sendJson(response, failure.status, errorText(failure.id, failure), failure.headers)
}
