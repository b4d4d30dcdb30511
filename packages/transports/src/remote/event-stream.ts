import { TransportError } from '@mcpmoor/protocol'
import { isTooDense, MAX_MESSAGE_BYTES } from '@mcpmoor/protocol/internal'
import type { HttpResponse } from '../http/exchange.ts'
import type { ReadThrottle } from '../http/read-throttle.ts'
import { MESSAGES_PER_TURN, tooDense, tooLarge } from '../limits.ts'
import { quietTimer } from '../quiet-timer.ts'
import { isComplete } from '../repair.ts'
import { lineReader } from '../stdio/line-reader.ts'

export const EVENT_STREAM = 'text/event-stream'
const CARRIAGE_RETURN = 0x0d
const LINE_STARTS = [':', 'data:', 'event:', 'id:', 'retry:']

/** Where a stream had got to, and how long its server wants us to wait before coming back. */
export interface Cursor {
  lastEventId?: string
  retryMs?: number
}

type Take = (type: string, data: string) => void

interface BodyParser {
  /** Says how many lines the chunk ended. */
  push(chunk: Buffer): number
  /** The size of what is not yet handed on. */
  restBytes(): number
  /** Hands that on if it is whole, and lacks only its ending. */
  flush(): void
  end(): void
}

export const isEventStream = (reply: HttpResponse) =>
  reply.status === 200 && reply.header('content-type')?.toLowerCase().startsWith(EVENT_STREAM) === true

/** The headers that open a stream, or take it up again. */
export function streamHeaders({ lastEventId }: Cursor = {}): Record<string, string> {
  // The standard sends the id as UTF-8, and undici writes headers as Latin-1.
  return { accept: EVENT_STREAM, ...(lastEventId && { 'last-event-id': Buffer.from(lastEventId).toString('latin1') }) }
}

/** The WHATWG format. eventsource-parser neither shows an unfinished event nor keeps an id that comes with no data. */
function eventParser(take: Take, cursor: Cursor): BodyParser {
  let event: { type?: string; id?: string; data?: string } = {}
  let afterReturn = false

  function dispatch() {
    const { type, id, data } = event
    event = {}
    cursor.lastEventId = id ?? cursor.lastEventId
    if (data !== undefined) take(type || 'message', data)
  }

  function read(line: string, into = event) {
    if (line === '') return dispatch()
    const [head = '', field] = /^\uFEFF?(data|event|id|retry)(?:: ?|$)/.exec(line) ?? []
    const value = line.slice(head.length)
    if (field === 'data') into.data = into.data === undefined ? value : `${into.data}\n${value}`
    else if (field === 'event') into.type = value
    else if (field === 'id' && !value.includes('\0')) into.id = value
    else if (field === 'retry' && into === event && /^\d+$/.test(value)) cursor.retryMs = Number(value)
    if ((into.data?.length ?? 0) > MAX_MESSAGE_BYTES) throw tooLarge()
  }

  const lines = lineReader(MAX_MESSAGE_BYTES, read, () => {
    throw tooLarge()
  })

  function flush() {
    const rest = lines.rest()
    const last = { ...event }
    if (rest.startsWith('data:') || rest.startsWith('\uFEFFdata:')) read(rest, last)
    else if (rest) return
    if (last.type === 'endpoint' ? rest || !last.data : !isComplete(last.data ?? '')) return
    lines.end()
    dispatch()
  }

  return {
    push(chunk) {
      if (!afterReturn && !chunk.includes(CARRIAGE_RETURN)) return lines.push(chunk)
      const text = chunk.toString('latin1')
      const fresh = afterReturn && text[0] === '\n' ? text.slice(1) : text
      afterReturn = text.endsWith('\r')
      return lines.push(Buffer.from(fresh.replace(/\r\n?/g, '\n'), 'latin1'))
    },
    restBytes: () => lines.restBytes() + (event.data?.length ?? 0),
    flush,
    end: flush,
  }
}

function jsonParser(take: Take, announced: number): BodyParser {
  let chunks: Buffer[] = []
  let size = 0

  function hand(wanted: (text: string) => boolean) {
    const text = Buffer.concat(chunks, size).toString()
    if (!wanted(text)) return
    chunks = []
    size = 0
    take('body', text)
  }

  return {
    push(chunk) {
      if (Math.max(announced, (size += chunk.length)) > MAX_MESSAGE_BYTES) throw tooLarge()
      chunks.push(chunk)
      return 0
    },
    restBytes: () => size,
    flush: () => hand(isComplete),
    end: () => hand(() => true),
  }
}

/** Servers mislabel both forms, so the first signs decide. There is no parser while only blanks have come. */
function parserFor(start: Buffer, reply: HttpResponse, take: Take, cursor: Cursor): BodyParser | undefined {
  const signs = /[^\s\xef\xbb\xbf].{0,5}/s.exec(start.toString('latin1'))?.[0]
  if (signs === undefined) return undefined
  const hasField = LINE_STARTS.some((field) => signs.startsWith(field) || field.startsWith(signs))
  const events = hasField || (isEventStream(reply) && !/^[{[]/.test(signs))
  return events ? eventParser(take, cursor) : jsonParser(take, Number(reply.header('content-length') ?? 0))
}

/** Reads server-sent events until the response ends. A body that is no event stream is one event of type `body`. */
export async function readEvents(
  reply: HttpResponse,
  throttle: ReadThrottle,
  take: Take,
  cursor: Cursor = {},
): Promise<void> {
  let parser: BodyParser | undefined
  let blanks: Buffer = Buffer.alloc(0)
  let failure: Error | undefined

  function checked(type: string, data: string) {
    if (isTooDense(data)) throw tooDense()
    take(type, data)
  }

  const unended = quietTimer(() => {
    try {
      if (throttle.blocked) throttle.onOpen(() => unended.restart(0))
      else parser?.flush()
    } catch (error) {
      failure = error as Error
      reply.discard()
    }
  })

  function push(chunk: Buffer) {
    if (chunk.length === 0) return
    const bytes = blanks.length > 0 ? Buffer.concat([blanks, chunk]) : chunk
    parser ??= parserFor(bytes, reply, checked, cursor)
    // Only the start of a byte-order mark has to be kept.
    blanks = bytes.subarray(parser ? bytes.length : -3)
    if (!parser) return
    if (parser.push(bytes) > MESSAGES_PER_TURN) throttle.yieldTurn()
    if (parser.restBytes() > 0) unended.restart(parser.restBytes())
    else unended.stop()
  }

  await reply.read(push, throttle).catch((error: Error) => (failure ??= error))
  unended.stop()
  if (!failure) return parser?.end()
  if (failure instanceof TransportError && failure.failure === 'dropped') parser?.flush()
  throw failure
}

/** Whether an event of this type holds JSON-RPC. */
export const holdsMessages = (type: string): boolean => type === 'message' || type === 'body' || type === 'error'
