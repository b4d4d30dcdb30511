// The authorization code flow for a web server, which begins it in one request and finishes it in another.
import { type Account, changeRecord, readRecord } from './account.ts'
import { type Authorization, authorizationEndpoint, codeIn, startAuthorization } from './authorization.ts'
import { knownClient, register, stillFits } from './clients.ts'
import { discoverProvider, type ProviderDiscovery } from './discovery.ts'
import { failure, isRefusal } from './failure.ts'
import { accountKey, type OAuthClient, providerOf, type Registration } from './record.ts'
import { askUnsigned, challengeIn, findResourceMetadata } from './resource-metadata.ts'
import { firstTokens, signedIn } from './token-request.ts'

const OFFLINE = 'offline_access'

/** A sign-in for which the person is at the provider. It is JSON data, and secret. */
export interface PendingLogin extends Authorization {
  account: string
  redirectUri: string
  discovery: ProviderDiscovery
  scopes: string[]
  client: OAuthClient
  registration?: Registration
}

export async function offersSignIn(account: Account, signal?: AbortSignal): Promise<boolean> {
  const { settings = {} } = account
  if (settings.clientId ?? settings.authServerMetadataUrl ?? (await readRecord(account)).demand) return true
  return Boolean(
    challengeIn(await askUnsigned(account, signal)) ?? (await findResourceMetadata(account, undefined, signal)),
  )
}

async function begin(account: Account, redirectUri: string, mayBeOffline: boolean): Promise<PendingLogin> {
  const record = await readRecord(account)
  const discovery = await discoverProvider(account, record, {})
  const { provider } = discovery
  authorizationEndpoint(account, provider)
  // Asked for alone, `offline_access` would take the place of the provider's default scopes.
  const offline = mayBeOffline && provider.scopes.includes(OFFLINE) && discovery.scopes.length > 0
  const scopes = [...discovery.scopes.filter((scope) => scope !== OFFLINE), ...(offline ? [OFFLINE] : [])]
  const wanted = { provider: providerOf(provider), redirectUri, scopes }
  const kept = record.registration
  // A provider that has deleted a client says so only in the browser. So it is kept only by a login that finishes.
  if (kept) await changeRecord(account, (current) => ({ ...current, registration: undefined }))
  let registration: Registration | undefined
  const client =
    knownClient(account, provider, record) ??
    (registration = kept && stillFits(account, kept, wanted) ? kept : await register(account, provider, wanted)).client
  const authorization = startAuthorization(account, discovery, { clientId: client.id, redirectUri, scopes })
  return { ...authorization, account: accountKey(account), redirectUri, discovery, scopes, client, registration }
}

export const beginLogin = (account: Account, redirectUri: string) => begin(account, redirectUri, true)

export async function finishLogin(
  account: Account,
  pending: PendingLogin,
  query: URLSearchParams,
): Promise<PendingLogin | undefined> {
  const { discovery, client, scopes, registration, redirectUri, verifier } = pending
  if (pending.account !== accountKey(account))
    throw failure(account, `The address of "${account.name}" has changed during the sign-in`, 'sign in again')
  const record = await readRecord(account)
  try {
    const code = codeIn(account, discovery.provider, pending, query)
    const params = { grant_type: 'authorization_code', code, code_verifier: verifier, redirect_uri: redirectUri }
    // A code can be spent once, so the storage has to be ready for what it brings.
    await account.storage.exclusive(pending.account, 'change', async () => account.storage.reserve?.(pending.account))
    const tokens = await firstTokens(account, discovery, { client, record, params }, scopes)
    const session = { ...tokens, loginId: crypto.randomUUID(), grant: 'authorization_code' as const }
    await changeRecord(account, (current) => ({ ...signedIn(current, session), registration }))
    return undefined
  } catch (error) {
    if (!isRefusal(error, 'invalid_scope')) throw error
    if (scopes.includes(OFFLINE)) return begin(account, redirectUri, false)
    // A scope that the server once asked for and the provider does not know would fail every later login too.
    if (record.demand) await changeRecord(account, (current) => ({ ...current, demand: undefined }))
    throw error
  }
}
