export { type Clock, sleep, systemClock } from './clock.ts'
export type * from './messages.ts'
export {
  MAX_MESSAGE_BYTES,
  type SendOptions,
  type Transport,
  TransportError,
  type TransportErrorDetails,
  type TransportEvents,
  type TransportFailure,
} from './transport.ts'
