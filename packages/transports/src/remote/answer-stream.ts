import { sleep, TransportError } from '@mcpmoor/protocol'
import type { Reply } from '../http/exchange.ts'
import type { Channel } from './channel.ts'
import { type Cursor, holdsMessages, isEventStream, readEvents } from './event-stream.ts'

/** A server should end the stream after the answer. One that does not would cost a socket for every call. */
const LINGER_MS = 1000
/** How often in a row a stream is taken up again in vain, and the first wait when its server names none. */
const [MAX_FRUITLESS_RESUMES, RESUME_DELAY_MS] = [3, 250]
const MIN_RETRY_MS = 10

interface Reader {
  /** Delivers an event's data, and says whether the answer has come by now. */
  take(data: string): boolean
  /** Absent where streams cannot be resumed. */
  resume?: (cursor: Cursor) => Promise<Reply>
  signal: AbortSignal
}

export function noAnswer({ status }: Reply): TransportError {
  const what =
    status === 202 ? 'the server accepted the request, but sent no answer' : 'the response ended with no answer'
  return new TransportError('dropped', `HTTP ${status}: ${what}`, { status })
}

/** Reads the response to a request up to its answer. An event stream is taken up again with `Last-Event-ID` when it is cut. */
export async function readAnswerStream(channel: Channel, first: Reply, reader: Reader): Promise<void> {
  const { clock, throttle } = channel
  const cursor: Cursor = {}
  let answered = false
  let foreign = false

  async function read(reply: Reply): Promise<TransportError | undefined> {
    let stopTimer: (() => void) | undefined
    const take = (type: string, data: string) => {
      foreign ||= type === 'body' && data.trim() !== '' && first.status !== 202
      if (holdsMessages(type) && (answered = reader.take(data)))
        stopTimer ??= clock.after(LINGER_MS, () => reply.discard())
    }
    return readEvents(reply, throttle, take, cursor)
      .then(
        () => undefined,
        (error: TransportError) => error,
      )
      .finally(() => stopTimer?.())
  }

  let broken = await read(first)
  for (let fruitless = 0; !answered;) {
    const { lastEventId, retryMs } = cursor
    const hopeless =
      fruitless >= MAX_FRUITLESS_RESUMES || (broken && broken.failure !== 'dropped') || reader.signal.aborted
    if (!lastEventId || !reader.resume || hopeless) {
      throw broken ?? (foreign ? await channel.refusal(first, '') : noAnswer(first))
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
