import type { Account } from './account.ts'
import { type Challenge, splitScopes } from './challenge.ts'
import { failure, quoted } from './failure.ts'
import {
  checkIssuer,
  findProvider,
  metadataPlaces,
  type Provider,
  readProvider,
  sameIssuer,
} from './provider-metadata.ts'
import { secureUrl } from './provider-request.ts'
import type { Client, Demand, Route } from './record.ts'
import { askForChallenge, findResourceMetadata, resourceIndicator } from './resource-metadata.ts'

export interface Discovery {
  provider: Provider
  resource?: string
  /** What to ask for, before `offline_access`. */
  scopes: string[]
}

/** Finds where to sign in and what to ask for. The server need not have refused anything yet. */
export async function discover(
  account: Account,
  { demand = {}, heard, signal }: { demand?: Demand; heard?: Challenge; signal?: AbortSignal },
): Promise<Discovery> {
  const { settings = {} } = account
  const challenge = heard ?? (await askForChallenge(account, signal))
  const metadata = await findResourceMetadata(account, challenge?.resourceMetadata ?? demand.resourceMetadata, signal)
  const resource = resourceIndicator(account, metadata?.resource)
  const issuers = metadata?.issuers ?? []
  const issuer = issuers.find((one) => sameIssuer(one, settings.issuer ?? '')) ?? issuers[0]
  const provider = settings.authServerMetadataUrl
    ? await configuredProvider(account, settings.authServerMetadataUrl, signal)
    : issuer
      ? await namedProvider(account, issuer, signal)
      : await ownProvider(account, challenge !== undefined, signal)

  if (settings.scopes !== undefined) return { provider, resource, scopes: splitScopes(settings.scopes) }
  // A discovered provider's list is its whole catalogue, with scopes that only administrators get.
  const base = [
    settings.authServerMetadataUrl ? provider.scopes : [],
    [...(challenge?.scopes ?? []), ...(demand.scopes ?? [])],
    metadata?.scopes ?? [],
  ].find((scopes) => scopes.length > 0)
  return { provider, resource, scopes: splitScopes([...(base ?? []), ...(demand.missingScopes ?? [])].join(' ')) }
}

export function routeTo({ provider, resource }: Discovery, client: Client): Route {
  const { issuer, tokenEndpoint, revocationEndpoint, signingAlgorithms } = provider
  return { issuer, tokenEndpoint, revocationEndpoint, signingAlgorithms, resource, client }
}

async function configuredProvider(account: Account, url: string, signal?: AbortSignal): Promise<Provider> {
  const provider = await findProvider(account, [secureUrl(account, '"oauth.authServerMetadataUrl"', url)], signal)
  if (!provider) {
    const message = `There is no provider metadata at ${quoted(account, url)}`
    throw failure(account, message, `check "oauth.authServerMetadataUrl" of "${account.name}"`)
  }
  checkIssuer(account, provider, provider.issuer)
  return provider
}

async function namedProvider(account: Account, issuer: string, signal?: AbortSignal): Promise<Provider> {
  const provider = await findProvider(account, metadataPlaces(secureUrl(account, 'provider', issuer)), signal)
  if (!provider) {
    const message = `The provider of "${account.name}", ${quoted(account, issuer)}, publishes no metadata`
    throw failure(account, message, 'set "oauth.authServerMetadataUrl" in the entry')
  }
  checkIssuer(account, provider, issuer)
  return provider
}

/** In revision 2025-03-26 a server is its own provider, with fixed paths when it publishes no metadata. */
async function ownProvider(account: Account, refuses: boolean, signal?: AbortSignal): Promise<Provider> {
  const { origin } = new URL(account.url)
  const fixedPaths = {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
  }
  const provider =
    (await findProvider(account, metadataPlaces(origin), signal)) ?? (refuses && readProvider(account, fixedPaths))
  if (!provider) {
    const message = `"${account.name}" neither asks for a sign-in nor names a provider`
    throw failure(account, message, 'if it needs one, set "oauth.authServerMetadataUrl" in the entry')
  }
  // The server named no issuer, so any on its own origin is the server's own.
  checkIssuer(account, provider, provider.issuer.startsWith(`${origin}/`) ? provider.issuer : origin)
  return provider
}
