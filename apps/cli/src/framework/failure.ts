import { type ErrorCode, McpmoorError, messageOf, redact, systemCode } from '@mcpmoor/diagnostics'
import { singleLine, type RawJson } from '@mcpmoor/raw-json'
import { hintOf } from '../display/remedy.ts'
import type { Output } from './output.ts'
import { clipped, styled } from './text.ts'

const MAX_DATA_SHOWN = 500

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

/** What a disk can refuse to any command. None is a fault of ours. */
const REFUSALS: Partial<Record<string, string>> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the file system is read-only',
  EACCES: 'permission denied',
}

function refusedByDisk(thrown: unknown): McpmoorError | undefined {
  const reason = REFUSALS[systemCode(thrown) ?? '']
  if (!reason) return undefined
  const { path, dest = path, syscall = '' } = thrown as NodeJS.ErrnoException & { dest?: string }
  // Starting a program and opening a port are denied with the same code.
  if (systemCode(thrown) === 'EACCES' && (!path || syscall.startsWith('spawn'))) return undefined
  return new McpmoorError('not-saved', `${dest ?? 'a file'} cannot be used: ${reason}`, { cause: thrown })
}

/** Tells of anything that was thrown, and returns the exit code for it. */
export function reportFailure(error: unknown, out: Output): number {
  const thrown = refusedByDisk(error) ?? error
  const expected = thrown instanceof McpmoorError
  const failure = expected
    ? thrown
    : new McpmoorError('internal', redact(messageOf(thrown)), {
        hint: 'run it again with --debug to see where this arose',
      })
  const { code, message, server } = failure
  const hint = hintOf(failure)
  // These are an `RpcError`'s, whose class would bring the protocol's code to every command.
  const { rpcCode, data } = failure as { rpcCode?: number; data?: RawJson }
  out.error(message)
  if (data) out.note([styled('dim', 'data: '), clipped(singleLine(data.text), MAX_DATA_SHOWN)])
  out.hint(hint)
  out.result({ error: { code, message, hint, server, rpcCode, data } }, [])
  if (!expected && thrown instanceof Error) out.debug(redact(thrown.stack ?? ''))
  return EXIT_CODES[code]
}

export const usage = (message: string, hint?: string): McpmoorError => new McpmoorError('usage', message, { hint })
