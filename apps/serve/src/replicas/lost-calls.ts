import { randomUUID } from 'node:crypto'
import type { ServerResponse } from 'node:http'
import { errorText, RPC, RpcError } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import { STREAM_HEADERS } from '../http/stream.ts'

/** The id of the last event of a stream whose replica is gone. */
const LAST_EVENT = 'lost_0'
const MAX_KEY_LENGTH = 2000

export const lostCall = (): RpcError =>
  new RpcError(
    RPC.internalError,
    'the replica of the gateway that had this request is gone; the request may have run, so it was not sent again',
  )

/** Ends an event stream with an error for each of these requests. `ids` are as the client wrote them. */
export function failRequests(response: ServerResponse, ids: string[], resumable: boolean): void {
  if (!response.headersSent) response.writeHead(200, STREAM_HEADERS)
  const head = `event: message\n${resumable ? `id: ${LAST_EVENT}\n` : ''}`
  response.end(ids.map((id) => `${head}data: ${errorText(id, lostCall())}\n\n`).join(''))
}

/** The first part of a stream's event ids. It names the stream's requests, so that any replica can fail them. */
export function streamKey(requests: string[] | undefined): string {
  if (!requests) return randomUUID()
  const ids = Buffer.from(`[${requests.join()}]`).toString('base64url')
  return `${randomUUID()}.${ids.length > MAX_KEY_LENGTH ? '' : ids}`
}

/**
 * Answers a client that resumes a stream which no replica has any more, and which would otherwise wait for ever.
 * Says false for a stream that had no requests.
 */
export function answerLostStream(eventId: string, response: ServerResponse): boolean {
  const encoded = /\.([\w-]*)_\d+$/.exec(eventId)?.[1]
  if (encoded === undefined && eventId !== LAST_EVENT) return false
  let ids: RawJson[] = []
  try {
    ids = RawJson.parse(Buffer.from(encoded ?? '', 'base64url').toString()).items()
  } catch {
    // It names none.
  }
  ids = ids.filter(({ value }) => typeof value === 'string' || typeof value === 'number')
  // This status tells a client not to come again.
  if (ids.length === 0) response.writeHead(204).end()
  else
    failRequests(
      response,
      ids.map(({ text }) => text),
      true,
    )
  return true
}
