import { isFirewall } from '@mcpmoor/protocol/internal'
import type { Account } from './account.ts'
import { type Challenge, splitScopes } from './challenge.ts'
import { failure, quoted } from './failure.ts'
import { namedProvider, ownProvider, type Provider, sameIssuer } from './provider-metadata.ts'
import { type ProviderResponse, providerOutage, wordsOf } from './provider-request.ts'
import type { SignInRecord } from './record.ts'
import { askUnsigned, challengeIn, findResourceMetadata, resourceIndicator } from './resource-metadata.ts'

export interface ProviderDiscovery {
  provider: Provider
  resource?: string
  /** What to ask for, before `offline_access`. */
  scopes: string[]
}

export const OFFLINE = 'offline_access'

/** The scopes for a person's sign-in. Asked for alone, `offline_access` would take the place of the provider's defaults. */
export const withOffline = ({ provider, scopes }: ProviderDiscovery): string[] =>
  provider.scopes.includes(OFFLINE) && scopes.length > 0 ? [...new Set([...scopes, OFFLINE])] : scopes

/** Finds where to sign in and what to ask for. The server need not have refused anything yet. */
export async function discoverProvider(
  account: Account,
  { demand = {}, session }: SignInRecord,
  { heard, signal }: { heard?: Challenge; signal?: AbortSignal },
): Promise<ProviderDiscovery> {
  const { settings = {} } = account
  const answer = heard ? undefined : await askUnsigned(account, signal)
  const challenge = answer ? challengeIn(answer) : heard
  const metadata = await findResourceMetadata(account, challenge?.resourceMetadata ?? demand.resourceMetadata, signal)
  const resource = resourceIndicator(account, metadata?.resource)
  const issuers = metadata?.issuers ?? []
  const issuer = issuers.find((one) => sameIssuer(one, settings.issuer ?? '')) ?? issuers[0] ?? ''
  const provider =
    settings.authServerMetadataUrl || issuer
      ? await namedProvider(account, issuer, signal)
      : await ownProvider(account, challenge !== undefined, signal)
  if (!provider) throw noProvider(account, issuer, answer)

  if (settings.scopes !== undefined) return { provider, resource, scopes: splitScopes(settings.scopes) }
  // A discovered provider's list is its whole catalogue, with scopes that only administrators get.
  const base = [
    settings.authServerMetadataUrl ? provider.scopes : [],
    [...(challenge?.scopes ?? []), ...(demand.scopes ?? [])],
    metadata?.scopes ?? [],
  ].find((scopes) => scopes.length > 0)
  // A new token replaces the old one, so one that is to do more must still do all that the old one did.
  const granted = demand.missingScopes && session?.issuer === provider.issuer ? session.scopes : []
  const scopes = [...(base ?? []), ...granted, ...(demand.missingScopes ?? [])]
  return { provider, resource, scopes: splitScopes(scopes.join(' ')) }
}

/** `answer` is what the server said in place of asking for a sign-in. */
function noProvider(account: Account, issuer: string, answer?: ProviderResponse) {
  const url = account.settings?.authServerMetadataUrl
  if (url) {
    const message = `There is no provider metadata at ${quoted(account, url)}`
    return failure(account, message, `check "oauth.authServerMetadataUrl" of "${account.name}"`)
  }
  if (issuer) {
    const message = `The provider of "${account.name}", ${quoted(account, issuer)}, publishes no metadata`
    return failure(account, message, 'set "oauth.authServerMetadataUrl" in the entry')
  }
  if (answer && isFirewall(answer)) return providerOutage(account, answer, `"${account.name}"`)
  const message = `"${account.name}" neither asks for a sign-in nor names a provider`
  const hint = 'if it needs one, set "oauth.authServerMetadataUrl" in the entry'
  if (answer?.status !== 403 && answer?.status !== 404) return failure(account, message, hint)
  return failure(account, `${message}; it answers ${wordsOf(answer)}`, `check its "url"; ${hint}`)
}
