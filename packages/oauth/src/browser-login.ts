import { messageOf } from '@mcpmoor/diagnostics'
import type { Account } from './account.ts'
import { authorizationEndpoint, codeIn, redeemCode, startAuthorization } from './authorization.ts'
import { type BrowserVisit, type LoginOptions, openVisit } from './browser-visit.ts'
import { knownClient, register, takeRegistration } from './clients.ts'
import { OFFLINE, type ProviderDiscovery, withOffline } from './discovery.ts'
import { isRefusal } from './failure.ts'
import { providerOf, type SignIn, type SignInRecord } from './record.ts'
import { forgetChallenge } from './scope-challenge.ts'

interface Login {
  account: Account
  options: LoginOptions
  record: SignInRecord
  discovery: ProviderDiscovery
}

/** The authorization code flow. A session that was there before stays good until this one has succeeded. */
export async function browserLogin(login: Login): Promise<SignIn> {
  const { account, options, record, discovery } = login
  authorizationEndpoint(account, discovery.provider)
  const lastPort = record.registration && Number(new URL(record.registration.redirectUri).port)
  const visit = await openVisit(account, options, lastPort)
  try {
    const session = await signIn(login, visit)
    await visit.end({ ok: true, text: `You are signed in to ${account.name}. You can close this tab.` })
    return session
  } catch (error) {
    await visit.end({ ok: false, text: messageOf(error) })
    if (isRefusal(error, 'invalid_scope')) await forgetChallenge(account, record)
    throw error
  }
}

async function signIn({ account, options, record, discovery }: Login, visit: BrowserVisit): Promise<SignIn> {
  const { provider } = discovery
  const { redirectUri } = visit
  const known = knownClient(account, provider, record)
  let scopes = withOffline(discovery)
  const wanted = () => ({ provider: providerOf(provider), redirectUri, scopes })
  const kept = await takeRegistration(account, record, wanted())
  let registration = known ? undefined : kept

  let mayRegisterAgain = !known
  for (;;) {
    const client = known ?? (registration ??= await register(account, provider, wanted(), options.signal)).client
    try {
      const authorization = startAuthorization(account, { discovery, client, registration, redirectUri, scopes })
      const code = codeIn(account, authorization, await visit.authorize(authorization))
      return await redeemCode(account, authorization, { code, record, signal: options.signal })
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
