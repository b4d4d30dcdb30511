import type { Readable } from 'node:stream'
import { redact, terminalSafe } from '@mcpmoor/diagnostics'
import { MESSAGES_PER_TURN } from '../limits.ts'
import { lineReader } from './line-reader.ts'

const MAX_LINE_BYTES = 16 * 1024
/** A read of this size is a flood too, however few its lines. */
const FLOOD_BYTES = 32 * 1024
/** The pause after a flood, so that a process that prints without end does not keep us busy. */
const FLOOD_PAUSE_MS = 5
const KEPT_LINES = 60
const SHOWN_LINES = 12
const SHOWN_LINE_LENGTH = 400

/** Stack frames would push the error itself out of view. */
const NOISE = /^\s*$|^\s+at .*(?:\)|:\d+|\) \{)$/

/** The start of an overlong line, as a copy: a slice would keep all of the line in memory. */
export const cutLine = (line: string): string =>
  line.length > MAX_LINE_BYTES ? `${Buffer.from(line.slice(0, MAX_LINE_BYTES - 1)).toString()}…` : line

/** The last lines that a process printed. */
export function outputTail() {
  const kept: string[] = []
  return {
    add(line: string) {
      const start = cutLine(line)
      if (!NOISE.test(start) && kept.push(start) > KEPT_LINES) kept.shift()
    },
    /** Masked before it is cut, so that no half of a secret shows. */
    text(secrets: readonly string[] = []): string {
      return redact(terminalSafe(kept.join('\n')), secrets)
        .split('\n')
        .slice(-SHOWN_LINES)
        .map((line) => (line.length > SHOWN_LINE_LENGTH ? `${line.slice(0, SHOWN_LINE_LENGTH)}…` : line))
        .join('\n')
    },
  }
}

/** Reads a stream from the start, as a full pipe would freeze its writer. An overlong line is cut. */
export function drainLines(stream: Readable, line: (text: string) => void): void {
  const lines = lineReader(
    MAX_LINE_BYTES,
    (text) => line(text.trimEnd()),
    (start) => line(`${Buffer.concat(start, MAX_LINE_BYTES).toString()}…`),
  )
  const end = () => lines.end()
  stream.on('data', (chunk: Buffer) => {
    if (lines.push(chunk) <= MESSAGES_PER_TURN && chunk.length < FLOOD_BYTES) return
    stream.pause()
    setTimeout(() => stream.resume(), FLOOD_PAUSE_MS)
  })
  stream.on('end', end).on('error', end)
}
