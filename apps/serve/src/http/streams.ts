import type { ServerResponse } from 'node:http'
import { RPC } from '@mcpmoor/protocol'
import { singleLine } from '@mcpmoor/raw-json'
import type { Reply } from '../peer.ts'
import { Refusal, sendJson } from './refusal.ts'

/** Progress and log messages are dropped for a stream that is this far behind. */
const DROP_BYTES = 1024 * 1024
/** A client with this much unread gets no new requests taken. */
const SLOW_BYTES = 64 * 1024 * 1024
/** A response that would add to this much unread is cut off. The servers are shared, so they cannot be paused for it. */
const STUCK_BYTES = 256 * 1024 * 1024
const MAX_OPEN_RESPONSES = 10_000

const STREAM_HEADERS = { 'content-type': 'text/event-stream', 'cache-control': 'no-cache', 'x-accel-buffering': 'no' }

/** The statuses that revision 2026-07-28 gives to these errors. */
const MODERN_STATUS = new Map<number | undefined, number>([
  [RPC.methodNotFound, 404],
  [RPC.unsupportedRevision, 400],
  [RPC.invalidRequest, 400],
])

/** The open responses of one client. */
export class Streams {
  readonly open = new Set<Stream>()
  /** Those that were written to and may not have drained. Most open responses only wait for their answer. */
  readonly written = new Set<Stream>()

  get backlog(): number {
    let bytes = 0
    for (const stream of this.written) {
      const { writableLength } = stream.response
      if (writableLength === 0) this.written.delete(stream)
      bytes += writableLength
    }
    return bytes
  }

  /** `answers` is how many requests it ends with; an endless stream has `Infinity`. */
  add(response: ServerResponse, answers: number, modern = false): Stream {
    const stream = new Stream(this, response, answers, modern)
    this.open.add(stream)
    response.on('close', () => {
      this.open.delete(stream)
      this.written.delete(stream)
    })
    return stream
  }

  checkKeepingUp(): void {
    if (this.open.size >= MAX_OPEN_RESPONSES)
      throw new Refusal(429, `${MAX_OPEN_RESPONSES} requests are in flight`, { headers: { 'retry-after': '1' } })
    if (this.backlog > SLOW_BYTES)
      throw new Refusal(429, 'earlier answers have not been read', { headers: { 'retry-after': '1' } })
  }
}

/** One HTTP response. It is plain JSON when the answer is all there is to send, and an event stream otherwise. */
export class Stream implements Reply {
  readonly response: ServerResponse
  readonly #streams: Streams
  readonly #modern: boolean
  #answers: number

  constructor(streams: Streams, response: ServerResponse, answers: number, modern: boolean) {
    this.response = response
    this.#streams = streams
    this.#answers = answers
    this.#modern = modern
  }

  write(text: string): boolean {
    const { response } = this
    if (!this.#usable(text)) return false
    if (!response.headersSent) response.writeHead(200, STREAM_HEADERS)
    response.write(text)
    return true
  }

  /** A comment, which keeps clients and proxies from giving up on a quiet response. */
  keepAlive(): void {
    this.write(':\n\n')
  }

  send(text: string): boolean {
    return this.write(`event: message\ndata: ${singleLine(text)}\n\n`)
  }

  offer(text: string): boolean {
    return this.response.writableLength <= DROP_BYTES && this.send(text)
  }

  end(text: string | undefined, ownErrorCode?: number): void {
    const last = --this.#answers === 0
    if (text !== undefined && last && !this.response.headersSent) {
      if (this.#usable(text)) sendJson(this.response, (this.#modern && MODERN_STATUS.get(ownErrorCode)) || 200, text)
      return
    }
    if (text === undefined) this.keepAlive()
    else this.send(text)
    if (last) this.response.end()
  }

  #usable(text: string): boolean {
    const { response } = this
    if (text.length > DROP_BYTES / 16 && this.#streams.backlog > STUCK_BYTES) response.destroy()
    if (response.writableEnded || response.destroyed) return false
    this.#streams.written.add(this)
    return true
  }
}
