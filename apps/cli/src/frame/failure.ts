import { type ErrorCode, McpmoorError, messageOf, redact } from '@mcpmoor/diagnostics'
import type { Output } from './output.ts'
import { styled } from './text.ts'

export const EXIT = { done: 0, failed: 1, usage: 2, connection: 3, permission: 4 } as const

export const EXIT_CODES: Record<ErrorCode, number> = {
  'server-error': EXIT.failed,
  timeout: EXIT.failed,
  cancelled: EXIT.failed,
  'not-saved': EXIT.failed,
  'limit-exceeded': EXIT.failed,
  internal: EXIT.failed,
  usage: EXIT.usage,
  'invalid-config': EXIT.usage,
  'invalid-arguments': EXIT.usage,
  'already-exists': EXIT.usage,
  'unknown-server': EXIT.usage,
  'unknown-tool': EXIT.usage,
  'unknown-prompt': EXIT.usage,
  'unknown-resource': EXIT.usage,
  'not-configured': EXIT.usage,
  'damaged-state': EXIT.usage,
  'connection-failed': EXIT.connection,
  'connection-lost': EXIT.connection,
  'needs-auth': EXIT.permission,
  'sign-in-failed': EXIT.permission,
  'needs-approval': EXIT.permission,
  disabled: EXIT.permission,
  blocked: EXIT.permission,
  denied: EXIT.permission,
}

/** Tells of anything that was thrown, and returns the exit code for it. */
export function reportFailure(thrown: unknown, out: Output): number {
  const expected = thrown instanceof McpmoorError
  const { code, message, hint, server } = expected
    ? thrown
    : new McpmoorError('internal', redact(messageOf(thrown)), {
        hint: 'run it again with --debug to see where this arose',
      })
  out.note([styled('red', 'error: '), message], ...(hint ? [[styled('cyan', 'hint: '), hint]] : []))
  out.result({ error: { code, message, hint, server } }, [])
  if (!expected && thrown instanceof Error) out.debug(redact(thrown.stack ?? ''))
  return EXIT_CODES[code]
}

export const usage = (message: string, hint?: string): McpmoorError => new McpmoorError('usage', message, { hint })
