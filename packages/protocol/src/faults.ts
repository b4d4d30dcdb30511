import type { Diagnostic } from '@mcpmoor/diagnostics'

/** A fault of a server's. It is an `error` if the official SDKs or a model API fail on it. */
export const fault = (
  severity: 'error' | 'warning',
  code: string,
  message: string,
  hint: string,
  field?: string,
): Diagnostic => ({ severity, code, message, hint, ...(field !== undefined && { field }) })

/** What a session makes up for. */
export const FAULTS = {
  noVersion: fault('error', 'jsonrpc-version', 'a message lacks "jsonrpc": "2.0"', 'put that member in every message'),
  changedId: fault(
    'error',
    'answer-id',
    "an answer's id is missing, or differs from that of its request",
    'send the id back exactly as it came, a number as a number',
  ),
  malformedError: fault(
    'error',
    'malformed-error',
    'the "error" of an answer is malformed, or stands beside a "result"',
    'send either "result", or an "error" with an integer "code" and a "message"',
  ),
  secondAnswer: fault('error', 'second-answer', 'a request was answered twice', 'answer each request once'),
  unaskedAnswer: fault(
    'error',
    'unasked-answer',
    'an answer names no request',
    'answer a request with its id, and never answer a notification',
  ),
}
