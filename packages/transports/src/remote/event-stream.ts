import { StringDecoder } from 'node:string_decoder'
import { isTooDense, MAX_MESSAGE_BYTES } from '@mcpmoor/protocol'
import { createParser } from 'eventsource-parser'
import { tooDense, tooLarge } from '../deliver.ts'
import type { Reply } from '../http/exchange.ts'
import type { Gate } from '../http/gate.ts'
import { MESSAGES_PER_TURN } from '../turns.ts'

export const EVENT_STREAM = 'text/event-stream'
const BYTE_ORDER_MARK = '\uFEFF'

/** Where a stream had got to, and how long its server wants us to wait before coming back. */
export interface Cursor {
  lastEventId?: string
  retryMs?: number
}

export const isEventStream = (reply: Reply) =>
  reply.status === 200 && reply.header('content-type')?.toLowerCase().startsWith(EVENT_STREAM) === true

/** The headers that open a stream, or take it up again. */
export function streamHeaders({ lastEventId }: Cursor = {}): Record<string, string> {
  // The standard sends the id as UTF-8, and undici writes headers as Latin-1.
  return { accept: EVENT_STREAM, ...(lastEventId && { 'last-event-id': Buffer.from(lastEventId).toString('latin1') }) }
}

/** Reads server-sent events until the response ends. */
export function readEvents(
  reply: Reply,
  gate: Gate,
  take: (type: string, data: string) => void,
  cursor: Cursor = {},
): Promise<void> {
  const decoder = new StringDecoder()
  let count = 0
  const counted = () => ++count > MESSAGES_PER_TURN && gate.yieldTurn()
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onEvent({ id, event = 'message', data }) {
      cursor.lastEventId = id ?? cursor.lastEventId
      if (isTooDense(data)) throw tooDense()
      take(event, data)
      counted()
    },
    onRetry: (ms) => void (cursor.retryMs = ms),
    onError(error) {
      if (error.type === 'max-buffer-size-exceeded') throw tooLarge()
      // The parser makes an Error of each line that it does not know, which costs more than a message does.
      counted()
    },
  })
  // The parser knows a byte-order mark only undecoded, and holds back a line that ends in CR until it sees what follows.
  let skipped: string | undefined = BYTE_ORDER_MARK
  return reply.read((chunk) => {
    const decoded = decoder.write(chunk)
    if (!decoded) return
    const text = decoded[0] === skipped ? decoded.slice(1) : decoded
    skipped = text.endsWith('\r') ? '\n' : undefined
    count = 0
    parser.feed(text + (skipped ?? ''))
  }, gate)
}
