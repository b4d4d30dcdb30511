import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { ignore } from '@mcpmoor/protocol/internal'
import type { ReplicaStore } from '@mcpmoor/store'

export const LEASE_MS = 8000
const RENEW_MS = 1000
/** A replica stops acting as an owner this long before the others may take its place. */
const MARGIN_MS = 1000
/** After an outage of the store, the others get this long to renew their leases before they count as gone. */
const GRACE_MS = 1000
const CONFIRM_MS = 60_000

export interface LeaseEvents {
  /** Another replica has owned this while we were frozen or cut off. */
  lost(name: string): void
  /** The store did not have our lease, so it may have lost more. What is `owned` now is still ours. */
  lapsed(): void
  /** These are all the replicas that have a lease. */
  living(ids: string[]): void
  warn(message: string): void
}

/** This replica's lease, and the names that it owns under it. */
export class Lease {
  readonly owned = new Set<string>()
  /** The other replicas that take on work. */
  successors: string[] = []
  leaving = false
  readonly #store: ReplicaStore
  readonly #events: LeaseEvents
  #contact: Promise<string> | undefined
  /** What we gave up while the store was away. */
  readonly #unreleased = new Set<string>()
  #stop = ignore
  /** By both clocks: the steady one stands still while a machine is suspended, and the other can be set back. */
  #validUntil = { steady: 0, date: 0 }
  #graceUntil = 0
  #confirmAt = 0
  #renewing: Promise<void> | undefined
  #problem = ''
  #lapsed = false
  #ended = false

  constructor(store: ReplicaStore, events: LeaseEvents) {
    this.#store = store
    this.#events = events
  }

  get valid(): boolean {
    return performance.now() < this.#validUntil.steady && Date.now() < this.#validUntil.date
  }

  /** Takes the lease, and keeps renewing it. */
  begin(contact: Promise<string>): Promise<void> {
    this.#contact = contact
    const timer = setInterval(() => void this.renew().catch(ignore), RENEW_MS).unref()
    const stopListening = this.#store.onReconnect(() => {
      this.#doubt()
      this.renew().catch(ignore)
    })
    this.#stop = () => void (clearInterval(timer), stopListening())
    return this.renew()
  }

  owns(name: string): boolean {
    return this.owned.has(name) && this.valid
  }

  /** The replica that owns `name`. With `take` we become that if none does, unless it is too early to tell. */
  async ownerOf(name: string, take: boolean): Promise<string | undefined> {
    const { leases, connected } = this.#store
    if (!this.valid) await this.renew()
    if (this.owned.has(name)) return leases.id
    this.#unreleased.delete(name)
    const owner = await leases.owner(name, { take: take && connected && performance.now() > this.#graceUntil })
    if (owner === leases.id) this.owned.add(name)
    return owner
  }

  async release(name: string): Promise<void> {
    if (this.owned.delete(name) || this.#unreleased.delete(name))
      await this.#store.leases.release(name).catch(() => this.#unreleased.add(name))
  }

  renew(): Promise<void> {
    return (this.#renewing ??= this.#renew()
      .catch((error: unknown) => {
        const problem = messageOf(error)
        // The store reports an outage itself.
        if (this.#store.connected && this.#validUntil.steady > 0 && problem !== this.#problem)
          this.#events.warn(`this replica cannot renew its lease: ${(this.#problem = problem)}`)
        throw error
      })
      .finally(() => (this.#renewing = undefined)))
  }

  async end(): Promise<void> {
    this.#stop()
    this.#ended = true
    await this.#renewing?.catch(ignore)
    this.#validUntil = { steady: 0, date: 0 }
    await this.#store.leases.resign().catch(ignore)
  }

  /** The store may have lost or expired leases, ours and others'. */
  #doubt(): void {
    this.#confirmAt = 0
    this.#graceUntil = performance.now() + GRACE_MS
  }

  async #renew(): Promise<void> {
    const { leases } = this.#store
    const contact = await this.#contact
    if (this.#ended || contact === undefined) throw new McpmoorError('cancelled', 'the gateway is closed')
    const [steady, date] = [performance.now(), Date.now()]
    const { continued, replicas } = await leases.renew({ contact, ms: LEASE_MS, leaving: this.leaving })
    if (!continued && this.#validUntil.steady > 0) {
      this.#lapsed = true
      this.#doubt()
    }
    if (steady >= this.#confirmAt) {
      for (const name of await leases.confirm([...this.owned])) if (this.owned.delete(name)) this.#events.lost(name)
      this.#confirmAt = steady + CONFIRM_MS
    }
    this.#validUntil = { steady: steady + LEASE_MS - MARGIN_MS, date: date + LEASE_MS - MARGIN_MS }
    this.#problem = ''
    if (this.#lapsed) this.#events.lapsed()
    this.#lapsed = false
    for (const name of this.#unreleased) if (!this.owned.has(name)) void this.release(name)
    this.successors = replicas.filter(({ id, leaving }) => id !== leases.id && !leaving).map(({ id }) => id)
    if (steady > this.#graceUntil) this.#events.living(replicas.map(({ id }) => id))
  }
}
