import { type Transport, TransportError, type TransportEvents } from '@mcpmoor/protocol'
import { deliver } from '../deliver.ts'
import { alreadyClosed, asUnsent } from '../sending.ts'
import type { Channel } from './channel.ts'
import { isEventStream, readEvents, streamHeaders } from './event-stream.ts'
import { excerpt, isSuccess } from './refusal.ts'
import { Secrets } from './secrets.ts'
import { sessionExpiry } from './session-expiry.ts'

function endpointOf(data: string, stream: URL): URL {
  const url = URL.canParse(data, stream.href) ? new URL(data, stream) : undefined
  if (url?.origin === stream.origin) return url
  throw new TransportError('unusable', 'the server wants messages sent to another origin than that of its stream', {
    hint: 'set "url" to the host and scheme by which the server knows itself',
  })
}

/** The HTTP+SSE transport of revision 2024-11-05: one stream in, which names the endpoint for messages out. */
export function sse(channel: Channel, events: TransportEvents): Transport {
  const { clock, firstByteMs, secrets, life } = channel
  let versionHeader: Record<string, string> | undefined
  let endpoint: URL | undefined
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

  async function receive(): Promise<never> {
    const reply = await channel.request({ method: 'GET', headers: streamHeaders() })
    if (!isEventStream(reply)) throw await channel.refusal(reply)
    await readEvents(reply, channel.gate, (type, data) => {
      if (type === 'message') deliver(data, (message) => life.aborted || events.message(message))
      else if (type === 'endpoint') {
        endpoint = endpointOf(data, reply.url)
        for (const secret of Secrets.ofUrl(endpoint)) secrets.add(secret)
        stopTimer()
        settle()
      }
    })
    throw new TransportError('dropped', 'the server ended the event stream')
  }

  receive().catch(fail)

  return {
    exchanges: false,
    async send(body) {
      await ready
      if (ended) throw asUnsent(ended)
      const headers = { 'content-type': 'application/json', ...versionHeader }
      const reply = await channel.request({ method: 'POST', url: endpoint, headers, body, firstByteMs })
      const words = await excerpt(reply, clock)
      if (!isSuccess(reply)) throw sessionExpiry(reply, words, secrets) ?? (await channel.refusal(reply, words))
    },
    negotiated: (revision) => void (versionHeader = { 'mcp-protocol-version': revision }),
    pause: () => channel.gate.pause(),
    resume: () => channel.gate.resume(),
    close: () => end(alreadyClosed()),
  }
}
