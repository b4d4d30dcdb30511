// The authorization code flow for a web server, which begins it in one request and finishes it in another.
import { type Account, readRecord } from './account.ts'
import { type Authorization, authorizationEndpoint, codeIn, redeemCode, startAuthorization } from './authorization.ts'
import { knownClient, register, takeRegistration } from './clients.ts'
import { discoverProvider, OFFLINE, withOffline } from './discovery.ts'
import { failure, isRefusal } from './failure.ts'
import { accountKey, providerOf, type Registration } from './record.ts'
import { askUnsigned, challengeIn, findResourceMetadata } from './resource-metadata.ts'
import { forgetChallenge } from './scope-challenge.ts'

/** A sign-in for which the person is at the provider. It is JSON data, and secret. */
export interface PendingLogin extends Authorization {
  account: string
}

export async function offersSignIn(account: Account, signal?: AbortSignal): Promise<boolean> {
  const { settings = {} } = account
  if (settings.clientId ?? settings.authServerMetadataUrl ?? (await readRecord(account)).demand) return true
  return Boolean(
    challengeIn(await askUnsigned(account, signal)) ?? (await findResourceMetadata(account, undefined, signal)),
  )
}

export async function beginLogin(account: Account, redirectUri: string, mayBeOffline = true): Promise<PendingLogin> {
  const record = await readRecord(account)
  const discovery = await discoverProvider(account, record, {})
  const { provider } = discovery
  authorizationEndpoint(account, provider)
  const scopes = withOffline(discovery).filter((scope) => mayBeOffline || scope !== OFFLINE)
  const wanted = { provider: providerOf(provider), redirectUri, scopes }
  const kept = await takeRegistration(account, record, wanted)
  let registration: Registration | undefined
  const client =
    knownClient(account, provider, record) ??
    (registration = kept ?? (await register(account, provider, wanted))).client
  const authorization = startAuthorization(account, { discovery, client, registration, redirectUri, scopes })
  return { ...authorization, account: accountKey(account) }
}

export async function finishLogin(
  account: Account,
  pending: PendingLogin,
  query: URLSearchParams,
): Promise<PendingLogin | undefined> {
  if (pending.account !== accountKey(account))
    throw failure(account, `The address of "${account.name}" has changed during the sign-in`, 'sign in again')
  const record = await readRecord(account)
  try {
    const code = codeIn(account, pending, query)
    // A code can be spent once, so the storage has to be ready for what it brings.
    await account.storage.exclusive(pending.account, 'change', async () => account.storage.reserve?.(pending.account))
    await redeemCode(account, pending, { code, record })
    return undefined
  } catch (error) {
    if (!isRefusal(error, 'invalid_scope')) throw error
    if (pending.scopes.includes(OFFLINE)) return beginLogin(account, pending.redirectUri, false)
    await forgetChallenge(account, record)
    throw error
  }
}
