import { setTimeout as delay } from 'node:timers/promises'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { BoundedMap } from '@mcpmoor/protocol/internal'
import type { LeaseStore } from '@mcpmoor/store'
import { type Lease, LEASE_MS } from './lease.ts'
import { type Contact, type Miss, Peer } from './peer.ts'

/** Work that has not left waits this long for an owner, which outlasts the lease of one that has died. */
const WAIT_MS = LEASE_MS + 3000
const RETRY_MS = 50
const MAX_KNOWN_OWNERS = 100_000

export interface Work {
  /** Does it in this process. It is called in the same turn in which we were found to be the owner. */
  here(): Promise<Miss | void> | Miss | void
  there(peer: Peer): Promise<Miss | void>
  /** Whether a replica that is leaving gives it to another, if it has no owner. */
  movable: boolean
}

/** Takes work to the replica that owns it. Owners are remembered, so that a warm call asks the store nothing. */
export class Router {
  readonly #lease: Lease
  readonly #leases: LeaseStore
  readonly #owners = new BoundedMap<string>(MAX_KNOWN_OWNERS)
  readonly #peers = new Map<string, Peer>()

  constructor(lease: Lease, leases: LeaseStore) {
    this.#lease = lease
    this.#leases = leases
  }

  /** Tries again only while the work has certainly not begun. If it rejects for want of an owner, none of it was done. */
  async run(name: string, work: Work): Promise<void> {
    const deadline = performance.now() + WAIT_MS
    let problem = 'no replica has taken it on'
    for (let tries = 0; performance.now() < deadline; tries++) {
      if (tries > 1) await delay(RETRY_MS)
      const owner = this.#lease.owned.has(name) ? undefined : this.#owners.get(name)
      const id = this.#lease.owns(name) ? undefined : (owner ?? (await this.#find(name, work.movable)))
      if (this.#lease.owns(name)) {
        if (await work.here()) continue
        return
      }
      const peer =
        id === undefined || id === this.#leases.id ? undefined : (this.#peers.get(id) ?? (await this.#connect(id)))
      if (id !== undefined && peer) {
        if (owner === undefined) this.#owners.set(name, id)
        const miss = await work.there(peer)
        if (!miss) return
        if (miss !== 'not-owner') problem = `the replica at ${peer.address} that owns it cannot be reached`
        // Its port is closed. If its connection to the store is too, it has died, and nobody need wait for its lease.
        if (miss === 'refused') await this.#leases.endIfGone(id)
      }
      this.#owners.delete(name)
    }
    throw new McpmoorError('connection-failed', problem)
  }

  /** Ends what is under way at replicas whose leases have ended. One that is frozen would never answer. */
  keepOnly(ids: string[]): void {
    for (const [id, peer] of this.#peers) if (!ids.includes(id) && this.#peers.delete(id)) peer.close()
  }

  async #find(name: string, movable: boolean): Promise<string | undefined> {
    const { leaving, successors } = this.#lease
    const successor = leaving && movable ? successors[Math.floor(Math.random() * successors.length)] : undefined
    return (await this.#lease.ownerOf(name, successor === undefined)) ?? successor
  }

  async #connect(id: string): Promise<Peer | undefined> {
    const contact = await this.#leases.contact(id)
    if (contact !== undefined && !this.#peers.has(id)) this.#peers.set(id, new Peer(JSON.parse(contact) as Contact))
    return this.#peers.get(id)
  }
}
