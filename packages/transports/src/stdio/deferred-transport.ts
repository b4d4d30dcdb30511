import type { Transport } from '@mcpmoor/protocol'

/** Stands in for a line transport that is still being made. Calls reach it in order. */
export function deferredTransport(coming: Promise<Transport>): Transport {
  return {
    exchanges: false,
    send: (text, options) => coming.then((transport) => transport.send(text, options)),
    pause: () => void coming.then((transport) => transport.pause()),
    resume: () => void coming.then((transport) => transport.resume()),
    close: () => coming.then((transport) => transport.close()),
  }
}
