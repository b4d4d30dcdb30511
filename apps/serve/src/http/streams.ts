import type { ServerResponse } from 'node:http'
import type { Clock } from '@mcpmoor/protocol'
import { HttpError } from './http-error.ts'
import type { ResponseBudget } from './response-budget.ts'
import { Stream, type StreamGroup, type StreamOptions } from './stream.ts'

/** A client with this much unread gets no new requests taken. */
const SLOW_BYTES = 64 * 1024 * 1024
const MAX_OPEN_RESPONSES = 10_000

/** The responses of one client. */
export class Streams implements StreamGroup {
  readonly budget: ResponseBudget
  readonly clock: Clock
  readonly open = new Set<Stream>()
  readonly kept = new Map<string, Stream>()
  backlog = 0

  constructor(budget: ResponseBudget, clock: Clock) {
    this.clock = clock
    this.budget = budget
  }

  add(response: ServerResponse, options: StreamOptions): Stream {
    return new Stream(this, response, options)
  }

  /** Goes on with the stream that this event was on. Another client's event is as unknown as one that never was. */
  resume(eventId: string, response: ServerResponse): Stream | undefined {
    const [, key = '', number] = /^(.+)_(\d+)$/.exec(eventId) ?? []
    const stream = this.kept.get(key)
    stream?.resume(response, Number(number))
    return stream
  }

  checkKeepingUp(): void {
    if (this.open.size >= MAX_OPEN_RESPONSES)
      throw new HttpError(429, `${MAX_OPEN_RESPONSES} requests are in flight`, { headers: { 'retry-after': '1' } })
    if (this.backlog > SLOW_BYTES)
      throw new HttpError(429, 'earlier answers have not been read', { headers: { 'retry-after': '1' } })
  }

  sweep(): void {
    for (const stream of this.open) stream.keepAlive()
    for (const stream of this.kept.values()) stream.age()
  }

  close(): void {
    for (const stream of [...this.open, ...this.kept.values()]) stream.close()
  }
}
