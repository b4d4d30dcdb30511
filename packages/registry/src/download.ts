import { setTimeout as sleep } from 'node:timers/promises'
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { TransportError } from '@mcpmoor/protocol'
import { mayBeLocal } from '@mcpmoor/protocol/internal'
import { createHttpClient } from '@mcpmoor/transports/remote'

const DEFAULT_TIMEOUT_MS = 30_000
const MAX_REDIRECTS = 5
const RETRIED = [429, 502, 503, 504]
const RETRY_WAITS_MS = [250, 1000]
const MAX_RETRY_WAIT_MS = 5000

export interface NetworkOptions {
  /** For `MCPMOOR_REGISTRY_URL`, proxies and certificate authorities. */
  env: Readonly<Record<string, string | undefined>>
  signal?: AbortSignal
  /** How long the other side may stay silent. */
  timeoutMs?: number
}

/** Why an address that `source` names must not be followed. A source that the user chose on plain http may use it too. */
export function objectionTo(url: URL, source: URL): string | undefined {
  if (!/^https?:$/.test(url.protocol)) return 'is no https:// address'
  if (url.protocol === 'http:' && source.protocol === 'https:') return 'is on plain http'
  return mayBeLocal(url.hostname) && !mayBeLocal(source.hostname) ? 'is on this machine' : undefined
}

/** Gets `url`, through redirects and brief outages. `what` names the other side in errors. */
export async function download(
  url: URL,
  { what, maxBytes }: { what: string; maxBytes: number },
  { env, signal, timeoutMs = DEFAULT_TIMEOUT_MS }: NetworkOptions,
): Promise<{ status: number; body: Buffer }> {
  const failure = (why: string, hint?: string) => new McpmoorError('connection-failed', `${what} ${why}`, { hint })
  const tooLarge = () => new McpmoorError('limit-exceeded', `${what} sends more than ${maxBytes / 2 ** 20} MB`)
  const client = createHttpClient(env)
  const silence = new AbortController()
  const timer = setTimeout(() => silence.abort(), timeoutMs)
  const ended = AbortSignal.any([silence.signal, ...(signal ? [signal] : [])])

  async function answer(): Promise<Response> {
    for (let redirects = 0, retries = 0; ;) {
      if (url.username || url.password) throw failure('has a user name or password in its address')
      timer.refresh()
      const response = await client.fetch(url, { redirect: 'manual', signal: ended })
      const location = response.status >= 300 && response.status < 400 && response.headers.get('location')
      const usualWait = RETRIED.includes(response.status) ? RETRY_WAITS_MS[retries++] : undefined
      const wait = usualWait && (Number(response.headers.get('retry-after')) * 1000 || usualWait)
      if (!location && !(wait && wait <= MAX_RETRY_WAIT_MS)) return response
      await response.body?.cancel()
      if (!location) {
        await sleep(wait, undefined, { signal })
        continue
      }
      const next = new URL(location, url)
      const objection = objectionTo(next, url)
      if (objection) throw failure(`redirects to an address that ${objection}`)
      if (++redirects > MAX_REDIRECTS) throw failure(`redirects more than ${MAX_REDIRECTS} times`)
      url = next
    }
  }

  try {
    const { status, headers, body } = await answer()
    if (Number(headers.get('content-length')) > maxBytes) throw tooLarge()
    const chunks: Uint8Array[] = []
    let size = 0
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      if ((size += chunk.length) > maxBytes) throw tooLarge()
      chunks.push(chunk)
      timer.refresh()
    }
    return { status, body: Buffer.concat(chunks) }
  } catch (error) {
    if (error instanceof McpmoorError) throw error
    if (signal?.aborted) throw new McpmoorError('cancelled', 'cancelled')
    if (silence.signal.aborted)
      throw new McpmoorError('timeout', `${what} did not answer for ${timeoutMs / 1000} s`, { hint: 'try again' })
    const cause = (error instanceof Error && error.cause) || error
    throw failure(
      `cannot be reached: ${messageOf(cause)}`,
      cause instanceof TransportError ? cause.details.hint : undefined,
    )
  } finally {
    clearTimeout(timer)
    await client.close()
  }
}
