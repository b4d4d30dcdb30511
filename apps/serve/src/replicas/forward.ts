import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http'
import { Transform } from 'node:stream'
import { attempt } from '@mcpmoor/diagnostics'
import { errorText, type Message } from '@mcpmoor/protocol'
import { RawJson, scalarText } from '@mcpmoor/raw-json'
import { idOf, isRequest, parseMessages } from '../http/body.ts'
import { sendJson } from '../http/http-error.ts'
import { answerIn, failRequests, followRequests, lostCall } from './lost-calls.ts'
import { type Miss, NOT_OWNER, type Peer } from './peer.ts'

/** These concern one connection only. */
const HOP_BY_HOP = ['connection', 'keep-alive', 'transfer-encoding', 'te', 'trailer', 'upgrade', 'expect']
/** Requests that change nothing, so that a second replica may be asked. */
const REPEATABLE = /^(initialize|ping|server\/discover|.*\/list)$/
const EVENT_END = '\n\n'

export interface Forwarded {
  request: IncomingMessage
  response: ServerResponse
  body: string | undefined
  /** More headers, for the peer. */
  headers: IncomingHttpHeaders
  /** Hears of each request that we fail because the peer is gone. */
  onLost: (message: RawJson<Message>) => void
}

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  const kept = { ...headers }
  for (const name of HOP_BY_HOP) Reflect.deleteProperty(kept, name)
  return kept
}

/** The body is parsed only when something has gone wrong. */
function requestsIn(body: string | undefined): RawJson<Message>[] {
  return body === undefined ? [] : (attempt(() => parseMessages(body))?.messages.filter(isRequest) ?? [])
}

/** Passes on only whole events, so that an error can follow when the stream breaks. */
function wholeEvents(onLine: ((line: string) => void) | undefined): Transform {
  let partial: Buffer[] = []
  return new Transform({
    transform(chunk: Buffer, _, done) {
      const straddles = chunk[0] === 10 && partial.at(-1)?.at(-1) === 10
      const last = chunk.lastIndexOf(EVENT_END)
      const end = last >= 0 ? last + EVENT_END.length : straddles ? 1 : 0
      if (end === 0) return (partial.push(chunk), done())
      const events = Buffer.concat([...partial, chunk.subarray(0, end)])
      partial = end < chunk.length ? [chunk.subarray(end)] : []
      if (onLine) events.toString().split('\n').forEach(onLine)
      done(null, events)
    },
  })
}

/** Works out from the lines of an event stream which requests it has yet to answer. */
function requestsOnStream({ url = '' }: IncomingMessage, body: string | undefined) {
  if (/^[^?]*\/sse\/?(\?|$)/.test(url)) {
    const open = new Set<string>()
    return {
      onLine: (line: string) => followRequests(open, line),
      unanswered: () => [...open].map((id) => RawJson.parse<Message>(`{"id":${id}}`)),
    }
  }
  const answered = new Set<string | undefined>()
  return {
    onLine: body === undefined ? undefined : (line: string) => answered.add(answerIn(line)),
    unanswered: () => requestsIn(body).filter((sent) => !answered.has(idOf(sent))),
  }
}

function relay({ request, response, body, onLost }: Forwarded, answer: IncomingMessage): void {
  response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers))
  if (answer.headers['content-type'] !== 'text/event-stream') {
    answer.on('error', () => response.destroy()).pipe(response)
    return
  }
  const { onLine, unanswered } = requestsOnStream(request, body)
  const events = wholeEvents(onLine)
  let broken = false
  answer.on('error', () => ((broken = true), events.end())).pipe(events)
  events.pipe(response, { end: false })
  events.on('end', () => {
    // If the client has hung up, it was we who broke the stream.
    const open = broken && !response.destroyed ? unanswered() : []
    open.forEach(onLost)
    failRequests(response, open.map(idOf), 'mcp-session-id' in request.headers)
  })
}

/** Sends a client's request to a peer, and its answer back. Resolves once that has begun, or to why nothing was done. */
export function forward(peer: Peer, forwarded: Forwarded): Promise<Miss | void> {
  const { request, response, body, onLost } = forwarded
  if (response.destroyed) return Promise.resolve()
  const length = String(Buffer.byteLength(body ?? ''))
  const headers = { ...endToEnd(request.headers), ...forwarded.headers, 'content-length': length }
  const { request: outgoing, missed } = peer.request(request.method ?? 'GET', '/', headers)
  // The owner has to see a client hang up.
  const hangUp = () => response.writableFinished || outgoing.destroy()
  response.on('close', hangUp)

  return new Promise((resolve) => {
    let answered = false
    const miss = (why: Miss) => (response.off('close', hangUp), resolve(why))
    outgoing.on('response', (answer) => {
      answered = true
      if (answer.statusCode !== NOT_OWNER) return (relay(forwarded, answer), resolve())
      answer.on('error', () => {}).resume()
      miss('not-owner')
    })
    outgoing.on('error', (error) => {
      if (answered || response.destroyed) return resolve()
      const requests = requestsIn(body)
      const repeatable = requests.every(({ value }) => REPEATABLE.test(scalarText(value.method)))
      const why = missed(error) ?? (repeatable ? 'unreachable' : undefined)
      if (why) return miss(why)
      requests.forEach(onLost)
      const [id = 'null', ...more] = requests.map(idOf)
      // In the old SSE transport, a client reads no answer from this response.
      if (/\/messages\/?(\?|$)/.test(request.url ?? '')) sendJson(response, 502, errorText(id, lostCall()))
      // With a status of 500 or above, a proxy might send the call again.
      else if (more.length === 0) sendJson(response, 200, errorText(id, lostCall()))
      else failRequests(response, [id, ...more], true)
      resolve()
    })
    outgoing.end(body)
  })
}
