export { RawJson } from '@mcpmoor/raw-json'
export { type Client, type ClientIdentity, discover, initialize, type ServerDetails } from './client.ts'
export { type Clock, dateOf, sleep, systemClock } from './clock.ts'
export type { TimeLimits } from './deadline.ts'
export { isTooDense, MAX_CONTAINERS } from './density.ts'
export { InFlight } from './in-flight.ts'
export { listAll, type ListItems, type ListName, LISTS } from './lists.ts'
export type * from './messages.ts'
export {
  decodeHeader,
  type MirroredParameter,
  mirroredParameters,
  parameterHeaders,
  requestHeaders,
} from './mirrored-headers.ts'
export { isSessionRevision, LOG_LEVELS, META, MODERN_REVISION, SESSION_REVISIONS } from './revisions.ts'
export { errorText, notificationText, requestText, resultText, RPC, RpcError } from './rpc-error.ts'
export { type SessionRequestOptions, type Params, Session, type SessionHandlers } from './session.ts'
export {
  MAX_MESSAGE_BYTES,
  type SendOptions,
  type Transport,
  TransportError,
  type TransportErrorDetails,
  type TransportEvents,
  type TransportFailure,
} from './transport.ts'
export { UnaddressedErrors } from './unaddressed-errors.ts'
export { Cancellation, type Signal, withAbortSignal } from './signal.ts'
