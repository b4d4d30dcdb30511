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

/** Leaves room for a suffix. */
const MAX_MENDED_LENGTH = 100

const isLegal = (name: string) =>
  /^[\w-]+$/.test(name) && name.length <= MAX_NAME_LENGTH && !RESERVED_NAMES.includes(name)

const withLegalCharacters = (name: string) =>
  name
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[^\w-]+/g, '-')
    .replace(/^-+|(?<!-)-+$/g, '')

/**
 * A legal name for each of the servers in one file of another client. A legal one stays. Where mending would leave
 * nothing, or make two alike, a digest of the original is added, so that the result does not depend on their order.
 */
export function legalNames(names: readonly string[]): Map<string, string> {
  const mend = (name: string) => {
    if (isLegal(name)) return name
    const mended = withLegalCharacters(name).slice(0, MAX_MENDED_LENGTH)
    return RESERVED_NAMES.includes(mended) ? `${mended}-server` : mended
  }
  const uses = new Map<string, number>()
  for (const name of new Set(names)) uses.set(mend(name), (uses.get(mend(name)) ?? 0) + 1)
  return new Map(
    names.map((name) => {
      const mended = mend(name)
      if (isLegal(name) || (mended !== '' && uses.get(mended) === 1)) return [name, mended]
      const digest = process.getBuiltinModule('node:crypto').createHash('sha256').update(name).digest('hex')
      return [name, `${mended || 'server'}-${digest.slice(0, 6)}`]
    }),
  )
}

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
  const mended = withLegalCharacters(name)
  const subject = misplaced ? 'that' : JSON.stringify(name)
  throw new McpmoorError('usage', `${subject} is no valid name: use only letters, digits, "-" and "_"`, {
    hint: misplaced ? 'the name comes before the URL or command' : mended ? `try "${mended}"` : undefined,
  })
}
