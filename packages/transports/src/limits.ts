import { TransportError } from '@mcpmoor/protocol'
import { MAX_CONTAINERS, MAX_MESSAGE_BYTES } from '@mcpmoor/protocol/internal'

/**
 * Node reads up to 2 MB from one source before it looks at the next. A source that gives more messages than this in
 * one read is left until the others have had their turn, so that a flood delays only the server that sends it.
 */
export const MESSAGES_PER_TURN = 100

/** With more than this waiting for a peer, further messages are refused. One result of 100 MB holds nothing up. */
export const MAX_QUEUED_BYTES = 128 * 1024 * 1024

export function tooLarge(): TransportError {
  return new TransportError('too-large', `a message is larger than the limit of ${MAX_MESSAGE_BYTES / 2 ** 20} MB`, {
    hint: 'ask for less at a time',
  })
}

export function tooDense(): TransportError {
  return new TransportError('too-large', `a message holds over ${MAX_CONTAINERS / 1e6} million objects and arrays`, {
    hint: 'ask for less at a time',
  })
}

export function notReading(): TransportError {
  const message = `the server is not reading: over ${MAX_QUEUED_BYTES / 2 ** 20} MB already wait to be sent to it`
  return new TransportError('dropped', message, { unsent: true })
}

export function notAnswering(): TransportError {
  const message = `the server is behind: over ${MAX_QUEUED_BYTES / 2 ** 20} MB of requests already wait for its response`
  return new TransportError('dropped', message, { unsent: true })
}
