import { isFirewall } from '@mcpmoor/protocol/internal'
import { type Account, timeOf } from './account.ts'
import { splitScopes } from './challenge.ts'
import type { ProviderDiscovery } from './discovery.ts'
import { failure, isRefusal, signInAdvice, quoted, ProviderRefusal } from './failure.ts'
import { isOutage, type ProviderResponse, request, textIn, wordsOf } from './provider-request.ts'
import {
  type OAuthClient,
  type ClientAuthMethod,
  providerOf,
  type TokenEndpoint,
  type SignIn,
  type SignInRecord,
  type Tokens,
} from './record.ts'

/** A token is renewed in the last tenth of its life, but no earlier than this before its end. */
const MAX_RENEW_AHEAD_MS = 60_000
const SECRET_PARAMS = ['code', 'code_verifier', 'refresh_token', 'token', 'client_assertion']

interface TokenRequest {
  route: TokenEndpoint
  record: SignInRecord
  params: Record<string, string | undefined>
  signal?: AbortSignal
}

/** Posts a form as the route's client. `words` describe the reply with every secret of the request masked. */
export async function postAsClient(
  account: Account,
  endpoint: string,
  { route, record, params, signal }: TokenRequest,
) {
  const { client } = route
  const kept = record.clientSecret
  const usable = kept?.clientId === client.id && (kept.provider ?? providerOf(route)) === providerOf(route)
  const secret = client.secret ?? (usable ? kept.secret : '')
  const basic = Buffer.from([client.id, secret].map(encodeURIComponent).join(':')).toString('base64')
  const headers: Record<string, string> = { 'content-type': 'application/x-www-form-urlencoded' }
  const form = new URLSearchParams()
  for (const [name, value] of Object.entries(params)) if (value) form.set(name, value)

  if (client.method === 'client_secret_basic') headers.authorization = `Basic ${basic}`
  else form.set('client_id', client.id)
  if (client.method === 'client_secret_post') form.set('client_secret', secret)
  if (client.method === 'private_key_jwt') {
    const { clientAssertion } = await import('./client-assertion.ts')
    form.set('client_assertion_type', 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer')
    form.set('client_assertion', await clientAssertion(account, route))
  }
  const reply = await request(account, endpoint, { headers, body: form.toString(), signal })
  const secrets = [secret, basic, record.session?.accessToken, ...SECRET_PARAMS.map((name) => form.get(name) ?? '')]
  return { reply, words: () => quoted(account, wordsOf(reply), secrets) }
}

/** Why the provider said no. Undefined for trouble that may pass. */
function refusalIn(reply: ProviderResponse): string | undefined {
  // GitHub and Slack send their errors with status 200.
  const code = textIn(reply.json.error)
  if (isOutage(reply) || isFirewall(reply) || code === 'temporarily_unavailable' || code === 'server_error') {
    return undefined
  }
  return code ?? (reply.status >= 400 ? `HTTP ${reply.status}` : undefined)
}

/** `scopes` are taken as granted when the reply names none (RFC 6749, section 5.1). */
export async function requestTokens(account: Account, tokenRequest: TokenRequest, scopes: string[]): Promise<Tokens> {
  const { route, params } = tokenRequest
  const sentAt = timeOf(account)
  const { reply, words } = await postAsClient(account, route.tokenEndpoint, {
    ...tokenRequest,
    params: { ...params, resource: route.resource },
  })
  const accessToken = reply.ok ? textIn(reply.json.access_token) : undefined
  if (accessToken === undefined) {
    const reason = refusalIn(reply)
    if (reason === undefined) {
      const message = `The provider of "${account.name}" gave no token: ${words()}`
      throw failure(account, message, 'try again later', 'connection-failed')
    }
    const ownClient = reason === 'invalid_client' && route.client.source === 'configured' && !account.privateKey
    const advice = ownClient
      ? signInAdvice(account, 'check the client ID, then give its secret again', { withClientSecret: true })
      : undefined
    throw new ProviderRefusal(account, 'the token request', reason, words(), advice)
  }
  // Any other character would fail in a header, with an error that quotes the token.
  if (!/^[ -~]+$/.test(accessToken)) {
    throw failure(account, `The provider of "${account.name}" gave a token that cannot be sent in a header`)
  }
  const granted = textIn(reply.json.scope)
  const lifeMs = Number(reply.json.expires_in) * 1000
  const expiresAt = sentAt + lifeMs
  const renewAt = expiresAt - Math.min(lifeMs / 10, MAX_RENEW_AHEAD_MS)
  return {
    accessToken,
    refreshToken: textIn(reply.json.refresh_token),
    scopes: granted === undefined ? scopes : splitScopes(granted),
    lifetime: lifeMs > 0 && Number.isFinite(lifeMs) ? { renewAt, expiresAt } : undefined,
  }
}

/** The record with a new session in it. A client secret that a provider took is from then on that provider's. */
export function signedIn(record: SignInRecord, session: SignIn): SignInRecord {
  const kept = record.clientSecret
  const clientSecret = kept?.clientId === session.client.id ? { provider: providerOf(session), ...kept } : kept
  return { ...record, session, clientSecret, configuredClient: configuredClientOf(session) ?? record.configuredClient }
}

export const configuredClientOf = (session: SignIn | undefined): SignInRecord['configuredClient'] =>
  session?.client.source === 'configured' ? { id: session.client.id, provider: providerOf(session) } : undefined

const OTHER_WAY: Partial<Record<ClientAuthMethod, ClientAuthMethod>> = {
  client_secret_basic: 'client_secret_post',
  client_secret_post: 'client_secret_basic',
}

/**
 * The first tokens of a session, with the route that got them. A provider may list two ways to send a secret, and
 * take only the one that the client was registered with by hand.
 */
export async function firstTokens(
  account: Account,
  { provider, resource }: ProviderDiscovery,
  { client, ...tokenRequest }: Omit<TokenRequest, 'route'> & { client: OAuthClient },
  scopes: string[],
): Promise<TokenEndpoint & Tokens> {
  const { issuer, tokenEndpoint, revocationEndpoint, signingAlgorithms, authMethods } = provider
  const endpoint = { issuer, tokenEndpoint, revocationEndpoint, signingAlgorithms, resource }
  async function ask(method: ClientAuthMethod) {
    const route = { ...endpoint, client: { ...client, method } }
    return { ...route, ...(await requestTokens(account, { ...tokenRequest, route }, scopes)) }
  }
  try {
    return await ask(client.method)
  } catch (error) {
    const other = client.source === 'configured' ? OTHER_WAY[client.method] : undefined
    if (!other || !authMethods?.includes(other) || !isRefusal(error, 'invalid_client', 'unauthorized_client'))
      throw error
    return ask(other)
  }
}
