import { setMaxListeners } from 'node:events'
import { type Clock, systemClock, TransportError } from '@mcpmoor/protocol'
import { isFirewall } from '@mcpmoor/protocol/internal'
import type { HttpClient } from '../http/client.ts'
import { decoded } from '../http/content-encoding.ts'
import { Cookies } from '../http/cookies.ts'
import { exchange, type HttpRequest, type HttpResponse } from '../http/exchange.ts'
import { ReadThrottle } from '../http/read-throttle.ts'
import { followRedirects } from '../http/redirects.ts'
import { MAX_QUEUED_BYTES, notAnswering } from '../limits.ts'
import { alreadyClosed } from '../sending.ts'
import type { RemoteOptions, RemoteTarget } from '../targets.ts'
import { credentials, type RequestCredentials } from './credentials.ts'
import { challengeOf, bodyExcerpt, refusalError, httpStatus } from './refusal.ts'
import { mayHaveRun } from './resending.ts'
import { Secrets } from './secrets.ts'

export interface ChannelRequest extends Omit<HttpRequest, 'signal'> {
  url?: URL
  signal?: AbortSignal
  /** It goes only to the origin that issued it. */
  session?: { id: string; origin: string }
}

/** A message this short, such as a cancellation, is sent however much is waiting. */
const SHORT_BODY_LENGTH = 1024
/** A shorter value names a node or a choice, and masking it would hide ordinary words. */
const MIN_SECRET_COOKIE_LENGTH = 12

function parseUrl({ type, url }: RemoteTarget): URL {
  const address = type === 'ws' ? url.trim().replace(/^ws(?=s?:)/i, 'http') : url.trim()
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return new URL(address)
  const schemes = type === 'ws' ? 'ws:// or wss://' : 'http:// or https://'
  throw new TransportError('unusable', `"url" is not a valid ${schemes} address`, { unsent: true })
}

/** The HTTP requests of one connection: their credentials, cookies and redirects, and the one retry after a refusal. */
export class Channel {
  readonly url: URL
  readonly clock: Clock
  readonly firstByteMs: number
  readonly secrets: Secrets
  readonly throttle = new ReadThrottle()
  readonly #life = new AbortController()
  readonly #cookies = new Cookies()
  readonly #client: HttpClient
  readonly #credentials: ReturnType<typeof credentials>
  #lastGrant: RequestCredentials | undefined
  /** The length of the bodies to which no response has begun. */
  #queued = 0

  /** Throws a `TransportError` for an entry that cannot work as written. */
  constructor(target: RemoteTarget, client: HttpClient, options: RemoteOptions) {
    const { tokens, firstByteMs, clock = systemClock, onSecret } = options
    this.url = parseUrl(target)
    this.secrets = new Secrets([...(target.secrets ?? []), target.url, ...Secrets.ofUrl(this.url)], onSecret)
    this.clock = clock
    this.firstByteMs = firstByteMs
    this.#client = client
    this.#credentials = credentials(target, tokens, this)
    setMaxListeners(0, this.life)
  }

  /** Aborts when the channel is closed. */
  get life(): AbortSignal {
    return this.#life.signal
  }

  /** Gives any response but a 401 or 403 that refuses our credentials. */
  request(request: ChannelRequest): Promise<HttpResponse> {
    const length = request.body?.length ?? 0
    if (length <= SHORT_BODY_LENGTH) return this.#authorized(request)
    if (this.#queued > MAX_QUEUED_BYTES) return Promise.reject(notAnswering())
    this.#queued += length
    return this.#authorized(request).finally(() => (this.#queued -= length))
  }

  async #authorized(request: ChannelRequest): Promise<HttpResponse> {
    const signal = request.signal ?? this.life
    for (let retried = false; ; retried = true) {
      const [grant] = await Promise.all([this.#credentials.current(signal), this.#dispatcher()])
      const reply = await this.#send(request, (this.#lastGrant = grant), signal)
      const { status } = reply
      if ((status !== 401 && status !== 403) || isFirewall(reply) || reply.url.origin !== this.url.origin) return reply
      const body = await bodyExcerpt(reply, this.clock)
      const challenge = challengeOf(reply)
      const unsent = !mayHaveRun(request.body, reply, body)
      const answer: HttpResponse = { ...reply, read: (take) => Promise.resolve(take(Buffer.from(body))) }
      if (!unsent && status === 403) {
        this.#credentials.forget(grant)
        return answer
      }
      if (retried || !(await this.#credentials.renew(grant, status, challenge, signal))) {
        const details = { status, challenge, ownAuthorization: grant.own, unsent }
        throw new TransportError('unauthorized', httpStatus(reply, body, this.secrets), details)
      }
      // The new credentials serve the next call.
      if (!unsent) return answer
    }
  }

  /** The error for an unwanted response. */
  async refusal(reply: HttpResponse, body?: string): Promise<TransportError> {
    return refusalError(reply, body ?? (await bodyExcerpt(reply, this.clock)), this.secrets, this.url)
  }

  /** Gives up every request. A `farewell` is tried once, with the credentials at hand. */
  async close(farewell?: ChannelRequest): Promise<void> {
    this.#life.abort()
    const grant = this.#lastGrant
    const sent = farewell && grant && this.#send(farewell, grant, farewell.signal ?? this.life)
    await Promise.allSettled([sent?.then((reply) => reply.discard()), this.#credentials.idle()])
  }

  #dispatcher() {
    return this.#client.dispatcher().catch(() => Promise.reject(alreadyClosed()))
  }

  async #send(request: ChannelRequest, grant: RequestCredentials, signal: AbortSignal): Promise<HttpResponse> {
    const dispatcher = await this.#dispatcher()
    const { session } = request
    let home = true
    return followRedirects(request.url ?? this.url, request.method, async (url) => {
      // Once another origin has had a say, even a way back is its choice.
      home &&= url.origin === this.url.origin
      const cookie = home && this.#cookies.header(url, Date.now(), grant.headers.cookie)
      const headers = {
        'user-agent': this.#client.userAgent,
        // A proxy that compresses a stream holds its events back.
        'accept-encoding': 'identity',
        ...(home && grant.headers),
        ...(cookie && { cookie }),
        ...(session?.origin === url.origin && { 'mcp-session-id': session.id }),
        ...request.headers,
      }
      const reply = await exchange(dispatcher, url, { ...request, headers, signal }, this.clock)
      for (const header of home ? [reply.headers['set-cookie'] ?? []].flat() : []) {
        // A balancer's value changes with each response, and would push real secrets out of those that are masked.
        const value = this.#cookies.set(header, Date.now())
        if (value && value.length >= MIN_SECRET_COOKIE_LENGTH) this.secrets.add(value)
      }
      return decoded(reply)
    })
  }
}
