import { timingSafeEqual } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { Refusal } from './refusal.ts'

export const isLoopback = (hostname: string): boolean => /^(localhost|127(\.\d{1,3}){3}|\[::1\]|::1)$/i.test(hostname)

export interface Door {
  /** Host names other than loopback by which the gateway is reached. */
  hosts: string[]
  /** Web origins other than the gateway's own that may call it. */
  origins: string[]
  token: Buffer | undefined
  verifyJwt?: (token: string) => Promise<string | undefined>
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
export function checkAddressing({ headers: { host = '', origin } }: IncomingMessage, door: Door): void {
  const hostname = host.replace(/:\d+$/, '').toLowerCase()
  if (!isLoopback(hostname) && !door.hosts.includes(hostname)) throw new Refusal(403, 'this Host is not allowed')
  if (origin === undefined || door.origins.includes(origin)) return
  if (!URL.canParse(origin) || new URL(origin).host !== host.toLowerCase())
    throw new Refusal(403, 'this Origin is not allowed')
}

/** Whom the request's bearer token stands for. */
export async function authenticate({ headers }: IncomingMessage, door: Door): Promise<string> {
  const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1]
  if (token !== undefined) {
    const given = Buffer.from(token)
    if (given.length === door.token?.length && timingSafeEqual(given, door.token)) return 'token'
    const subject = await door.verifyJwt?.(token)
    if (subject !== undefined) return subject
  }
  const challenge = [
    'Bearer realm="mcpmoor"',
    ...(token === undefined ? [] : ['error="invalid_token"']),
    ...(door.metadataUrl ? [`resource_metadata="${door.metadataUrl}"`] : []),
  ]
  throw new Refusal(
    401,
    token === undefined ? 'a bearer token is required' : 'the bearer token is wrong or has expired',
    {
      headers: { 'www-authenticate': challenge.join(', ') },
    },
  )
}
