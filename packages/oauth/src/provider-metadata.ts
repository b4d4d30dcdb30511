import { isFirewall } from '@mcpmoor/protocol/internal'
import type { Account } from './account.ts'
import { failure, quoted } from './failure.ts'
import {
  isOutage,
  listIn,
  type ProviderResponse,
  request,
  secureUrl,
  textIn,
  providerOutage,
} from './provider-request.ts'

/** An authorization server (RFC 8414, OpenID Connect Discovery). Every endpoint is https or loopback. */
export interface Provider {
  issuer: string
  /** Where its metadata was read, if it has any. */
  metadataUrl?: string
  tokenEndpoint: string
  authorizationEndpoint?: string
  registrationEndpoint?: string
  revocationEndpoint?: string
  scopes: string[]
  grants?: string[]
  authMethods?: string[]
  signingAlgorithms?: string[]
  challengeMethods?: string[]
  sendsIssuer: boolean
  takesMetadataDocuments: boolean
}

function readProvider(account: Account, json: Record<string, unknown>): Provider | undefined {
  const endpoint = (kind: string) => {
    const address = textIn(json[`${kind}_endpoint`])
    return address && secureUrl(account, `${kind} endpoint`, address)
  }
  const issuer = textIn(json.issuer)
  const tokenEndpoint = endpoint('token')
  if (issuer === undefined || tokenEndpoint === undefined) return undefined
  return {
    issuer,
    tokenEndpoint,
    authorizationEndpoint: endpoint('authorization'),
    registrationEndpoint: endpoint('registration'),
    revocationEndpoint: endpoint('revocation'),
    scopes: listIn(json.scopes_supported) ?? [],
    grants: listIn(json.grant_types_supported),
    authMethods: listIn(json.token_endpoint_auth_methods_supported),
    signingAlgorithms: listIn(json.token_endpoint_auth_signing_alg_values_supported),
    challengeMethods: listIn(json.code_challenge_methods_supported),
    sendsIssuer: json.authorization_response_iss_parameter_supported === true,
    takesMetadataDocuments: json.client_id_metadata_document_supported === true,
  }
}

/** Where an issuer's metadata may be, in the order that MCP prescribes. */
function metadataPlaces(issuer: string): string[] {
  const { origin, pathname } = new URL(issuer)
  const path = pathname.replace(/\/$/, '')
  return [
    ...new Set([
      `${origin}/.well-known/oauth-authorization-server${path}`,
      `${origin}/.well-known/openid-configuration${path}`,
      `${origin}${path}/.well-known/openid-configuration`,
    ]),
  ]
}

/** `named`: somebody said that the metadata is there, so a firewall at every place is what hides it. */
async function findProvider(account: Account, places: string[], named: boolean, signal?: AbortSignal) {
  const replies: ProviderResponse[] = []
  for (const place of places) {
    const reply = await request(account, place, { signal })
    const provider = reply.ok ? readProvider(account, reply.json) : undefined
    if (provider) return { ...provider, metadataUrl: place }
    replies.push(reply)
  }
  const trouble = named && replies.every(isFirewall) ? replies[0] : replies.find(isOutage)
  if (trouble) throw providerOutage(account, trouble)
  return undefined
}

/** The provider whose metadata the entry points at, or else that of `issuer`. */
export async function namedProvider(account: Account, issuer: string, signal?: AbortSignal) {
  const url = account.settings?.authServerMetadataUrl
  const places = url
    ? [secureUrl(account, '"oauth.authServerMetadataUrl"', url)]
    : metadataPlaces(secureUrl(account, 'provider', issuer))
  const provider = await findProvider(account, places, true, signal)
  if (provider) checkIssuer(account, provider, url ? provider.issuer : issuer)
  return provider
}

/**
 * In revision 2025-03-26 a server is its own provider. One that asks for a sign-in and publishes no metadata has fixed
 * paths.
 */
export async function ownProvider(account: Account, asksForSignIn: boolean, signal?: AbortSignal) {
  const { origin } = new URL(account.url)
  const fixedPaths = {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    // That revision requires PKCE of every server, and one with no metadata has nowhere to say so.
    code_challenge_methods_supported: ['S256'],
  }
  const published = await findProvider(account, metadataPlaces(origin), false, signal)
  const provider = published ?? (asksForSignIn ? readProvider(account, fixedPaths) : undefined)
  // The server named no issuer, so any on its own origin is the server's own.
  if (provider) checkIssuer(account, provider, provider.issuer.startsWith(`${origin}/`) ? provider.issuer : origin)
  return provider
}

/** Servers often write their provider's address through a URL type, which adds a final slash. */
export const sameIssuer = (a: string, b: string) => a.replace(/\/$/, '') === b.replace(/\/$/, '')

/** RFC 8414, section 3.3. Without it, one provider could pass for another and collect its codes. */
function checkIssuer(account: Account, { issuer }: Provider, discovered: string): void {
  const expected = account.settings?.issuer ?? discovered
  if (sameIssuer(issuer, expected)) return
  throw failure(
    account,
    `The provider of "${account.name}" calls itself ${quoted(account, issuer)}, but ${quoted(account, expected)} was expected`,
    'if you trust the first, set "oauth.issuer" in the entry to it',
  )
}

/** For an account whose `url` is an issuer. One that only signs tokens, as a cluster does, has no token endpoint. */
export async function findJwksUrl(account: Account): Promise<string> {
  let trouble: Error | undefined
  for (const place of metadataPlaces(secureUrl(account, 'issuer', account.url))) {
    const reply = await request(account, place)
    const [issuer = '', address] = reply.ok ? [textIn(reply.json.issuer), textIn(reply.json.jwks_uri)] : []
    if (address && issuer === account.url) return secureUrl(account, '"jwks_uri"', address)
    if (address) {
      trouble = failure(account, `its metadata spells it "${quoted(account, issuer)}", and the two must match exactly`)
    } else if (isOutage(reply)) trouble ??= providerOutage(account, reply, 'its metadata')
  }
  throw trouble ?? failure(account, 'no metadata of this issuer names its keys')
}
