import { TransportError } from '@mcpmoor/protocol'

export function alreadyClosed(): TransportError {
  return new TransportError('dropped', 'the connection is closed', { unsent: true })
}

/** The same failure, for a message that certainly never left. */
export function asUnsent({ failure, message, details }: TransportError): TransportError {
  return new TransportError(failure, message, { ...details, unsent: true })
}
