import { messageOf } from '@mcpmoor/diagnostics'
import { type Account, changeRecord } from './account.ts'
import { authorizationEndpoint, codeIn, startAuthorization } from './authorization.ts'
import { type BrowserVisit, type LoginOptions, openVisit } from './browser-visit.ts'
import { knownClient, register, stillFits } from './clients.ts'
import type { ProviderDiscovery } from './discovery.ts'
import { isRefusal } from './failure.ts'
import { type OAuthClient, providerOf, type SignIn, type SignInRecord } from './record.ts'
import { firstTokens, signedIn } from './token-request.ts'

const OFFLINE = 'offline_access'

interface Login {
  account: Account
  options: LoginOptions
  loginId: string
  record: SignInRecord
  discovery: ProviderDiscovery
  visit: BrowserVisit
}

/** The authorization code flow. A session that was there before stays good until this one has succeeded. */
export async function browserLogin(login: Omit<Login, 'visit'>): Promise<SignIn> {
  const { account, options, record, discovery } = login
  authorizationEndpoint(account, discovery.provider)
  const lastPort = record.registration && Number(new URL(record.registration.redirectUri).port)
  const visit = await openVisit(account, options, lastPort)
  try {
    const session = await signIn({ ...login, visit })
    await visit.end({ ok: true, text: `You are signed in to ${account.name}. You can close this tab.` })
    return session
  } catch (error) {
    await visit.end({ ok: false, text: messageOf(error) })
    // A scope that the server once asked for and the provider does not know would fail every later login too.
    if (record.demand && isRefusal(error, 'invalid_scope')) {
      await changeRecord(account, (current) => ({ ...current, demand: undefined }))
    }
    throw error
  }
}

async function signIn(login: Login): Promise<SignIn> {
  const { account, options, record, discovery, visit } = login
  const { provider } = discovery
  const known = knownClient(account, provider, record)
  // Asked for alone, `offline_access` would take the place of the provider's default scopes.
  const offline = provider.scopes.includes(OFFLINE) && discovery.scopes.length > 0
  let scopes = offline ? [...new Set([...discovery.scopes, OFFLINE])] : discovery.scopes
  const wanted = () => ({ provider: providerOf(provider), redirectUri: visit.redirectUri, scopes })

  let registration =
    !known && record.registration && stillFits(account, record.registration, wanted()) ? record.registration : undefined
  // A provider that has deleted a client says so only in the browser. So it is kept only by a login that finishes.
  if (record.registration) await changeRecord(account, (current) => ({ ...current, registration: undefined }))

  let mayRegisterAgain = !known
  for (;;) {
    const client = known ?? (registration ??= await register(account, provider, wanted(), options.signal)).client
    try {
      const session = await attempt(login, client, scopes)
      await changeRecord(account, (current) => ({ ...signedIn(current, session), registration }))
      return session
    } catch (error) {
      if (isRefusal(error, 'invalid_scope') && scopes.includes(OFFLINE)) {
        options.note?.(`The provider refused a scope; trying again without ${OFFLINE}.`)
        scopes = scopes.filter((scope) => scope !== OFFLINE)
      } else if (isRefusal(error, 'invalid_client') && mayRegisterAgain) {
        options.note?.('The provider no longer knows this client; registering again.')
        mayRegisterAgain = false
        registration = undefined
      } else throw error
    }
  }
}

async function attempt(login: Login, client: OAuthClient, scopes: string[]): Promise<SignIn> {
  const { account, options, loginId, record, discovery, visit } = login
  const { redirectUri } = visit
  const authorization = startAuthorization(account, discovery, { clientId: client.id, redirectUri, scopes })
  const code = codeIn(account, discovery.provider, authorization, await visit.authorize(authorization))
  const params = {
    grant_type: 'authorization_code',
    code,
    code_verifier: authorization.verifier,
    redirect_uri: redirectUri,
  }
  const tokens = await firstTokens(account, discovery, { client, record, params, signal: options.signal }, scopes)
  return { ...tokens, loginId, grant: 'authorization_code' }
}
