import { messageOf } from '@mcpmoor/diagnostics'
import { type Account, withRecord, writeRecord } from './account.ts'
import type { Session, SignInRecord } from './record.ts'

export interface LogoutResult {
  /** Whether there were tokens. */
  signedOut: boolean
  /** Whether a client secret was deleted, which the next login may need again. */
  clientSecretDeleted: boolean
  /** Whether the provider confirmed that the tokens are void. */
  revoked: boolean
  /** Why it did not, if it has a way to. */
  revocationError?: string
}

/** Deletes the tokens, registration and client secret, and then asks the provider to revoke the tokens (RFC 7009). */
export async function logout(account: Account, { signal }: { signal?: AbortSignal } = {}): Promise<LogoutResult> {
  const record = await withRecord(account, async (stored) => {
    await writeRecord(account, {})
    return stored
  })
  const { session } = record
  const result = { signedOut: session !== undefined, clientSecretDeleted: record.clientSecret !== undefined }
  if (session?.revocationEndpoint === undefined) return { ...result, revoked: false }
  const revocationError = await revoke(account, session.revocationEndpoint, session, record, signal).catch(messageOf)
  return { ...result, revoked: revocationError === undefined, revocationError }
}

async function revoke(account: Account, endpoint: string, route: Session, record: SignInRecord, signal?: AbortSignal) {
  const { postAsClient } = await import('./token-request.ts')
  let trouble: string | undefined
  for (const [kind, token] of [
    ['refresh_token', route.refreshToken],
    ['access_token', route.accessToken],
  ]) {
    if (token === undefined) continue
    const params = { token, token_type_hint: kind }
    const { reply, words } = await postAsClient(account, endpoint, { route, record, params, signal })
    // A self-contained access token cannot be revoked; it lapses, and the refresh token is what matters.
    const lapses = reply.json.error === 'unsupported_token_type' && token !== (route.refreshToken ?? token)
    if (!reply.ok && !lapses) trouble ??= words()
  }
  return trouble
}
