import { McpmoorError } from '@mcpmoor/diagnostics'
import type { ListName } from '@mcpmoor/protocol'
import { dateOf, ignore, LISTS } from '@mcpmoor/protocol/internal'
import { isPersonal, userVariables, variablesOf } from '@mcpmoor/scopes'
import type { ServerState } from '../api.ts'
import {
  abilitiesOf,
  type CachedDiscovery,
  type DiscoveryCache,
  discoveryCache,
  loadCrypto,
} from '../discovery-cache.ts'
import type { Runtime } from '../runtime.ts'
import { switchSetting } from '../variables.ts'
import { offers } from './catalog.ts'
import { ListExpiry } from './list-expiry.ts'
import { credentialsOf } from './transport-factory.ts'
import type { UpstreamServer } from './upstream-server.ts'

/** A cached list older than this is still served, and is renewed behind the scenes. */
const STALE_MS = 24 * 60 * 60_000
/** A server is started at most this often only to see its lists. */
const RENEW_MS = 5000
/** A server whose tools expire sooner than this stays connected, rather than being started again and again. */
const STAY_CONNECTED_MS = 60_000
/** The pauses before each further look at a server that offers tools and has listed none, as it may be warming up. */
const WARM_UP_MS = [500, 1000, 2000, 4000, 8000]
/** How often a sign-in, or the acceptance of a changed tool, is looked for while one is awaited. */
const POLL_MS = 500
/** How long after a failure `start` tries a server again. */
const RETRY_MS = 30_000
/** Users are many, so their processes stop when idle by default. */
const USER_IDLE_MS = 10 * 60_000
/** A user's connection that has only given its lists ends sooner. */
const UNUSED_MS = { program: 30_000, remote: 2000 }
const USER_POLL_MS = 60_000

/** The background work for one server: starting it, its cached lists, noticing a sign-in, and stopping it when idle. */
export class ServerLifecycle {
  /** The first start, and when it began. It never rejects. */
  starting: { since: number; done: Promise<void> } | undefined
  /** The latest fetching of the lists other than tools. */
  listing: Promise<unknown> | undefined
  readonly expiry: ListExpiry
  readonly #server: UpstreamServer
  readonly #runtime: Runtime
  /** Made anew for each connection, so that its lists are never filed under a later sign-in or setting. */
  #cache: DiscoveryCache | undefined
  #renewal: { since: number; done: Promise<void> } | undefined
  #watchingTrust = false
  #saved: Promise<void> = Promise.resolve()
  #unsaved: (() => Promise<void>) | undefined
  #refusedVersion: Promise<string | undefined> | undefined
  /** Of a user's own server: the version of the credentials that it connects with, and the same once it matters. */
  #usedVersion: Promise<string | undefined> | undefined
  #guardedVersion: string | undefined
  /** Set for a user's program that had no cached lists, and was not started for that alone. */
  #deferred = false
  #holdsSaves = 0
  #settle: (() => void) | undefined
  #cancelTimer = () => {}
  #closed = false

  constructor(server: UpstreamServer, runtime: Runtime) {
    this.#server = server
    this.#runtime = runtime
    this.expiry = new ListExpiry(server, runtime)
  }

  /** Called again, it means that the tools are needed now, so what has failed or expired is renewed. */
  start(): void {
    const { connection, catalog } = this.#server
    if (!this.starting) this.starting = { since: this.#runtime.clock.now(), done: this.#start().catch(ignore) }
    else if (connection.state.status === 'needs-auth') this.#checkSignIn()
    else if (connection.state.status === 'failed' && connection.sinceFailure >= RETRY_MS && !catalog.lists.tools) {
      connection.open(true).catch(ignore)
    } else if (connection.state.status === 'idle') {
      // The cache is still being read, or had nothing.
      const goOn = () => (this.#deferred ? connection.open(true) : this.#renewExpired())
      const since = this.#deferred ? this.#runtime.clock.now() : this.starting.since
      this.starting = { since, done: this.starting.done.then<unknown>(goOn).then(ignore, ignore) }
    } else {
      const renewal = this.#renewExpired()
      if (renewal) this.starting = { since: this.#runtime.clock.now(), done: renewal.then(ignore) }
    }
  }

  #renewExpired(): Promise<unknown> | undefined {
    if (this.#server.connection.state.status !== 'cached') return this.expiry.renewTools('list')
    return this.expiry.hasExpired('tools') ? this.renew() : undefined
  }

  changed(state: ServerState): void {
    const { live } = this.#runtime.options
    this.#cancelTimer()
    if (this.#isPersonal) this.#noteStarting(state.status === 'connecting')
    if (state.status === 'connecting') {
      this.#cache = this.#newCache()
      this.#deferred = false
      if (this.#isPersonal) this.#noteCredentials()
      setImmediate(loadCrypto)
    } else if (state.status === 'needs-auth') {
      this.#refusedVersion = this.#usedVersion ?? this.#credentialsVersion()
      // A user's sign-in is looked for only when their tools are needed.
      if (live && !this.#isPersonal) this.#pollSignIn()
    } else if (state.status === 'connected') {
      if (this.#isPersonal && this.#reads) void this.#listAndSaveOnce()
      else {
        this.#save()
        if (this.#reads) void this.listTheRest()
      }
      if (live) this.#awaitTools(WARM_UP_MS)
      this.#stopWhenIdle(this.#idleMs)
    }
  }

  /** Ends a user's connection if their credentials are no longer those that it has. With none, there is nothing to wait for. */
  checkCredentials(): Promise<void> | undefined {
    const { connection, catalog, planned } = this.#server
    const [{ client }, used] = [connection, this.#guardedVersion]
    if (used === undefined || !client || !planned) return undefined
    const check = async () => {
      const { plan, options } = this.#runtime
      const now = await (await credentialsOf(plan, planned, options.stores)).version().catch((cause: unknown) => {
        const message = `"${planned.name}" was not used, since the store with its credentials is not available`
        throw new McpmoorError('connection-failed', message, { server: planned.name, hint: 'try again shortly', cause })
      })
      if (now === used || connection.client !== client) return
      const lists = Object.keys(catalog.lists) as ListName[]
      const ended = connection.rest({ status: 'idle' }, 'its credentials were changed')
      // They were those of another account.
      catalog.lists = {}
      catalog.hints = {}
      this.#deferred = true
      for (const list of lists) this.#server.listChanged(list)
      await ended
    }
    return check()
  }

  listChanged(): void {
    this.#save()
    this.#watchTrust()
  }

  /** Starts a server that is known only from the cache, to see its lists, and stops it again unless it was used. */
  renew(): Promise<void> {
    const server = this.#server
    const renew = async () => {
      const { uses } = server
      await server.connection.open(true)
      await this.listTheRest()
      const keepsWell = this.expiry.lifetimeMs('tools', 'list', false) >= STAY_CONNECTED_MS
      if (server.uses === uses && server.inFlight === 0 && keepsWell) await this.#rest()
    }
    const now = this.#runtime.clock.now()
    if (server.connection.state.status === 'cached' && now - (this.#renewal?.since ?? -Infinity) >= RENEW_MS)
      this.#renewal = { since: now, done: renew().catch(ignore) }
    return this.#renewal?.done ?? Promise.resolve()
  }

  async forget(): Promise<void> {
    await this.#saved
    await this.#newCache()?.drop().catch(ignore)
  }

  close(): Promise<unknown> {
    this.#closed = true
    this.#settle?.()
    this.#cancelTimer()
    return Promise.all([this.#saved, this.#server.trust?.saved])
  }

  get #isPersonal(): boolean {
    return isPersonal(this.#runtime.plan, this.#server.planned)
  }

  get #isProgram(): boolean {
    return this.#server.planned?.entry.type === 'stdio'
  }

  #noteCredentials(): void {
    const { planned } = this.#server
    const hasVariables = planned && userVariables(this.#runtime.plan, planned).length > 0
    if (this.#isProgram && !hasVariables) return
    const used = (this.#usedVersion = this.#credentialsVersion())
    this.#guardedVersion = 'unknown'
    void used.then((version = 'unknown') => {
      // Where nothing is stored, nothing can be withdrawn, and calls are spared the look.
      if (used === this.#usedVersion) this.#guardedVersion = version || hasVariables ? version : undefined
    })
  }

  /** A user's server connects whenever they sign in, and whoever asks for its tools meanwhile has to wait as for a start. */
  #noteStarting(isConnecting: boolean): void {
    if (isConnecting && !this.#settle) {
      const done = new Promise<void>((resolve) => (this.#settle = resolve))
      this.starting = { since: this.#runtime.clock.now(), done }
    } else if (!isConnecting) {
      this.#settle?.()
      this.#settle = undefined
    }
  }

  #newCache(): DiscoveryCache | undefined {
    const { planned } = this.#server
    const { plan, options } = this.#runtime
    return planned && discoveryCache(plan, planned, options.stores)
  }

  /** Writes the lists to the cache. Writes follow one another, and those that pile up become one. */
  #save(): void {
    const { connection, catalog } = this.#server
    const { clock, identity } = this.#runtime
    const cache = this.#cache
    if (this.#switch === false || !cache || !connection.client || this.#holdsSaves > 0) return
    const abilities = abilitiesOf(identity.capabilities)
    const found = {
      time: dateOf(clock),
      details: connection.client.details,
      abilities,
      lists: catalog.lists,
      hints: catalog.hints,
    }
    const waits = this.#unsaved !== undefined
    this.#unsaved = () => cache.write(found, connection.secrets)
    if (waits) return
    this.#saved = this.#saved
      .then(() => {
        const write = this.#unsaved
        this.#unsaved = undefined
        return write?.()
      })
      .catch(ignore)
  }

  #awaitTools([pause, ...later]: number[]): void {
    const { connection, catalog, timeouts } = this.#server
    const { client } = connection
    if (pause === undefined || !client || !this.expiry.lacksTools) return
    const look = async () => {
      if (connection.client !== client || !this.expiry.lacksTools) return
      await catalog.refresh('tools', client, timeouts.startMs).catch(ignore)
      this.#awaitTools(later)
    }
    this.#runtime.clock.after(pause, () => void look(), { background: true })
  }

  #watchTrust(): void {
    const { trust } = this.#server
    if (!trust?.holding || this.#watchingTrust || this.#closed) return
    const check = async () => {
      const accepted = await trust.sync().catch(ignore)
      this.#watchingTrust = false
      if (accepted && !this.#closed) this.#server.listChanged('tools')
      else this.#watchTrust()
    }
    this.#watchingTrust = true
    this.#runtime.clock.after(this.#isPersonal ? USER_POLL_MS : POLL_MS, () => void check(), { background: true })
  }

  get #switch(): boolean | undefined {
    return switchSetting(variablesOf(this.#runtime.plan), 'MCP_DISCOVERY_CACHE')
  }

  get #reads(): boolean {
    return this.#switch ?? this.#runtime.options.cache ?? false
  }

  async #start(): Promise<void> {
    const server = this.#server
    const { connection } = server
    const found = this.#reads && !server.isChannel ? await this.#newCache()?.read() : undefined
    const old = found && this.#isOld(found)
    // A server that offers tools and listed none may only have been warming up.
    const complete = found && (found.lists.tools?.length || !offers(found.details, 'tools'))
    // A short-lived host would end before a renewal behind the scenes did.
    const usable =
      complete && (!old || this.#runtime.options.live) && (await server.loadRecords().catch(ignore)) !== undefined
    const waitsForUse = this.#isPersonal && this.#isProgram && !server.isChannel && connection.state.status === 'idle'
    if (!usable && waitsForUse) return void (this.#deferred = true)
    if (!usable || this.#closed || connection.state.status !== 'idle') return void (await connection.open(true))
    server.details = found.details
    server.catalog.lists = found.lists
    server.catalog.hints = found.hints
    await connection.rest({ status: 'cached', since: found.time, details: found.details })
    for (const list of Object.keys(found.lists)) server.listChanged(list as ListName)
    if (old && !waitsForUse) void this.renew()
  }

  #isOld({ time, abilities }: CachedDiscovery): boolean {
    const { clock, identity } = this.#runtime
    const unknown = abilitiesOf(identity.capabilities).some((ability) => !abilities.includes(ability))
    return unknown || Math.abs(dateOf(clock) - time) > STALE_MS
  }

  /** A gateway's client asks for every list as it starts, and only cached ones can be given without the server. */
  listTheRest(): Promise<unknown> {
    const { connection, catalog, timeouts } = this.#server
    const { client } = connection
    const others = (Object.keys(LISTS) as ListName[]).filter((list) => list !== 'tools')
    if (!client || this.#switch === false) return Promise.resolve()
    const listed = Promise.allSettled(others.map((list) => catalog.refresh(list, client, timeouts.startMs)))
    // A list that has not changed is saved too, since its `ttlMs` now counts from a later time.
    return (this.listing = listed.then(() => others.some((list) => catalog.hints[list]) && this.#save()))
  }

  /** Many users may arrive together, and a write for each list would be most of what they cost. */
  async #listAndSaveOnce(): Promise<void> {
    this.#holdsSaves++
    await (this.listing = this.listTheRest().then(() => {
      this.#holdsSaves--
      this.#save()
    }))
  }

  async #rest(): Promise<void> {
    const { connection } = this.#server
    if (connection.client)
      await connection.rest({
        status: 'cached',
        since: dateOf(this.#runtime.clock),
        details: connection.client.details,
      })
  }

  #later(ms: number, task: () => void): void {
    if (!this.#closed) this.#cancelTimer = this.#runtime.clock.after(ms, task, { background: true })
  }

  /** How long the connection may go without use. */
  get #idleMs(): number {
    const { uses, isChannel } = this.#server
    const { idleStopMs = this.#isPersonal ? USER_IDLE_MS : 0 } = this.#runtime.options
    if (isChannel) return Infinity
    const idleMs = (this.#isProgram && idleStopMs) || Infinity
    const unusedMs = UNUSED_MS[this.#isProgram ? 'program' : 'remote']
    return this.#isPersonal && uses === 0 ? Math.min(idleMs, unusedMs) : idleMs
  }

  #stopWhenIdle(wait: number): void {
    if (wait === Infinity) return
    this.#later(wait, () => {
      const { inFlight, lastUsed, subscriptions } = this.#server
      const idleMs = this.#idleMs
      const left =
        inFlight > 0 || this.#holdsSaves > 0 || !subscriptions.empty
          ? idleMs
          : lastUsed + idleMs - this.#runtime.clock.now()
      if (left > 0) this.#stopWhenIdle(left)
      else void this.#rest()
    })
  }

  async #credentialsVersion(): Promise<string | undefined> {
    const { planned } = this.#server
    if (!planned) return undefined
    return credentialsOf(this.#runtime.plan, planned, this.#runtime.options.stores)
      .then((credentials) => credentials.version())
      .catch(ignore)
  }

  /** Connects if somebody has signed in since the server refused us. That counts as a first start, and is waited for. */
  #checkSignIn(): void {
    const { connection } = this.#server
    const check = async () => {
      if ((await this.#refusedVersion) !== (await this.#credentialsVersion())) await connection.open(true)
    }
    this.starting = { since: this.#runtime.clock.now(), done: check().catch(ignore) }
  }

  #pollSignIn(): void {
    this.#later(POLL_MS, () => {
      this.#pollSignIn()
      this.#checkSignIn()
    })
  }
}
