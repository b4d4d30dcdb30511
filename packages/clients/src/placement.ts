import type { PlanOptions } from '@mcpmoor/loader'
import type { Plan, PlannedServer } from '@mcpmoor/scopes'
import type { GatewayLaunch } from './formats/gateway-entry.ts'

/** How a client reaches one server after an install. */
export interface Placement {
  server: string
  /** `own-entry` and `gateway` go through mcpmoor. A `direct` server is left to the client. */
  route: 'own-entry' | 'gateway' | 'direct'
  /** The name of its entry in the client, or of the one that was taken out. */
  entry?: string
  /** Whether this run replaced or took out an entry that started the server directly. */
  replaced?: boolean
  /** Whether the client may have signed in to it, which does not carry over. */
  mayNeedSignIn?: boolean
  /** Why it has its own entry, or why it is left. */
  reason?: string
}

/** What decides the entries of one client. */
export interface Arrangement {
  options: PlanOptions
  plan: Plan
  /** The servers that the client is to have. */
  servers: PlannedServer[]
  /** Whether the user ran `install`. If not, the entries only follow a change to the servers. */
  explicit: boolean
  /** Whether an entry that starts this server directly may be replaced. */
  adopts: (server: string) => boolean
  launchFor: (server: string) => GatewayLaunch
}

export const mayNeedSignIn = ({ entry }: Pick<PlannedServer, 'entry'>): boolean =>
  entry.type !== 'stdio' &&
  !entry.headersHelper &&
  !Object.keys(entry.headers ?? {}).some((name) => /^authorization$/i.test(name))
