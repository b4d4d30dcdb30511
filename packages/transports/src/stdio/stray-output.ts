import { isDeepStrictEqual } from 'node:util'
import type { Message, TransportError } from '@mcpmoor/protocol'
import { isTooDense, MAX_MESSAGE_BYTES } from '@mcpmoor/protocol/internal'
import { isObject, type RawJson } from '@mcpmoor/raw-json'
import { deliver, parse } from '../deliver.ts'
import { FAULTS } from '../faults.ts'
import { MESSAGES_PER_TURN, tooDense, tooLarge } from '../limits.ts'
import { isComplete, type Nesting, objectEnd, objectStart, repaired, type Report, unreadableAnswer } from '../repair.ts'

/** A message amid other text may be a logged copy, so the real one gets this long to follow. */
const HOLD_MS = 50
const [MAX_REMEMBERED_REPLIES, MAX_REMEMBERED_LENGTH] = [32, 1024 * 1024]
const FRAMING_HEADER = /^content-(?:length|type):/i
const SERVER_METHOD = /^(?:ping|roots\/list|sampling\/|elicitation\/|notifications\/(?!cancelled|initialized|roots))/
const RESULT_FIELD =
  /^(?:content|structuredContent|protocolVersion|supportedVersions|tools|prompts|resources|resourceTemplates|contents|messages|completion|tasks?|taskId|resultType)$/

/** Servers log what we sent them, and their traffic with other JSON-RPC services. */
function couldBeForUs({ value }: RawJson<Message>): boolean {
  if (!('jsonrpc' in value)) return false
  if (value.method !== undefined) return typeof value.method === 'string' && SERVER_METHOD.test(value.method)
  const fields = isObject(value.result) ? Object.keys(value.result) : undefined
  return fields ? fields.length === 0 || fields.some((field) => RESULT_FIELD.test(field)) : isObject(value.error)
}

interface Sink {
  message: (message: RawJson<Message>) => void
  log: (line: string) => void
  fail: (error: TransportError) => void
  report: Report
}

/**
 * Finds the messages in a server's output when they do not stand one to a line: beside junk or a `Content-Length`
 * header, run together, spread over lines, or written as invalid JSON.
 */
export class StrayOutput {
  /** Whether the server has written a broken or misplaced object. From then on, `line` has to see every line. */
  hasStrayed = false
  readonly #sink: Sink
  readonly #replies: string[] = []
  #held: RawJson<Message>[] = []
  #timer: NodeJS.Timeout | undefined
  /** An object that goes on in the next line. */
  #open: (Nesting & { lines: string[]; length: number; afterJunk: boolean }) | undefined

  constructor(sink: Sink) {
    this.#sink = sink
  }

  get isOpen(): boolean {
    return this.#open !== undefined
  }

  /** Notes a reply of ours: printed back by the server, it looks like an answer to our request of the same id. */
  sent(text: string): void {
    if (text.lastIndexOf('"method"', 64) >= 0 || text.length > MAX_REMEMBERED_LENGTH) return
    if (this.#replies.push(text) > MAX_REMEMBERED_REPLIES) this.#replies.shift()
  }

  /** Whether a line that no line feed has ended can be read as it is. */
  completes(text: string): boolean {
    return isComplete(text, this.#open)
  }

  line(line: string): void {
    if (!this.#open) return deliver(line, this.#plain, (text) => this.other(text, line))
    const [first, second] = this.#open.lines
    const noObject = second === undefined && first?.trim() === '{' && !/^\s*["']/.test(line)
    if (!noObject && !(line[0] === '{' && line.includes('"jsonrpc"'))) return this.#scan(line)
    this.giveUp()
    this.line(line)
  }

  /** Stops waiting for the rest of an object. If the output has `ended`, why it did is the better error. */
  giveUp({ ended = false } = {}): void {
    const open = this.#open
    if (!open) return
    this.#open = undefined
    const answer = open.afterJunk || ended ? undefined : unreadableAnswer(open.lines.join('\n'))
    if (answer) this.#hold(answer)
    for (const line of open.lines) if (line.trim()) this.#sink.log(line.trim())
  }

  /** Hands on what is held. */
  release(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    for (const message of this.#held.splice(0)) this.#sink.message(message)
  }

  readonly #plain = (message: RawJson<Message>): void => {
    if (this.#held.length > 0) {
      const { id, method } = message.value
      this.#held = this.#held.filter(({ value }) => value.id !== id || value.method !== method)
      this.release()
    }
    this.#sink.message(message)
  }

  /** Takes the part of a line that is no message as it stands. */
  other(text: string, line: string): void {
    if (text.includes('{') && !parse(text)) this.#scan(line)
    else this.#log(text)
  }

  #log(text: string): void {
    if (FRAMING_HEADER.test(text)) this.#sink.report(FAULTS.framingHeader)
    else if (text) this.#sink.log(text)
  }

  #scan(line: string): void {
    this.hasStrayed = true
    let [at, junk] = [0, '']
    while (at < line.length || this.#open) {
      const start = this.#open ? at : objectStart(line, at)
      if (start < 0) break
      junk += line.slice(at, start)
      const open = (this.#open ??= { depth: 0, inString: false, lines: [], length: 0, afterJunk: junk.trim() !== '' })
      const end = objectEnd(line, start, open)
      at = end < 0 ? line.length : end
      open.lines.push(line.slice(start, at))
      // Each line costs memory of its own, however short it is.
      if ((open.length += at - start + 16) > MAX_MESSAGE_BYTES) return this.#sink.fail(tooLarge())
      if (end < 0) break
      this.#open = undefined
      const text = open.lines.join('\n')
      if (isTooDense(text)) return this.#sink.fail(tooDense())
      if (!this.#take(text, open.afterJunk, open.lines.length > 1)) junk += text
      else if (text !== line.trim()) this.#sink.report(FAULTS.framing)
    }
    for (const part of (junk + line.slice(at)).split('\n')) this.#log(part.trim())
  }

  /** Says whether the text was a message. */
  #take(text: string, afterJunk: boolean, spread: boolean): boolean {
    const message = text.includes('jsonrpc') ? repaired(text, this.#sink.report) : undefined
    if (!message) {
      const answer = afterJunk ? undefined : unreadableAnswer(text)
      const mayBeOurs =
        !text.includes('"jsonrpc"') && this.#replies.some((reply) => parse(reply)?.value.id === answer?.value.id)
      if (answer && !mayBeOurs) this.#hold(answer)
      return false
    }
    if (!afterJunk && !spread) this.#plain(message)
    else if (!couldBeForUs(message) || this.#isOurs(message)) return false
    else this.#hold(message)
    return true
  }

  #isOurs({ value }: RawJson<Message>): boolean {
    return this.#replies.some((reply) => isDeepStrictEqual(parse(reply)?.value, value))
  }

  #hold(message: RawJson<Message>): void {
    if (this.#held.push(message) > MESSAGES_PER_TURN) this.release()
    else this.#timer ??= setTimeout(() => setImmediate(() => this.release()), HOLD_MS)
  }
}
