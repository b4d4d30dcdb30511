export { RawJson } from '@mcpmoor/raw-json'
export { type Client, type ClientIdentity, discover, initialize, type ServerDetails } from './client.ts'
export { type Clock, systemClock } from './clock.ts'
export { InFlight } from './in-flight.ts'
export { listAll, type ListItems, type ListName } from './lists.ts'
export type * from './messages.ts'
export { type MirroredParameter, parameterHeaders, requestHeaders } from './mirrored-headers.ts'
export { errorText, notificationText, requestText, resultText, RPC, RpcError } from './rpc-error.ts'
export { type SessionRequestOptions, type TimeLimits, type Params, Session, type SessionHandlers } from './session.ts'
export {
  type SendOptions,
  type Transport,
  TransportError,
  type TransportErrorDetails,
  type TransportEvents,
  type TransportFailure,
} from './transport.ts'
export { UnaddressedErrors } from './unaddressed-errors.ts'
export { type Signal } from './signal.ts'
