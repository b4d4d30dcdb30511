import type { Diagnostic } from '@mcpmoor/diagnostics'
import { stringify } from '@mcpmoor/raw-json'
import { truncate } from './truncate.ts'

const MAX_QUOTED_LENGTH = 80

/** Hears of each thing that had to be mended. Its `field` is a path such as `inputSchema.properties.id`. */
export type Report = (fault: Diagnostic) => void

export const error = (code: string, field: string, message: string, hint: string): Diagnostic => ({
  severity: 'error',
  code,
  field,
  message,
  hint,
})

export const warning: typeof error = (...parts) => ({ ...error(...parts), severity: 'warning' })

export const quoted = (value: unknown): string => truncate(stringify(value), MAX_QUOTED_LENGTH)

export const pathTo = (parent: string, key: string): string => (parent ? `${parent}.${key}` : key)
