import { TransportError } from '@mcpmoor/protocol'

/** With more than this waiting for a peer, further messages are refused. One result of 100 MB holds nothing up. */
export const MAX_QUEUED_BYTES = 128 * 1024 * 1024

export function notReading(): TransportError {
  const message = `the server is not reading: over ${MAX_QUEUED_BYTES / 2 ** 20} MB already wait to be sent to it`
  return new TransportError('dropped', message, { unsent: true })
}

export function notAnswering(): TransportError {
  const message = `the server is behind: over ${MAX_QUEUED_BYTES / 2 ** 20} MB of requests already wait for its response`
  return new TransportError('dropped', message, { unsent: true })
}

export function alreadyClosed(): TransportError {
  return new TransportError('dropped', 'the connection is closed', { unsent: true })
}

/** The same failure, for a message that certainly never left. */
export function asUnsent({ failure, message, details }: TransportError): TransportError {
  return new TransportError(failure, message, { ...details, unsent: true })
}
