import type { Readable, Writable } from 'node:stream'
import { systemCode } from '@mcpmoor/diagnostics'
import {
  isTooDense,
  MAX_MESSAGE_BYTES,
  type Message,
  type Transport,
  TransportError,
  type TransportEvents,
} from '@mcpmoor/protocol'
import { type RawJson, singleLine } from '@mcpmoor/raw-json'
import { deliver, tooDense, tooLarge } from '../deliver.ts'
import { alreadyClosed, MAX_QUEUED_BYTES, notReading } from '../sending.ts'
import { MESSAGES_PER_TURN } from '../turns.ts'
import { lineReader } from './line-reader.ts'

/** Messages of one tick share a write, up to this many characters. */
const BATCH_LENGTH = 64 * 1024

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
 */
export function streamTransport(input: Readable, output: Writable, events: StreamEvents): Transport {
  let reading = true
  let writing = true
  let paused = false
  let full = false
  let batch = ''

  const onMessage = (message: RawJson<Message>) => reading && events.message(message)
  const onOther = (line: string) => reading && events.log?.(line)
  const lines = lineReader(
    MAX_MESSAGE_BYTES,
    (line) => (isTooDense(line) ? fail(tooDense()) : deliver(line, onMessage, onOther)),
    () => fail(tooLarge()),
  )
  const readOn = () => void (reading && !paused && input.resume())

  function onData(chunk: Buffer) {
    if (lines.push(chunk) <= MESSAGES_PER_TURN || !reading) return
    input.pause()
    setImmediate(readOn)
  }

  function stopReading() {
    reading = false
    input.off('data', onData).pause()
  }

  function fail(error: TransportError) {
    if (!reading) return
    stopReading()
    events.closed(error)
  }

  function onEnd() {
    lines.end()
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
    send(text) {
      if (!writing) return Promise.reject(alreadyClosed())
      if (output.writableLength > MAX_QUEUED_BYTES && !events.congested) return Promise.reject(notReading())
      if (!batch) process.nextTick(flush)
      batch += `${singleLine(text)}\n`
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
    },
    close() {
      flush()
      writing = false
      if (reading) stopReading()
      return Promise.resolve()
    },
  }
}
