import { type Message, type Transport, TransportError, type TransportEvents } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { FAULTS } from '../faults.ts'
import { deliverRepaired } from '../repair.ts'
import { alreadyClosed, asUnsent } from '../sending.ts'
import type { Channel } from './channel.ts'
import { holdsMessages, isEventStream, readEvents, streamHeaders } from './event-stream.ts'
import { bodyExcerpt, isSuccess } from './refusal.ts'
import { answerIn, answerInFailure, hasEffects, maskedAnswer, type Refused, SESSION_CHECK } from './resending.ts'
import { Secrets } from './secrets.ts'

function endpointOf(data: string, stream: URL): URL {
  const url = URL.canParse(data, stream.href) ? new URL(data, stream) : undefined
  if (url?.origin === stream.origin) return url
  throw new TransportError('unusable', 'the server wants messages sent to another origin than that of its stream', {
    hint: 'set "url" to the host and scheme by which the server knows itself',
  })
}

/** A server behind a proxy names its endpoint without the proxy's path prefix, which is some start of the stream's path. */
function behindPrefixes(endpoint: URL, stream: URL): URL[] {
  const folders = stream.pathname.split('/').slice(1, -1)
  return folders.map((_, index) => {
    const url = new URL(endpoint)
    url.pathname = `/${folders.slice(0, index + 1).join('/')}${endpoint.pathname}`
    return url
  })
}

/** The HTTP+SSE transport of revision 2024-11-05: one stream in, which names the endpoint for messages out. */
export function sse(channel: Channel, events: TransportEvents): Transport {
  const { clock, firstByteMs, secrets, life } = channel
  let versionHeader: Record<string, string> | undefined
  let endpoint: URL | undefined
  /** The other places to try, until a message has been accepted. */
  let alternatives: URL[] | undefined
  let ended: TransportError | undefined
  let settle = () => {}
  const ready = new Promise<void>((resolve) => (settle = resolve))
  const stopTimer = clock.after(firstByteMs, () =>
    fail(new TransportError('unreachable', `ETIMEDOUT: the server named no endpoint within ${firstByteMs / 1000} s`)),
  )

  function end(error: TransportError): Promise<void> {
    ended ??= error
    stopTimer()
    settle()
    return channel.close()
  }

  function fail(error: TransportError) {
    if (ended) return
    void end(error)
    events.closed(endpoint ? error : asUnsent(error))
  }

  function emit(message: RawJson<Message>) {
    if (!life.aborted && message.value.id !== SESSION_CHECK.id) events.message(message)
  }

  async function post(body: string, url = endpoint): Promise<Refused> {
    const headers = { 'content-type': 'application/json', ...versionHeader }
    const reply = await channel.request({ method: 'POST', url, headers, body, firstByteMs })
    return { reply, body: await bodyExcerpt(reply, clock) }
  }

  /** Posts a message to an endpoint that has yet to accept one. */
  async function findEndpoint(text: string, places: URL[]): Promise<Refused> {
    const first = await post(text)
    if (first.reply.status !== 404 && first.reply.status !== 405) return first
    for (const url of places) {
      const other = await post(text, url)
      if (!isSuccess(other.reply)) continue
      endpoint = url
      events.fault?.(FAULTS.endpointPrefix)
      return other
    }
    const { message, details } = await channel.refusal(first.reply, first.body)
    const hint = 'if a proxy stands before the server, have it route that path too'
    const path = secrets.quote(first.reply.url.pathname)
    throw new TransportError('http', `${message} (from ${path}, where the server wants its messages)`, {
      ...details,
      hint,
    })
  }

  async function receive(): Promise<never> {
    const reply = await channel.request({ method: 'GET', headers: streamHeaders() })
    if (reply.status !== 200) throw await channel.refusal(reply)
    await readEvents(reply, channel.throttle, (type, data) => {
      if (type === 'body') reply.discard()
      else if (holdsMessages(type)) deliverRepaired(data, emit, events.fault)
      else if (type === 'endpoint') {
        endpoint = endpointOf(data, reply.url)
        alternatives = behindPrefixes(endpoint, reply.url)
        for (const secret of Secrets.ofUrl(endpoint)) secrets.add(secret)
        stopTimer()
        settle()
      }
    })
    if (!endpoint && !isEventStream(reply)) throw await channel.refusal(reply, '')
    throw new TransportError('dropped', 'the server ended the event stream')
  }

  receive().catch(fail)

  return {
    exchanges: false,
    async send(text, { id } = {}) {
      await ready
      if (ended) throw asUnsent(ended)
      const response = await (alternatives && !hasEffects(text) ? findEndpoint(text, alternatives) : post(text))
      if (!isSuccess(response.reply)) return emit(await answerInFailure(channel, response, { text, id, post }))
      alternatives = undefined
      // Some servers answer in the response, and not on the stream.
      const answer = answerIn(response.body, id)
      if (!answer) return
      events.fault?.(FAULTS.answerInResponse)
      emit(maskedAnswer(answer, id, secrets))
    },
    negotiated: (revision) => void (versionHeader = { 'mcp-protocol-version': revision }),
    pause: () => channel.throttle.pause(),
    resume: () => channel.throttle.resume(),
    close: () => end(alreadyClosed()),
  }
}
