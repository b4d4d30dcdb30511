import { oneLine } from '@mcpmoor/diagnostics'
import type { Writable } from 'node:stream'
import { clipped } from './text.ts'

export type OutputStream = Writable & { isTTY?: boolean; columns?: number; rows?: number }

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
/** A terminal gets a spinner soon. A log gets a plain line, late and seldom. */
const TERMINAL = { afterMs: 500, everyMs: 100 }
const LOG = { afterMs: 10_000, everyMs: 10_000 }

export interface ProgressLine {
  /** Shows `label` on stderr for as long as `work` takes, if that is long. */
  during<T>(label: string, work: Promise<T>): Promise<T>
  /** Changes the label of the wait in hand. */
  update(label: string): void
  /** Keeps off the terminal while `work` uses it. */
  pausedFor<T>(work: () => Promise<T>): Promise<T>
  /** Takes the spinner off the screen, so that something else can be written. */
  erase(): void
}

export function createProgress(stream: OutputStream, animated: boolean): ProgressLine {
  const { afterMs, everyMs } = animated ? TERMINAL : LOG
  let label = ''
  let logged = ''
  let drawn = false
  let pauses = 0

  function erase() {
    if (drawn) stream.write('\r\x1b[K')
    drawn = false
  }

  function show(elapsedMs: number) {
    if (pauses > 0 || elapsedMs < afterMs) return
    if (animated) {
      const frame = FRAMES[Math.round(elapsedMs / everyMs) % FRAMES.length]
      const line = `${frame} ${Math.floor(elapsedMs / 1000)}s ${oneLine(label)}`
      // Line wrapping is off meanwhile: wide characters could spill into a second row, which would stay behind.
      stream.write(`\r\x1b[K\x1b[?7l${clipped(line, (stream.columns || 80) - 1)}\x1b[?7h`)
      drawn = true
    } else if (label !== logged) {
      logged = label
      stream.write(`${oneLine(label)}…\n`)
    }
  }

  return {
    async during(text, work) {
      label = text
      let ticks = 0
      const timer = setInterval(() => show(++ticks * everyMs), everyMs).unref()
      try {
        return await work
      } finally {
        clearInterval(timer)
        erase()
      }
    },
    update: (text) => void (label = text),
    async pausedFor(work) {
      pauses++
      erase()
      try {
        return await work()
      } finally {
        pauses--
      }
    },
    erase,
  }
}
