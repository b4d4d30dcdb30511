/** What another replica needs to go on with a session, by the session's id. */
export interface SessionStore {
  get(id: string): Promise<string | undefined>
  set(id: string, text: string, keepMs: number): Promise<void>
  delete(id: string): Promise<void>
}

/** Says which replica owns what. Each replica has one lease, and its claims count for as long as that lasts. */
export interface LeaseStore {
  /** This replica's. */
  readonly id: string
  /** Starts or renews our lease. `continued` says that it had not ended, and `replicas` are those that have one. */
  renew(lease: {
    /** How to reach us. It holds a secret. */
    contact: string
    ms: number
    leaving: boolean
  }): Promise<{ continued: boolean; replicas: { id: string; leaving: boolean }[] }>
  /** `undefined` once that replica's lease has ended. */
  contact(replica: string): Promise<string | undefined>
  /** The replica that owns `name`. With `take`, we become that if there is none and our lease lasts. */
  owner(name: string, options: { take: boolean }): Promise<string | undefined>
  /** Keeps our claims. Gives the names that another replica has owned since. */
  confirm(names: string[]): Promise<string[]>
  release(name: string): Promise<void>
  /** Ends our lease. */
  resign(): Promise<void>
  /** Ends the lease of a replica, if it has no connection to the store. */
  endIfGone(replica: string): Promise<void>
  /** Tells the store how to ask a replica itself whether it runs. One that is only cut off from the store keeps its locks. */
  probeWith(answers: (contact: string) => Promise<boolean>): void
}

/** What the replicas of a gateway share, beside the host's stores. Every method rejects soon while it is away. */
export interface ReplicaStore {
  readonly sessions: SessionStore
  readonly leases: LeaseStore
  readonly connected: boolean
  /** The address of this machine from which the store is reached. */
  readonly localAddress: string
  /** Gives a function that removes the listener. */
  onReconnect(listener: () => void): () => void
}
