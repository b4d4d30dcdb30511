import { McpmoorError } from '@mcpmoor/diagnostics'
import { createHost, type Host, type HostEvent, type HostOptions, type Plan } from '@mcpmoor/host'
import { createModelView, type ModelOptions, type ModelView } from '@mcpmoor/host/model'
import { type ClientCapabilities, LOG_LEVELS, type Root } from '@mcpmoor/protocol'
import { builtInServers, hasFiles } from './built-in.ts'
import type { Peer } from './peer.ts'
import { promptFinder } from './prompts.ts'
import { resourceLocator } from './resources.ts'
import { ancestry, checkWanted, servedPlan } from './served-plan.ts'

export interface GatewayOptions
  extends ModelOptions, Pick<HostOptions, 'cache' | 'logs' | 'idleStopMs' | 'channels' | 'inProcess' | 'clock'> {
  /** Serves only these. */
  servers?: string[]
  /** Adds tools that read and write files inside the roots. */
  workspace?: boolean
  /** Adds a tool that runs shell commands. */
  shell?: boolean
}

export interface Front {
  /** What the servers are told that we can do. */
  capabilities: ClientCapabilities
  /** Whether there is only ever one client, so that whatever a server says is meant for it. */
  sole: boolean
  port?: number
}

/** Fails now, before anything listens, for options that cannot work with this plan. */
export function checkOptions(plan: Plan, options: GatewayOptions): void {
  checkWanted(plan, options.servers)
  const served = servedPlan(plan, options.servers, undefined)
  ancestry(served)
  const builtIns =
    Number(hasFiles(plan, options) || options.shell === true) + Object.keys(options.inProcess ?? {}).length
  if (options.bareNames && served.servers.length + builtIns !== 1) {
    throw new McpmoorError('usage', 'tools can go without a prefix only when one server is served', {
      hint: builtIns > 0 ? 'the built-in tools count as a server' : 'add --servers NAME',
    })
  }
}

/** One set of servers, and the clients that share it. */
export class Gateway {
  readonly host: Host
  readonly view: ModelView
  readonly prompts: ReturnType<typeof promptFinder>
  readonly locate: ReturnType<typeof resourceLocator>
  readonly options: GatewayOptions
  readonly front: Front
  readonly peers = new Set<Peer>()
  /** For each server, the one client that has used it; `several` once a second has. */
  readonly #users = new Map<string, unknown>()
  readonly #announced = new Set<string>()
  #roots: Root[] = []

  constructor(plan: Plan, options: GatewayOptions, front: Front) {
    const served = servedPlan(plan, options.servers, front.port)
    this.options = options
    this.front = front
    this.host = createHost(served, {
      cache: true,
      ...options,
      live: true,
      capabilities: front.capabilities,
      childEnv: ancestry(served),
      inProcess: {
        ...options.inProcess,
        ...builtInServers(plan, options, () => ({ plan: this.host.plan, roots: this.#roots })),
      },
      audience: {
        log: (note) => this.#userOf(note.server)?.audience.log?.(note),
        // With no call in flight, only a sole client can be the one that is meant.
        get elicit() {
          return soleAudience()?.elicit
        },
        get sample() {
          return soleAudience()?.sample
        },
      },
    })
    const soleAudience = () => (front.sole ? [...this.peers][0]?.audience : undefined)
    this.host.on((event) => this.#hear(event))
    this.view = createModelView(this.host, options)
    this.view.onChange(() => this.peers.forEach((peer) => peer.listChanged('tools')))
    this.prompts = promptFinder(this.host, options.bareNames ?? false)
    this.locate = resourceLocator(this.host)
  }

  apply(plan: Plan): Promise<void> {
    return this.host.apply(servedPlan(plan, this.options.servers, this.front.port))
  }

  /** What a server logs between requests goes to its only user, and to nobody once it has had several. */
  noteUse(server: string, client: unknown): void {
    const earlier = this.#users.get(server)
    if (earlier !== client && earlier !== 'several') this.#users.set(server, earlier === undefined ? client : 'several')
  }

  setRoots(roots: Root[]): void {
    this.#roots = roots
    this.host.setRoots(roots)
  }

  /** The servers are asked for the most that any client wants; each client's own level is applied here. */
  updateLogLevel(): void {
    const wanted = [...this.peers].map(({ logLevel }) => logLevel)
    const lowest = LOG_LEVELS.find((level) => wanted.includes(level))
    if (lowest) this.host.setLogLevel(lowest)
  }

  async close(): Promise<void> {
    for (const peer of this.peers) peer.close()
    this.view.close()
    await this.host.close()
  }

  #userOf(server: string): Peer | undefined {
    const user = (this.front.sole ? [...this.peers][0] : this.#users.get(server)) as Peer
    return this.peers.has(user) ? user : undefined
  }

  #hear(event: HostEvent): void {
    if (event.type === 'call') this.noteUse(event.server, event.client)
    else if (event.type === 'list-changed' && event.list !== 'tools') {
      for (const peer of this.peers) peer.listChanged(event.list)
    } else if (event.type === 'channel' || event.type === 'notification') {
      for (const peer of this.peers) peer.hear(event)
    } else if (event.type === 'warning') this.options.warn?.(`${event.server ?? 'host'}: ${event.message}`)
    else if (event.type === 'state') this.#announce(event)
  }

  /** A server's trouble is told once, and again only after it has been connected in between. */
  #announce({ server, state }: Extract<HostEvent, { type: 'state' }>): void {
    if (state.status === 'connected') this.#announced.delete(server)
    if (!('error' in state) || this.#announced.has(server)) return
    this.#announced.add(server)
    const what = state.status === 'failed' ? 'failed' : 'needs authentication'
    this.options.warn?.([`"${server}" ${what}: ${state.error.message}`, state.error.hint].filter(Boolean).join('; '))
  }
}
