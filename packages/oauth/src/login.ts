import { messageOf } from '@mcpmoor/diagnostics'
import { type Account, changeRecord, readRecord, setClientSecret, withRecord, writeRecord } from './account.ts'
import type { LoginOptions } from './browser-visit.ts'
import { failure } from './failure.ts'
import { accountKey, type SignIn, type SignInRecord } from './record.ts'
import type { PendingLogin } from './web-login.ts'

/** The providers behind these servers redirect to claude.ai only, so a login would end at an error in the browser. */
const CLAUDE_AI_ONLY = /^https:\/\/(gmail|gcal|microsoft365)\.mcp\.claude\.com(?![^/?#])/i

/** How a login ended. It holds no secret. */
export interface LoginResult {
  issuer: string
  scopes: string[]
  /** When the access token expires, in milliseconds since 1970. */
  expiresAt?: number
  /** False when the provider gave no refresh token, so that expiry calls for another login. */
  renews: boolean
}

/** Signs in, through a browser or by the client's own credentials, and stores the tokens. */
export function login(account: Account, options: LoginOptions = {}): Promise<LoginResult> {
  return account.storage.exclusive(accountKey(account), 'login', async () => {
    const { issuer, scopes, lifetime, grant, refreshToken } = await withClientSecret(account, options)
    const renews = grant === 'client_credentials' || refreshToken !== undefined
    return { issuer, scopes, expiresAt: lifetime?.expiresAt, renews }
  })
}

/** Whether the server asks for a sign-in, or says where one is to be had. */
export async function offersSignIn(account: Account, signal?: AbortSignal): Promise<boolean> {
  return (await import('./web-login.ts')).offersSignIn(account, signal)
}

/** Begins a sign-in whose redirect comes to a web server. Send the person to `url`, and keep the whole for `finishLogin`. */
export async function beginLogin(account: Account, redirectUri: string): Promise<PendingLogin> {
  return (await import('./web-login.ts')).beginLogin(account, redirectUri)
}

/** Takes the query of the redirect, and stores the tokens. If the provider wants another visit, it gives that one. */
export async function finishLogin(
  account: Account,
  pending: PendingLogin,
  query: URLSearchParams,
): Promise<PendingLogin | undefined> {
  return (await import('./web-login.ts')).finishLogin(account, pending, query)
}

/** A provider shows a client's secret only once, so a mistyped one must not cost the one that works. */
async function withClientSecret(account: Account, options: LoginOptions): Promise<SignIn> {
  if (options.clientSecret === undefined) return newSession(account, options)
  const { clientSecret } = await readRecord(account)
  await setClientSecret(account, options.clientSecret)
  try {
    return await newSession(account, options)
  } catch (error) {
    if (clientSecret?.provider !== undefined) await changeRecord(account, (record) => ({ ...record, clientSecret }))
    throw error
  }
}

async function newSession(account: Account, options: LoginOptions): Promise<SignIn> {
  if (CLAUDE_AI_ONLY.test(account.url)) {
    const hint = 'connect the service at https://claude.ai/customize/connectors, or use another server for it'
    throw failure(account, `"${account.name}" is hosted by Anthropic, and only claude.ai can sign in to it`, hint)
  }
  if (account.settings?.grant === 'token_exchange') {
    const message = `"${account.name}" exchanges the tokens of a gateway's users, and has no sign-in`
    throw failure(account, message, undefined, 'usage')
  }
  const [{ discoverProvider }, { isForMachines, machineSession }] = await Promise.all([
    import('./discovery.ts'),
    import('./clients.ts'),
  ])
  const record = await readRecord(account)
  const discovery = await discoverProvider(account, record, { signal: options.signal })
  if (!isForMachines(account, discovery.provider)) {
    if (!options.visit) throw failure(account, 'A person has to sign in', 'pass `visit` to login()', 'usage')
    const { browserLogin } = await import('./browser-login.ts')
    return browserLogin({ account, options, record, discovery })
  }
  const { signedIn } = await import('./token-request.ts')
  const session = await machineSession(account, record, discovery, crypto.randomUUID(), options.signal)
  await changeRecord(account, (record) => signedIn(record, session))
  return session
}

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

async function revoke(account: Account, endpoint: string, route: SignIn, record: SignInRecord, signal?: AbortSignal) {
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
