import type { DescribeRemedy } from '@mcpmoor/diagnostics'
import { createHost, type Host, type HostEvent } from '@mcpmoor/host'
import { changePlan, loadPlan, type Plan, type PlanOptions, watchPlan } from '@mcpmoor/loader'
import { recordHandshakes } from './handshakes.ts'

/** Each request looks at the files itself. This only bounds how long a withdrawn server runs on while nobody calls. */
const WATCH_MS = 500

/** The servers that one `up` started: they follow the configuration as that command's flags and variables show it. */
export interface ServerGroup {
  readonly host: Host
  readonly names: ReadonlySet<string>
  readonly handshakes: ReadonlyMap<string, HostEvent[]>
  /** The plan under which a server's running process was started. Its inherited variables are still those. */
  startedWith(name: string): Plan
  /** Looks at the files, and resolves once every process that they no longer describe has ended. */
  refresh(): Promise<void>
  release(name: string): Promise<void>
  close(): Promise<void>
}

/** It starts nothing. `onEmpty` is called when the last of its servers has left the configuration. */
export async function openGroup(
  options: PlanOptions,
  wanted: string[],
  onEmpty: () => void,
  describeRemedy: DescribeRemedy | undefined,
): Promise<ServerGroup> {
  const names = new Set(wanted)
  // Each caller applies its own rules, limits and hooks.
  const unruled = { permissions: { allow: [], ask: [], deny: [] }, rateLimits: undefined, elicitationHooks: [] }
  const keptPart = (plan: Plan) =>
    changePlan(plan, { ...unruled, servers: plan.servers.filter(({ name }) => names.has(name)) })
  // The servers are told this once, before it is known who will call.
  const capabilities = { elicitation: { form: {}, url: {} } }
  const host = createHost(keptPart(await loadPlan(options)), { live: true, logs: true, capabilities, describeRemedy })
  const handshakes = recordHandshakes(host)
  const started = new Map<string, Plan>()
  host.on((event) => {
    if (event.type !== 'state' || event.state.status === 'connected') return
    if (event.state.status === 'connecting') started.set(event.server, host.plan)
    else started.delete(event.server)
  })
  let applied = Promise.resolve()

  async function follow(plan: Plan) {
    for (const name of names) if (!plan.servers.some((server) => server.name === name)) names.delete(name)
    await (applied = host.apply(keptPart(plan)))
    if (names.size === 0) return onEmpty()
    for (const name of names) if (host.status(name).state.status === 'idle') await host.connect(name)
  }
  const watcher = watchPlan(options, follow, { intervalMs: WATCH_MS })

  return {
    host,
    names,
    handshakes,
    startedWith: (name) => (host.status(name).state.status !== 'idle' && started.get(name)) || host.plan,
    async refresh() {
      await watcher.refresh()
      await applied
    },
    release(name) {
      names.delete(name)
      return (applied = host.apply(keptPart(host.plan)))
    },
    close() {
      watcher.close()
      names.clear()
      return host.close()
    },
  }
}
