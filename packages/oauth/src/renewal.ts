import { McpmoorError } from '@mcpmoor/diagnostics'
import { type Account, isAnothers, isMachine, readRecord, withRecord, writeRecord } from './account.ts'
import type { Challenge } from './challenge.ts'
import { discover } from './discovery.ts'
import { failure, isRefusal, loginCommand, Refusal } from './failure.ts'
import { machineSession } from './machine-session.ts'
import type { Session, SignInRecord } from './record.ts'
import { requestTokens, signedIn } from './token-request.ts'

const sameTokens = (a?: Session, b?: Session) =>
  a?.accessToken === b?.accessToken &&
  a?.refreshToken === b?.refreshToken &&
  a?.lifetime?.expiresAt === b?.lifetime?.expiresAt

/**
 * Replaces `stale`, unless another process has done so by the time the lock is held. Undefined means signed out.
 * It takes no signal: a provider that has rotated the refresh token gives the new one only once.
 */
export function renew(account: Account, stale: Session | undefined, heard?: Challenge): Promise<Session | undefined> {
  return withRecord(account, async (record) => {
    if (!sameTokens(record.session, stale)) return record.session
    try {
      const session = await nextSession(account, record, heard)
      if (session) await writeRecord(account, signedIn(record, session))
      return session
    } catch (error) {
      return afterFailure(account, stale, error)
    }
  })
}

async function nextSession(account: Account, record: SignInRecord, heard?: Challenge): Promise<Session | undefined> {
  const { session } = record
  if (isMachine(account, session)) {
    const discovery = await discover(account, { demand: record.demand, heard })
    const loginId = session && isAnothers(account, session) ? crypto.randomUUID() : session?.loginId
    return { ...(await machineSession(account, record, discovery)), loginId }
  }
  if (session?.refreshToken === undefined) return undefined
  const params = { grant_type: 'refresh_token', refresh_token: session.refreshToken }
  const tokens = await requestTokens(account, { route: session, record, params }, session.scopes)
  return { ...session, ...tokens, refreshToken: tokens.refreshToken ?? session.refreshToken }
}

async function afterFailure(account: Account, stale: Session | undefined, error: unknown) {
  if (stale && error instanceof McpmoorError && error.code === 'connection-failed') {
    throw failure(account, error.message, 'you are still signed in; try again later', error.code)
  }
  if (!(error instanceof Refusal)) throw error
  const { hint, message } = error
  // The MCP Python SDK says `unauthorized_client` of a client that it does not know.
  const clientGone = isRefusal(error, 'invalid_client', 'unauthorized_client') && stale?.client.source === 'registered'
  if (!stale || isMachine(account, stale) || !(clientGone || isRefusal(error, 'invalid_grant'))) {
    throw failure(account, message, hint ?? `run: ${loginCommand(account)}`, 'needs-auth')
  }
  // A process that was suspended can lose its lock, so the rejected token may no longer be the stored one.
  const record = await readRecord(account)
  if (!sameTokens(record.session, stale)) return record.session
  await writeRecord(account, { ...record, session: undefined, ...(clientGone && { registration: undefined }) })
  return undefined
}
