import { setTimeout as delay } from 'node:timers/promises'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { type Account, isAnothers, isMachine, keepUnsaved, readRecord, withRecord, writeRecord } from './account.ts'
import type { Challenge } from './challenge.ts'
import { machineSession } from './clients.ts'
import { discoverProvider } from './discovery.ts'
import { failure, isRefusal, signInAdvice, ProviderRefusal } from './failure.ts'
import { accountKey, type SignIn, type SignInRecord } from './record.ts'
import { requestTokens, signedIn } from './token-request.ts'

const SAVE_AGAIN_MS = 250

const sameTokens = (a?: SignIn, b?: SignIn) =>
  a?.accessToken === b?.accessToken &&
  a?.refreshToken === b?.refreshToken &&
  a?.lifetime?.expiresAt === b?.lifetime?.expiresAt

/**
 * Replaces `stale`, unless another process has done so by the time the lock is held. Undefined means signed out.
 * It takes no signal: a provider that has rotated the refresh token gives the new one only once. If the new session
 * cannot be saved, `onUnsaved` gets it, and the promise waits until it is.
 */
export async function refresh(
  account: Account,
  stale: SignIn | undefined,
  heard: Challenge | undefined,
  onUnsaved: (session: SignIn) => void,
): Promise<SignIn | undefined> {
  let session: SignIn | undefined
  try {
    return await withRecord(account, async (record) => {
      if (!sameTokens(record.session, stale)) return record.session
      const spendsToken = !isMachine(account, stale)
      if (spendsToken) await account.storage.reserve?.(accountKey(account))
      try {
        session = await nextSession(account, record, heard)
      } catch (error) {
        return afterFailure(account, stale, error)
      }
      if (session && spendsToken) await saveRotated(account, record, session, onUnsaved)
      else if (session) await writeRecord(account, signedIn(record, session))
      return session
    })
  } catch (error) {
    if (!(error instanceof McpmoorError) || error.code !== 'not-saved') throw error
    if (!isMachine(account, stale)) {
      const hint = `you are still signed in; ${error.hint ?? 'try again when it can be saved'}`
      throw failure(account, `The token of "${account.name}" was not refreshed: ${error.message}`, hint, error.code)
    }
    // A machine can get another token at any time, so one that is only in memory loses nothing.
    session ??= await nextSession(account, await readRecord(account), heard).catch((cause: unknown) =>
      afterFailure(account, stale, cause),
    )
    if (session) keepUnsaved(account, stale, session)
    return session
  }
}

/** The lock stays held until the session is saved, so that no other process sends the spent refresh token. */
async function saveRotated(
  account: Account,
  record: SignInRecord,
  session: SignIn,
  onUnsaved: (session: SignIn) => void,
): Promise<void> {
  try {
    return await writeRecord(account, signedIn(record, session))
  } catch {
    keepUnsaved(account, record.session, session)
    onUnsaved(session)
  }
  for (;;) {
    await delay(SAVE_AGAIN_MS, undefined, { ref: false })
    try {
      const current = await readRecord(account)
      return current.session === session ? await writeRecord(account, signedIn(current, session)) : undefined
    } catch {
      // The storage is still out of order.
    }
  }
}

async function nextSession(account: Account, record: SignInRecord, heard?: Challenge): Promise<SignIn | undefined> {
  const { session } = record
  if (isMachine(account, session)) {
    const discovery = await discoverProvider(account, record, { heard })
    const loginId = session && isAnothers(account, session) ? crypto.randomUUID() : session?.loginId
    return machineSession(account, record, discovery, loginId)
  }
  if (session?.refreshToken === undefined) return undefined
  const params = { grant_type: 'refresh_token', refresh_token: session.refreshToken }
  const tokens = await requestTokens(account, { route: session, record, params }, session.scopes)
  return { ...session, ...tokens, refreshToken: tokens.refreshToken ?? session.refreshToken }
}

async function afterFailure(account: Account, stale: SignIn | undefined, error: unknown) {
  if (stale && error instanceof McpmoorError && error.code === 'connection-failed') {
    throw failure(account, error.message, 'you are still signed in; try again later', error.code)
  }
  if (!(error instanceof ProviderRefusal)) throw error
  // The MCP Python SDK says `unauthorized_client` of a client that it does not know.
  const clientGone = isRefusal(error, 'invalid_client', 'unauthorized_client') && stale?.client.source === 'registered'
  if (!stale || isMachine(account, stale) || !(clientGone || isRefusal(error, 'invalid_grant'))) {
    throw failure(account, error.message, error.hint ? error : signInAdvice(account, 'sign in again'), 'needs-auth')
  }
  // A process that was suspended can lose its lock, so the rejected token may no longer be the stored one.
  const record = await readRecord(account)
  if (!sameTokens(record.session, stale)) return record.session
  await writeRecord(account, { ...record, session: undefined, ...(clientGone && { registration: undefined }) })
  return undefined
}
