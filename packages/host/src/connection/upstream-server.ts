import path from 'node:path'
import { didYouMean, McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { rootUris } from '@mcpmoor/loader/internal'
import {
  type CallToolResult,
  type Client,
  type ElicitParams,
  type ListName,
  type LogMessage,
  type Params,
  type Progress,
  type Root,
  RPC,
  RpcError,
  type ServerDetails,
  type SessionRequestOptions,
  type Signal,
} from '@mcpmoor/protocol'
import { ignore, META, MODERN_REVISION, sleep, within } from '@mcpmoor/protocol/internal'
import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'
import { isPersonal, type Plan, type PlannedServer, toolAccess, variablesOf, withheldHint } from '@mcpmoor/scopes'
import type { Audience, RequestOptions, ServerState } from '../api.ts'
import { type Timeouts, resolveTimeouts } from '../timeouts.ts'
import { Callers } from './callers.ts'
import { Catalog, type Lists } from './catalog.ts'
import type { TransportFactory } from './connect.ts'
import { canConnect, CONNECT_TOOL, connectToolTable } from './connect-tool.ts'
import { oneCopyOf } from './equal-lists.ts'
import { requestFailure } from './failure.ts'
import { endsConnection, Connection, neverArrived } from './connection.ts'
import { elicit } from './elicitation.ts'
import { logEvent } from './server-events.ts'
import { ToolTrust } from './tool-trust.ts'
import { noteSchemaChanges, type ShownSchemas } from '../shown-schemas.ts'
import { transportFactory } from './transport-factory.ts'
import { Subscriptions } from './subscriptions.ts'
import { asMissingCapability, lacksTasks, requestCapabilities, wantsTasks } from '../request-capabilities.ts'
import { ChangeLog } from '../lock/change-log.ts'
import { heldError } from '../lock/held.ts'
import type { LockedServer, LockGuard } from '../lock/lock-guard.ts'
import type { Runtime } from '../runtime.ts'
import { asksModern } from '../variables.ts'
import { toolTable, type ToolTable } from './tool-table.ts'

const MAX_IN_FLIGHT = 10_000
const MAX_ERROR_TEXT = 10_000
/** Some servers send nothing on their notification stream, not even headers, until they have something to say. */
const LISTEN_WAIT_MS = 500
/** How long a server gets to ask for changed roots, and then to apply them, of which it gives no sign. */
const [ROOTS_ASK_MS, ROOTS_APPLY_MS] = [500, 100]

const CHANGED_LISTS = new Map<string, ListName[]>([
  ['notifications/tools/list_changed', ['tools']],
  ['notifications/prompts/list_changed', ['prompts']],
  ['notifications/resources/list_changed', ['resources', 'resourceTemplates']],
])

/** How to grant a credential, if a tool's error suggests that its server lacks one. */
export const withheldHintFor = (plan: Plan, server: PlannedServer | undefined, { text }: RawJson) =>
  server && withheldHint(plan, server, text.slice(0, MAX_ERROR_TEXT).replaceAll('\\n', ' '))

/** The pool of whoever asks. For a shared server, that is not the one that holds it. */
interface CallerPool {
  runtime: Runtime
  toolsOf(server: UpstreamServer): ToolTable
}

/** One server that may start: its connection, its lists, and the requests and messages that pass between us. */
export class UpstreamServer {
  readonly name: string
  readonly connection: Connection<RequestOptions>
  readonly catalog: Catalog
  readonly callers: Callers
  readonly subscriptions: Subscriptions
  /** By tool, when its input schema was found to have changed with no word from the server. */
  readonly schemaChanges = new Map<string, number>()
  /** What the host's own callers were given, once they have asked for the tools. */
  shownSchemas: ShownSchemas | undefined
  /** Absent for a server in this process, which is the program's own. */
  readonly trust: ToolTrust | undefined
  /** Absent for a server in this process. */
  planned: PlannedServer | undefined
  /** For a locked server, from `loadRecords` on. Until then it has no tools or prompts. */
  lock: LockGuard | undefined
  /** For a configured server that is not locked. */
  readonly changeLog: ChangeLog | undefined
  details: ServerDetails | undefined
  /** Whether its latest connection was another process's. */
  attached = false
  /** Whether its tools cannot be listed before its user has signed in. */
  awaitsUser = false
  inFlight = 0
  /** When the last request in flight ended. */
  lastUsed = 0
  /** How many requests were made on somebody's behalf. A server that has had one may hold state. */
  uses = 0
  readonly #runtime: Runtime
  /** The newest client, from the moment that its revision is settled. */
  #newest: Client<RequestOptions> | undefined
  #table: ToolTable | undefined
  #earlierTools: Lists['tools']
  /** How many announced changes of the tools are being followed. Clients are told of those, and list again. */
  #announced = 0
  /** Set once the server has refused a call for want of the tasks extension, which its older revision lacks. */
  #upgrade: Promise<void> | undefined
  /** Absent until the server has asked for the roots. */
  #onRootsRead: (() => void) | undefined
  #timeouts: Timeouts | undefined

  constructor(name: string, planned: PlannedServer | undefined, runtime: Runtime, inherited?: Subscriptions) {
    this.name = name
    this.planned = planned
    this.#runtime = runtime
    this.trust = planned && new ToolTrust(runtime.plan, planned, runtime.options.stores)
    this.changeLog = planned && !planned.lock ? new ChangeLog(planned, runtime) : undefined
    this.callers = new Callers(runtime.clock)
    this.subscriptions = inherited ?? new Subscriptions(runtime.clock, runtime.options.live ?? false)
    this.catalog = new Catalog(runtime.clock, (list) => this.listChanged(list))
    this.connection = new Connection(name, runtime, {
      timeouts: () => this.timeouts,
      asksModern: () => this.#upgrade !== undefined || asksModern(this.planned?.entry, variablesOf(runtime.plan)),
      isProgram: () => this.planned?.entry.type === 'stdio',
      install: () => (this.planned?.lock?.pin ? this.#loadLock().then((lock) => lock?.install()) : undefined),
      transportFactory: (...needed) => this.#transportFactory(...needed),
      prepare: (client) => this.#prepare(client),
      question: (...asked) => this.question(...asked),
      notification: (...told) => this.#notification(...told),
      explain: (error) => this.#explained(error, true),
      changed: (state) => this.#changed(state),
    })
  }

  get timeouts(): Timeouts {
    return (this.#timeouts ??= resolveTimeouts(this.planned?.entry, variablesOf(this.#runtime.plan)))
  }

  get mirrorsHeaders(): boolean {
    return this.planned?.entry.type === 'http' && this.details?.revision === MODERN_REVISION
  }

  get tools(): ToolTable {
    if (this.#table) return this.#table
    const { name: server } = this
    if (this.awaitsUser && !this.catalog.lists.tools)
      return (this.#table = connectToolTable(server, this.access(CONNECT_TOOL)))
    const listed = this.passed('tools')
    const tools = this.trust?.apply(listed, ({ tool, change }) => {
      const message = `the tool "${tool}" has changed: it ${change}. It is treated as before until you accept that`
      this.#runtime.emit({ type: 'warning', server, message, remedy: { action: 'accept-tools', server } })
    })
    return (this.#table = toolTable(server, tools ?? listed, (tool) => this.access(tool), this.mirrorsHeaders))
  }

  /** The items of a list, less those that its lock holds. */
  passed<Name extends ListName>(list: Name): NonNullable<Lists[Name]> {
    const items = this.catalog.lists[list]
    if (!items || !this.planned?.lock || (list !== 'tools' && list !== 'prompts')) return items ?? []
    return (this.lock?.passed<unknown>(list, items) ?? []) as NonNullable<Lists[Name]>
  }

  /** Reads what its lists are judged by, and says whether a held change of a tool was accepted. */
  async loadRecords(): Promise<boolean | undefined> {
    await this.#loadLock()
    return this.trust?.sync()
  }

  async #loadLock(): Promise<LockGuard | undefined> {
    if (!this.planned?.lock) return undefined
    const { LockGuard } = await import('../lock/lock-guard.ts')
    return (this.lock ??= new LockGuard(this.planned as LockedServer, this.#runtime, this.connection.secrets))
  }

  /** Throws unless a locked server lists this prompt now, as its lock has it. */
  async checkPrompt(name: string, signal: Signal | undefined): Promise<void> {
    const { name: server } = this
    await this.refresh('prompts', signal)
    if (this.passed('prompts').some(({ value }) => value.name === name)) return
    const held = this.lock?.held.find((item) => item.kind === 'prompts' && item.name === name)
    throw held
      ? heldError(server, held)
      : new McpmoorError('unknown-prompt', `"${server}" has no prompt "${name}"`, { server })
  }

  /** `--channels` spells a name as it is, as `server:NAME`, or as `plugin:NAME@MARKETPLACE` for a plugin's servers. */
  get isChannel(): boolean {
    return (this.#runtime.options.channels ?? []).some((wanted) => {
      const plugin = /^plugin:[^@:]+/.exec(wanted)?.[0]
      const wholePlugin = plugin && this.planned?.scope === 'plugin' && !wanted.includes(':', plugin.length)
      return wholePlugin ? this.name.startsWith(`${plugin}:`) : wanted.replace(/^server:/, '') === this.name
    })
  }

  access(tool: string) {
    return toolAccess(this.#runtime.plan, this.planned ?? { name: this.name }, tool)
  }

  /** Takes the rules and limits of a later plan, in which the same thing is started. */
  replan(planned: PlannedServer | undefined, earlier: Plan): void {
    const { plan, roots } = this.#runtime
    if (JSON.stringify(rootsFor(earlier, this.planned, roots)) !== JSON.stringify(rootsFor(plan, planned, roots)))
      this.rootsChanged()
    const names = () => JSON.stringify([[...this.tools.rows.keys()], this.planned?.entry.alwaysLoad])
    const before = this.#table && names()
    this.planned = planned
    this.#table = this.#timeouts = undefined
    if (planned?.lock && this.lock?.follow(planned as LockedServer)) {
      this.listChanged('prompts')
      this.listChanged('tools')
      // Accepting a changed tool also changes how far it is trusted.
      this.trust?.sync().then((accepted) => accepted && this.listChanged('tools'), ignore)
    } else if (before !== undefined && before !== names()) this.listChanged('tools')
  }

  listChanged(list: ListName): void {
    const { name: server, catalog } = this
    const items = this.#runtime.principal && catalog.lists[list]
    if (items) catalog.lists = { ...catalog.lists, [list]: oneCopyOf<RawJson[]>(items) }
    if (list === 'tools') {
      const [before, now] = [this.#earlierTools, (this.#earlierTools = this.catalog.lists.tools)]
      if (before && now && this.#announced === 0) noteSchemaChanges(this.schemaChanges, before, now)
      this.#table = undefined
      for (const [tool, reason] of this.tools.invalid) {
        this.#runtime.emit({ type: 'warning', server, message: `the tool "${tool}" is left out: ${reason}` })
      }
    }
    if (list === 'prompts' && this.lock) this.passed(list)
    if (this.#newest && (list === 'tools' || list === 'prompts'))
      this.changeLog?.note(list, this.catalog.lists[list] ?? [])
    this.#runtime.emit({ type: 'list-changed', server, list: list === 'resourceTemplates' ? 'resources' : list })
  }

  /** Connects or lists again for a tool that is not at hand, and throws unless it can then be called. */
  async lookUp(tool: string, signal: Signal | undefined, pool: CallerPool): Promise<void> {
    const { name: server, connection } = this
    const access = toolAccess(pool.runtime.plan, this.planned ?? { name: server }, tool)
    if (access === 'deny') {
      throw new McpmoorError('denied', `a permission rule denies the tool "${tool}" of "${server}"`, { server })
    }
    this.uses++
    if (access !== 'hidden') {
      // Not every server announces a new tool.
      if (connection.client) await this.refresh('tools', signal).catch(ignore)
      await connection.ready(signal)
    }
    const { rows } = pool.toolsOf(this)
    if (rows.has(tool)) return
    const held = access !== 'hidden' && this.lock?.held.find(({ kind, name }) => kind === 'tools' && name === tool)
    if (held) throw heldError(server, held)
    const hint = didYouMean(tool, rows.keys())
    throw new McpmoorError('unknown-tool', `"${server}" has no tool "${tool}"`, {
      server,
      ...(hint ? { hint } : { hint: 'look at which tools it has', remedy: { action: 'list-tools', server } }),
    })
  }

  /** A request on somebody's behalf, under the server's time limits. It sets `unsent` if the server never got it. */
  async request(
    method: string,
    params: Params,
    attempt: { options: RequestOptions; unsent?: boolean; pool: CallerPool },
    more?: SessionRequestOptions<RequestOptions>,
  ): Promise<RawJson> {
    if (this.inFlight >= MAX_IN_FLIGHT) {
      throw new McpmoorError('limit-exceeded', `"${this.name}" has ${MAX_IN_FLIGHT} requests in flight`, {
        server: this.name,
      })
    }
    const { options } = attempt
    const { signal, timeoutMs } = options
    const { wallMs, idleMs } = this.timeouts
    const { logLevel, clock } = this.#runtime
    let { client } = this.connection
    this.uses++
    this.inFlight++
    try {
      client ??= await this.connection.ready(signal)
      this.callers.began(options.client?.id, attempt.pool.runtime.principal?.id)
      const modern = client.details.revision === MODERN_REVISION
      if (logLevel && modern) params = { ...params, _meta: { [META.logLevel]: logLevel, ...params._meta } }
      const sending: SessionRequestOptions<RequestOptions> = {
        signal,
        caller: options,
        capabilities: modern ? requestCapabilities(options, attempt.pool.runtime, client.details) : undefined,
        wallMs: timeoutMs ?? wallMs,
        idleMs: idleMs && Math.max(idleMs, timeoutMs ?? 0),
        // Progress is asked for even when nobody watches, since it is what shows that a long call is alive.
        onProgress: options.onProgress ?? (method === 'tools/call' ? ignore : undefined),
        onAbandon: () => this.callers.gaveUp(options),
      }
      const result = await client.request<CallToolResult>(method, params, more ? Object.assign(sending, more) : sending)
      if (result.value.isError && wantsTasks(result) && this.#mayUpgrade(client)) throw lacksTasks()
      const withheld = result.value.isError && withheldHintFor(this.#runtime.plan, this.planned, result)
      if (withheld)
        this.#runtime.emit({ type: 'warning', server: this.name, message: withheld.hint, remedy: withheld.remedy })
      return result
    } catch (error) {
      if (!client) throw error
      attempt.unsent =
        wantsTasks(error) && this.#mayUpgrade(client)
          ? await this.#upgraded(client, signal)
          : this.#noteFailure(error, client)
      throw this.#explained(requestFailure(this.name, error, this.connection.secrets), false)
    } finally {
      if (--this.inFlight === 0) this.lastUsed = clock.now()
    }
  }

  /** Runs the host's own `work` on the open client, and once more on a new one if the server never got it. */
  async use<T>(work: (client: Client<RequestOptions>) => Promise<T>, again = true): Promise<T> {
    const client = await this.connection.ready(undefined, false)
    this.inFlight++
    try {
      return await work(client)
    } catch (error) {
      if (this.#noteFailure(error, client) && again) return await this.use(work, false)
      throw requestFailure(this.name, error, this.connection.secrets)
    } finally {
      if (--this.inFlight === 0) this.lastUsed = this.#runtime.clock.now()
    }
  }

  refresh(list: ListName, signal?: Signal): Promise<void> {
    const refresh = (client: Client<RequestOptions>) => this.catalog.refresh(list, client, this.timeouts.startMs)
    return within(this.use(refresh), this.#runtime.clock, undefined, signal)
  }

  rootsChanged(): void {
    if (this.details?.revision !== MODERN_REVISION)
      void this.#newest?.session.notify('notifications/roots/list_changed')
  }

  async rootsRead(): Promise<void> {
    const { clock } = this.#runtime
    if (!this.#onRootsRead || !this.#newest || this.details?.revision === MODERN_REVISION) return
    await within(new Promise<void>((resolve) => (this.#onRootsRead = resolve)), clock, ROOTS_ASK_MS)
    await sleep(clock, ROOTS_APPLY_MS)
  }

  /** Passes on the progress of a task of revision 2025-11-25, which comes under the token of the call that made it. */
  taskProgressed(taskId: string, progress: RawJson<Progress>): void {
    this.#newest?.session.taskIsAlive(taskId, progress)
    const _meta = (progress.get('_meta') ?? RawJson.from({})).with({ [META.relatedTask]: { taskId } })
    const params = progress.with({ _meta })
    this.#runtime.emit({ type: 'notification', server: this.name, method: 'notifications/progress', params })
  }

  sendLogLevel(): void {
    const level = this.#runtime.logLevel
    if (!level || !this.details?.capabilities.logging || this.details.revision === MODERN_REVISION) return
    this.#newest?.request('logging/setLevel', { level }, { wallMs: this.timeouts.startMs }).catch(ignore)
  }

  /** A first attempt is announced before it is known whose log it belongs in. */
  isLoggedLater(state: ServerState): boolean {
    return state.status === 'connecting' && state.attempt === 1 && this.#attach !== undefined
  }

  /** How to reach it in another process, where that is allowed. A channel's messages are for one agent. */
  get #attach() {
    return this.planned && !this.#runtime.principal && !this.isChannel ? this.#runtime.options.attach : undefined
  }

  async #transportFactory(timeouts: Timeouts, secrets: Set<string>, signal: AbortSignal): Promise<TransportFactory> {
    const { planned, name } = this
    const { plan, principal, options } = this.#runtime
    if (!planned) {
      const open = options.inProcess?.[name]
      const [{ user }, own] = [plan, open?.forUser]
      if (open) return { open: own && user ? (events) => own(events, user) : open, retries: false }
      throw new Error('it is not configured')
    }
    const lock = await this.#loadLock()
    const attachment = await this.#attach?.(plan, planned, { live: options.live ?? false, signal })
    const { state } = this.connection
    if (!attachment && this.isLoggedLater(state)) this.#runtime.log({ type: 'state', server: name, state })
    this.attached = attachment !== undefined
    if (attachment) {
      for (const secret of attachment.secrets) secrets.add(secret)
      return { ...attachment, retries: false }
    }
    const factory = await transportFactory(planned, this.#runtime, timeouts, secrets, lock)
    if (planned.entry.type === 'stdio' && isPersonal(plan, planned))
      await this.#runtime.processes.admit(this, plan.user ?? '')
    const share = principal || planned.entry.type !== 'stdio' ? undefined : options.shareProgram
    if (!share) return factory
    return {
      ...factory,
      open: (events) => share(JSON.stringify([name, planned.entry, planned.lock?.pin]), factory.open, events),
    }
  }

  /** A server that the user did not write may have failed for want of a credential that it was not given. */
  #explained(error: McpmoorError, atStart: boolean): McpmoorError {
    const withheld = this.planned && withheldHint(this.#runtime.plan, this.planned, error.message, { atStart })
    // An error that has a remedy has a known cause, and needs no guess.
    if (!withheld || error.remedy) return error
    return Object.assign(error, withheld, { hint: [error.hint, withheld.hint].filter(Boolean).join('; ') })
  }

  /** Gives up a connection that is of no more use, and says whether the request may be sent again. */
  #noteFailure(error: unknown, client: Client<RequestOptions>): boolean {
    const repeatable = neverArrived(error, client)
    if (repeatable || endsConnection(error)) this.connection.lose(client, error)
    return repeatable
  }

  /** A program is not asked for revision 2026-07-28 until that is needed, nor at all if the user has ruled it out. */
  #mayUpgrade({ details }: Client<RequestOptions>): boolean {
    const [entry, variables] = [this.planned?.entry, variablesOf(this.#runtime.plan)]
    if (details.revision === MODERN_REVISION || entry?.type !== 'stdio' || this.isChannel) return false
    return asksModern(entry, { MCP_PROTOCOL_NEGOTIATION: 'auto', ...variables })
  }

  /** Starts the program again once its other requests have ended, and says whether it now speaks the newer revision. */
  async #upgraded(client: Client<RequestOptions>, signal: Signal | undefined): Promise<boolean> {
    this.#upgrade ??= client.session.idle().then(() => this.connection.rest({ status: 'idle' }, 'it was started again'))
    await within(this.#upgrade, this.#runtime.clock, undefined, signal)
    return (await this.connection.ready(signal)).details.revision === MODERN_REVISION
  }

  async #prepare(client: Client<RequestOptions>): Promise<void> {
    const { startMs } = this.timeouts
    this.#newest = client
    this.lock?.connected(client.details)
    this.changeLog?.note('instructions', client.details.instructions ? [RawJson.from(client.details.instructions)] : [])
    this.details = client.details
    this.#onRootsRead = undefined
    this.callers.reconnected()
    if (await this.trust?.sync()) this.#table = undefined
    this.sendLogLevel()
    const listening = within(this.subscriptions.renew(client, startMs), this.#runtime.clock, LISTEN_WAIT_MS)
    await Promise.all([this.catalog.refresh('tools', client, startMs), listening])
  }

  #changed(state: ServerState): void {
    if (state.status !== 'connected') {
      this.#newest = undefined
      this.subscriptions.stop()
    }
    this.#runtime.emit({ type: 'state', server: this.name, state })
    const awaitsUser =
      state.status === 'needs-auth' && !this.catalog.lists.tools && canConnect(this.#runtime, this.planned)
    if (awaitsUser === this.awaitsUser || state.status === 'connecting') return
    this.awaitsUser = awaitsUser
    this.listChanged('tools')
  }

  #concerned(params: RawJson | undefined, inFlight: RequestOptions[], certain: boolean, isQuestion = false) {
    const taskId = params?.get('_meta')?.get(META.relatedTask)?.get('taskId')?.value
    return this.callers.pick(inFlight, certain, taskId, isQuestion)
  }

  /** Answers a server's request. `inFlight` may have caused it; when `certain`, the first of them did. */
  async question(
    method: string,
    params: RawJson | undefined,
    inFlight: RequestOptions[],
    certain: boolean,
    signal: AbortSignal,
  ) {
    const caller = this.#concerned(params, inFlight, certain, true)
    if (method === 'roots/list') return this.#roots(caller === 'several' ? undefined : caller, signal)
    if (caller === 'several') {
      throw new RpcError(
        RPC.invalidRequest,
        'several clients use this server, and this request names none of their calls',
      )
    }
    const answered = this.#answer(method, params, caller?.audience ?? this.#runtime.audience, signal)
    if (caller) this.callers.asked(caller, answered)
    if (this.details?.revision !== MODERN_REVISION) return answered
    return answered.catch((error: unknown) => {
      throw asMissingCapability(error, method, params)
    })
  }

  async #roots(caller: RequestOptions | undefined, signal: AbortSignal) {
    await caller?.audience?.refreshRoots?.(signal).catch(ignore)
    ;(this.#onRootsRead ??= ignore)()
    return { roots: rootsFor(this.#runtime.plan, this.planned, this.#runtime.roots) }
  }

  /** Answers a request that the server made of a person, a model or a client's task. */
  async #answer(method: string, params: RawJson | undefined, audience: Audience | undefined, signal: AbortSignal) {
    const { name: server } = this
    if (params && isObject(params.value)) {
      if (method === 'elicitation/create')
        return elicit(server, params as RawJson<ElicitParams>, audience, this.#runtime.plan, signal)
      if (method === 'sampling/createMessage' && audience?.sample) return audience.sample({ server, params }, signal)
      if (method.startsWith('tasks/') && audience?.task) return audience.task({ server, method, params }, signal)
    }
    throw new RpcError(RPC.methodNotFound, `this client does not answer ${method.slice(0, 100)}`)
  }

  #notification(method: string, params: RawJson | undefined, inFlight: RequestOptions[], certain: boolean): void {
    const { name: server } = this
    const lists = CHANGED_LISTS.get(method)
    if (method === 'notifications/tasks/status')
      this.#newest?.session.taskIsAlive(scalarText(params?.get('taskId')?.value))
    if (lists) lists.forEach((list) => this.#relist(list))
    else if (method === 'notifications/subscriptions/acknowledged') this.subscriptions.acknowledged()
    else if (method === 'notifications/resources/updated' && params) this.subscriptions.updated(params)
    else if (method === 'notifications/message' && params) {
      this.#runtime.emit(logEvent(server, params, this.connection.secrets))
      const caller = this.#concerned(params, inFlight, certain)
      const audience = caller === 'several' ? undefined : (caller?.audience ?? this.#runtime.audience)
      audience?.log?.({
        server,
        params: params as RawJson<LogMessage>,
        client: (caller as RequestOptions | undefined)?.client?.id ?? this.callers.soleClient,
      })
    } else if (method === 'notifications/claude/channel') {
      const declared =
        this.details?.revision !== MODERN_REVISION && this.details?.capabilities.experimental?.['claude/channel']
      if (params && declared && this.isChannel) this.#runtime.emit({ type: 'channel', server, params })
    } else this.#runtime.emit({ type: 'notification', server, method, params })
  }

  #relist(list: ListName): void {
    const client = this.#newest
    if (!client || (list !== 'tools' && !this.catalog.lists[list])) return
    if (list === 'tools') this.#announced++
    const followed = this.catalog.follow(list, client, this.timeouts.startMs, (error) => {
      if (client.session.ended) return
      const cause = messageOf(requestFailure(this.name, error, this.connection.secrets))
      this.#runtime.emit({ type: 'warning', server: this.name, message: `the old list of ${list} is kept: ${cause}` })
    })
    if (list === 'tools') void followed.then(() => this.#announced--)
  }
}

/** What `roots/list` answers. `added` are the roots of a gateway's client, or of the embedding program. */
function rootsFor(plan: Plan, server: PlannedServer | undefined, added: Root[]): Root[] {
  const given = new Map(added.map((root) => [root.uri, root]))
  return rootUris(plan, server, [...given.keys()]).map(
    (uri) => given.get(uri) ?? { uri, name: decodeURIComponent(path.posix.basename(new URL(uri).pathname)) || '/' },
  )
}
