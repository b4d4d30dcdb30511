import { McpmoorError } from '@mcpmoor/diagnostics'
import { type ClientCapabilities, type ListName, systemClock } from '@mcpmoor/protocol'
import { dateOf, ignore, LOG_LEVELS, MODERN_REVISION, within } from '@mcpmoor/protocol/internal'
import { RawJson, scalarText } from '@mcpmoor/raw-json'
import { changePlan, type Plan, planFor, toolAccess, variablesOf } from '@mcpmoor/scopes'
import { memoryCounterStore } from '@mcpmoor/store'
import type { HttpClient } from '@mcpmoor/transports/remote'
import type { Audience, Host, HostEvent, HostOptions, ListOptions, RequestOptions } from './api.ts'
import { runChain, runObserved } from './chain.ts'
import { ProcessLimits } from './connection/process-limits.ts'
import type { UpstreamServer } from './connection/upstream-server.ts'
import { listStore } from './discovery-cache.ts'
import { type HostOperation, membersOf, nameKey, type Next } from './dispatch.ts'
import { PRODUCT } from './identity.ts'
import { listOf } from './listing.ts'
import { followLocks } from './lock/follow-locks.ts'
import type { Operation, Principal } from './operation.ts'
import { loadPlan, type PlanOptions } from '@mcpmoor/loader/internal'
import { ServerPool } from './pool.ts'
import type { Runtime } from './runtime.ts'
import { send } from './send.ts'
import { moments, ShownSchemas } from './shown-schemas.ts'
import { openLog } from './server-log.ts'
import { resolveTimeouts } from './timeouts.ts'
import { userOptions, userPlan } from './users.ts'
import { asksModern } from './variables.ts'

/** In a long-lived host, a list of all servers waits this long for a slow one. */
const SHARE_WAIT_MS = 5000
/** How long a subscription of revision 2026-07-28 waits for the server's acknowledgement. */
const ACKNOWLEDGE_MS = 5000
/** A sweep looks at every user's files, so not every new user sets one off. */
const SWEEP_MS = 60 * 60_000

/** One owner's connections, and the host through which they are used. */
interface Owner {
  host: Host
  pool: ServerPool
  /** Tells the owner's listeners. */
  notify(event: HostEvent): void
  messageListeners: Set<(event: HostEvent) => void>
  /** Moves to the owner's part of a later plan. */
  move(plan: Plan): Promise<void>
}

/** What all owners have in common. */
interface Common extends Pick<Runtime, 'options' | 'clock' | 'counters' | 'processes' | 'identity' | 'http'> {
  log: ReturnType<typeof openLog> | undefined
  /** When the cached lists were last swept. */
  sweptAt: number
  /** By principal. The one who runs the host has none, and comes first. */
  owners: Map<string | undefined, Owner>
  /** Releases what outlasts the connections. */
  release(): Promise<void>
}

/** The process that keeps a server's connection logs it, and every call that gets that far. */
const wasDenied = (event: HostEvent) =>
  event.type === 'call' && typeof event.outcome === 'object' && event.outcome.code === 'denied'

/** What a name that leads nowhere really means, if a rule has taken its tool or its whole server away. */
function denialOf({ entries, runtime: { plan } }: ServerPool, { server, name = '' }: Omit<Operation, 'params'>) {
  const ruledOut = !entries.has(server) && plan.deniedServers?.find((one) => name.startsWith(`${one}__`))
  if (!ruledOut && !(entries.has(server) && toolAccess(plan, { name: server }, name) === 'deny')) return undefined
  const refusal = new McpmoorError('denied', 'a permission rule denies the tool', { server })
  return { refusal, ...(ruledOut && { server: ruledOut, name: name.slice(`${ruledOut}__`.length) }) }
}

function capabilitiesOf({ capabilities, audience }: HostOptions, plan: Plan): ClientCapabilities {
  return {
    ...(plan.elicitationHooks.length > 0 && { elicitation: { form: {}, url: {} } }),
    ...(capabilities ?? {
      ...(audience?.elicit && { elicitation: { form: {}, url: {} } }),
      ...(audience?.sample && { sampling: {} }),
    }),
    roots: { listChanged: true },
  }
}

/** Reads the configuration that applies in `options.cwd`, and gives its host. No server starts before it is needed. */
export async function openHost(options: PlanOptions & HostOptions): Promise<Host> {
  return followLocks(createHost(await loadPlan(options), { live: true, ...options }), options)
}

/** The host of a plan. No server starts before `start`, or before something needs it. */
export function createHost(plan: Plan, options: HostOptions = {}): Host {
  // A mistyped variable is one clear error here, rather than a failure of every server.
  for (const check of [asksModern, resolveTimeouts]) check(undefined, variablesOf(plan))
  const { clock = systemClock, stores } = options
  const log = options.logs || stores?.logs ? openLog(plan, clock, stores?.logs, options.describeRemedy) : undefined
  let http: Promise<HttpClient> | undefined
  const common: Common = {
    options,
    clock,
    log,
    counters: stores?.counters ?? memoryCounterStore(() => clock.now()),
    processes: new ProcessLimits(clock, options.users),
    identity: { info: PRODUCT, capabilities: capabilitiesOf(options, plan) },
    sweptAt: -Infinity,
    owners: new Map(),
    http: () =>
      (http ??= import('@mcpmoor/transports/remote').then((remote) =>
        remote.createHttpClient(variablesOf(host.plan), { userAgent: `mcpmoor/${PRODUCT.version}` }),
      )),
    async release() {
      if (http) await (await import('@mcpmoor/credentials')).finishRenewals()
      await (await http)?.close()
      await log?.flush()
    },
  }
  const { host } = addOwner(common, plan)
  return host
}

function addOwner(common: Common, plan: Plan, principal?: Principal, audience?: Audience): Owner {
  const { clock, counters, processes, identity, http, log, owners } = common
  const options = principal ? userOptions(common.options, () => runtime.plan) : common.options
  const first = owners.get(undefined)
  const users = () => (principal ? [] : [...owners.values()].slice(1))
  const listeners = new Set<(event: HostEvent) => void>()
  const callListeners = new Set<(event: HostEvent) => void>()
  const messageListeners = new Set<(event: HostEvent) => void>()
  const notify = (event: HostEvent) => listeners.forEach((listener) => listener(event))
  let claims = principal?.claims
  /** The plan of the owner's groups, of which their own is a copy. */
  let followed = claims && planFor(plan, claims)
  let started = false
  let closed: Promise<void> | undefined

  const runtime: Runtime = {
    plan: principal ? userPlan(plan, principal) : plan,
    options,
    clock,
    counters,
    processes,
    identity,
    http,
    principal,
    get audience() {
      return principal ? audience : options.audience
    },
    follow(latest) {
      claims = latest
      if (first && !closed && planFor(first.host.plan, latest) !== followed) move(first.host.plan).catch(ignore)
    },
    roots: [],
    logLevel: undefined,
    paused: false,
    get traces() {
      return messageListeners.size + (first?.messageListeners.size ?? 0) > 0
    },
    log: (event) => log?.write(event),
    emit(event) {
      if (event.type === 'message')
        return [...messageListeners, ...(first?.messageListeners ?? [])].forEach((listener) => listener(event))
      const server = event.type === 'plan' ? undefined : pool.entries.get(event.server ?? '')?.server
      const waits = event.type === 'state' && server?.isLoggedLater(event.state)
      if (!waits && (!server?.attached || wasDenied(event))) log?.write(event)
      if (event.type === 'call') return callListeners.forEach((listener) => listener(event))
      pool.observe(event)
      notify(event)
      if (event.type === 'plan') return
      for (const user of users()) if (user.pool.borrows(event.server ?? '')) user.notify(event)
    },
  }
  const pool = new ServerPool(runtime, first?.pool)
  const eachServer = (act: (server: UpstreamServer) => void) =>
    pool.entries.forEach(({ server }, name) => pool.borrows(name) || act(server))

  function updateTracing(): void {
    for (const { pool } of [owner, ...users()])
      for (const { server } of pool.entries.values()) server.connection.updateTracing()
  }

  function ownerOf(user: Principal | undefined, ownAudience?: Audience): Owner {
    if (!user || closed) return owner
    // A program in JavaScript may give no claims. That user must still get a plan of their own.
    if (!user.claims) user = { ...user, claims: {} }
    const known = user.id === principal?.id ? owner : owners.get(user.id)
    if (known) known.pool.runtime.principal = user
    known?.pool.runtime.follow(user.claims)
    return known ?? addOwner(common, (first ?? owner).host.plan, user, ownAudience)
  }

  async function move(whole: Plan): Promise<void> {
    followed = claims && planFor(whole, claims)
    const next = followed ? changePlan(followed, { user: runtime.plan.user }) : whole
    const applied = Promise.all([pool.apply(next), ...users().map((user) => user.move(whole))])
    runtime.emit({ type: 'plan', plan: next })
    // A changed server starts once its old process has let go of its ports and locks.
    await applied
    eachServer(({ name, connection, subscriptions }) => {
      if (!subscriptions.empty && ['idle', 'cached'].includes(connection.state.status)) host.connect(name).catch(ignore)
    })
    if (started) host.start()
  }

  /** Sends an operation down the chain. Its own `params` win over those of the request. */
  function run<T>(operation: HostOperation, request: RequestOptions = {}, perform: Next = send): Promise<RawJson<T>> {
    if (request.params) operation.params = { ...membersOf(request.params), ...operation.params }
    const { pool } = request.principal ? ownerOf(request.principal) : owner
    const dispatch = { pool, options: request, perform, began: moments.now }
    return options.observers?.length
      ? runObserved(options.observers, operation, dispatch)
      : runChain(operation, dispatch)
  }

  const lister =
    <Name extends ListName>(list: Name) =>
    async (name?: string, wanted: ListOptions = {}) => {
      const { host, pool } = ownerOf(wanted.principal)
      if (name !== undefined) return listOf(pool, name, list, wanted)
      const waitMs = options.live ? SHARE_WAIT_MS : undefined
      if (started && wanted.age !== 'known') await host.settled({ signal: wanted.signal, timeoutMs: waitMs })
      // One that is still on its way up has had its time; a change of the list announces it later.
      const lists = [...pool.entries].map(([name, { server }]) => {
        const late = started && server.connection.state.status === 'connecting' && !server.catalog.lists.tools
        return listOf(pool, name, list, wanted, { waitMs: late ? 0 : waitMs })
      })
      return (await Promise.all(lists)).flat()
    }
  const listTools = lister('tools')

  /** Tells a server that a resource is wanted, or no longer is. */
  const announce = (server: UpstreamServer, method: string, uri: string) =>
    server.use(async (client) => {
      if (client.details.revision === MODERN_REVISION)
        await within(server.subscriptions.listen(client), clock, ACKNOWLEDGE_MS)
      else await client.request(method, { uri }, { wallMs: server.timeouts.startMs })
    })

  const host: Host = {
    clock,
    options,
    get audience() {
      return runtime.audience
    },
    get busy() {
      return [...owners.values()].some(({ pool }) =>
        [...pool.entries.values()].some(({ server }) => server.inFlight > 0),
      )
    },
    get plan() {
      return runtime.plan
    },

    forPrincipal: (user, ownAudience) => ownerOf(user, ownAudience).host,

    apply: (next) => (first ?? owner).move(next),

    start() {
      if (!started && options.cache && clock.now() - common.sweptAt > SWEEP_MS) {
        common.sweptAt = clock.now()
        listStore(runtime.plan, options.stores).sweep?.(dateOf(clock)).catch(ignore)
      }
      started = true
      for (const { lifecycle } of pool.entries.values()) lifecycle.start()
    },

    async settled({ servers, timeoutMs, signal } = {}) {
      // Whoever names one server is waiting for just that one.
      if (servers?.length === 1) pool.entries.get(servers[0] ?? '')?.server.connection.hurry()
      const starts = (servers ?? [...pool.entries.keys()]).flatMap(
        (name) => pool.entries.get(name)?.lifecycle.starting ?? [],
      )
      const waits = starts.map(({ since, done }) => within(done, clock, timeoutMs && since + timeoutMs - clock.now()))
      await within(Promise.all(waits), clock, undefined, signal)
    },

    async connect(name, { signal } = {}) {
      const entry = pool.entries.get(name)
      if (entry && !entry.server.connection.client) {
        await within(entry.server.connection.open(false).catch(ignore), clock, undefined, signal)
        void entry.lifecycle.listTheRest()
      }
      return pool.status(name)
    },

    async reconnect(name, wait) {
      const entry = pool.entries.get(name)
      if (entry && entry.server.connection.state.status !== 'cached') {
        await Promise.all([
          entry.server.connection.rest({ status: 'idle' }, 'it was reconnected'),
          entry.lifecycle.forget(),
        ])
      }
      return host.connect(name, wait)
    },

    status: (name) => pool.status(name),
    statuses: () => pool.names.map((name) => pool.status(name)),

    async tools(name, wanted = {}) {
      const tools = await listTools(name, wanted)
      // Whoever asks only for what is known keeps track of its age by themselves.
      for (const tool of wanted.age ? [] : tools) {
        const server = ownerOf(wanted.principal).pool.entries.get(tool.server)?.server
        const { name } = tool.definition.value
        if (server) (server.shownSchemas ??= new ShownSchemas()).note(tool.server, name, server.schemaChanges.get(name))
      }
      return tools
    },
    resources: lister('resources'),
    resourceTemplates: lister('resourceTemplates'),
    prompts: lister('prompts'),
    schemaChangedAt: (server, tool) => pool.entries.get(server)?.server.schemaChanges.get(tool),
    secretsOf: (name) => [...(pool.entries.get(name)?.server.connection.secrets ?? [])],
    rawLists: (name) => pool.entries.get(name)?.server.catalog.lists ?? {},
    knownTools: (name) => (pool.entries.has(name) ? pool.toolsOf(pool.get(name).server).listed : []),

    call: (server: string, name: string, args: object = {}, request?: RequestOptions) =>
      run({ method: 'tools/call', server, name, params: { name, arguments: RawJson.from(args) } }, request),
    task: (server, method, taskId, request) => run({ method, server, name: taskId, params: { taskId } }, request),
    request(server, method, params, request) {
      const given = RawJson.from(params)
      const { _meta, ...members } = membersOf(given)
      const key = nameKey(method)
      const name = key === undefined ? undefined : scalarText(given.get(key)?.value) || undefined
      return run({ method, server, name, params: _meta ? { ...members, _meta } : members }, request)
    },
    readResource: (server, uri, request) =>
      run({ method: 'resources/read', server, name: uri, params: { uri } }, request),
    getPrompt: (server, name, args = {}, request) =>
      run({ method: 'prompts/get', server, name, params: { name, arguments: args } }, request),
    complete: (server, params, request) =>
      run({ method: 'completion/complete', server, params: membersOf(RawJson.from(params)) }, request),
    refuse<T>(asked: Omit<Operation, 'params'>, given: object, error: Error, request?: RequestOptions) {
      const params = membersOf(RawJson.from(given))
      const denial = denialOf(ownerOf(request?.principal).pool, asked)
      // Middleware and observers are told that a rule was the cause. A model is not told that the tool exists.
      return run<T>({ ...asked, params, refusal: error, ...denial }, request).catch((thrown: unknown) => {
        throw denial && thrown === denial.refusal ? error : thrown
      })
    },

    async subscribe(name, uri, listener, { principal, client, trace } = {}) {
      const ask = (method: string, perform: Next) =>
        run({ method, server: name, name: uri, params: { uri } }, { principal, client, trace }, perform)
      let end = () => Promise.resolve(RawJson.from({}))
      await ask('resources/subscribe', async (operation, { pool }) => {
        const { server } = pool.get(operation.server)
        const { subscriptions } = server
        const { name: wanted = uri } = operation
        server.uses++
        await server.connection.ready()
        try {
          if (subscriptions.add(wanted, listener)) await announce(server, operation.method, wanted)
        } catch (error) {
          subscriptions.remove(wanted, listener)
          throw error
        }
        end = async () => {
          // A later plan may have replaced the server, or taken it away.
          const now = pool.entries.get(server.name)?.server
          if (subscriptions.remove(wanted, listener) && now?.connection.client)
            await announce(now, 'resources/unsubscribe', wanted).catch(ignore)
          return RawJson.from({})
        }
        return RawJson.from({})
      })
      // Middleware sees the end, but cannot keep a listener subscribed.
      return async () => void (await ask('resources/unsubscribe', end).catch(end))
    },

    setRoots(roots) {
      runtime.roots = roots
      eachServer((server) => server.rootsChanged())
    },

    async rootsRead() {
      await Promise.all([...pool.entries.values()].map(({ server }) => server.rootsRead()))
    },

    setLogLevel(level) {
      if (level === runtime.logLevel) return
      runtime.logLevel = level
      eachServer((server) => server.sendLogLevel())
      const wanted = [level, first?.pool.runtime.logLevel]
      first?.host.setLogLevel(LOG_LEVELS.find((lowest) => wanted.includes(lowest)) ?? level)
    },

    setPaused(paused) {
      runtime.paused = paused
      eachServer(({ connection }) => connection.pace())
    },

    on(listener, { calls = true, messages } = {}) {
      listeners.add(listener)
      if (calls) callListeners.add(listener)
      if (messages) messageListeners.add(listener)
      if (messages) updateTracing()
      return () => {
        for (const all of [listeners, callListeners, messageListeners]) all.delete(listener)
        if (messages) updateTracing()
      }
    },

    close: () => (closed ??= close()),
  }

  async function close(): Promise<void> {
    if (principal && owners.get(principal.id) === owner) owners.delete(principal.id)
    await Promise.all([pool.close(), ...users().map((user) => user.host.close())])
    if (!principal) await common.release()
  }

  const owner: Owner = { host, pool, notify, move, messageListeners }
  owners.set(principal?.id, owner)
  return owner
}
