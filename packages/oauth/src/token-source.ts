import { type Account, isAnothers, isMachine, readRecord, timeOf } from './account.ts'
import { type Challenge, parseChallenge, splitScopes } from './challenge.ts'
import { noteDemand } from './demand.ts'
import { failure, loginCommand, quoted } from './failure.ts'
import type { Session } from './record.ts'
import { track } from './running-renewals.ts'

export interface TokenSource {
  /** The token to send now; `undefined` when nobody is signed in. */
  token(signal?: AbortSignal): Promise<string | undefined>
  /** The server answered 401 or 403. Resolves to true when `token()` now gives one that is worth one more try. */
  refused(refusal: { status: number; challenge?: string; token?: string }, signal?: AbortSignal): Promise<boolean>
}

/** The tokens of an account, renewed when needed. It follows a login or logout by another process at once. */
export function tokenSource(account: Account): TokenSource {
  let renewal: Promise<Session | undefined> | undefined

  function renewed(stale: Session | undefined, signal?: AbortSignal, heard?: Challenge) {
    signal?.throwIfAborted()
    renewal ??= track(import('./renewal.ts').then(({ renew }) => renew(account, stale, heard))).finally(
      () => (renewal = undefined),
    )
    return signal ? leaveOnAbort(renewal, signal) : renewal
  }

  return {
    async token(signal) {
      const { session } = await readRecord(account)
      if (session && isAnothers(account, session)) return (await renewed(session, signal))?.accessToken
      const lifetime = session?.lifetime
      if (!lifetime || timeOf(account) < lifetime.renewAt) return session?.accessToken
      // With nothing to renew it by, the server is the better judge of the time.
      if (!isMachine(account, session) && session.refreshToken === undefined) return session.accessToken
      try {
        return (await renewed(session, signal))?.accessToken
      } catch (error) {
        if (!signal?.aborted && timeOf(account) < lifetime.expiresAt) return session.accessToken
        throw error
      }
    },

    async refused({ status, challenge: header, token }, signal) {
      const { session, demand } = await readRecord(account)
      if (session && session.accessToken !== token) return true
      const challenge = parseChallenge(header)
      // A storage that cannot be written must not hide the refusal itself.
      await noteDemand(account, demand, challenge).catch(() => {})
      const lacksScope = challenge.error === 'insufficient_scope'
      if (lacksScope) checkPinned(account, challenge)
      const renewable = isMachine(account, session)
        ? !session || (lacksScope ? account.settings?.scopes === undefined : status === 401)
        : session?.refreshToken !== undefined && status === 401 && !lacksScope
      if (!renewable) return false
      return (await renewed(session, signal, lacksScope ? undefined : challenge)) !== undefined
    },
  }
}

/** With pinned scopes, signing in again would bring the same token. */
function checkPinned(account: Account, { scopes }: Challenge): void {
  const pinned = account.settings?.scopes
  const left = pinned === undefined ? [] : scopes.filter((scope) => !splitScopes(pinned).includes(scope))
  if (left.length === 0) return
  const message = `The server needs the scope "${quoted(account, left.join(' '))}": add it to "oauth.scopes" in the entry`
  throw failure(account, message, `then run: ${loginCommand(account)}`, 'needs-auth')
}

/** Stops waiting for `work` when `signal` aborts; the work itself goes on. */
function leaveOnAbort<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const leave = () => reject(signal.reason as Error)
    signal.addEventListener('abort', leave)
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave))
  })
}
