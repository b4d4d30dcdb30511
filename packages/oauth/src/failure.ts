import { type Advice, type ErrorCode, McpmoorError, oneLine, redact } from '@mcpmoor/diagnostics'
import type { Account } from './account.ts'

const MAX_QUOTED_LENGTH = 400

/** Words from a server or provider, made fit to show: masked, on one line, and short. */
export function quoted(account: Account, text: string, secrets: (string | undefined)[] = []): string {
  const known = [...(account.secrets ?? []), ...secrets.filter((secret) => secret !== undefined)]
  // A secret with a line break in it is recognised only before the lines are joined.
  const line = redact(oneLine(redact(text, known)), known)
  return line.length > MAX_QUOTED_LENGTH ? `${line.slice(0, MAX_QUOTED_LENGTH)}…` : line
}

export const signInAdvice = ({ name }: Account, hint: string, { withClientSecret = false } = {}): Advice => ({
  hint,
  remedy: { action: 'sign-in', server: name, ...(withClientSecret && { withClientSecret }) },
})

export function failure(
  account: Account,
  message: string,
  advice?: string | Advice,
  code: ErrorCode = 'sign-in-failed',
) {
  const { hint, remedy }: Advice = typeof advice === 'object' ? advice : { hint: advice }
  return new McpmoorError(code, message, { server: account.name, hint, remedy })
}

const HINTS: Record<string, string> = {
  invalid_scope: 'set "oauth.scopes" in the entry to scopes that the provider grants',
  invalid_target: 'set "oauth.resource" in the entry to the value that the provider expects, or to false',
}

/** The provider said no; `reason` is its OAuth error code, if it gave one. Any other failure says nothing about the sign-in. */
export class ProviderRefusal extends McpmoorError {
  readonly reason: string

  constructor(account: Account, what: string, reason: string, words: string, advice?: Advice) {
    super('sign-in-failed', `The provider of "${account.name}" refused ${what}: ${words}`, {
      server: account.name,
      hint: Object.hasOwn(HINTS, reason) ? HINTS[reason] : undefined,
      ...advice,
    })
    this.reason = reason
  }
}

export const isRefusal = (error: unknown, ...reasons: string[]): error is ProviderRefusal =>
  error instanceof ProviderRefusal && reasons.includes(error.reason)
