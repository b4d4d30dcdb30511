import { oneLine, redact } from '@mcpmoor/diagnostics'
import type { LogRecord } from '@mcpmoor/host'
import { localTime, type Style, styled, type Text } from '../framework/text.ts'

const NAME_WIDTH = 12
const STYLES: Partial<Record<string, Style>> = { call: 'cyan', state: 'green', stdout: 'yellow', warning: 'yellow' }

/** A record in local time. Further lines of its text are indented, so that none can pass for a record. */
export function logLine({ time, kind, text }: LogRecord, server?: string): Text {
  const style = kind === 'state' && !text.startsWith('connect') ? 'red' : (STYLES[kind] ?? 'dim')
  return [
    styled('dim', localTime(time).slice(0, 19)),
    server === undefined ? ' ' : [' ', styled('bold', oneLine(server).padEnd(NAME_WIDTH)), ' '],
    styled(style, oneLine(kind).padEnd(8)),
    redact(text).replaceAll('\n', '\n    '),
  ]
}
