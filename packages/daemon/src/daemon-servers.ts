import { type DescribeRemedy, McpmoorError } from '@mcpmoor/diagnostics'
import type { Host, ServerState, ServerStatus } from '@mcpmoor/host'
import type { PlannedServer, PlanOptions } from '@mcpmoor/loader'
import { resolveLaunch } from '@mcpmoor/scopes'
import { differences, type Identity, identityOf } from './identity.ts'
import { type ServerGroup, openGroup } from './server-group.ts'
import { type Failure, failureOf } from './rpc.ts'

/** One server, as `up`, `restart` and `status` tell of it. */
export interface ServerReport extends Omit<ServerStatus, 'state'> {
  planned: PlannedServer
  /** Its `error`, if it has one, is in `failure`: JSON cannot carry an error. */
  state: Pick<ServerState, 'status'>
  /** Why it is not up. */
  failure?: Failure
  change?: 'started' | 'restarted' | 'unchanged'
}

/** How a caller's server compares with the one that is up. */
export interface Comparison {
  differs: string[]
  /** The working folder of the command that started it. */
  startedIn: string
  /** Whether the caller only lacks variables, so that it could use a server that was handed over. */
  onlyLacks?: boolean
}

export interface UpOptions {
  /** Also restarts the servers that are up already. */
  afresh?: boolean
  /** Lets callers use them that lack variables which they were started with. A restart keeps that. */
  handOver?: boolean
}

/** The daemon's servers. */
export class DaemonServers {
  readonly #groups = new Set<ServerGroup>()
  /** The stored secrets that each server was started with. */
  readonly #stored = new Map<string, string>()
  /** The servers that also answer callers which lack their variables. */
  readonly #handedOver = new Set<string>()
  readonly #onEmpty: () => void
  readonly #describeRemedy: DescribeRemedy | undefined
  /** Changes to the set of servers follow one another, so that racing commands start one process. */
  #changes: Promise<unknown> = Promise.resolve()
  #closed = false

  constructor(onEmpty: () => void, describeRemedy?: DescribeRemedy) {
    this.#describeRemedy = describeRemedy
    this.#onEmpty = onEmpty
  }

  get names(): string[] {
    return [...this.#groups].flatMap(({ names }) => [...names])
  }

  /** Starts what is not up as `options` describe it; with `afresh`, also what is. One that never came up is not kept. */
  async up(
    options: PlanOptions,
    wanted: Record<string, Identity>,
    { afresh, handOver }: UpOptions,
  ): Promise<ServerReport[]> {
    const changes = await this.#change(async () => {
      const changes = new Map<string, ServerReport['change']>()
      for (const [name, identity] of Object.entries(wanted)) {
        const found = await this.find(name, identity, false)
        if (handOver) this.#handedOver.add(name)
        else if (!found?.group && !afresh) this.#handedOver.delete(name)
        changes.set(name, !found ? 'started' : afresh || !found.group ? 'restarted' : 'unchanged')
      }
      const moving = [...changes.keys()].filter((name) => changes.get(name) !== 'unchanged')
      if (moving.length === 0) return changes
      const group: ServerGroup = await openGroup(
        options,
        moving,
        () => void this.#drop(group).then(this.#onEmpty),
        this.#describeRemedy,
      )
      await Promise.all(moving.map((name) => this.#release(name)))
      this.#groups.add(group)
      return changes
    })
    return Promise.all([...changes].map(([name, change]) => this.#connect(name, change)))
  }

  /** Restarts a server as it was, for a command whose own flags do not define it. */
  async reconnect(name: string): Promise<ServerReport> {
    const { host } = this.#groupOf(name) ?? gone(name)
    await host.reconnect(name)
    return { ...reportOf(host, name), change: 'restarted' }
  }

  async down(names: string[]): Promise<void> {
    await this.#change(() => Promise.all(names.map((name) => this.#release(name))))
  }

  async reports(): Promise<ServerReport[]> {
    await Promise.all([...this.#groups].map((group) => group.refresh()))
    return [...this.#groups].flatMap(({ host, names }) => [...names].map((name) => reportOf(host, name)))
  }

  /** The group of a server that is up as `identity` describes it, else what differs. Nothing, if it is not up at all. */
  async find(
    name: string,
    identity: Identity,
    handedOver = this.#handedOver.has(name),
  ): Promise<(Comparison & { group?: ServerGroup }) | undefined> {
    await this.#groupOf(name)?.refresh()
    const group = this.#groupOf(name)
    const planned = group?.host.plan.servers.find((server) => server.name === name)
    if (!group || !planned) return undefined
    const { host } = group
    const startedIn = host.plan.folders.launch
    if (planned.verdict.kind !== 'ready') return { differs: ['whether it may run'], startedIn }
    const ours = identityOf(host.plan, planned, group.startedWith(name))
    const differs = differences(ours, identity, handedOver)
    if (differs.length > 0) return { differs, startedIn, onlyLacks: differences(ours, identity, true).length === 0 }

    const { missing } = resolveLaunch(host.plan, planned)
    if (missing.length > 0) {
      const { credentialsFor } = await import('@mcpmoor/credentials')
      const stored = JSON.stringify(await credentialsFor(host.plan, planned).secrets(missing))
      const before = this.#stored.get(name) ?? stored
      this.#stored.set(name, stored)
      if (before !== stored) await host.reconnect(name)
    }
    return { group, differs, startedIn }
  }

  async close(): Promise<void> {
    this.#closed = true
    await this.#changes
    await Promise.all([...this.#groups].map((group) => this.#drop(group)))
  }

  #change<T>(work: () => Promise<T>): Promise<T> {
    if (this.#closed) throw new McpmoorError('connection-lost', 'the daemon is stopping', { hint: 'try again' })
    const done = this.#changes.then(work)
    this.#changes = done.catch(() => {})
    return done
  }

  async #connect(name: string, change: ServerReport['change']): Promise<ServerReport> {
    const group = this.#groupOf(name) ?? gone(name)
    const { host } = group
    const { planned } = host.status(name)
    // This notes the stored secrets that it starts with.
    if (planned) await this.find(name, identityOf(host.plan, planned))
    await host.connect(name).catch((error: unknown) => {
      if (group.names.has(name)) throw error
    })
    if (!group.names.has(name)) return this.#connect(name, change)
    const report = { ...reportOf(host, name), change }
    if (report.failure && change === 'started') await this.down([name])
    return report
  }

  #groupOf(name: string): ServerGroup | undefined {
    return [...this.#groups].find(({ names }) => names.has(name))
  }

  async #release(name: string): Promise<void> {
    const group = this.#groupOf(name)
    this.#stored.delete(name)
    await group?.release(name)
    if (group?.names.size === 0) await this.#drop(group)
  }

  async #drop(group: ServerGroup): Promise<void> {
    await group.close()
    this.#groups.delete(group)
  }
}

function gone(name: string): never {
  throw new McpmoorError('connection-lost', `"${name}" was taken down meanwhile`, { server: name })
}

function reportOf(host: Host, name: string): ServerReport {
  const { planned = gone(name), state, toolCount } = host.status(name)
  const sent = { ...state, error: undefined }
  return { name, planned, state: sent, toolCount, failure: failureIn(state) }
}

function failureIn(state: ServerState): Failure | undefined {
  if ('error' in state) return failureOf(state.error)
  return 'reason' in state ? { code: 'blocked', message: state.reason } : undefined
}
