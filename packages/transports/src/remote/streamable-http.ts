import {
  isTooDense,
  MAX_MESSAGE_BYTES,
  type Message,
  type RequestId,
  type SendOptions,
  type Transport,
  type TransportError,
  type TransportEvents,
} from '@mcpmoor/protocol'
import { isObject, type RawJson, scalarText } from '@mcpmoor/raw-json'
import { deliver, tooDense, tooLarge } from '../deliver.ts'
import type { Reply } from '../http/exchange.ts'
import { alreadyClosed } from '../sending.ts'
import { noAnswer, readAnswerStream } from './answer-stream.ts'
import type { Channel, ChannelRequest } from './channel.ts'
import { type Cursor, EVENT_STREAM, isEventStream, streamHeaders } from './event-stream.ts'
import { checkedHeaders } from './headers.ts'
import { listen } from './notification-stream.ts'
import { excerpt, isSuccess, retryAfterMs } from './refusal.ts'
import { sessionExpiry } from './session-expiry.ts'

const POST_HEADERS = { 'content-type': 'application/json', accept: `application/json, ${EVENT_STREAM}` }
/** How long closing waits for the server to hear that the session is over. */
const DELETE_WAIT_MS = 1000
/** Header mismatch, missing capability and unsupported version, which a server may send before it has read the id. */
const MODERN_REFUSALS = [-32020, -32021, -32022]

function isInitialize(text: string): boolean {
  let found = false
  if (text.includes('"initialize"')) deliver(text, ({ value }) => (found = value.method === 'initialize'))
  return found
}

/** Some servers send a numeric id back as a string, and an error may carry none. */
const answers = ({ id, method, result, error }: Message, asked: RequestId) =>
  method === undefined && (result !== undefined || Boolean(error)) && scalarText(id ?? asked) === String(asked)

/** The JSON-RPC error in the body of a failed response, when it is addressed to our request. */
function errorAnswer(body: string, asked: RequestId | undefined): RawJson<Message> | undefined {
  let found: RawJson<Message> | undefined
  deliver(body, (message) => {
    const { id, error } = message.value
    if (asked === undefined || !isObject(error) || !answers(message.value, asked)) return
    if ((id !== undefined && id !== null) || MODERN_REFUSALS.includes(error.code)) found = message
  })
  return found
}

async function readWhole(channel: Channel, reply: Reply): Promise<string> {
  const chunks: Buffer[] = []
  const announced = Number(reply.header('content-length') ?? 0)
  let size = 0
  await reply.read((chunk) => {
    if (Math.max(announced, (size += chunk.length)) > MAX_MESSAGE_BYTES) throw tooLarge()
    chunks.push(chunk)
  }, channel.gate)
  return Buffer.concat(chunks, size).toString()
}

/** Streamable HTTP. `initialize` starts a session; without one, each request stands alone as in revision 2026-07-28. */
export function streamableHttp(channel: Channel, events: TransportEvents): Transport {
  const { firstByteMs, secrets, life } = channel
  const inFlight = new Set<AbortController>()
  let session: ChannelRequest['session']
  let versionHeader: Record<string, string> | undefined
  let listening: Promise<void> | undefined
  let lost: TransportError | undefined
  let closing: Promise<void> | undefined

  const emit = (message: RawJson<Message>, during?: RequestId) => life.aborted || events.message(message, during)
  const get = (cursor: Cursor, signal?: AbortSignal) =>
    channel.request({ method: 'GET', headers: { ...versionHeader, ...streamHeaders(cursor) }, session, signal })

  async function post(body: string, { id, headers: extra }: SendOptions, signal: AbortSignal): Promise<void> {
    const starting = isInitialize(body)
    if (starting) session = versionHeader = undefined
    const inSession = session !== undefined
    const headers = { ...POST_HEADERS, ...versionHeader, ...(extra && checkedHeaders(extra, 'the request')) }
    const reply = await channel.request({ method: 'POST', headers, body, session, signal, firstByteMs })
    if (!isSuccess(reply)) return refused(reply, id, inSession)
    const issued = starting && reply.header('mcp-session-id')
    if (issued) session = { id: issued, origin: reply.url.origin }
    if (session) secrets.add(session.id)
    if (id === undefined) return reply.discard()

    let answered = false
    const take = (text: string) => {
      deliver(text, (message) => {
        answered ||= answers(message.value, id)
        emit(message, id)
      })
      return answered
    }
    if (isEventStream(reply)) {
      const resume = starting || versionHeader ? (cursor: Cursor) => get(cursor, signal) : undefined
      return readAnswerStream(channel, reply, { take, resume, signal })
    }
    const text = await readWhole(channel, reply)
    if (isTooDense(text)) throw tooDense()
    if (!take(text)) throw text.trim() && reply.status !== 202 ? await channel.refusal(reply, '') : noAnswer(reply)
  }

  async function refused(reply: Reply, id: RequestId | undefined, inSession: boolean): Promise<void> {
    const body = await excerpt(reply, channel.clock)
    const answer = errorAnswer(body, id)
    const expiry = inSession && sessionExpiry(reply, body, secrets, answer?.value.error)
    if (expiry) throw expiry
    if (!answer || retryAfterMs(reply) !== undefined) throw await channel.refusal(reply, body)
    const error = answer.get('error')?.with({ message: secrets.mask(scalarText(answer.value.error?.message)) })
    emit(answer.with({ id, error }), id)
  }

  /** Calls in flight have connections of their own, and get to finish first. */
  function reportLoss() {
    if (!lost || closing || inFlight.size > 0) return
    closing = channel.close()
    events.closed(lost)
  }

  async function close(): Promise<void> {
    const patience = new AbortController()
    const stopTimer = channel.clock.after(DELETE_WAIT_MS, () => patience.abort())
    const closed = channel.close(
      session && { method: 'DELETE', headers: { ...versionHeader }, session, signal: patience.signal },
    )
    for (const request of inFlight) request.abort()
    await closed
    stopTimer()
  }

  return {
    exchanges: true,
    async send(text, options = {}) {
      if (closing) throw alreadyClosed()
      const request = new AbortController()
      const giveUp = () => request.abort()
      if (options.signal?.aborted) giveUp()
      options.signal?.addEventListener('abort', giveUp)
      inFlight.add(request)
      try {
        await post(text, options, request.signal)
      } finally {
        options.signal?.removeEventListener('abort', giveUp)
        inFlight.delete(request)
        // The caller hears of its own failure first, which may say that it is safe to try again.
        if (lost) setImmediate(reportLoss)
      }
    },
    negotiated: (revision) => void (versionHeader = { 'mcp-protocol-version': revision }),
    listen: () =>
      (listening ??= listen(channel, {
        inSession: session !== undefined,
        open: (cursor) => get(cursor),
        take: (type, data) => void (type === 'message' && deliver(data, emit)),
        lost(error) {
          lost = error
          reportLoss()
        },
      })),
    pause: () => channel.gate.pause(),
    resume: () => channel.gate.resume(),
    close: () => (closing ??= close()),
  }
}
