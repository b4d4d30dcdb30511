import type { Readable, Writable } from 'node:stream'
import { type Diagnostic, systemCode } from '@mcpmoor/diagnostics'
import { type Message, type Transport, TransportError, type TransportEvents } from '@mcpmoor/protocol'
import { isTooDense, MAX_CONTAINERS, MAX_MESSAGE_BYTES } from '@mcpmoor/protocol/internal'
import { type RawJson, singleLine } from '@mcpmoor/raw-json'
import { deliver, parse } from '../deliver.ts'
import { FAULTS } from '../faults.ts'
import { MAX_QUEUED_BYTES, MESSAGES_PER_TURN, notReading, tooDense, tooLarge } from '../limits.ts'
import { quietTimer } from '../quiet-timer.ts'
import { alreadyClosed } from '../sending.ts'
import { LINE_FEED, lineReader } from './line-reader.ts'
import { StrayOutput } from './stray-output.ts'

/** Messages of one tick share a write, up to this many characters. */
const BATCH_LENGTH = 64 * 1024
/** A message that has ended its line but not its JSON counts as cut off after this much silence. */
const CUT_OFF_MS = 1000

export interface StreamEvents extends TransportEvents {
  /**
   * Called with `true` when the output is full, and with `false` when it has drained. A caller that listens takes on
   * the job of slowing down: nothing that it sends is refused for the size of the queue.
   */
  congested?(full: boolean): void
}

/**
 * One JSON-RPC message a line, over two byte streams that stay the caller's: `close()` ends neither.
 * Other lines go to `events.log`. When the input has ended, answers can still be sent until `close()`.
 * The side that opens with a request is the client. It also reads messages that its server frames in other ways.
 */
export function streamTransport(input: Readable, output: Writable, events: StreamEvents): Transport {
  let reading = true
  let writing = true
  let paused = false
  let full = false
  let batch = ''
  let opening = true
  let stray: StrayOutput | undefined
  let waiting = false

  function onLine(line: string) {
    if (line.length > MAX_CONTAINERS && isTooDense(line)) fail(tooDense())
    else if (stray?.hasStrayed) stray.line(line)
    else deliver(line, onMessage, onOther)
  }

  function onMessage(message: RawJson<Message>) {
    opening = false
    if (reading) events.message(message)
  }

  const log = (line: string) => reading && events.log?.(line)
  const onOther = (text: string, line: string) => (stray ? stray.other(text, line) : log(text))
  const report = (fault: Diagnostic) => events.fault?.(fault)
  const lines = lineReader(MAX_MESSAGE_BYTES, onLine, () => fail(tooLarge()))
  const readOn = () => void (reading && !paused && input.resume())

  const unended = quietTimer(() => {
    if (paused || !stray?.completes(lines.rest())) return
    report(FAULTS.unendedLine)
    lines.end()
  })
  const cutOff = quietTimer(() => paused || lines.restBytes() > 0 || stray?.giveUp(), CUT_OFF_MS)

  /** Watches for silence while a message is only partly read. */
  function watchRest() {
    const bytes = lines.restBytes()
    const before = waiting
    waiting = reading && stray !== undefined && (bytes > 0 || stray.isOpen)
    if (waiting) for (const timer of [unended, cutOff]) timer.restart(bytes)
    else if (before) for (const timer of [unended, cutOff]) timer.stop()
  }

  function onData(chunk: Buffer) {
    const count = lines.push(chunk)
    if (waiting || stray?.hasStrayed || chunk.at(-1) !== LINE_FEED) watchRest()
    if (count <= MESSAGES_PER_TURN || !reading) return
    input.pause()
    setImmediate(readOn)
  }

  function stopReading() {
    reading = false
    watchRest()
    input.off('data', onData).pause()
  }

  function fail(error: TransportError) {
    if (!reading) return
    stopReading()
    events.closed(error)
  }

  function onEnd() {
    lines.end()
    stray?.giveUp({ ended: true })
    stray?.release()
    fail(new TransportError('dropped', 'the other side closed the connection'))
  }

  function onError(error: Error) {
    fail(new TransportError('dropped', `${systemCode(error) ?? 'EIO'}: the connection broke`))
  }

  function setFull(now: boolean) {
    if (full !== now) events.congested?.((full = now))
  }

  function flush() {
    const text = batch
    batch = ''
    if (text && writing && !output.write(text) && output.writableLength > 0) setFull(true)
  }

  input.on('data', onData).on('end', onEnd).on('close', onEnd).on('error', onError)
  output.on('drain', () => setFull(false))
  output.on('error', (error) => {
    writing = false
    setFull(false)
    onError(error)
  })

  return {
    exchanges: false,
    send(text, options) {
      if (!writing) return Promise.reject(alreadyClosed())
      if (output.writableLength > MAX_QUEUED_BYTES && !events.congested) return Promise.reject(notReading())
      if (opening) {
        opening = false
        const { id, method } = parse(text)?.value ?? {}
        if (method && id !== undefined) stray = new StrayOutput({ message: onMessage, log, fail, report })
      }
      if (options?.id === undefined) stray?.sent(text)
      if (!batch) process.nextTick(flush)
      // Searching a joined text copies it, as does writing it. Searching the whole line makes that one copy.
      const line = `${text}\n`
      batch += line.indexOf('\n') === text.length && !line.includes('\r') ? line : `${singleLine(text)}\n`
      if (batch.length >= BATCH_LENGTH) flush()
      return undefined
    },
    pause() {
      paused = true
      input.pause()
    },
    resume() {
      paused = false
      readOn()
      watchRest()
    },
    close() {
      flush()
      writing = false
      if (reading) stopReading()
      return Promise.resolve()
    },
  }
}
