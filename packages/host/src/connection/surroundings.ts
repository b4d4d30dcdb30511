import type { ClientIdentity, Clock, Root } from '@mcpmoor/protocol'
import type { Plan } from '@mcpmoor/scopes'
import type { HttpClient } from '@mcpmoor/transports/remote'
import type { HostEvent, HostOptions } from '../api.ts'

/** What every connection of one host shares. */
export interface Surroundings {
  plan: Plan
  readonly options: HostOptions
  readonly clock: Clock
  readonly identity: ClientIdentity
  /** The roots that were added to the plan's. */
  roots: Root[]
  logLevel: string | undefined
  /** Whether the consumer cannot keep up, so that nothing is read from the servers. */
  paused: boolean
  http(): Promise<HttpClient>
  emit(event: HostEvent): void
}
