import { STATUS_CODES } from 'node:http'
import { type Clock, TransportError, type TransportErrorDetails } from '@mcpmoor/protocol'
import { isFirewall } from '@mcpmoor/protocol/internal'
import { isObject } from '@mcpmoor/raw-json'
import type { HttpResponse } from '../http/exchange.ts'
import { PROXY_LOGIN_HINT } from '../http/network-failure.ts'
import { quietTimer } from '../quiet-timer.ts'
import { isComplete } from '../repair.ts'
import type { Secrets } from './secrets.ts'

/** How much of an error's body is read, and for how long. */
const [MAX_BODY_BYTES, BODY_WAIT_MS] = [1024 * 1024, 2000]

export const isSuccess = ({ status }: HttpResponse) => status >= 200 && status < 300
const isWebPage = (reply: HttpResponse) => /html/i.test(reply.header('content-type') ?? '')

/** `WWW-Authenticate`, which some gateways pass on under a prefix, as in `x-amzn-remapped-www-authenticate`. */
export function challengeOf(reply: HttpResponse): string | undefined {
  const renamed = Object.keys(reply.headers).find((name) => name.endsWith('-www-authenticate'))
  return reply.header('www-authenticate') ?? (renamed && reply.header(renamed))
}

/** The start of a body. The status says enough when the rest is slow, endless or cut off. */
export async function bodyExcerpt(reply: HttpResponse, clock: Clock): Promise<string> {
  const chunks: Buffer[] = []
  let size = 0
  const stopTimer = clock.after(BODY_WAIT_MS, () => reply.discard())
  const unended = quietTimer(() => isComplete(Buffer.concat(chunks).toString()) && reply.discard())
  await reply
    .read((chunk) => {
      chunks.push(chunk)
      if ((size += chunk.length) > MAX_BODY_BYTES) reply.discard()
      unended.restart(size)
    })
    .catch(() => {})
  unended.stop()
  stopTimer()
  return Buffer.concat(chunks).toString()
}

/** What a body says, without its wrapping: a JSON error's message, a page's title, or else the text itself. */
export function wordsIn(body: string): string {
  if (body.trimStart().startsWith('<')) {
    return (/<pre>([^<]{1,2000})</i.exec(body) ?? /<title>([^<]{1,2000})</i.exec(body))?.[1] ?? ''
  }
  try {
    const { error, error_description, message, detail } = JSON.parse(body.trim()) as Record<string, unknown>
    const parts = [isObject(error) ? error.message : error, error_description, message, detail]
    return parts.filter((part) => typeof part === 'string').join(': ') || body
  } catch {
    return body
  }
}

/** `HTTP 404 Not Found: the server's words`. */
export function httpStatus({ status }: HttpResponse, body: string, secrets: Secrets): string {
  const name = STATUS_CODES[status] ?? ''
  const words = secrets.quote(wordsIn(body))
  return `${`HTTP ${status} ${name}`.trim()}${words && words !== name ? `: ${words}` : ''}`
}

/** The wait that a busy server asks for. A date is read against the server's own clock, where it gives that. */
export function retryAfterMs(reply: HttpResponse): number | undefined {
  const value = reply.status === 429 || reply.status >= 500 ? reply.header('retry-after')?.trim() : undefined
  if (!value) return undefined
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000
  const wait = Date.parse(value) - (Date.parse(reply.header('date') ?? '') || Date.now())
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0)
}

/** The error for a response that is not what was asked for. */
export function refusalError(reply: HttpResponse, body: string, secrets: Secrets, home: URL): TransportError {
  const { status } = reply
  const details: TransportErrorDetails = { status, retryAfterMs: retryAfterMs(reply) }
  let message = httpStatus(reply, body, secrets)
  if (details.retryAfterMs !== undefined) {
    message += ` (its Retry-After asks for a wait of ${Math.ceil(details.retryAfterMs / 1000)} s)`
    details.hint = 'try again after that time'
  } else if (isFirewall(reply)) {
    message += ' (a web page, which usually comes from a firewall or proxy and not from the server)'
    details.hint = 'check your network, VPN or proxy; signing in will not help'
  } else if (reply.url.origin !== home.origin) {
    message += ' (after a redirect to another origin, which gets no credentials)'
    details.hint = 'if you trust the new address, set "url" to it'
  } else if (status === 407) details.hint = PROXY_LOGIN_HINT
  else if (isSuccess(reply)) {
    message = `HTTP ${status}: the response is ${isWebPage(reply) ? 'a web page' : 'something else'}, not MCP`
    const words = isWebPage(reply) ? '' : secrets.quote(wordsIn(body))
    if (words) message += `: ${words}`
    details.hint = 'check that "url" and "type" are those of the MCP endpoint'
  }
  return new TransportError('http', message, details)
}
