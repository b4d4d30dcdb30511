import { McpmoorError } from '@mcpmoor/diagnostics'

/** The names of built-in servers, ours and Claude Code's. */
export const RESERVED_NAMES: readonly string[] = [
  'workspace',
  'claude-in-chrome',
  'computer-use',
  'Claude Preview',
  'Claude Browser',
]

export const MAX_NAME_LENGTH = 200

/** Throws unless `name` may be given to a new server. */
export function checkName(name: string): void {
  if (RESERVED_NAMES.includes(name)) {
    throw new McpmoorError('usage', `the name "${name}" is reserved for a built-in server`, { hint: 'choose another' })
  }
  if (name.length > MAX_NAME_LENGTH) {
    throw new McpmoorError('usage', `a server's name has at most ${MAX_NAME_LENGTH} characters`)
  }
  if (/^[\w-]+$/.test(name)) return
  // A URL or a variable that stands where the name belongs may hold a secret.
  const misplaced = /[:=]/.test(name)
  const mended = name.replace(/[^\w-]+/g, '-').replace(/^-|-$/g, '')
  const subject = misplaced ? 'that' : JSON.stringify(name)
  throw new McpmoorError('usage', `${subject} is no valid name: use only letters, digits, "-" and "_"`, {
    hint: misplaced ? 'the name comes before the URL or command' : mended ? `try "${mended}"` : undefined,
  })
}
