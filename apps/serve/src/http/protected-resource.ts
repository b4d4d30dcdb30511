import type { IncomingMessage } from 'node:http'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { isLoopback } from '@mcpmoor/protocol/internal'
import type { JwtOptions } from './jwt.ts'

export const METADATA_PATH = '/.well-known/oauth-protected-resource'
const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]']
const EVERY_ADDRESS = ['0.0.0.0', '[::]']

/** Where the gateway is. */
export interface Addresses {
  /** Where it listens. A gateway that a program has mounted does not know. */
  listening?: URL
  /** Where clients reach it, if that was given. */
  published?: URL
  /** Further names of it, each perhaps with a port. */
  hosts: string[]
  /** The start of the published path that is a proxy's, and none of the gateway's own routes. */
  prefix: string
}

const isWebUrl = (text = ''): boolean => /^https?:\/\//i.test(text) && URL.canParse(text)

export function publicUrlOf(given: string): URL {
  if (!isWebUrl(given)) {
    const hint = 'give the address that clients use, such as https://mcp.example.com/mcp'
    throw new McpmoorError('usage', `"${given}" is not an http or https URL`, { hint })
  }
  const url = new URL(given)
  if (url.search || url.hash || url.username || url.password)
    throw new McpmoorError('usage', "the gateway's URL cannot have a query, a fragment or a password")
  return url
}

export function addressesOf(
  listening: URL | undefined,
  given: URL | undefined,
  hosts: string[],
  jwt?: JwtOptions,
): Addresses {
  // A client asks for a token for the URL that it uses, so an audience that is a URL says where the gateway is.
  const named = given ?? (isWebUrl(jwt?.audience) ? jwt?.audience : undefined)
  const published = named === undefined ? undefined : new URL(named)
  if (listening && given && published) published.pathname = published.pathname.replace(/\/+$/, '') || '/mcp'
  const prefix = (listening && /^(.*)\/mcp$/.exec(published?.pathname ?? '')?.[1]) ?? ''
  return { listening, published, hosts, prefix }
}

const sseBeside = (url: string) => url.replace(/\/mcp$/, '/sse')

/** What a token's `aud` may be. It never follows a request's `Host`, which would let in a token made for another server. */
export function audiencesOf({ listening, published, hosts }: Addresses, { audience }: JwtOptions): string[] {
  const named = audience ?? published?.href
  // A URL with no path is written with a final slash by some clients, and without one by others.
  if (named !== undefined)
    return [named, sseBeside(named), ...(audience === undefined ? [named.replace(/\/$/, '')] : [])]
  if (!listening) throw new McpmoorError('usage', 'a JWT cannot be checked without `url` or `jwt.audience`')
  const { hostname, port } = listening
  const local = isLoopback(hostname) || EVERY_ADDRESS.includes(hostname) ? LOOPBACK_NAMES : []
  return [hostname, ...local, ...hosts]
    .map((name) => `http://${/:\d+$/.test(name) || !port ? name : `${name}:${port}`}/mcp`.toLowerCase())
    .flatMap((url) => [url, sseBeside(url)])
}

/** Where the account page is, and the gateway's address as clients ask for tokens for it. Neither follows a request's `Host`. */
export function accountAddresses({ listening, published, prefix }: Addresses, { audience = '' }: JwtOptions) {
  const url = published ?? listening
  if (!url) throw new McpmoorError('usage', 'the account page needs `url`')
  const isAudience = isWebUrl(audience) && new URL(audience).href === url.href
  // A program passes on to a mounted gateway only what is under its path.
  const base = listening ? url.origin + prefix : url.href.replace(/\/$/, '')
  return { pageUrl: `${base}/account`, resource: isAudience ? audience : url.href, audience: audience || url.href }
}

/** The origin by which a request reached the gateway. */
function originOf({ published }: Addresses, { headers }: IncomingMessage): string {
  return published?.origin ?? `${headers['x-forwarded-proto'] === 'https' ? 'https' : 'http'}://${headers.host}`
}

/** Where the client of an endpoint learns how to get a token. A proxy may pass on only what is under its prefix. */
export function metadataUrl(addresses: Addresses, request: IncomingMessage, path: string): string {
  const endpoint = path.replace(/\/$/, '').replace(/\/messages$/, '/sse')
  return new URL(originOf(addresses, request) + addresses.prefix + METADATA_PATH + endpoint).href
}

/** The metadata of the endpoint at `path` (RFC 9728). A client refuses it unless `resource` is its URL, or a parent of it. */
export function metadata(addresses: Addresses, jwt: JwtOptions, request: IncomingMessage, path: string) {
  const { published } = addresses
  let resource = originOf(addresses, request) + (path || '/mcp')
  if (published) {
    // A provider compares an audience letter by letter, so it is given as it was written.
    const { audience = '' } = jwt
    resource = isWebUrl(audience) && new URL(audience).href === published.href ? audience : published.href
    if (path.endsWith('/sse') && !path.startsWith(`${published.pathname}/`)) resource = sseBeside(resource)
  }
  return { resource, authorization_servers: [jwt.issuer], ...(jwt.scopes?.length && { scopes_supported: jwt.scopes }) }
}
