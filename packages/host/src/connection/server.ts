import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import {
  type Client,
  type Exchange,
  type ListName,
  type LogMessage,
  META,
  MODERN_REVISION,
  type Params,
  RPC,
  RpcError,
  type ServerDetails,
  type Signal,
} from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { type PlannedServer, toolAccess } from '@mcpmoor/scopes'
import type { RequestOptions, ServerState } from '../api.ts'
import { type Tuning, tuningFor } from '../tuning.ts'
import { ignore, within } from '../waiting.ts'
import { Callers } from './callers.ts'
import { Catalog } from './catalog.ts'
import { requestFailure } from './failure.ts'
import { endsConnection, Link, neverArrived } from './link.ts'
import { answer } from './questions.ts'
import { rootsFor } from './roots.ts'
import { routeTo } from './route.ts'
import { Subscriptions } from './subscriptions.ts'
import type { Surroundings } from './surroundings.ts'
import { type Access, toolTable, type ToolTable } from './tool-table.ts'

const MAX_IN_FLIGHT = 10_000
/** Some servers send nothing on their notification stream, not even headers, until they have something to say. */
const LISTEN_WAIT_MS = 500

const CHANGED_LISTS = new Map<string, ListName[]>([
  ['notifications/tools/list_changed', ['tools']],
  ['notifications/prompts/list_changed', ['prompts']],
  ['notifications/resources/list_changed', ['resources', 'resourceTemplates']],
])

/** One server that may start: its connection, its lists, and the requests and messages that pass between us. */
export class Server {
  readonly name: string
  readonly link: Link<RequestOptions>
  readonly catalog: Catalog
  readonly callers: Callers
  readonly subscriptions: Subscriptions
  /** Absent for a server in this process. */
  planned: PlannedServer | undefined
  details: ServerDetails | undefined
  inFlight = 0
  lastUsed = 0
  readonly #around: Surroundings
  /** The newest client, from the moment that its revision is settled. */
  #newest: Client<RequestOptions> | undefined
  #table: ToolTable | undefined
  #tuning: Tuning | undefined

  constructor(name: string, planned: PlannedServer | undefined, around: Surroundings, inherited?: Subscriptions) {
    this.name = name
    this.planned = planned
    this.#around = around
    this.callers = new Callers(around.clock)
    this.subscriptions = inherited ?? new Subscriptions(around.clock, around.options.live ?? false)
    this.catalog = new Catalog(around.clock, (list) => this.listChanged(list))
    this.link = new Link(name, around, {
      tuning: () => this.tuning,
      route: (tuning, secrets) => {
        const open = around.options.inProcess?.[name]
        if (this.planned) return routeTo(this.planned, around, tuning, secrets)
        return open ? Promise.resolve({ open, retries: false }) : Promise.reject(new Error('it is not configured'))
      },
      prepare: (client) => this.#prepare(client),
      question: (...asked) => this.#question(...asked),
      notification: (...told) => this.#notification(...told),
      changed: (state) => this.#changed(state),
    })
  }

  get tuning(): Tuning {
    return (this.#tuning ??= tuningFor(this.planned?.entry, this.#around.plan.variables))
  }

  get tools(): ToolTable {
    if (this.#table) return this.#table
    const mirrors = this.planned?.entry.type === 'http' && this.details?.revision === MODERN_REVISION
    return (this.#table = toolTable(this.name, this.catalog.lists.tools ?? [], (tool) => this.access(tool), mirrors))
  }

  /** `--channels` spells a name as it is, as `server:NAME`, or as `plugin:NAME@MARKETPLACE` for a plugin's servers. */
  get isChannel(): boolean {
    return (this.#around.options.channels ?? []).some((wanted) => {
      const plugin = /^plugin:[^@:]+/.exec(wanted)?.[0]
      const wholePlugin = plugin && this.planned?.scope === 'plugin' && !wanted.includes(':', plugin.length)
      return wholePlugin ? this.name.startsWith(`${plugin}:`) : wanted.replace(/^server:/, '') === this.name
    })
  }

  access(tool: string): Access {
    return toolAccess(this.#around.plan, this.planned ?? { name: this.name }, tool)
  }

  /** Takes the rules and limits of a later plan, in which the same thing is started. */
  replan(planned: PlannedServer | undefined): void {
    const names = () => JSON.stringify([[...this.tools.rows.keys()], this.planned?.entry.alwaysLoad])
    const before = this.#table && names()
    this.planned = planned
    this.#table = this.#tuning = undefined
    if (before !== undefined && before !== names()) this.listChanged('tools')
  }

  listChanged(list: ListName): void {
    const { name: server } = this
    if (list === 'tools') {
      this.#table = undefined
      for (const [tool, reason] of this.tools.invalid) {
        this.#around.emit({ type: 'warning', server, message: `the tool "${tool}" is left out: ${reason}` })
      }
    }
    this.#around.emit({ type: 'list-changed', server, list: list === 'resourceTemplates' ? 'resources' : list })
  }

  /** Runs `work` on the open client. It is run once more, on a new connection, only if the server never got it. */
  async use<T>(work: (client: Client<RequestOptions>) => Promise<T>, signal?: Signal): Promise<T> {
    if (this.inFlight >= MAX_IN_FLIGHT) {
      throw new McpmoorError('limit-exceeded', `"${this.name}" has ${MAX_IN_FLIGHT} requests in flight`, {
        server: this.name,
      })
    }
    this.inFlight++
    try {
      for (let again = false; ; again = true) {
        const client = this.link.client ?? (await this.link.ready(signal))
        try {
          return await work(client)
        } catch (error) {
          const repeatable = neverArrived(error, client)
          if (repeatable || endsConnection(error)) this.link.lose(client, error)
          if (again || !repeatable) throw requestFailure(this.name, error, this.link.secrets)
        }
      }
    } finally {
      this.inFlight--
      this.lastUsed = this.#around.clock.now()
    }
  }

  /** A request on somebody's behalf, under the server's time limits. */
  request<T>(
    method: string,
    own: Params,
    options: RequestOptions,
    headers?: Record<string, string>,
  ): Promise<RawJson<T>> {
    const { signal } = options
    return this.use((client) => {
      const exchange: Exchange<RequestOptions> = {
        signal,
        headers,
        caller: options,
        wallMs: options.timeoutMs ?? this.tuning.wallMs,
        idleMs: this.tuning.idleMs && Math.max(this.tuning.idleMs, options.timeoutMs ?? 0),
        // Progress is asked for even when nobody watches, since it is what shows that a long call is alive.
        onProgress: options.onProgress ?? (method === 'tools/call' ? ignore : undefined),
        onAbandon: () => this.callers.gaveUp(options),
      }
      return client.request<T>(method, this.#paramsFor(client, own, options.params), exchange)
    }, signal)
  }

  refresh(list: ListName, signal?: Signal): Promise<void> {
    const refresh = (client: Client<RequestOptions>) => this.catalog.refresh(list, client, this.tuning.startMs)
    return within(this.use(refresh), this.#around.clock, undefined, signal)
  }

  rootsChanged(): void {
    if (this.details?.revision !== MODERN_REVISION)
      void this.#newest?.session.notify('notifications/roots/list_changed')
  }

  sendLogLevel(): void {
    const level = this.#around.logLevel
    if (!level || !this.details?.capabilities.logging || this.details.revision === MODERN_REVISION) return
    this.#newest?.request('logging/setLevel', { level }, { wallMs: this.tuning.startMs }).catch(ignore)
  }

  #paramsFor(client: Client<RequestOptions>, own: Params, more: RawJson | undefined): Params {
    const level = client.details.revision === MODERN_REVISION ? this.#around.logLevel : undefined
    if (!more && !level) return own
    const _meta = { [META.logLevel]: level, ...Object.fromEntries(more?.get('_meta')?.entries() ?? []) }
    return { ...Object.fromEntries(more?.entries() ?? []), ...own, _meta }
  }

  async #prepare(client: Client<RequestOptions>): Promise<void> {
    const { startMs } = this.tuning
    this.#newest = client
    this.details = client.details
    this.sendLogLevel()
    const listening = within(this.subscriptions.renew(client, startMs), this.#around.clock, LISTEN_WAIT_MS)
    await Promise.all([this.catalog.refresh('tools', client, startMs), listening])
  }

  #changed(state: ServerState): void {
    if (state.status !== 'connected') {
      this.#newest = undefined
      this.subscriptions.stop()
    }
    this.#around.emit({ type: 'state', server: this.name, state })
  }

  #concerned(params: RawJson | undefined, inFlight: RequestOptions[], certain: boolean) {
    const taskId = params?.get('_meta')?.get(META.relatedTask)?.get('taskId')?.value
    return this.callers.pick(inFlight, certain, taskId)
  }

  async #question(
    method: string,
    params: RawJson | undefined,
    inFlight: RequestOptions[],
    certain: boolean,
    signal: AbortSignal,
  ) {
    const { plan, roots, options } = this.#around
    if (method === 'roots/list') return { roots: rootsFor(plan, this.planned, roots) }
    const caller = this.#concerned(params, inFlight, certain)
    if (caller === 'several') {
      throw new RpcError(
        RPC.invalidRequest,
        'several clients have calls in flight, and this request names none of them',
      )
    }
    const answered = answer({ server: this.name, method, params, signal }, caller?.audience ?? options.audience, plan)
    caller?.onQuestion?.(answered)
    return answered
  }

  #notification(method: string, params: RawJson | undefined, inFlight: RequestOptions[], certain: boolean): void {
    const { name: server } = this
    const lists = CHANGED_LISTS.get(method)
    if (lists) lists.forEach((list) => this.#relist(list))
    else if (method === 'notifications/subscriptions/acknowledged') this.subscriptions.acknowledged()
    else if (method === 'notifications/resources/updated' && params) this.subscriptions.updated(params)
    else if (method === 'notifications/message' && params) {
      const caller = this.#concerned(params, inFlight, certain)
      const audience = caller === 'several' ? undefined : (caller?.audience ?? this.#around.options.audience)
      audience?.log?.({ server, params: params as RawJson<LogMessage> })
    } else if (method === 'notifications/claude/channel') {
      const declared =
        this.details?.revision !== MODERN_REVISION && this.details?.capabilities.experimental?.['claude/channel']
      if (params && declared && this.isChannel) this.#around.emit({ type: 'channel', server, params })
    } else this.#around.emit({ type: 'notification', server, method, params })
  }

  #relist(list: ListName): void {
    const client = this.#newest
    if (!client || (list !== 'tools' && !this.catalog.lists[list])) return
    void this.catalog.follow(list, client, this.tuning.startMs, (error) => {
      if (client.session.ended) return
      const cause = messageOf(requestFailure(this.name, error, this.link.secrets))
      this.#around.emit({ type: 'warning', server: this.name, message: `the old list of ${list} is kept: ${cause}` })
    })
  }
}
