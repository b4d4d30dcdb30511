import type { Readable } from 'node:stream'
import { redact, terminalSafe } from '@mcpmoor/diagnostics'
import { lineReader } from './line-reader.ts'

const MAX_LINE_BYTES = 16 * 1024
const KEPT_LINES = 60
const SHOWN_LINES = 12
const SHOWN_LINE_LENGTH = 400

/** Stack frames would push the error itself out of view. */
const NOISE = /^\s*$|^\s+at .*(?:\)|:\d+|\) \{)$/

/** The last lines that a process printed. */
export function outputTail() {
  const kept: string[] = []
  return {
    add(line: string) {
      const start = line.slice(0, MAX_LINE_BYTES)
      if (!NOISE.test(start) && kept.push(start) > KEPT_LINES) kept.shift()
    },
    /** Masked before it is cut, so that no half of a secret shows. */
    text(secrets: readonly string[] = []): string {
      const masked = [...secrets, ...secrets.flatMap((secret) => secret.split(/\r?\n/))]
      return redact(terminalSafe(kept.join('\n')), masked)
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
  stream.on('data', (chunk: Buffer) => lines.push(chunk))
  stream.on('end', end).on('error', end)
}
