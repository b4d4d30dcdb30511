import { type Message, type RequestId, TransportError } from '@mcpmoor/protocol'
import { FAULTS as SESSION_FAULTS, sleep } from '@mcpmoor/protocol/internal'
import { type RawJson, scalarText } from '@mcpmoor/raw-json'
import { FAULTS } from '../faults.ts'
import type { HttpResponse } from '../http/exchange.ts'
import { deliverRepaired, type Report } from '../repair.ts'
import type { Channel } from './channel.ts'
import { type Cursor, holdsMessages, isEventStream, readEvents } from './event-stream.ts'
import { wordsIn } from './refusal.ts'

/** A server should end the stream after the answer. One that does not would cost a socket for every call. */
const LINGER_MS = 1000
/** How often in a row a stream is taken up again in vain, and the first wait when its server names none. */
const [MAX_FRUITLESS_RESUMES, RESUME_DELAY_MS] = [3, 250]
/** How long the real answer may still follow an error with no id, and one with some other id. */
const [NO_ID_GRACE_MS, OTHER_ID_GRACE_MS] = [250, 3000]
const MIN_RETRY_MS = 10
const MAX_QUOTED_LENGTH = 64 * 1024

interface Reader {
  id: RequestId
  take(message: RawJson<Message>): void
  /** Absent where streams cannot be resumed. */
  resume?: (cursor: Cursor) => Promise<HttpResponse>
  signal: AbortSignal
  report?: Report
}

export const isAnswer = ({ method, result, error }: Message) =>
  method === undefined && (result !== undefined || Boolean(error))

const isJson = (reply: HttpResponse) => /^application\/json/i.test(reply.header('content-type') ?? '')

function noAnswer({ status }: HttpResponse): TransportError {
  const what =
    status === 202 ? 'the server accepted the request, but sent no answer' : 'the response ended with no answer'
  return new TransportError('dropped', `HTTP ${status}: ${what}`, { status })
}

/** Reads the response to a request up to its answer. An event stream is taken up again with `Last-Event-ID` when it is cut. */
export async function readAnswerStream(channel: Channel, first: HttpResponse, reader: Reader): Promise<void> {
  const { clock, throttle } = channel
  const cursor: Cursor = {}
  let answered = false
  /** A body that is neither events nor our answer. */
  let foreign = ''
  /** From an `error` event that holds no JSON-RPC. */
  let reported: TransportError | undefined

  async function read(reply: HttpResponse): Promise<TransportError | undefined> {
    let stopTimer: (() => void) | undefined
    /** An error that does not name the request. It is the answer if no other comes. */
    let unaddressed: RawJson<Message> | undefined

    function receive(message: RawJson<Message>) {
      const { id, error } = message.value
      if (answered || !isAnswer(message.value)) return reader.take(message)
      if (error && scalarText(id) !== String(reader.id)) {
        unaddressed ??= message
        stopTimer ??= clock.after((id ?? null) === null ? NO_ID_GRACE_MS : OTHER_ID_GRACE_MS, () => reply.discard())
      } else if (scalarText(id ?? reader.id) === String(reader.id)) {
        stopTimer?.()
        stopTimer = clock.after(LINGER_MS, () => {
          reader.report?.(FAULTS.openStream)
          reply.discard()
        })
        answer(message)
      } else reader.take(message)
    }

    function take(type: string, data: string) {
      if (type === 'body' && first.status !== 202) foreign = data
      if (holdsMessages(type)) deliverRepaired(data, receive, reader.report)
      if (answered && !(type === 'body' ? isJson(reply) : isEventStream(reply))) reader.report?.(FAULTS.contentType)
      if (type === 'error' && data.trim() && !answered && !unaddressed) {
        // The server has given up on this request, and may leave the stream open all the same.
        const words = channel.secrets.quote(wordsIn(data.slice(0, MAX_QUOTED_LENGTH)))
        reported ??= new TransportError('http', `the response reported an error: ${words}`)
        reply.discard()
      }
    }

    const broken = await readEvents(reply, throttle, take, cursor).then(
      () => undefined,
      (error: TransportError) => error,
    )
    stopTimer?.()
    if (unaddressed && !answered) answer(unaddressed)
    return reported ?? broken
  }

  function answer(message: RawJson<Message>) {
    answered = true
    if (message.value.id !== reader.id) reader.report?.(SESSION_FAULTS.changedId)
    reader.take(message.value.id === reader.id ? message : message.with({ id: reader.id }))
  }

  let broken = await read(first)
  for (let fruitless = 0; !answered;) {
    const { lastEventId, retryMs } = cursor
    const hopeless =
      fruitless >= MAX_FRUITLESS_RESUMES || (broken && broken.failure !== 'dropped') || reader.signal.aborted
    if (!lastEventId || !reader.resume || hopeless) {
      throw (
        broken ?? (foreign.trim() ? await channel.refusal(first, foreign.slice(0, MAX_QUOTED_LENGTH)) : noAnswer(first))
      )
    }
    await sleep(clock, Math.max(retryMs ?? RESUME_DELAY_MS * 2 ** fruitless, MIN_RETRY_MS), reader.signal)
    const reply = await reader.resume(cursor).catch((error: TransportError) => error)
    if (reply instanceof TransportError || !isEventStream(reply)) {
      const { message, details } = reply instanceof TransportError ? reply : await channel.refusal(reply)
      // Whatever is wrong with this GET, the request itself did arrive and may have run.
      broken = new TransportError('dropped', `${message} (while resuming a response that was cut off)`)
      fruitless = details.status && details.status < 500 && details.status !== 409 ? Infinity : fruitless + 1
    } else {
      broken = await read(reply)
      const polling = !broken && cursor.retryMs !== undefined
      fruitless = polling || cursor.lastEventId !== lastEventId ? 0 : fruitless + 1
    }
  }
}
