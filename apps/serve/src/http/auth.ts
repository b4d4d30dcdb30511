import { timingSafeEqual } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Principal } from '@mcpmoor/host'
import { isLoopback } from '@mcpmoor/protocol/internal'
import { HttpError } from './http-error.ts'

export interface AuthOptions {
  /** Host names other than loopback by which the gateway is reached. */
  hosts: string[]
  /** Web origins other than the gateway's own that may call it. */
  origins: string[]
  token: Buffer | undefined
  verifyJwt?: (token: string) => Promise<Principal | undefined>
  authenticate?: (request: IncomingMessage) => Principal | undefined | Promise<Principal | undefined>
  /** Where a client learns how to get a token. */
  metadataUrl?: string
}

/** An origin in the form of the `Origin` header. `URL.origin` would make an extension's scheme into "null". */
export function asBrowsersSend(origin: string): string {
  const url = URL.canParse(origin) ? new URL(origin) : undefined
  if (url?.host && !url.host.includes('*')) return `${url.protocol}//${url.host}`
  throw new McpmoorError('usage', `"${origin}" is not an origin`, { hint: 'give one such as https://app.example.com' })
}

/** A web page can reach loopback, under its own name by DNS rebinding or under ours by a plain request. */
export function checkAddressing({ headers: { host = '', origin } }: IncomingMessage, auth: AuthOptions): void {
  const hostname = host.replace(/:\d+$/, '').toLowerCase()
  if (!isLoopback(hostname) && !auth.hosts.includes(hostname)) throw new HttpError(403, 'this Host is not allowed')
  if (origin === undefined || auth.origins.includes(origin)) return
  if (!URL.canParse(origin) || new URL(origin).host !== host.toLowerCase())
    throw new HttpError(403, 'this Origin is not allowed')
}

/** Whom a request stands for. The gateway's own token is that of the user who runs it, who has no principal. */
export async function authenticate(request: IncomingMessage, auth: AuthOptions): Promise<Principal | undefined> {
  const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1]
  if (token !== undefined) {
    const given = Buffer.from(token)
    if (given.length === auth.token?.length && timingSafeEqual(given, auth.token)) return undefined
    const subject = await auth.verifyJwt?.(token)
    if (subject) return subject
  }
  const user = await auth.authenticate?.(request)
  if (user) return user
  const challenge = [
    'Bearer realm="mcpmoor"',
    ...(token === undefined ? [] : ['error="invalid_token"']),
    ...(auth.metadataUrl ? [`resource_metadata="${auth.metadataUrl}"`] : []),
  ]
  throw new HttpError(
    401,
    token === undefined ? 'a bearer token is required' : 'the bearer token is wrong or has expired',
    {
      headers: { 'www-authenticate': challenge.join(', ') },
    },
  )
}
