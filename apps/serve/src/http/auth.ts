import { timingSafeEqual } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Principal } from '@mcpmoor/host'
import { isLoopback } from '@mcpmoor/protocol/internal'
import { HttpError } from './http-error.ts'

export interface VerifiedJwt {
  principal: Principal
  missingScopes: string[]
}

/** The refusal of a token or key that is truly this user's. */
export class UserRefused extends HttpError {
  readonly principal: Principal

  constructor(principal: Principal, { status, serverMessage, headers }: HttpError) {
    super(status, serverMessage, { headers })
    this.principal = principal
  }
}

export interface AuthOptions {
  /** Host names other than loopback by which the gateway is reached. */
  hosts: string[]
  /** The latest `Host` that passed, which nearly every request repeats. */
  allowedHost?: string
  /** Web origins other than the gateway's own that may call it. */
  origins: string[]
  token: Buffer | undefined
  verifyJwt?: (token: string) => Promise<VerifiedJwt | undefined>
  /** It gives nothing at once for a token that is no personal key. */
  verifyKey?: (token: string) => Promise<Principal | undefined> | undefined
  authenticate?: (request: IncomingMessage) => Principal | undefined | Promise<Principal | undefined>
  /** Where a client learns how to get a token. */
  metadataUrl?: (request: IncomingMessage) => string
  /** The scopes that a JWT must have. */
  scopes?: string[]
}

/** An origin in the form of the `Origin` header. `URL.origin` would make an extension's scheme into "null". */
export function asBrowsersSend(origin: string): string {
  const url = URL.canParse(origin) ? new URL(origin) : undefined
  if (url?.host && !url.host.includes('*')) return `${url.protocol}//${url.host}`
  throw new McpmoorError('usage', `"${origin}" is not an origin`, { hint: 'give one such as https://app.example.com' })
}

/** A web page can reach loopback, under its own name by DNS rebinding or under ours by a plain request. */
export function checkAddressing({ headers: { host = '', origin } }: IncomingMessage, auth: AuthOptions): void {
  if (host !== auth.allowedHost) {
    const hostname = host.replace(/:\d+$/, '').toLowerCase()
    const isAllowed = isLoopback(hostname) || auth.hosts.includes(hostname)
    if (!isAllowed || !URL.canParse(`http://${host}`)) throw new HttpError(403, 'this Host is not allowed')
    auth.allowedHost = host
  }
  if (origin === undefined || auth.origins.includes(origin)) return
  if (!URL.canParse(origin) || new URL(origin).host !== host.toLowerCase())
    throw new HttpError(403, 'this Origin is not allowed')
}

/** Gives a principal its JWT, for entries that exchange it. No copy of the principal has it, so no log can. */
export function withToken(principal: Principal, token: string | undefined): Principal {
  const jwt = /^(?:Bearer +)?([\w-]+\.[\w-]+\.[\w-]+)$/i.exec(token ?? '')?.[1]
  return jwt ? Object.defineProperty(principal, 'token', { value: () => jwt }) : principal
}

/** Whom a request stands for. The gateway's own token is that of the user who runs it, who has no principal. */
export async function authenticate(request: IncomingMessage, auth: AuthOptions): Promise<Principal | undefined> {
  const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1]
  let jwt: VerifiedJwt | undefined
  if (token !== undefined) {
    const given = Buffer.from(token)
    if (given.length === auth.token?.length && timingSafeEqual(given, auth.token)) return undefined
    const key = auth.verifyKey?.(token)
    const holder = key && (await key)
    if (holder) return holder
    jwt = await auth.verifyJwt?.(token)
    if (jwt?.missingScopes.length === 0) return jwt.principal
  }
  const user = await auth.authenticate?.(request)
  if (user) return user
  const refusal = (status: number, words: string, error?: string) => {
    const fields = {
      realm: 'mcpmoor',
      error,
      scope: auth.scopes?.join(' '),
      resource_metadata: auth.metadataUrl?.(request),
    }
    const challenge = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}="${value}"` : []))
    return new HttpError(status, words, { headers: { 'www-authenticate': `Bearer ${challenge.join(', ')}` } })
  }
  if (jwt) {
    const words = `the token lacks the scope ${jwt.missingScopes.join(' ')}`
    throw new UserRefused(jwt.principal, refusal(403, words, 'insufficient_scope'))
  }
  if (token === undefined) throw refusal(401, 'a bearer token is required')
  throw refusal(401, 'the bearer token is wrong or has expired', 'invalid_token')
}
