import type { ClientCapabilities, Implementation } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'

/** One request to one server. */
export interface Operation {
  /** As the protocol names it, such as `tools/call` or `resources/list`. */
  method: string
  /** Empty when the client named something that no server has. */
  server: string
  /** The server's own name for the tool or prompt, the resource's URI, or the task's id. It wins over `params`. */
  name?: string
  params: RawJson<Record<string, unknown>>
}

/** A user of the host, other than the one who runs it. */
export interface Principal {
  /** Tells users apart. For a JWT it is the subject. */
  id: string
  claims: Record<string, unknown>
  /** The access token that the user came with, for entries that exchange it. As a function, it stays out of logs. */
  token?(this: void): string
}

/** The program that asks on a user's behalf, such as an agent. */
export interface ClientDetails {
  /** Tells clients apart, so that each gets the questions of its own calls. */
  id: string
  /** What the client says that it is. */
  info?: Implementation
  /** What it declared for this request. */
  capabilities: ClientCapabilities
}

/** The W3C trace context of a request. */
export interface Trace {
  traceparent?: string
  tracestate?: string
  baggage?: string
}

/** Who asks for an operation. */
export interface OperationContext {
  /** Absent for the user who runs the host. */
  readonly principal: Principal | undefined
  readonly client: ClientDetails
  /** Aborts when the client gives up. */
  readonly signal: AbortSignal
  readonly trace: Trace
}

/**
 * A step that every operation passes. It calls `next` to go on, throws to refuse, or answers by itself. Where it gives
 * `params` or a result, a plain object will do in place of a `RawJson`.
 *
 * @example (operation, context, next) => (console.log(context.principal?.id, operation.method), next(operation))
 */
export type Middleware = (
  operation: Operation,
  context: OperationContext,
  next: (operation: Omit<Operation, 'params'> & { params: object }) => Promise<RawJson<Record<string, unknown>>>,
) => object | Promise<object>
