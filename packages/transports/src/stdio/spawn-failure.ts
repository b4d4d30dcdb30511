import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { attempt, oneLine, redact, systemCode } from '@mcpmoor/diagnostics'
import { TransportError } from '@mcpmoor/protocol'
import type { StdioTarget } from '../targets.ts'

const isFolder = (path: string) => attempt(() => statSync(path).isDirectory()) ?? false

function explain(code: string, { command, cwd }: StdioTarget): [message: string, hint?: string] {
  // Node's own message for this one quotes the value, which may be a secret.
  if (code === 'ERR_INVALID_ARG_VALUE') return ['the command is empty, or it, an argument or a variable holds a NUL']
  // The system reports a missing folder just as it does a missing program.
  if (!isFolder(cwd)) return [`the working folder "${cwd}" does not exist`, 'create it, or correct "cwd"']
  if (code === 'EACCES')
    return [`"${command}" is not executable`, 'make it executable, or name its interpreter as the command']
  if (code !== 'ENOENT') return [`"${command}" could not be started`]
  if (/[\\/]/.test(command) && existsSync(resolve(cwd, command))) {
    return [
      `the interpreter of "${command}" was not found`,
      'check its #! line, and that it has no Windows line ending',
    ]
  }
  const hint = /\s/.test(command)
    ? 'put only the program in "command", and its arguments in "args"'
    : 'install it, or give its full path'
  return [`the command "${command}" was not found`, hint]
}

/** Why a program did not start, in words that name the fix. */
export function spawnFailure(error: unknown, target: StdioTarget): TransportError {
  const code = systemCode(error) ?? 'EINVAL'
  const [message, hint] = explain(code, target)
  return new TransportError('unusable', oneLine(redact(`${code}: ${message}`, target.secrets)), { hint, unsent: true })
}
