import { McpmoorError } from '@mcpmoor/diagnostics'
import { type ClientCapabilities, dateOf, type ListName, MODERN_REVISION, systemClock } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import type { Plan } from '@mcpmoor/scopes'
import type { HttpClient } from '@mcpmoor/transports/remote'
import type { Host, HostEvent, HostOptions, ListOptions, RequestOptions } from './api.ts'
import { callTool } from './call.ts'
import type { Server } from './connection/server.ts'
import type { Surroundings } from './connection/surroundings.ts'
import { pruneDiscoveries } from './discovery-cache.ts'
import { PRODUCT } from './identity.ts'
import { known, listOne, listShare } from './listing.ts'
import { Roster } from './roster.ts'
import { openLog } from './server-log.ts'
import { tuningFor } from './tuning.ts'
import { ignore, within } from './waiting.ts'

/** In a long-lived host, a list of all servers waits this long for a slow one. */
const SHARE_WAIT_MS = 5000
/** How long a subscription of revision 2026-07-28 waits for the server's acknowledgement. */
const ACKNOWLEDGE_MS = 5000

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

/** The host of a plan. No server starts before `start`, or before something needs it. */
export function createHost(plan: Plan, options: HostOptions = {}): Host {
  // A mistyped variable is one clear error here, rather than a failure of every server.
  tuningFor(undefined, plan.variables)
  const { clock = systemClock } = options
  const listeners = new Set<(event: HostEvent) => void>()
  const log = options.logs ? openLog(plan, clock) : undefined
  let http: Promise<HttpClient> | undefined
  let started = false

  const around: Surroundings = {
    plan,
    options,
    clock,
    identity: { info: PRODUCT, capabilities: capabilitiesOf(options, plan) },
    roots: [],
    logLevel: undefined,
    paused: false,
    http: () =>
      (http ??= import('@mcpmoor/transports/remote').then((remote) =>
        remote.createHttpClient(around.plan.variables, { userAgent: `mcpmoor/${PRODUCT.version}` }),
      )),
    emit(event) {
      log?.write(event)
      roster.observe(event)
      for (const listener of listeners) listener(event)
    },
  }
  const roster = new Roster(around)
  const serverNamed = (name: string) => roster.get(name).server
  const eachServer = (act: (server: Server) => void) => roster.members.forEach(({ server }) => act(server))

  const lister =
    <Name extends ListName>(list: Name) =>
    async (name?: string, wanted: ListOptions = {}) => {
      if (name !== undefined) return listOne(serverNamed(name), list, wanted)
      const waitMs = options.live ? SHARE_WAIT_MS : undefined
      if (started) await host.settled({ signal: wanted.signal, timeoutMs: waitMs })
      // One that is still on its way up has had its time; a change of the list announces it later.
      const share = ({ server }: { server: Server }) =>
        listShare(server, list, clock, started && server.link.state.status === 'connecting' ? 0 : waitMs, wanted)
      return (await Promise.all([...roster.members.values()].map(share))).flat()
    }

  const host: Host = {
    clock,
    get plan() {
      return around.plan
    },

    async apply(next) {
      const roots = JSON.stringify(around.plan.roots)
      const applied = roster.apply(next)
      if (roots !== JSON.stringify(next.roots)) eachServer((server) => server.rootsChanged())
      around.emit({ type: 'plan', plan: next })
      // A changed server starts once its old process has let go of its ports and locks.
      await applied
      eachServer(({ name, link, subscriptions }) => {
        if (!subscriptions.empty && ['idle', 'cached'].includes(link.state.status)) host.connect(name).catch(ignore)
      })
      if (started) host.start()
    },

    start() {
      if (!started && options.cache) void pruneDiscoveries(around.plan, dateOf(clock))
      started = true
      for (const { upkeep } of roster.members.values()) upkeep.start()
    },

    async settled({ servers, timeoutMs, signal } = {}) {
      const starts = (servers ?? [...roster.members.keys()]).flatMap(
        (name) => roster.members.get(name)?.upkeep.starting ?? [],
      )
      const waits = starts.map(({ since, done }) => within(done, clock, timeoutMs && since + timeoutMs - clock.now()))
      await within(Promise.all(waits), clock, undefined, signal)
    },

    async connect(name, { signal } = {}) {
      const member = roster.members.get(name)
      if (member && !member.server.link.client) {
        await within(member.server.link.open(false).catch(ignore), clock, undefined, signal)
        void member.upkeep.listTheRest()
      }
      return roster.status(name)
    },

    async reconnect(name, wait) {
      const member = roster.members.get(name)
      if (member && member.server.link.state.status !== 'cached') {
        await Promise.all([member.server.link.rest({ status: 'idle' }, 'it was reconnected'), member.upkeep.forget()])
      }
      return host.connect(name, wait)
    },

    status: (name) => roster.status(name),
    statuses: () => roster.names.map((name) => roster.status(name)),

    tools: lister('tools'),
    resources: lister('resources'),
    resourceTemplates: lister('resourceTemplates'),
    prompts: lister('prompts'),

    knownTools(name) {
      const member = roster.members.get(name)
      return member ? known(member.server, 'tools') : []
    },

    async call(name: string, tool: string, args: object = {}, request: RequestOptions = {}) {
      const began = clock.now()
      const server = serverNamed(name)
      const report = (outcome: 'ok' | 'tool-error' | McpmoorError) =>
        around.emit({ type: 'call', server: name, tool, client: request.client, ms: clock.now() - began, outcome })
      try {
        const result = await callTool(server, tool, RawJson.from(args), request, options.audience)
        report(result.value.isError ? 'tool-error' : 'ok')
        return result
      } catch (error) {
        if (error instanceof McpmoorError) report(error)
        throw error
      }
    },

    task: async (name, method, taskId, request = {}) => serverNamed(name).request(method, { taskId }, request),
    readResource: async (name, uri, request = {}) => serverNamed(name).request('resources/read', { uri }, request),
    getPrompt: async (name, prompt, args = {}, request = {}) =>
      serverNamed(name).request('prompts/get', { name: prompt, arguments: args }, request),
    complete: async (name, params, request = {}) =>
      serverNamed(name).request('completion/complete', Object.fromEntries(RawJson.from(params).entries()), request),

    async subscribe(name, uri, listener) {
      const { link, subscriptions } = serverNamed(name)
      const tell = (server: Server, method: string) =>
        server.use(async (client) => {
          if (client.details.revision === MODERN_REVISION)
            await within(subscriptions.listen(client), clock, ACKNOWLEDGE_MS)
          else await client.request(method, { uri }, { wallMs: server.tuning.startMs })
        })
      await link.ready()
      try {
        if (subscriptions.add(uri, listener)) await tell(serverNamed(name), 'resources/subscribe')
      } catch (error) {
        subscriptions.remove(uri, listener)
        throw error
      }
      return async () => {
        // A later plan may have replaced the server, or taken it away.
        const server = roster.members.get(name)?.server
        if (subscriptions.remove(uri, listener) && server?.link.client)
          await tell(server, 'resources/unsubscribe').catch(ignore)
      }
    },

    setRoots(roots) {
      around.roots = roots
      eachServer((server) => server.rootsChanged())
    },

    setLogLevel(level) {
      if (level === around.logLevel) return
      around.logLevel = level
      eachServer((server) => server.sendLogLevel())
    },

    setPaused(paused) {
      around.paused = paused
      eachServer(({ link }) => link.pace())
    },

    on(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },

    async close() {
      await roster.close()
      if (http) await (await import('./sign-in/index.ts')).finishRenewals()
      await (await http)?.close()
      log?.flush()
    },
  }
  return host
}
