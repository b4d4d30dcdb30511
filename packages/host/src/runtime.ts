import type { ClientIdentity, Clock, Root } from '@mcpmoor/protocol'
import type { Plan } from '@mcpmoor/scopes'
import type { CounterStore } from '@mcpmoor/store'
import type { HttpClient } from '@mcpmoor/transports/remote'
import type { Audience, HostEvent, HostOptions } from './api.ts'
import type { ProcessLimits } from './connection/process-limits.ts'
import type { Principal } from './operation.ts'

/** What all connections of one owner share. */
export interface Runtime {
  plan: Plan
  readonly options: HostOptions
  readonly clock: Clock
  readonly counters: CounterStore
  readonly processes: ProcessLimits
  readonly identity: ClientIdentity
  /** The owner as their latest request had them, unless that is the user who runs the host. */
  principal: Principal | undefined
  /** Moves to the rules of these claims, which are the owner's as one of their tokens has them. */
  follow(claims: Principal['claims']): void
  /** Answers and hears for requests that bring no audience of their own. */
  readonly audience: Audience | undefined
  /** The roots that were added to the plan's. */
  roots: Root[]
  logLevel: string | undefined
  /** Whether the consumer cannot keep up, so that nothing is read from the servers. */
  paused: boolean
  /** Whether a listener wants each message. */
  readonly traces: boolean
  http(): Promise<HttpClient>
  emit(event: HostEvent): void
  /** Writes to the log, and tells no listener. */
  log(event: HostEvent): void
}
