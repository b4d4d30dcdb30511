import { type Account, changeRecord, readRecord, setClientSecret } from './account.ts'
import type { LoginOptions } from './browser-visit.ts'
import { failure } from './failure.ts'
import { accountKey, type Session } from './record.ts'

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

/** A provider shows a client's secret only once, so a mistyped one must not cost the one that works. */
async function withClientSecret(account: Account, options: LoginOptions): Promise<Session> {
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

async function newSession(account: Account, options: LoginOptions): Promise<Session> {
  const loginId = crypto.randomUUID()
  const [{ discover }, { isForMachines, machineSession }] = await Promise.all([
    import('./discovery.ts'),
    import('./machine-session.ts'),
  ])
  const record = await readRecord(account)
  const discovery = await discover(account, { demand: record.demand, signal: options.signal })
  if (!isForMachines(account, discovery.provider)) {
    if (!options.visit) throw failure(account, 'A person has to sign in', 'pass `visit` to login()', 'usage')
    const { browserLogin } = await import('./browser-login.ts')
    return browserLogin({ account, options, loginId, record, discovery })
  }
  const { signedIn } = await import('./token-request.ts')
  const session = { ...(await machineSession(account, record, discovery, options.signal)), loginId }
  await changeRecord(account, (record) => signedIn(record, session))
  return session
}
