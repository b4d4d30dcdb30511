import { dateOf, type ListName, LISTS } from '@mcpmoor/protocol'
import type { ServerState } from './api.ts'
import { credentialsOf } from './connection/route.ts'
import type { Server } from './connection/server.ts'
import type { Surroundings } from './connection/surroundings.ts'
import {
  abilitiesOf,
  cacheKey,
  dropDiscovery,
  hasDiscovery,
  loadCrypto,
  mergeDiscoveries,
  readDiscovery,
  writeDiscovery,
} from './discovery-cache.ts'
import { switchSetting } from './tuning.ts'
import { ignore } from './waiting.ts'

/** A cached list older than this is still served, and is renewed behind the scenes. */
const STALE_MS = 24 * 60 * 60_000
const SIGN_IN_POLL_MS = 500
/** How long after a failure `start` tries a server again. */
const RETRY_MS = 30_000

/** The background work for one server: starting it, its cached lists, noticing a sign-in, and stopping it when idle. */
export class Upkeep {
  /** The first start, and when it began. It never rejects. */
  starting: { since: number; done: Promise<void> } | undefined
  /** The latest fetching of the lists other than tools. */
  listing: Promise<unknown> | undefined
  readonly #server: Server
  readonly #around: Surroundings
  /** Taken once for each connection, so that its lists are never filed under a later sign-in. */
  #key: Promise<string | undefined> | undefined
  #saved: Promise<void> = Promise.resolve()
  #saveWaits = false
  #refusedStamp: Promise<string | undefined> | undefined
  #cancelTimer = () => {}
  #closed = false

  constructor(server: Server, around: Surroundings) {
    this.#server = server
    this.#around = around
  }

  start(): void {
    const { link, catalog } = this.#server
    if (!this.starting) this.starting = { since: this.#around.clock.now(), done: this.#start().catch(ignore) }
    else if (link.state.status === 'needs-auth') this.#checkSignIn()
    else if (link.state.status === 'failed' && link.sinceFailure >= RETRY_MS && !catalog.lists.tools) {
      link.open(true).catch(ignore)
    }
  }

  changed(state: ServerState): void {
    const { live, idleStopMs } = this.#around.options
    this.#cancelTimer()
    if (state.status === 'connecting') {
      this.#key = undefined
      setImmediate(loadCrypto)
    } else if (state.status === 'needs-auth') {
      this.#refusedStamp = this.#stamp()
      if (live) this.#pollSignIn()
    } else if (state.status === 'connected') {
      this.save()
      if (this.#reads) void this.listTheRest()
      const stoppable = this.#server.planned?.entry.type === 'stdio' && !this.#server.isChannel
      if (idleStopMs && stoppable) this.#stopWhenIdle(idleStopMs, idleStopMs)
    }
  }

  /** Writes the lists to the cache. Writes follow one another, and those that pile up become one. */
  save(): void {
    const { planned, link, catalog } = this.#server
    if (this.#switch === false || !planned || !link.client || this.#saveWaits) return
    const { plan, clock, identity } = this.#around
    const { details } = link.client
    this.#saveWaits = true
    this.#saved = this.#saved
      .then(async () => {
        const key = await (this.#key ??= cacheKey(plan, planned).catch(ignore))
        const earlier = key ? await readDiscovery(plan, planned, key) : undefined
        this.#saveWaits = false
        const discovery = mergeDiscoveries(earlier, {
          time: dateOf(clock),
          details,
          abilities: abilitiesOf(identity.capabilities),
          lists: catalog.lists,
        })
        if (key) await writeDiscovery(plan, planned, key, discovery, link.secrets)
      })
      .catch(ignore)
  }

  async forget(): Promise<void> {
    await this.#saved
    await dropDiscovery(this.#around.plan, this.#server.name)
  }

  close(): Promise<void> {
    this.#closed = true
    this.#cancelTimer()
    return this.#saved
  }

  get #switch(): boolean | undefined {
    return switchSetting(this.#around.plan.variables, 'MCP_DISCOVERY_CACHE')
  }

  get #reads(): boolean {
    return this.#switch ?? this.#around.options.cache ?? false
  }

  async #start(): Promise<void> {
    const server = this.#server
    const { plan, clock, identity, options } = this.#around
    const { planned } = server
    const wanted = this.#reads && !server.isChannel && hasDiscovery(plan, server.name)
    const key = wanted && planned && (await cacheKey(plan, planned).catch(ignore))
    const found = key && (await readDiscovery(plan, planned, key))
    const old =
      found &&
      (dateOf(clock) - found.time > STALE_MS ||
        abilitiesOf(identity.capabilities).some((ability) => !found.abilities.includes(ability)))
    // A short-lived host would end before a renewal behind the scenes did.
    const usable = found && (!old || options.live) && !this.#closed && server.link.state.status === 'idle'
    if (!usable) return void (await server.link.open(true))
    server.details = found.details
    server.catalog.lists = found.lists
    await server.link.rest({ status: 'cached', since: found.time, details: found.details })
    for (const list of Object.keys(found.lists)) server.listChanged(list as ListName)
    if (old) this.#renew().catch(ignore)
  }

  async #renew(): Promise<void> {
    await this.#server.link.open(true)
    await this.listTheRest()
    if (this.#server.lastUsed === 0 && this.#server.inFlight === 0) await this.#rest()
  }

  /** A gateway's client asks for every list as it starts, and only cached ones can be given without the server. */
  listTheRest(): Promise<unknown> {
    const { link, catalog, tuning } = this.#server
    const { client } = link
    const others = (Object.keys(LISTS) as ListName[]).filter((list) => list !== 'tools')
    if (!client || this.#switch === false) return Promise.resolve()
    return (this.listing = Promise.allSettled(others.map((list) => catalog.refresh(list, client, tuning.startMs))))
  }

  async #rest(): Promise<void> {
    const { link } = this.#server
    if (link.client)
      await link.rest({ status: 'cached', since: dateOf(this.#around.clock), details: link.client.details })
  }

  #later(ms: number, task: () => void): void {
    if (!this.#closed) this.#cancelTimer = this.#around.clock.after(ms, task, { background: true })
  }

  #stopWhenIdle(idleMs: number, wait: number): void {
    this.#later(wait, () => {
      const { inFlight, lastUsed, subscriptions } = this.#server
      const left = inFlight > 0 || !subscriptions.empty ? idleMs : lastUsed + idleMs - this.#around.clock.now()
      if (left > 0) this.#stopWhenIdle(idleMs, left)
      else void this.#rest()
    })
  }

  async #stamp(): Promise<string | undefined> {
    const { planned } = this.#server
    return (
      planned &&
      credentialsOf(this.#around.plan, planned)
        .then((credentials) => credentials.stamp())
        .catch(ignore)
    )
  }

  /** Connects if somebody has signed in since the server refused us. That counts as a first start, and is waited for. */
  #checkSignIn(): void {
    const { link } = this.#server
    const check = async () => {
      if ((await this.#refusedStamp) !== (await this.#stamp())) await link.open(true)
    }
    this.starting = { since: this.#around.clock.now(), done: check().catch(ignore) }
  }

  #pollSignIn(): void {
    this.#later(SIGN_IN_POLL_MS, () => {
      this.#pollSignIn()
      this.#checkSignIn()
    })
  }
}
