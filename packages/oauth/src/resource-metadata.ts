import { McpmoorError } from '@mcpmoor/diagnostics'
import { isFirewall } from '@mcpmoor/protocol/internal'
import type { Account } from './account.ts'
import { type Challenge, challengeHeader, parseChallenge } from './challenge.ts'
import { failure, quoted } from './failure.ts'
import { isOutage, listIn, type ProviderResponse, request, secureUrl, textIn, wordsOf } from './provider-request.ts'
import { wellKnownResource } from './scope-challenge.ts'

/** Asks with no token. `ping` opens no session and changes nothing. */
export async function askUnsigned(account: Account, signal?: AbortSignal): Promise<ProviderResponse> {
  const accept = 'application/json, text/event-stream'
  const body = JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' })
  const headers = { accept, 'content-type': 'application/json' }
  const reply = await request(account, account.url, { headers, body, headOnly: true, signal })
  // The endpoint of the older SSE transport takes only GET.
  if (reply.status !== 404 && reply.status !== 405) return reply
  return request(account, account.url, { headers: { accept }, headOnly: true, signal })
}

/** Undefined when the server does not ask for a sign-in. */
export function challengeIn({ status, headers }: ProviderResponse): Challenge | undefined {
  const header = challengeHeader(headers)
  return status === 401 || (status === 403 && header) ? parseChallenge(header) : undefined
}

/** RFC 9728. */
export async function findResourceMetadata(account: Account, named: string | undefined, signal?: AbortSignal) {
  const { origin } = new URL(account.url)
  const first = named !== undefined && URL.canParse(named, origin) ? [new URL(named, origin).href] : []
  let trouble: McpmoorError | undefined
  for (const place of new Set([...first, ...wellKnownResource(account.url)])) {
    try {
      const metadata = await metadataAt(account, place, first.includes(place), signal)
      if (metadata) return metadata
    } catch (error) {
      // A server behind a reverse proxy may name an address that is good only on the inside.
      if (!(error instanceof McpmoorError) || error.code === 'cancelled') throw error
      trouble ??= error
    }
  }
  // An entry that names its provider can do without a server whose metadata is out of reach.
  if (trouble && !account.settings?.authServerMetadataUrl) throw trouble
  return undefined
}

async function metadataAt(account: Account, place: string, named: boolean, signal?: AbortSignal) {
  if (new URL(place).origin !== new URL(account.url).origin) secureUrl(account, 'resource metadata URL', place)
  const reply = await request(account, place, { signal })
  const { resource, authorization_servers: issuers, scopes_supported: scopes } = reply.json
  if (reply.ok && (resource !== undefined || issuers !== undefined)) {
    return { resource: textIn(resource), issuers: listIn(issuers) ?? [], scopes: listIn(scopes) ?? [] }
  }
  // Some web servers answer 403 for any path that they do not have.
  if (!isOutage(reply) && !(named && isFirewall(reply))) return undefined
  const message = `"${account.name}" did not say where to sign in: ${quoted(account, wordsOf(reply))}`
  throw failure(account, message, 'try again, or set "oauth.authServerMetadataUrl" in the entry', 'connection-failed')
}

/** The resource indicator (RFC 8707). A published one is kept letter for letter: Entra refuses an added slash. */
export function resourceIndicator(account: Account, published: string | undefined): string | undefined {
  const chosen = account.settings?.resource
  if (chosen !== undefined) return chosen === false ? undefined : chosen
  const server = new URL(account.url)
  if (published === undefined) return server.origin + server.pathname.replace(/^\/$/, '')
  if (URL.canParse(published)) {
    const { origin, pathname } = new URL(published)
    if (origin === server.origin && `${server.pathname}/`.startsWith(pathname.replace(/\/?$/, '/'))) return published
  }
  throw failure(
    account,
    `"${account.name}" asks for a token that is meant for another resource: ${quoted(account, published)}`,
    'if that is the same service, set "oauth.resource" in the entry to it',
  )
}
