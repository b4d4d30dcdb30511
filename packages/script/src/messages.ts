// What passes between the main thread and a script's thread. Values travel as JSON text.
import type { ErrorCode } from '@mcpmoor/diagnostics'
import type { ScriptLimits } from './limits.ts'

export interface ScriptError {
  message: string
  /** Counted from 1. Absent where it is not known, as for a script that was cancelled. */
  line?: number | undefined
  /** Absent for a mistake in the script itself, and for a failure that a tool reported. */
  code?: ErrorCode | undefined
}

export interface ScriptRequest {
  id: number
  method: 'call' | 'search' | 'describe' | 'load'
  /** The JSON of a list. */
  params: string
}

export interface Answer {
  id: number
  json?: string
  error?: ScriptError
}

export interface Ending {
  json?: string | undefined
  error?: ScriptError | undefined
}

export type ToThread = { type: 'run'; code: string } | ({ type: 'answer' } & Answer)

export type FromThread =
  | ({ type: 'request' } & ScriptRequest)
  | { type: 'log'; text: string }
  | ({ type: 'end'; isReusable: boolean } & Ending)

export interface ThreadData {
  limits: ScriptLimits
}
