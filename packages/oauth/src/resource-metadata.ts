import type { Account } from './account.ts'
import { type Challenge, parseChallenge } from './challenge.ts'
import { failure, quoted } from './failure.ts'
import { isOutage, listIn, request, secureUrl, textIn, wordsOf } from './provider-request.ts'

/** RFC 9728. */
export interface ResourceMetadata {
  resource?: string
  issuers: string[]
  scopes: string[]
}

const WELL_KNOWN_RESOURCE = '/.well-known/oauth-protected-resource'

/** Asks with no token. `ping` opens no session and changes nothing. Undefined when the server does not refuse. */
export async function askForChallenge(account: Account, signal?: AbortSignal): Promise<Challenge | undefined> {
  const accept = 'application/json, text/event-stream'
  const body = JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' })
  const headers = { accept, 'content-type': 'application/json' }
  let reply = await request(account, account.url, { headers, body, headOnly: true, signal })
  // The endpoint of the older SSE transport takes only GET.
  if (reply.status === 404 || reply.status === 405) {
    reply = await request(account, account.url, { headers: { accept }, headOnly: true, signal })
  }
  const header = reply.headers.get('www-authenticate') ?? undefined
  return reply.status === 401 || (reply.status === 403 && header) ? parseChallenge(header) : undefined
}

export async function findResourceMetadata(
  account: Account,
  named: string | undefined,
  signal?: AbortSignal,
): Promise<ResourceMetadata | undefined> {
  const { origin, pathname } = new URL(account.url)
  const places = [origin + WELL_KNOWN_RESOURCE + pathname.replace(/\/$/, ''), origin + WELL_KNOWN_RESOURCE]
  if (named !== undefined && URL.canParse(named, origin)) {
    const url = new URL(named, origin)
    places.unshift(url.origin === origin ? url.href : secureUrl(account, 'resource metadata URL', url.href))
  }
  let outage: string | undefined
  for (const place of new Set(places)) {
    const reply = await request(account, place, { signal })
    const { resource, authorization_servers: issuers, scopes_supported: scopes } = reply.json
    if (reply.ok && (resource !== undefined || issuers !== undefined)) {
      return { resource: textIn(resource), issuers: listIn(issuers) ?? [], scopes: listIn(scopes) ?? [] }
    }
    if (isOutage(reply)) outage = wordsOf(reply)
  }
  // An entry that names its provider can do without a server whose well-known addresses are broken.
  if (outage === undefined || account.settings?.authServerMetadataUrl) return undefined
  const message = `"${account.name}" did not say where to sign in: ${quoted(account, outage)}`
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
