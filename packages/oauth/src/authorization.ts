// The steps of the authorization code flow, for a browser on this machine and for a web server alike.
import { createHash, randomBytes } from 'node:crypto'
import { type Account, changeRecord } from './account.ts'
import type { ProviderDiscovery } from './discovery.ts'
import { failure, quoted, ProviderRefusal } from './failure.ts'
import type { Provider } from './provider-metadata.ts'
import type { OAuthClient, Registration, SignIn, SignInRecord } from './record.ts'
import { firstTokens, signedIn } from './token-request.ts'

interface AuthorizationRequest {
  discovery: ProviderDiscovery
  client: OAuthClient
  /** Of a client that registered itself. */
  registration?: Registration
  redirectUri: string
  scopes: string[]
}

/** One visit to the provider. */
export interface Authorization extends AuthorizationRequest {
  url: string
  state: string
  verifier: string
}

/** Microsoft Entra and Amazon Cognito document S256, and leave it out of their metadata. */
const S256_HOSTS = [
  /^login\.(microsoftonline\.(com|us)|microsoft\.com|windows\.net|partner\.microsoftonline\.cn|chinacloudapi\.cn)$/,
  /^sts\.windows\.net$/,
  /^[a-z\d-]+\.(ciamlogin|b2clogin)\.com$/,
  // The region is spelt out, since anybody can name an S3 bucket `cognito-idp`.
  /^(issuer-)?cognito-idp(-fips)?\.[a-z]{2}(-[a-z]+)+-\d\.amazonaws\.com(\.cn)?$/,
  /^[a-z\d-]+\.auth(-fips)?\.[a-z]{2}(-[a-z]+)+-\d\.amazoncognito\.com$/,
]

const isKnown = (url: string | undefined) =>
  url !== undefined && S256_HOSTS.some((pattern) => pattern.test(new URL(url).host))

/**
 * Refuses a provider that may ignore PKCE, where a stolen code would be as good as a token. The issuer's name counts
 * for nothing here, since metadata can claim any.
 */
function checkPkce(account: Account, provider: Provider): void {
  const { challengeMethods = [], metadataUrl, authorizationEndpoint, tokenEndpoint } = provider
  if (challengeMethods.includes('S256')) return
  if (challengeMethods.length > 0) {
    throw failure(account, `The provider of "${account.name}" does not support PKCE with S256`)
  }
  if (account.settings?.assumePkce) return
  if (isKnown(metadataUrl) || (isKnown(authorizationEndpoint) && isKnown(tokenEndpoint))) return
  throw failure(
    account,
    `The provider of "${account.name}" does not say that it supports PKCE`,
    'if its documentation says that it supports S256, set "oauth.assumePkce" to true in the entry',
  )
}

/** The address at which a person signs in, once it is clear that a code obtained there is safe. */
export function authorizationEndpoint(account: Account, provider: Provider): string {
  if (provider.authorizationEndpoint !== undefined) {
    checkPkce(account, provider)
    return provider.authorizationEndpoint
  }
  const hint = 'for a machine, set "oauth.grant" in the entry to "client_credentials"'
  throw failure(account, `The provider of "${account.name}" has no page at which a person signs in`, hint)
}

export function startAuthorization(account: Account, request: AuthorizationRequest): Authorization {
  const { discovery, client, redirectUri, scopes } = request
  const state = randomBytes(32).toString('base64url')
  const verifier = randomBytes(32).toString('base64url')
  const own = {
    response_type: 'code',
    client_id: client.id,
    redirect_uri: redirectUri,
    state,
    code_challenge: createHash('sha256').update(verifier).digest('base64url'),
    code_challenge_method: 'S256',
    scope: scopes.join(' '),
    resource: discovery.resource,
  }
  const url = new URL(authorizationEndpoint(account, discovery.provider))
  for (const [name, value] of Object.entries(own)) if (value) url.searchParams.set(name, value)
  for (const [name, value] of Object.entries(account.settings?.authorizeParams ?? {})) {
    if (Object.hasOwn(own, name)) {
      const message = `"oauth.authorizeParams" of "${account.name}" cannot set "${name}"`
      throw failure(account, message, 'use "oauth.scopes", "oauth.resource" or "oauth.clientId"', 'invalid-config')
    }
    url.searchParams.set(name, value)
  }
  return { ...request, url: url.href, state, verifier }
}

/** The code in a redirect. `iss` comes first (RFC 9207): another provider's error is neither shown nor acted on. */
export function codeIn(account: Account, { discovery, state }: Authorization, params: URLSearchParams): string {
  const { provider } = discovery
  if (params.get('state') !== state) {
    throw failure(account, 'The redirect has the wrong "state", so it does not belong to this sign-in', 'sign in again')
  }
  const issuers = params.getAll('iss')
  if (issuers.some((iss) => iss !== provider.issuer) || (issuers.length === 0 && provider.sendsIssuer)) {
    const found = issuers.length === 0 ? 'no "iss"' : `the "iss" ${quoted(account, issuers.join(' '))}`
    throw failure(account, `The redirect has ${found}, but the issuer is ${quoted(account, provider.issuer)}`)
  }
  const error = params.get('error')
  if (error !== null) {
    const words = [error, params.get('error_description')].filter(Boolean).join(': ')
    throw new ProviderRefusal(account, 'the sign-in', error, quoted(account, words))
  }
  const code = params.get('code')
  if (!code) throw failure(account, 'The redirect holds no code', 'sign in again')
  return code
}

/** Trades a code for tokens, and stores them. */
export async function redeemCode(
  account: Account,
  { discovery, client, registration, redirectUri, scopes, verifier }: Authorization,
  { code, record, signal }: { code: string; record: SignInRecord; signal?: AbortSignal },
): Promise<SignIn> {
  const params = { grant_type: 'authorization_code', code, code_verifier: verifier, redirect_uri: redirectUri }
  const tokens = await firstTokens(account, discovery, { client, record, params, signal }, scopes)
  const session: SignIn = { ...tokens, loginId: crypto.randomUUID(), grant: 'authorization_code' }
  await changeRecord(account, (current) => ({ ...signedIn(current, session), registration }))
  return session
}
