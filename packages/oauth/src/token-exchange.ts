// RFC 8693: the token with which a user reached us is traded for one that is meant for the server.
import { type Account, readRecord, timeOf } from './account.ts'
import { splitScopes } from './challenge.ts'
import { knownClient } from './clients.ts'
import { failure, ProviderRefusal, quoted } from './failure.ts'
import { namedProvider, type Provider, sameIssuer } from './provider-metadata.ts'
import type { Tokens } from './record.ts'
import { resourceIndicator } from './resource-metadata.ts'
import { firstTokens } from './token-request.ts'

const GRANT = 'urn:ietf:params:oauth:grant-type:token-exchange'
const ACCESS_TOKEN = 'urn:ietf:params:oauth:token-type:access_token'
/** How long a token is used if its provider names no lifetime. */
const UNSTATED_MS = 5 * 60_000

export interface SubjectToken {
  token: string
  issuer: string
  /** A client at that issuer, for an entry that names none. */
  client?: { id: string; secret?: string }
}

/** The subject's token goes only to its own issuer or to one that the entry names, never to one that the server names. */
async function providerFor(account: Account, subject: SubjectToken): Promise<Provider> {
  const { authServerMetadataUrl: named, issuer = subject.issuer } = account.settings ?? {}
  const provider = await namedProvider(account, issuer)
  if (provider) return provider
  const message = `There is no provider metadata for ${quoted(account, named ?? issuer)}`
  throw failure(account, message, 'set "oauth.authServerMetadataUrl" in the entry', 'invalid-config')
}

export async function exchangeToken(given: Account, subject: SubjectToken): Promise<Tokens & { renewAt: number }> {
  const { settings = {} } = given
  const { client: own } = subject
  let account = { ...given, secrets: [...(given.secrets ?? []), subject.token] }
  let record = await readRecord(given)
  const provider = await providerFor(account, subject)
  const isOwnIssuer = !settings.authServerMetadataUrl && sameIssuer(provider.issuer, subject.issuer)
  if (own && isOwnIssuer && (settings.clientId ?? own.id) === own.id) {
    account = { ...account, settings: { ...settings, clientId: own.id } }
    if (own.secret) record = { clientSecret: { clientId: own.id, secret: own.secret } }
  }
  const client = knownClient(account, provider, record)
  if (!client) {
    const message = `"${account.name}" exchanges tokens, but names no client`
    throw failure(account, message, 'set "oauth.clientId" in the entry', 'invalid-config')
  }
  const params = {
    grant_type: GRANT,
    subject_token: subject.token,
    subject_token_type: ACCESS_TOKEN,
    requested_token_type: ACCESS_TOKEN,
    audience: settings.audience,
    scope: settings.scopes,
  }
  // Keycloak takes an audience, and refuses a resource.
  const byAudience = settings.audience !== undefined && settings.resource === undefined
  const discovery = { provider, resource: byAudience ? undefined : resourceIndicator(account, undefined), scopes: [] }
  const scopes = splitScopes(settings.scopes ?? '')
  const tokens = await firstTokens(account, discovery, { client, record, params }, scopes).catch((error: unknown) => {
    // No sign-in of the user's would mend a refusal.
    throw error instanceof ProviderRefusal ? failure(account, error.message, 'tell the administrator', 'denied') : error
  })
  if (tokens.accessToken === subject.token)
    throw failure(account, `The provider of "${account.name}" gave back the user's own token`, undefined, 'denied')
  return { ...tokens, renewAt: tokens.lifetime?.renewAt ?? timeOf(account) + UNSTATED_MS }
}
