import type { Transport, TransportError, TransportEvents } from '@mcpmoor/protocol'

/** A transport that could not even be opened. It reports that as any other would: later, and to every sender. */
export function failedTransport(failure: Promise<TransportError>, events: TransportEvents): Transport {
  let closed = false
  void failure.then((error) => closed || events.closed(error))
  return {
    exchanges: false,
    send: () => failure.then((error) => Promise.reject(error)),
    pause() {},
    resume() {},
    close: () => Promise.resolve(void (closed = true)),
  }
}
