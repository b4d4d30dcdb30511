import { terminalSafe } from '@mcpmoor/diagnostics'
import { pretty, singleLine, stringify } from '@mcpmoor/raw-json'
import { createProgress, type OutputStream, type ProgressLine } from './progress.ts'
import { labelled, localTime, renderText, styled, type Text } from './text.ts'

/** What JSON may hold unescaped, and a terminal would act on. */
const ACTIVE_IN_JSON = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g

/** Results go to stdout and all else to stderr. Nothing that passes through here can send a terminal an escape code. */
export interface Output {
  /** A command's result: `value` under `--json`, else `lines`. */
  result(value: unknown, lines: Text[]): void
  /** Lines for a person, on stdout. */
  print(...lines: Text[]): void
  /** JSON on stdout, with the digits of a `RawJson` kept: indented on a terminal, else on one line. */
  json(value: unknown): void
  /** The user's own data: byte for byte into a pipe or file, made safe and ended with a line break on a terminal. */
  data(text: string): void
  /** Lines on stderr. */
  note(...lines: Text[]): void
  /** Lines on stderr that only a person needs, such as what to run next. `--json` leaves them out. */
  tip(...lines: Text[]): void
  warn: (message: string) => void
  error(message: string): void
  /** Says nothing if there is no hint. */
  hint(text: string | undefined): void
  /** A line on stderr under `--debug`, and in the file of `--debug-file`. */
  debug(message: string): void
  /** Whether `debug` writes anywhere. */
  readonly debugging: boolean
  /** A line about a message that passed at `time`, in the same two places. */
  trace(time: number, text: string): void
  /** Whether messages are to be traced. */
  readonly tracing: boolean
  readonly progress: ProgressLine
}

interface OutputMode {
  json: boolean
  debug: boolean
  trace?: boolean
  /** Gets the debug lines, warnings and errors. */
  log?: (line: string, time?: number) => void
}

interface Streams {
  stdout: OutputStream
  stderr: OutputStream
  env: Readonly<Record<string, string | undefined>>
}

export function createOutput({ stdout, stderr, env }: Streams, mode: OutputMode): Output {
  const capable = (stream: OutputStream) => stream.isTTY === true && env.TERM !== 'dumb'
  const progress = createProgress(stderr, capable(stderr))

  function write(stream: OutputStream, text: string) {
    progress.erase()
    if (text) stream.write(text)
  }
  function writeLines(stream: OutputStream, lines: Text[]) {
    const colour = capable(stream) && !env.NO_COLOR
    write(stream, lines.map((line) => `${renderText(line, colour)}\n`).join(''))
  }
  function note(...lines: Text[]) {
    writeLines(stderr, lines)
    const { log } = mode
    // Other notes can hold what is not for a file, such as the address of a sign-in.
    if (log)
      for (const line of lines.map((text) => renderText(text, false)))
        if (/^(warning|error|hint): /.test(line)) log(line)
  }
  function json(value: unknown) {
    const text = stringify(value)
    write(stdout, `${stdout.isTTY ? pretty(text).replace(ACTIVE_IN_JSON, jsonEscape) : singleLine(text)}\n`)
  }

  return {
    result: (value, lines) => (mode.json ? json(value) : writeLines(stdout, lines)),
    print: (...lines) => writeLines(stdout, lines),
    json,
    data: (text) =>
      write(stdout, stdout.isTTY ? terminalSafe(text && !text.endsWith('\n') ? `${text}\n` : text) : text),
    note,
    tip: (...lines) => (mode.json ? undefined : note(...lines)),
    warn: (message) => note(labelled('warning', message)),
    error: (message) => note(labelled('error', message)),
    hint: (text) => (text ? note(labelled('hint', text)) : undefined),
    debug(message) {
      if (mode.debug) writeLines(stderr, [styled('dim', `debug: ${message}`)])
      mode.log?.(renderText(`debug: ${message}`, false))
    },
    debugging: mode.debug || mode.log !== undefined,
    trace(time, text) {
      if (mode.debug) writeLines(stderr, [[styled('dim', `trace: ${localTime(time).slice(11)} `), text]])
      mode.log?.(renderText(`trace: ${text}`, false), time)
    },
    tracing: mode.trace === true,
    progress,
  }
}

const jsonEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
