import type { ListName } from '@mcpmoor/protocol'
import { dateOf, LISTS, MODERN_REVISION, within } from '@mcpmoor/protocol/internal'
import type { Runtime } from '../runtime.ts'
import { offers } from './catalog.ts'
import type { UpstreamServer } from './upstream-server.ts'

/** How long a search or call waits for the new tools of a connected server, before it goes on with the old ones. */
const RELIST_WAIT_MS = 2000
/** After a listing that failed, the old tools are used for this long. */
const FAILURE_PAUSE_MS = 10_000
/** A server that offers tools and has listed none is asked again at most this often. */
const NO_TOOLS_MS = 2000
/** No list is asked for more often than this, however short its `ttlMs`. */
const MIN_TTL_MS = 100
/** A `ttlMs` of 0 is the SDK's default. It must not cost a listing for each search, still less for each call. */
const ZERO_TTL_MS = { list: 1000, call: 60_000 }
/** Where changes are announced, `ttlMs` only guards against a notification that was lost. */
const MIN_ANNOUNCED_TTL_MS = 60_000

/** What a list is needed for: to be shown or searched, or to check a call against. */
type ListUse = keyof typeof ZERO_TTL_MS

/** Holds one server's lists to their `ttlMs`. It has no timer: a list is renewed only when somebody needs it. */
export class ListExpiry {
  readonly #server: UpstreamServer
  readonly #runtime: Runtime
  #relisting: Promise<unknown> | undefined
  #failedAt = -Infinity
  #relistedAt = -Infinity
  /** How many requests the server had had when its resources were last asked for. */
  #usesAtResources = 0

  constructor(server: UpstreamServer, runtime: Runtime) {
    this.#server = server
    this.#runtime = runtime
  }

  /**
   * How long the list is good for after it was received. A list with no `ttlMs` has no such limit.
   * With `connected` off, it says how long that would be once the connection is closed.
   */
  lifetimeMs(list: ListName, use: ListUse = 'list', connected = true): number {
    const { catalog, connection, planned } = this.#server
    const hint = catalog.hints[list]
    if (!hint) return Infinity
    const details = connected ? connection.client?.details : undefined
    // In revision 2026-07-28, only a long-lived host asks to be told of changes.
    const listens = this.#runtime.options.live === true || details?.revision !== MODERN_REVISION
    const announces = listens && details?.capabilities[LISTS[list].capability]?.listChanged === true
    if (hint.ttlMs > 0) return Math.max(hint.ttlMs, announces ? MIN_ANNOUNCED_TTL_MS : MIN_TTL_MS)
    // A default is no reason to start a program that nobody has used.
    const mustStart = !details && planned?.entry.type === 'stdio'
    return announces || mustStart ? Infinity : ZERO_TTL_MS[use]
  }

  /** Whether a connected server offers tools and has listed none. */
  get lacksTools(): boolean {
    const { connection, catalog } = this.#server
    return (
      catalog.lists.tools?.length === 0 && connection.client !== undefined && offers(connection.client.details, 'tools')
    )
  }

  hasExpired(list: ListName, use?: ListUse): boolean {
    const hint = this.#server.catalog.hints[list]
    return hint !== undefined && this.#ageOf(hint.time) >= this.lifetimeMs(list, use)
  }

  /** Whether the server has said that the list is good until a time that has not come. */
  isPromised(list: ListName): boolean {
    const hint = this.#server.catalog.hints[list]
    // Resources are data, which a call may have changed.
    if (list === 'resources' && this.#server.uses !== this.#usesAtResources) return false
    return hint !== undefined && this.#ageOf(hint.time) < hint.ttlMs
  }

  /** Notes that a list is being asked for. */
  asking(list: ListName): void {
    if (list === 'resources') this.#usesAtResources = this.#server.uses
  }

  /** Lists a connected server's tools again if they have expired or are missing. Otherwise there is nothing to wait for. */
  renewTools(use: ListUse): Promise<unknown> | undefined {
    const { clock } = this.#runtime
    const missing = use === 'list' && this.lacksTools && clock.now() - this.#relistedAt >= NO_TOOLS_MS
    if (!(missing || this.hasExpired('tools', use)) || !this.#server.connection.client) return undefined
    if (clock.now() - this.#failedAt < FAILURE_PAUSE_MS) return undefined
    const relist = () =>
      this.#server
        .refresh('tools')
        .catch(() => (this.#failedAt = clock.now()))
        .finally(() => {
          this.#relisting = undefined
          this.#relistedAt = clock.now()
        })
    return (this.#relisting ??= within(relist(), clock, RELIST_WAIT_MS))
  }

  #ageOf(time: number): number {
    return Math.abs(dateOf(this.#runtime.clock) - time)
  }
}
