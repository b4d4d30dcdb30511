import type { Transport, TransportError, TransportEvents } from '@mcpmoor/protocol'
import { isTooDense } from '@mcpmoor/protocol/internal'
import { tooDense } from '../limits.ts'
import { deliverRepaired } from '../repair.ts'
import { alreadyClosed, asUnsent } from '../sending.ts'
import type { Channel } from './channel.ts'
import type { Link } from './websocket-link.ts'

/** One JSON-RPC message in each WebSocket message, under the subprotocol `mcp`. */
export function websocket(channel: Channel, events: TransportEvents): Transport {
  let link: Link | undefined
  let ended: TransportError | undefined
  let closing: Promise<void> | undefined

  const receive = (text: string) =>
    isTooDense(text)
      ? fail(tooDense())
      : deliverRepaired(text, (message) => ended ?? events.message(message), events.fault)
  const ready = import('./websocket-link.ts')
    .then(({ openLink }) => openLink(channel, receive, fail))
    .then(
      (opened) => void (link = opened),
      (error: TransportError) => fail(asUnsent(error)),
    )

  function end(error: TransportError): Promise<void> {
    ended ??= error
    return (closing ??= Promise.all([channel.close(), ready]).then(() => link?.close()))
  }

  function fail(error: TransportError) {
    if (ended) return
    void end(error)
    events.closed(error)
  }

  return {
    exchanges: false,
    // Every message takes this one way, so none overtakes another that waited for the handshake.
    send: (text) => ready.then(() => (ended ? Promise.reject(asUnsent(ended)) : link?.send(text))),
    pause: () => channel.throttle.pause(),
    resume: () => channel.throttle.resume(),
    close: () => end(alreadyClosed()),
  }
}
