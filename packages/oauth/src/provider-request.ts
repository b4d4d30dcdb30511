import { attempt, McpmoorError, messageOf, systemCode } from '@mcpmoor/diagnostics'
import { isFirewall, isLoopback } from '@mcpmoor/protocol/internal'
import { isObject } from '@mcpmoor/raw-json'
import type { Account } from './account.ts'
import { failure, quoted } from './failure.ts'

const REQUEST_TIMEOUT_MS = 30_000
const MAX_REPLY_BYTES = 1024 * 1024
const MAX_REDIRECTS = 5

export interface ProviderResponse {
  status: number
  ok: boolean
  headers: Headers
  /** Empty unless the body is a JSON object. */
  json: Record<string, unknown>
}

interface Request {
  headers?: Record<string, string>
  /** Makes it a POST. */
  body?: string
  /** Leaves the body unread, as it may be an endless stream. */
  headOnly?: boolean
  signal?: AbortSignal
}

export const textIn = (value: unknown) => (typeof value === 'string' && value !== '' ? value : undefined)
export const listIn = (value: unknown) =>
  Array.isArray(value) ? value.filter((item) => typeof item === 'string') : undefined

/** Trouble that may pass, and that says nothing about the request. */
export const isOutage = ({ status }: ProviderResponse) => status >= 500 || status === 408 || status === 429

function isSecure(address: string): boolean {
  if (!URL.canParse(address)) return false
  const { protocol, hostname } = new URL(address)
  return protocol === 'https:' || (protocol === 'http:' && isLoopback(hostname))
}

export function secureUrl(account: Account, what: string, address: string): string {
  if (isSecure(address)) return new URL(address).href
  throw failure(account, `The ${what} of "${account.name}" is neither https nor loopback: ${quoted(account, address)}`)
}

/** One bounded exchange with the server or its provider. A POST may hold credentials, so it never leaves its origin. */
export async function request(account: Account, address: string, options: Request = {}): Promise<ProviderResponse> {
  const { body, headOnly, signal } = options
  const stop = new AbortController()
  const cancel = () => stop.abort()
  const timer = setTimeout(() => stop.abort(new Error('no answer in time')), REQUEST_TIMEOUT_MS)
  signal?.addEventListener('abort', cancel)
  let url = new URL(address)
  try {
    signal?.throwIfAborted()
    for (let redirects = 0; ; redirects++) {
      const headers = new Headers(await ownHeaders(account, url))
      for (const [name, value] of Object.entries({ accept: 'application/json', ...options.headers })) {
        headers.set(name, value)
      }
      const response = await (account.fetch ?? fetch)(url.href, {
        method: body === undefined ? 'GET' : 'POST',
        headers: Object.fromEntries(headers),
        body,
        redirect: 'manual',
        signal: stop.signal,
      })
      const next = redirects < MAX_REDIRECTS ? redirectOf(response, url, body !== undefined) : undefined
      if (next || headOnly) await response.body?.cancel()
      if (next) url = next
      else {
        const json = headOnly ? {} : await readJson(response)
        return { status: response.status, ok: response.ok, headers: response.headers, json }
      }
    }
  } catch (error) {
    if (signal?.aborted) throw failure(account, 'The sign-in was cancelled', undefined, 'cancelled')
    const cause = error instanceof Error && error.cause !== undefined ? error.cause : error
    const known = cause instanceof McpmoorError ? cause : undefined
    const why = known?.message ?? systemCode(cause) ?? (messageOf(cause) || messageOf(error))
    const message = `A sign-in request for "${account.name}" failed at ${quoted(account, `${url.host}: ${why}`)}`
    throw failure(account, message, known?.hint, 'connection-failed')
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', cancel)
  }
}

function ownHeaders({ headers, url }: Account, to: URL) {
  if (!headers || to.origin !== new URL(url).origin) return undefined
  return typeof headers === 'function' ? headers() : headers
}

function redirectOf({ status, headers }: Response, from: URL, post: boolean): URL | undefined {
  const location = headers.get('location')
  if (location === null || !(post ? [307, 308] : [301, 302, 303, 307, 308]).includes(status)) return undefined
  const next = new URL(location, from)
  return next.origin === from.origin || (!post && isSecure(next.href)) ? next : undefined
}

async function readJson(response: Response): Promise<Record<string, unknown>> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > MAX_REPLY_BYTES) throw new Error('the answer is larger than 1 MiB')
    chunks.push(chunk)
  }
  const value = attempt((): unknown => JSON.parse(new TextDecoder().decode(Buffer.concat(chunks))))
  return isObject(value) ? value : {}
}

/** The status and, where there is one, the OAuth error of a reply. They may echo a secret. */
export function wordsOf(reply: ProviderResponse): string {
  const { status, json } = reply
  const words = [textIn(json.error), textIn(json.error_description)].filter(Boolean).join(': ')
  if (words) return words
  if (status >= 300 && status < 400) return `HTTP ${status}, a redirect that credentials must not follow`
  if (isFirewall(reply)) return 'HTTP 403 with a web page, which is usually a firewall'
  const own = textIn(isObject(json.error) ? json.error.message : (json.message ?? json.detail))
  return `HTTP ${status}${own ? `: ${own}` : ''}`
}

/** The error for an outage or a firewall. */
export function providerOutage(account: Account, reply: ProviderResponse, who = `The provider of "${account.name}"`) {
  const hint = isFirewall(reply) ? 'check your network, VPN or proxy' : 'try again later'
  return failure(account, `${who} is not available: ${quoted(account, wordsOf(reply))}`, hint, 'connection-failed')
}
