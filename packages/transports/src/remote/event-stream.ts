import { StringDecoder } from 'node:string_decoder'
import { isTooDense, MAX_MESSAGE_BYTES } from '@mcpmoor/protocol'
import { createParser } from 'eventsource-parser'
import { tooDense, tooLarge } from '../deliver.ts'
import type { Reply } from '../http/exchange.ts'
import type { Gate } from '../http/gate.ts'
import { MESSAGES_PER_TURN } from '../turns.ts'

export const EVENT_STREAM = 'text/event-stream'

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
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onEvent({ id, event = 'message', data }) {
      cursor.lastEventId = id ?? cursor.lastEventId
      if (isTooDense(data)) throw tooDense()
      take(event, data)
      if (++count > MESSAGES_PER_TURN) gate.yieldTurn()
    },
    onRetry: (ms) => void (cursor.retryMs = ms),
    onError(error) {
      if (error.type === 'max-buffer-size-exceeded') throw tooLarge()
    },
  })
  return reply.read((chunk) => {
    count = 0
    parser.feed(decoder.write(chunk))
  }, gate)
}
