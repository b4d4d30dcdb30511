import { systemClock, within } from '@mcpmoor/protocol/internal'
import { type Account, isAnothers, isMachine, readRecord, timeOf } from './account.ts'
import { type Challenge, parseChallenge, splitScopes } from './challenge.ts'
import { noteChallenge } from './scope-challenge.ts'
import { failure, signInAdvice, quoted } from './failure.ts'
import type { SignIn } from './record.ts'
import type { SubjectToken } from './token-exchange.ts'

const FINISH_WAIT_MS = 5000

/** The refreshes of this process that are under way, or not yet saved. */
const refreshes = new Set<Promise<unknown>>()

/**
 * Waits a little for the refreshes that are under way in this process. Call it before exiting, or before closing the
 * HTTP client: a provider gives a rotated refresh token only once.
 */
export async function finishRenewals(waitMs = FINISH_WAIT_MS): Promise<void> {
  if (refreshes.size === 0) return
  await within(Promise.allSettled(refreshes), systemClock, waitMs)
}

export interface TokenSource {
  /** The token to send now; `undefined` when nobody is signed in. */
  token(signal?: AbortSignal): Promise<string | undefined>
  /** The server answered 401 or 403. Resolves to true when `token()` now gives one that is worth one more try. */
  refused(refusal: { status: number; challenge?: string; token?: string }, signal?: AbortSignal): Promise<boolean>
}

/** The tokens of an account, renewed when needed. It follows a login or logout by another process at once. */
export function tokenSource(account: Account): TokenSource {
  let underWay: Promise<SignIn | undefined> | undefined

  function refreshed(stale: SignIn | undefined, signal?: AbortSignal, heard?: Challenge) {
    signal?.throwIfAborted()
    underWay ??= new Promise<SignIn | undefined>((resolve, reject) => {
      const saved = import('./refresh.ts').then(({ refresh }) => refresh(account, stale, heard, resolve))
      refreshes.add(saved)
      void saved.then(resolve, reject).finally(() => refreshes.delete(saved))
    }).finally(() => (underWay = undefined))
    return signal ? leaveOnAbort(underWay, signal) : underWay
  }

  return {
    async token(signal) {
      const { session } = await readRecord(account)
      if (session && isAnothers(account, session)) return (await refreshed(session, signal))?.accessToken
      const lifetime = session?.lifetime
      if (!lifetime || timeOf(account) < lifetime.renewAt) return session?.accessToken
      // With nothing to renew it by, the server is the better judge of the time.
      if (!isMachine(account, session) && session.refreshToken === undefined) return session.accessToken
      try {
        return (await refreshed(session, signal))?.accessToken
      } catch (error) {
        if (!signal?.aborted && timeOf(account) < lifetime.expiresAt) return session.accessToken
        throw error
      }
    },

    async refused({ status, challenge: header, token }, signal) {
      const { session, demand } = await readRecord(account)
      if (session && session.accessToken !== token) return true
      const challenge = parseChallenge(header)
      const lacksScope = challenge.error === 'insufficient_scope'
      // The granted scopes are noted too, since the tokens may be gone by the next login.
      const granted = lacksScope && challenge.scopes.length > 0 ? (session?.scopes ?? []) : []
      // A storage that cannot be written must not hide the refusal itself.
      await noteChallenge(account, demand, { ...challenge, scopes: [...granted, ...challenge.scopes] }).catch(() => {})
      if (lacksScope) checkPinned(account, challenge)
      const renewable = isMachine(account, session)
        ? !session || (lacksScope ? account.settings?.scopes === undefined : status === 401)
        : session?.refreshToken !== undefined && status === 401 && !lacksScope
      if (!renewable) return false
      return (await refreshed(session, signal, lacksScope ? undefined : challenge)) !== undefined
    },
  }
}

/** The tokens that a user's own token is exchanged for (RFC 8693). They are kept only in memory. */
export function exchangingSource(account: Account, subject: () => Promise<SubjectToken | undefined>): TokenSource {
  let held: { accessToken: string; renewAt: number } | undefined
  let underWay: Promise<string> | undefined

  async function exchange(): Promise<string> {
    const given = await subject()
    if (!given) {
      const message = `"${account.name}" exchanges the caller's token, and this caller has none from the team's provider`
      throw failure(account, message, 'use an agent that signs in to the gateway with OAuth', 'denied')
    }
    const { accessToken, renewAt } = await (await import('./token-exchange.ts')).exchangeToken(account, given)
    held = { accessToken, renewAt }
    return accessToken
  }

  return {
    async token(signal) {
      if (held && timeOf(account) < held.renewAt) return held.accessToken
      underWay ??= exchange().finally(() => (underWay = undefined))
      return signal ? leaveOnAbort(underWay, signal) : underWay
    },
    refused({ status, token }) {
      if (status === 401 && held?.accessToken === token) held = undefined
      if (status === 401) return Promise.resolve(true)
      const message = `"${account.name}" refused the exchanged token with HTTP ${status}`
      return Promise.reject(failure(account, message, 'tell the administrator', 'denied'))
    },
  }
}

/** With pinned scopes, signing in again would bring the same token. */
function checkPinned(account: Account, { scopes }: Challenge): void {
  const pinned = account.settings?.scopes
  const left = pinned === undefined ? [] : scopes.filter((scope) => !splitScopes(pinned).includes(scope))
  if (left.length === 0) return
  const message = `The server needs the scope "${quoted(account, left.join(' '))}": add it to "oauth.scopes" in the entry`
  throw failure(account, message, signInAdvice(account, 'then sign in again'), 'needs-auth')
}

/** Stops waiting for `work` when `signal` aborts; the work itself goes on. */
function leaveOnAbort<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const leave = () => reject(signal.reason as Error)
    signal.addEventListener('abort', leave)
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave))
  })
}
