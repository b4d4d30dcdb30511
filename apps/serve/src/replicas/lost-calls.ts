import { randomUUID } from 'node:crypto'
import type { ServerResponse } from 'node:http'
import { attempt, McpmoorError } from '@mcpmoor/diagnostics'
import type { Observer, Principal } from '@mcpmoor/host'
import { errorText, type Message, RPC, RpcError } from '@mcpmoor/protocol'
import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'
import { idOf, isRequest } from '../http/body.ts'
import { STREAM_HEADERS } from '../http/stream.ts'
import { observeFailure } from '../methods/observe-request.ts'
import { clientIn } from '../protocol-versions.ts'

/** The id of the last event of a stream whose replica is gone. */
const LAST_EVENT = 'lost_0'
const MAX_KEY_LENGTH = 2000

export const lostCall = (): RpcError =>
  new RpcError(
    RPC.internalError,
    'the replica of the gateway that had this request is gone; the request may have run, so it was not sent again',
  )

/**
 * Tells the observers of a request that has died, in place of its replica. A tool has the name that the client used. Of a
 * request that was not forwarded, only the `id` is known.
 */
export function reportLoss(
  observers: Observer[] | undefined,
  request: RawJson<Message>,
  principal: Principal | undefined,
  client = clientIn(request.value),
): void {
  const [id, method] = [scalarText(request.value.id), scalarText(request.value.method)]
  const given = request.get('params')
  const outer = given && isObject(given.value) ? given : RawJson.from({})
  const wrapped = method === 'tools/call' && /^call_(readonly_)?tool$/.test(scalarText(outer.get('name')?.value))
  const inner = wrapped ? outer.get('arguments') : undefined
  const params = (inner && isObject(inner.value) ? inner : outer) as RawJson<Record<string, unknown>>
  const name = scalarText(params.value.name ?? params.value.uri ?? params.value.taskId) || undefined
  const error = new McpmoorError('connection-lost', lostCall().message)
  observeFailure(observers, { id, method, name, params, principal, client, peer: { transport: 'http' } }, error)
}

/** Ends an event stream with an error for each of these requests. `ids` are as the client wrote them. */
export function failRequests(response: ServerResponse, ids: string[], resumable: boolean): void {
  if (!response.headersSent) response.writeHead(200, STREAM_HEADERS)
  const head = `event: message\n${resumable ? `id: ${LAST_EVENT}\n` : ''}`
  response.end(ids.map((id) => `${head}data: ${errorText(id, lostCall())}\n\n`).join(''))
}

/**
 * In the old SSE transport all answers come on one stream, and the replica that relays it may see none of the requests.
 * So the owner says in a comment on that stream when a request begins, and when one is cancelled and gets no answer.
 */
export function commentOn(message: RawJson<Message>): string | undefined {
  if (isRequest(message)) return `began ${idOf(message)}`
  const cancelled = message.value.method === 'notifications/cancelled' && message.get('params')?.get('requestId')
  return cancelled ? `cancelled ${cancelled.text}` : undefined
}

/** Takes one line of such a stream, and keeps in `open` the ids of the requests that await their answer. */
export function followRequests(open: Set<string>, line: string): void {
  const [, event, id = ''] = /^: (began|cancelled) (.+)$/s.exec(line) ?? []
  if (event === 'began') open.add(id)
  else open.delete(answerIn(line) ?? id)
}

/** The id of the request that this line of an event stream answers, if any. */
export function answerIn(line: string): string | undefined {
  const message = line.startsWith('data: {') && RawJson.parse<Message>(line.slice('data: '.length))
  return message && message.value.method === undefined ? idOf(message) : undefined
}

/** The first part of a stream's event ids. It names the stream's requests, so that any replica can fail them. */
export function streamKey(requests: string[] | undefined): string {
  if (!requests) return randomUUID()
  const ids = Buffer.from(`[${requests.join()}]`).toString('base64url')
  return `${randomUUID()}.${ids.length > MAX_KEY_LENGTH ? '' : ids}`
}

/**
 * Answers a client that resumes a stream which no replica has any more, and which would otherwise wait for ever.
 * Gives the ids of the requests that it has failed, or `undefined` for a stream that had none.
 */
export function answerLostStream(eventId: string, response: ServerResponse): string[] | undefined {
  const encoded = /\.([\w-]*)_\d+$/.exec(eventId)?.[1]
  if (encoded === undefined && eventId !== LAST_EVENT) return undefined
  const named = attempt(() => RawJson.parse(Buffer.from(encoded ?? '', 'base64url').toString()))?.items() ?? []
  const ids = named.filter(({ value }) => ['string', 'number'].includes(typeof value)).map(({ text }) => text)
  // This status tells a client not to come again.
  if (ids.length === 0) response.writeHead(204).end()
  else failRequests(response, ids, true)
  return ids
}
