import { type Transport, TransportError, type TransportEvents } from '@mcpmoor/protocol'
import { failedTransport } from '../failed-transport.ts'
import type { HttpClient } from '../http/client.ts'
import type { RemoteOptions, RemoteTarget } from '../targets.ts'
import { Channel } from './channel.ts'
import { sse } from './sse.ts'
import { streamableHttp } from './streamable-http.ts'
import { websocket } from './websocket.ts'

const KINDS = { http: streamableHttp, sse, ws: websocket }

/** Opens a connection to a remote server. Every failure arrives through `send` or `events.closed`. */
export function openRemote(
  target: RemoteTarget,
  client: HttpClient,
  events: TransportEvents,
  options: RemoteOptions,
): Transport {
  try {
    return KINDS[target.type](new Channel(target, client, options), events)
  } catch (error) {
    if (error instanceof TransportError) return failedTransport(Promise.resolve(error), events)
    throw error
  }
}
