import type { Message, RequestId, SendOptions, Transport, TransportError, TransportEvents } from '@mcpmoor/protocol'
import { SESSION_REVISIONS } from '@mcpmoor/protocol/internal'
import { type RawJson, scalarText } from '@mcpmoor/raw-json'
import { parse } from '../deliver.ts'
import { FAULTS } from '../faults.ts'
import type { HttpResponse } from '../http/exchange.ts'
import { deliverRepaired } from '../repair.ts'
import { alreadyClosed } from '../sending.ts'
import { isAnswer, readAnswerStream } from './answer-stream.ts'
import type { Channel, ChannelRequest } from './channel.ts'
import { checkedHeaders } from './headers.ts'
import { type Cursor, EVENT_STREAM, holdsMessages, streamHeaders } from './event-stream.ts'
import { openNotificationStream } from './notification-stream.ts'
import { bodyExcerpt, isSuccess, wordsIn } from './refusal.ts'
import { answerInFailure, hasEffects, type Refused } from './resending.ts'

const POST_HEADERS = { 'content-type': 'application/json', accept: `application/json, ${EVENT_STREAM}` }
/** How long closing waits for the server to hear that the session is over. */
const DELETE_WAIT_MS = 1000
/** How long a 202 may be followed by nothing, from a server that has never answered on its GET stream. */
const ACCEPTED_WAIT_MS = 2000

const isInitialize = (text: string) => text.includes('"initialize"') && parse(text)?.value.method === 'initialize'

/** Streamable HTTP. `initialize` starts a session; without one, each request stands alone as in revision 2026-07-28. */
export function streamableHttp(channel: Channel, events: TransportEvents): Transport {
  const { firstByteMs, secrets, life } = channel
  const inFlight = new Set<AbortController>()
  /** The requests in flight that the GET stream has not answered, each with whoever waits for that. */
  const awaited = new Map<string, ((answered: boolean) => void) | undefined>()
  let streamEnded = false
  let answersOnStream = false
  let session: ChannelRequest['session']
  let versionHeader: Record<string, string> | undefined
  let listening: Promise<void> | undefined
  let lost: TransportError | undefined
  let closing: Promise<void> | undefined

  const emit = (message: RawJson<Message>, during?: RequestId) => life.aborted || events.message(message, during)
  const get = (cursor: Cursor, signal?: AbortSignal) =>
    channel.request({ method: 'GET', headers: { ...versionHeader, ...streamHeaders(cursor) }, session, signal })

  async function post(text: string, options: SendOptions, signal: AbortSignal): Promise<void> {
    const { id, headers: extra } = options
    const starting = isInitialize(text)
    if (starting) session = versionHeader = undefined
    const version = versionHeader
    const headers = { ...POST_HEADERS, ...version, ...(extra && checkedHeaders(extra, 'the request')) }
    const request: ChannelRequest = { method: 'POST', headers, body: text, session, signal, firstByteMs }
    const reply = await channel.request(request)
    if (!isSuccess(reply)) {
      const refused = await withBody(reply)
      if (changesVersion(refused, version) && !hasEffects(text)) return post(text, options, signal)
      const check = (ping: string) =>
        channel.request({ ...request, headers: { ...POST_HEADERS, ...versionHeader }, body: ping }).then(withBody)
      return void emit(await answerInFailure(channel, refused, { text, id, post: request.session && check }), id)
    }
    const issued = starting && reply.header('mcp-session-id')
    if (issued) session = { id: issued, origin: reply.url.origin }
    if (session) secrets.add(session.id)
    if (id === undefined) return reply.discard()

    const resume = starting || versionHeader ? (cursor: Cursor) => get(cursor, signal) : undefined
    const reader = { id, take: (message: RawJson<Message>) => emit(message, id), resume, signal, report: events.fault }
    await readAnswerStream(channel, reply, reader).catch(async (error: unknown) => {
      if (reply.status !== 202 || !version || !(await answeredElsewhere(id, signal))) throw error
      events.fault?.(FAULTS.answerElsewhere)
    })
  }

  const withBody = async (reply: HttpResponse): Promise<Refused> => ({
    reply,
    body: await bodyExcerpt(reply, channel.clock),
  })

  /** Some servers agree to a revision and then refuse it as a header. They get one that they name, and failing that none. */
  function changesVersion({ reply, body }: Refused, sent: typeof versionHeader): boolean {
    const revision = sent?.['mcp-protocol-version']
    if (!revision || reply.status !== 400 || !/protocol.?version/i.test(wordsIn(body))) return false
    const named = SESSION_REVISIONS.find((other) => other < revision && body.includes(other))
    events.fault?.(FAULTS.versionHeader)
    if (versionHeader === sent) versionHeader = named ? { 'mcp-protocol-version': named } : {}
    return true
  }

  /** After a 202, some servers answer on the GET stream. */
  function answeredElsewhere(id: RequestId, signal: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      if (!awaited.has(String(id)) || signal.aborted || streamEnded) return resolve(!awaited.has(String(id)))
      awaited.set(String(id), resolve)
      signal.addEventListener('abort', () => resolve(false))
      if (!answersOnStream)
        channel.clock.after(ACCEPTED_WAIT_MS, () => answersOnStream || resolve(false), { background: true })
      void startListening()
    })
  }

  function heard(message: RawJson<Message>) {
    emit(message)
    if (!isAnswer(message.value)) return
    const id = scalarText(message.value.id)
    awaited.get(id)?.(true)
    if (awaited.delete(id)) answersOnStream = true
  }

  const startListening = () =>
    (listening ??= openNotificationStream(channel, {
      inSession: session !== undefined,
      open: (cursor) => get(cursor),
      take: (type, data) => void (holdsMessages(type) && deliverRepaired(data, heard, events.fault)),
      lost(error) {
        lost = error
        reportLoss()
      },
      ended() {
        streamEnded = true
        for (const settle of awaited.values()) settle?.(false)
      },
    }))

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
      if (options.id !== undefined) awaited.set(String(options.id), undefined)
      try {
        await post(text, options, request.signal)
      } finally {
        options.signal?.removeEventListener('abort', giveUp)
        inFlight.delete(request)
        awaited.delete(String(options.id))
        // The caller hears of its own failure first, which may say that it is safe to try again.
        if (lost) setImmediate(reportLoss)
      }
    },
    negotiated: (revision) => void (versionHeader = { 'mcp-protocol-version': revision }),
    listen: startListening,
    pause: () => channel.throttle.pause(),
    resume: () => channel.throttle.resume(),
    close: () => (closing ??= close()),
  }
}
