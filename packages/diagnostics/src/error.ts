import type { Advice, Remedy } from './remedy.ts'

/** Every reason that mcpmoor gives for a failure. Programs switch on these; people read the message and hint. */
export type ErrorCode =
  // The operation ran, or was tried, and failed.
  | 'server-error'
  | 'timeout'
  | 'cancelled'
  | 'not-saved'
  | 'limit-exceeded'
  | 'internal'
  // The request or the configuration is wrong.
  | 'usage'
  | 'invalid-config'
  | 'invalid-arguments'
  | 'already-exists'
  | 'unknown-server'
  | 'unknown-tool'
  | 'unknown-prompt'
  | 'unknown-resource'
  | 'not-configured'
  | 'damaged-state'
  // The server could not be reached.
  | 'connection-failed'
  | 'connection-lost'
  // Something has to be granted first.
  | 'needs-auth'
  | 'sign-in-failed'
  | 'needs-approval'
  | 'disabled'
  | 'blocked'
  | 'denied'

export interface ErrorDetails extends Advice {
  /** The server that the failure concerns. */
  server?: string
  /** When a rate limit refused a call, the time until the call would be let through. */
  retryAfterMs?: number
  cause?: unknown
}

/** A failure whose message and hint are safe to show: neither holds a secret. */
export class McpmoorError extends Error {
  override readonly name: string = 'McpmoorError'
  readonly code: ErrorCode
  readonly hint: string | undefined
  readonly remedy: Remedy | undefined
  readonly server: string | undefined
  declare readonly retryAfterMs?: number

  constructor(code: ErrorCode, message: string, { hint, remedy, server, retryAfterMs, cause }: ErrorDetails = {}) {
    super(message, cause === undefined ? undefined : { cause })
    this.code = code
    this.hint = hint
    this.remedy = remedy
    this.server = server
    if (retryAfterMs !== undefined) this.retryAfterMs = retryAfterMs
  }
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` that Node puts on system errors, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}

/** What `work` gives, or `undefined` if it throws. It is for a failure whose cause does not matter. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
