import { randomUUID } from 'node:crypto'
import type { ServerResponse } from 'node:http'
import { type Clock, errorText, RPC, RpcError } from '@mcpmoor/protocol'
import { singleLine } from '@mcpmoor/raw-json'
import type { Reply } from '../session/client-session.ts'
import { HttpError, sendJson } from './http-error.ts'
import type { ResponseBudget } from './response-budget.ts'

/** Progress and log messages are dropped for a stream that is this far behind. */
const DROP_BYTES = 1024 * 1024
/** Written at a time, so that a client that reads slowly can be told from one that has stalled. */
const SLICE_BYTES = 64 * 1024
/** Roughly what keeping a message costs, beside its bytes. */
const OVERHEAD_BYTES = 1024
/** An answer that takes longer goes on an event stream, so that the client has an id to resume from. */
const PRIME_AFTER_MS = 100
/** How long a question waits for the client to resume a broken stream. Its server is held up meanwhile. */
const QUESTION_WAIT_MS = 5000
/** In calls of `age`, which come every 15 s. */
const KEPT_FOR_TICKS = 20
/** A client with this much unread gets no new requests taken. */
const SLOW_BYTES = 64 * 1024 * 1024
const MAX_OPEN_RESPONSES = 10_000

export const STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache',
  'x-accel-buffering': 'no',
}

/** The statuses that revision 2026-07-28 gives to these errors. */
const MODERN_STATUS = new Map<number | undefined, number>([
  [RPC.methodNotFound, 404],
  [RPC.unsupportedRevision, 400],
  [RPC.invalidRequest, 400],
  [RPC.missingCapability, 400],
])

export interface StreamOptions {
  /** The ids, as written, of the requests whose answers end it. Without any, it is endless. */
  requests?: string[]
  modern?: boolean
  /** Its events have ids, and are kept for a client that comes back with one. */
  resumable?: boolean
  /** Makes the first part of those ids, which nobody may be able to guess. */
  newKey?: ((requests: string[] | undefined) => string) | undefined
  /** The client takes an event without a message, as revision 2025-11-25 was the first to allow. */
  primed?: boolean
  /** Gets an answer that comes while the connection is broken. The client may or may not resume. */
  onMissedAnswer?: (text: string) => void
  /** Gets a message that `send` took and that a broken connection has held up for long. Says whether to drop it. */
  onMissed?: (text: string) => boolean
}

/** The responses of one client. */
export class Streams {
  readonly budget: ResponseBudget
  readonly clock: Clock
  /** Those that have a connection. */
  readonly open = new Set<Stream>()
  /** Those that can be resumed, by their keys. */
  readonly kept = new Map<string, Stream>()
  /** The bytes that wait for an open connection to take them. */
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

interface Part {
  number: number
  bytes: Buffer
  tick: number
}

/**
 * The messages of one HTTP response: plain JSON when a quick answer is all there is to send, and an event stream
 * otherwise. A resumable one outlives its connection, and goes on over the next.
 */
export class Stream implements Reply {
  awaySince: number | undefined
  readonly #group: Streams
  readonly #options: StreamOptions
  #response: ServerResponse | undefined
  #answers: number
  /** The first part of its event ids. It has none before it is an event stream. */
  #key: string | undefined
  /** What is written and kept for replay, and what is yet to be written. */
  #written: Part[] = []
  #waiting: Part[] = []
  #waitingBytes = 0
  /** How much of the first waiting part is written. */
  #offset = 0
  #count = 0
  /** The number of the latest answer, and of the latest that is no longer kept. */
  #lastAnswer = 0
  #lostAnswer = 0
  #tick = 0
  #lastUsed = 0
  #priming: NodeJS.Timeout | undefined

  constructor(group: Streams, response: ServerResponse, options: StreamOptions) {
    this.#group = group
    this.#options = options
    this.#answers = options.requests?.length ?? Infinity
    this.#connect(response)
    if (options.primed) this.#priming = setTimeout(() => this.keepAlive(), PRIME_AFTER_MS)
  }

  /** Writes what is no message, and so is never replayed. It is left out when it would have to wait. */
  write(text: string): void {
    if (this.#begin() && this.#waiting.length === 0 && !this.#response?.writableNeedDrain) this.#response?.write(text)
  }

  /** A comment, which keeps clients and proxies from giving up on a quiet response. */
  keepAlive(): void {
    this.write(':\n\n')
  }

  /** A comment that keeps its place among the messages, however far behind the stream is. */
  comment(text: string): void {
    if (this.#begin()) this.#add(Buffer.from(`: ${singleLine(text)}\n\n`))
  }

  send(text: string): boolean {
    const part = this.#addEvent(text)
    if (part && !this.#response) setTimeout(() => this.#giveUp(part, text), QUESTION_WAIT_MS).unref()
    return part !== undefined
  }

  offer(text: string): boolean {
    return this.#waitingBytes <= DROP_BYTES && this.#addEvent(text) !== undefined
  }

  end(text: string | undefined, ownErrorCode?: number): void {
    clearTimeout(this.#priming)
    const response = this.#response
    const last = --this.#answers === 0
    if (text === undefined) {
      this.keepAlive()
      return this.#flush()
    }
    if (response && last && !response.headersSent) {
      const status = (this.#options.modern && MODERN_STATUS.get(ownErrorCode)) || 200
      if (text.length <= SLICE_BYTES) return sendJson(response, status, text)
      const body = Buffer.from(text)
      response.writeHead(status, { 'content-type': 'application/json', 'content-length': body.length })
      return void this.#add(body)
    }
    if (!response) this.#options.onMissedAnswer?.(text)
    this.#lastAnswer = this.#count + 1
    this.#addEvent(text)
  }

  /** Goes on over `response`, after the event with that number, or else with what was never written. */
  resume(response: ServerResponse, after = (this.#waiting[0]?.number ?? this.#count + 1) - 1): void {
    // This status tells a client not to come again, as SDK clients otherwise do after an error or a cancellation.
    if (this.#answers <= 0 && after >= this.#count) return void response.writeHead(204).end()
    this.disconnect()
    const parts = [...this.#written, ...this.#waiting]
    this.#written = parts.filter(({ number }) => number <= after)
    this.#waiting = parts.filter(({ number }) => number > after)
    this.#waitingBytes = this.#waiting.reduce((sum, { bytes }) => sum + bytes.length, 0)
    this.#connect(response)
    this.#begin(after)
    if (after < this.#lostAnswer) {
      const error = new RpcError(RPC.internalError, 'the request was carried out, but its answer is no longer kept')
      for (const id of this.#options.requests ?? []) response.write(`data: ${errorText(id, error)}\n\n`)
    }
    this.keepAlive()
    this.#flush()
  }

  /** Forgets what has been kept for long, and at last a stream that is over. */
  age(): void {
    const oldest = ++this.#tick - KEPT_FOR_TICKS
    this.#forget(this.#written, ({ tick }) => tick < oldest)
    if (this.#response || this.#lastUsed >= oldest) return
    this.#forgetAll()
    if (this.#answers <= 0 && this.#key) this.#group.kept.delete(this.#key)
  }

  evict(): void {
    if (this.#written.length === 0) {
      this.disconnect()
      return this.#forgetAll()
    }
    this.#forget(this.#written, () => true)
    if (this.#waiting.length === 0 && this.#answers <= 0 && this.#key) this.#group.kept.delete(this.#key)
  }

  /** Ends its connection. One that is behind is cut, or it would hold its bytes until the client reads. */
  disconnect(): void {
    const response = this.#response
    if (!response) return
    if (this.#waiting.length > 0) response.destroy()
    else response.end()
    this.#release()
  }

  /** Ends it for good. */
  close(): void {
    this.disconnect()
    this.#forgetAll()
    if (this.#key) this.#group.kept.delete(this.#key)
    this.#key = undefined
  }

  #connect(response: ServerResponse): void {
    this.#response = response
    this.awaySince = undefined
    this.#group.open.add(this)
    this.#group.backlog += this.#waitingBytes
    response.on('close', () => this.#response === response && this.#release())
    if (response.destroyed) this.#release()
  }

  #release(): void {
    clearTimeout(this.#priming)
    this.#response = undefined
    this.awaySince = this.#group.clock.now()
    this.#offset = 0
    this.#lastUsed = this.#tick
    this.#group.open.delete(this)
    this.#group.backlog -= this.#waitingBytes
    if (!this.#key) this.#forgetAll()
  }

  /** Makes the response an event stream, if it is not yet one. Says whether it can be written to. */
  #begin(after = 0): boolean {
    const response = this.#response
    if (!response || response.writableEnded) return false
    if (response.headersSent) return true
    response.writeHead(200, STREAM_HEADERS)
    const { resumable, newKey, requests } = this.#options
    if (resumable) this.#group.kept.set((this.#key ??= newKey?.(requests) ?? randomUUID()), this)
    // Without a colon the field is just as empty, and a client that parses every "data:" line as JSON skips it.
    if (this.#options.primed) response.write(`id: ${this.#key}_${after}\ndata\n\n`)
    return true
  }

  #addEvent(text: string): Part | undefined {
    if (!this.#begin() && !this.#key) return undefined
    const id = this.#key ? `id: ${this.#key}_${this.#count + 1}\n` : ''
    return this.#add(Buffer.from(`event: message\n${id}data: ${singleLine(text)}\n\n`))
  }

  #add(bytes: Buffer): Part {
    const part = { number: ++this.#count, bytes, tick: this.#tick }
    this.#lastUsed = this.#tick
    if (this.#waiting.push(part) === 1) this.#group.budget.noteProgress(this)
    this.#noteWaiting(bytes.length)
    this.#group.budget.add(this, bytes.length + OVERHEAD_BYTES)
    if (this.#waiting.length === 1) this.#flush()
    return part
  }

  #flush(): void {
    const response = this.#response
    if (!response) return
    for (let part = this.#waiting[0]; part; part = this.#waiting[0]) {
      if (response.writableNeedDrain) {
        if (response.listenerCount('drain') === 0) response.once('drain', () => this.#flush())
        return
      }
      this.#group.budget.noteProgress(this)
      response.write(part.bytes.subarray(this.#offset, (this.#offset += SLICE_BYTES)))
      if (this.#offset < part.bytes.length) continue
      this.#offset = 0
      this.#waiting.shift()
      this.#noteWaiting(-part.bytes.length)
      if (this.#key) this.#written.push(part)
      else this.#group.budget.remove(this, part.bytes.length + OVERHEAD_BYTES)
    }
    if (this.#answers <= 0) response.end()
  }

  #giveUp(part: Part, text: string): void {
    if (this.#response || this.#written.includes(part) || !this.#options.onMissed?.(text)) return
    if (!this.#waiting.includes(part)) return
    this.#noteWaiting(-part.bytes.length)
    this.#forget(this.#waiting.splice(this.#waiting.indexOf(part), 1), () => true)
  }

  #noteWaiting(bytes: number): void {
    this.#waitingBytes += bytes
    if (this.#response) this.#group.backlog += bytes
  }

  #forgetAll(): void {
    this.#noteWaiting(-this.#waitingBytes)
    for (const parts of [this.#written, this.#waiting]) this.#forget(parts, () => true)
  }

  #forget(parts: Part[], isOld: (part: Part) => boolean): void {
    for (const { number, bytes } of parts.splice(0, parts.findLastIndex(isOld) + 1)) {
      this.#group.budget.remove(this, bytes.length + OVERHEAD_BYTES)
      if (number === this.#lastAnswer) this.#lostAnswer = number
    }
  }
}
