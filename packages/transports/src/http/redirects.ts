import { TransportError } from '@mcpmoor/protocol'
import { mayBeLocal } from '@mcpmoor/protocol/internal'
import type { HttpResponse } from './exchange.ts'

const MAX_REDIRECTS = 5
const REDIRECTS = [301, 302, 303, 307, 308]
/** A 302 or 303 may mean that the message has run, and it must not run twice. */
const MOVED_UNTOUCHED = [301, 307, 308]

function objection(from: URL, to: URL | undefined, status: number, method: string): string | undefined {
  if (!to || !/^https?:$/.test(to.protocol)) return 'to something that is no http URL'
  if (method !== 'GET' && !MOVED_UNTOUCHED.includes(status)) return 'in a way that a message cannot follow'
  if (from.protocol === 'https:' && to.protocol === 'http:') return 'from https to plain http'
  if (mayBeLocal(to.hostname) && !mayBeLocal(from.hostname)) return 'from a remote server to this machine'
  return undefined
}

/** Calls `send` for each URL that a request is redirected to, and gives the last response. */
export async function followRedirects(
  url: URL,
  method: string,
  send: (url: URL) => Promise<HttpResponse>,
): Promise<HttpResponse> {
  for (let hops = 0; ; hops++) {
    const reply = await send(url)
    const { status } = reply
    const location = REDIRECTS.includes(status) ? reply.header('location') : undefined
    if (location === undefined) return reply
    reply.discard()
    const next = URL.canParse(location, url.href) ? new URL(location.replace(/^ws(?=s?:)/, 'http'), url) : undefined
    const why = hops < MAX_REDIRECTS ? objection(url, next, status, method) : `more than ${MAX_REDIRECTS} times over`
    if (why || !next) {
      const hint = 'set "url" to the address of the MCP endpoint itself'
      throw new TransportError('http', `HTTP ${status}: the server redirects ${why}`, { status, hint })
    }
    url = next
  }
}
