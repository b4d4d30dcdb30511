import { type Account, changeRecord, timeOf } from './account.ts'
import type { ProviderDiscovery } from './discovery.ts'
import { failure, signInAdvice, quoted } from './failure.ts'
import type { Provider } from './provider-metadata.ts'
import { isOutage, request, textIn, providerOutage, wordsOf } from './provider-request.ts'
import {
  type OAuthClient,
  type ClientAuthMethod,
  providerOf,
  type Registration,
  type SignIn,
  type SignInRecord,
} from './record.ts'
import { configuredClientOf, firstTokens } from './token-request.ts'

/** Best first. The MCP Python SDK lists Basic, but refuses it unless the form repeats the client's ID. */
const METHODS: ClientAuthMethod[] = ['none', 'client_secret_post', 'client_secret_basic']
/** Only an example for the hint: a client that is registered by hand needs some fixed port. */
const SUGGESTED_PORT = 8080

/** The client that the entry names, if it names one that this provider can take. */
export function knownClient(account: Account, provider: Provider, record: SignInRecord): OAuthClient | undefined {
  const { clientSecret } = record
  const { clientId, clientMetadataUrl } = account.settings ?? {}
  const method = account.privateKey ? 'private_key_jwt' : 'none'
  if (clientId !== undefined) {
    if (account.privateKey || clientSecret?.clientId !== clientId) {
      checkSameProvider(account, provider, record)
      return { id: clientId, source: 'configured', method }
    }
    if (clientSecret.provider !== undefined && clientSecret.provider !== providerOf(provider)) {
      const [was, is] = [clientSecret.provider, providerOf(provider)].map((name) => quoted(account, name))
      const message = `The client secret of "${account.name}" belongs to ${was}, but its provider is now ${is}`
      throw failure(
        account,
        message,
        signInAdvice(account, 'if that is right, give the secret again', { withClientSecret: true }),
      )
    }
    return { id: clientId, source: 'configured', method: secretMethod(provider, clientId + clientSecret.secret) }
  }
  if (clientMetadataUrl === undefined || !provider.takesMetadataDocuments) return undefined
  if (!/^https:\/\/[^/?#]+\/[^?#]/.test(clientMetadataUrl)) {
    const message = `"oauth.clientMetadataUrl" of "${account.name}" has to be an https URL with a path`
    throw failure(account, message, undefined, 'invalid-config')
  }
  return { id: clientMetadataUrl, source: 'document', method }
}

/** A client ID means something only to the provider that issued it, and the server may since have named another. */
function checkSameProvider(account: Account, provider: Provider, record: SignInRecord): void {
  const bound = record.configuredClient ?? configuredClientOf(record.session)
  if (!bound || bound.id !== account.settings?.clientId || bound.provider === providerOf(provider)) return
  const [was, is] = [bound.provider, providerOf(provider)].map((name) => quoted(account, name))
  throw failure(account, `The client ID of "${account.name}" belongs to ${was}, but its provider is now ${is}`, {
    hint: 'if that is right, give the entry a client ID of the new provider, or sign out to use this one there',
    remedy: { action: 'sign-out', server: account.name },
  })
}

/** Basic is the default (RFC 8414), but providers disagree on whether to decode it: avoid it where that matters. */
function secretMethod({ authMethods = [] }: Provider, credentials: string): ClientAuthMethod {
  const plain = encodeURIComponent(credentials) === credentials
  const post = authMethods.includes('client_secret_post') && !(plain && authMethods.includes('client_secret_basic'))
  return post ? 'client_secret_post' : 'client_secret_basic'
}

type Wanted = Pick<Registration, 'provider' | 'redirectUri' | 'scopes'>

/**
 * Takes the registration out of storage, and gives it if it still fits. A provider that has deleted a client says so
 * only in the browser. So it is kept only by a login that finishes.
 */
export async function takeRegistration(account: Account, { registration }: SignInRecord, wanted: Wanted) {
  if (!registration) return undefined
  await changeRecord(account, (current) => ({ ...current, registration: undefined }))
  const fits =
    registration.provider === wanted.provider &&
    registration.redirectUri === wanted.redirectUri &&
    wanted.scopes.every((scope) => registration.scopes.includes(scope)) &&
    (registration.expiresAt ?? Infinity) > timeOf(account)
  return fits ? registration : undefined
}

/** Dynamic registration (RFC 7591). */
export async function register(
  account: Account,
  provider: Provider,
  wanted: Wanted,
  signal?: AbortSignal,
): Promise<Registration> {
  const endpoint = provider.registrationEndpoint
  if (endpoint === undefined)
    throw registerByHand(account, provider, wanted, 'does not let clients register themselves')
  const asked = METHODS.find((method) => provider.authMethods?.includes(method)) ?? 'none'
  const send = (scopes: string[]) =>
    request(account, endpoint, {
      signal,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({
        client_name: 'mcpmoor',
        application_type: wanted.redirectUri.startsWith('https:') ? 'web' : 'native',
        redirect_uris: [wanted.redirectUri],
        response_types: ['code'],
        grant_types: [
          'authorization_code',
          ...(provider.grants?.includes('refresh_token') === false ? [] : ['refresh_token']),
        ],
        token_endpoint_auth_method: asked,
        scope: scopes.join(' ') || undefined,
      }),
    })
  let reply = await send(wanted.scopes)
  // Some providers grant only the scopes that were registered; others refuse to register a resource's scopes.
  if ((reply.status === 400 || reply.status === 403) && wanted.scopes.length > 0) reply = await send([])

  const id = textIn(reply.json.client_id)
  if (!reply.ok || id === undefined) {
    if (isOutage(reply)) throw providerOutage(account, reply)
    throw registerByHand(account, provider, wanted, `refused to register a client (${quoted(account, wordsOf(reply))})`)
  }
  const secret = textIn(reply.json.client_secret)
  const given = METHODS.find((method) => method === reply.json.token_endpoint_auth_method)
  const unsaid = provider.authMethods?.includes(asked) ? asked : 'client_secret_basic'
  const expires = Number(reply.json.client_secret_expires_at)
  return {
    ...wanted,
    client: { id, source: 'registered', method: secret === undefined ? 'none' : (given ?? unsaid), secret },
    expiresAt: expires > 0 ? expires * 1000 : undefined,
  }
}

function registerByHand(account: Account, provider: Provider, { redirectUri }: Wanted, why: string) {
  const redirect = new URL(redirectUri)
  // Only a web server's redirect has a path of its own.
  if (redirect.pathname !== '/callback') {
    const hint = `the administrator has to register an app there with the redirect ${redirectUri}, and give the entry its client ID and secret`
    return failure(account, `The provider of "${account.name}" ${why}`, hint)
  }
  const port = account.settings?.callbackPort ?? SUGGESTED_PORT
  redirect.port = String(port)
  const byDocument = provider.takesMetadataDocuments
    ? 'publish a client ID metadata document and set "oauth.clientMetadataUrl" in the entry to its address, or '
    : ''
  return failure(account, `The provider of "${account.name}" ${why}`, {
    hint: `${byDocument}register an app there with the redirect ${redirect.href}, then give the entry its client ID, secret and callback port`,
    remedy: { action: 'register-client', server: account.name, callbackPort: port },
  })
}

/** The entry says so, or names a client at a provider where no person can sign in. */
export function isForMachines({ settings = {} }: Account, { authorizationEndpoint, grants }: Provider): boolean {
  if (settings.grant !== undefined) return settings.grant === 'client_credentials'
  const takesPeople = authorizationEndpoint !== undefined && grants?.includes('authorization_code') !== false
  return settings.clientId !== undefined && !takesPeople && grants?.includes('client_credentials') !== false
}

/** Signs in with no person, by the client's own credentials (RFC 6749, section 4.4). */
export async function machineSession(
  account: Account,
  record: SignInRecord,
  discovery: ProviderDiscovery,
  loginId: string | undefined,
  signal?: AbortSignal,
): Promise<SignIn> {
  const client = knownClient(account, discovery.provider, record)
  if (!client) {
    const message = `"${account.name}" signs in with client credentials, but names no client`
    throw failure(account, message, 'set "oauth.clientId" in the entry', 'invalid-config')
  }
  if (client.method === 'none') {
    const message = `"${account.name}" signs in with client credentials, but has no secret or key`
    const hint = 'set "oauth.privateKeyFile" in the entry, or sign in with the client secret'
    throw failure(account, message, signInAdvice(account, hint, { withClientSecret: true }), 'needs-auth')
  }
  const scopes = discovery.scopes.filter((scope) => scope !== 'offline_access')
  const params = { grant_type: 'client_credentials', scope: scopes.join(' ') }
  const tokens = await firstTokens(account, discovery, { client, record, params, signal }, scopes)
  // A machine renews by its credentials, so a refresh token would only outlive them.
  return { ...tokens, refreshToken: undefined, grant: 'client_credentials', loginId }
}
