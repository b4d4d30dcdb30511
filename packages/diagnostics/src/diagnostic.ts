import type { Advice } from './remedy.ts'

/** Expected trouble, reported as data so that the rest of the work goes on. It never holds a secret. */
export interface Diagnostic extends Advice {
  severity: 'error' | 'warning' | 'debug'
  /** A stable name for this kind of trouble, such as `missing-type`. */
  code: string
  message: string
  file?: string
  /** Counted from 1. */
  line?: number
  column?: number
  server?: string
  /** The path inside the entry, such as `headers.Authorization`. */
  field?: string
}

/** One line: where, what happened, and what to do. */
export function formatDiagnostic({ file, line, column, message, hint }: Diagnostic): string {
  const place = [file, line, column].filter((part) => part !== undefined).join(':')
  return `${file === undefined ? '' : `${place}  `}${message}${hint ? `; ${hint}` : ''}`
}
