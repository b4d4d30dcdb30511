import { McpmoorError } from '@mcpmoor/diagnostics'
import { type Audience, createHost, type Host, type HostOptions, type Plan, type Principal } from '@mcpmoor/host'
import type { ModelOptions } from '@mcpmoor/host/model'
import type { ClientCapabilities } from '@mcpmoor/protocol'
import { builtInServers, hasFiles } from './built-in.ts'
import { ancestry, besideClaudeCode, checkWanted, servedPlan } from './served-plan.ts'
import { Tenant } from './session/tenant.ts'

/** A user's servers outlast their last client by this long, since they may hold state that the next one wants. */
const VACANT_MS = 30 * 60_000

export interface GatewayOptions
  extends
    ModelOptions,
    Pick<
      HostOptions,
      | 'middleware'
      | 'observers'
      | 'attach'
      | 'stores'
      | 'describeRemedy'
      | 'cache'
      | 'logs'
      | 'idleStopMs'
      | 'channels'
      | 'inProcess'
      | 'shareProgram'
      | 'clock'
      | 'users'
    > {
  /** Serves only these. */
  servers?: string[]
  /** Adds tools that read and write files inside the roots. */
  workspace?: boolean
  /** Adds a tool that runs shell commands. */
  shell?: boolean
}

export interface Frontend {
  /** What the servers are told that we can do. */
  capabilities: ClientCapabilities
  /** Whether there is only ever one client, so that whatever a server says is meant for it. */
  sole: boolean
  port?: number
  /** Whether the client is Claude Code, and has some of the servers without us. */
  besideClaudeCode?: boolean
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
      ...(builtIns > 0
        ? { hint: 'the built-in tools count as a server' }
        : { hint: 'name that server', remedy: { action: 'choose-server' } }),
    })
  }
}

/** The host of a plan, and a tenant for each user of it. */
export class Gateway {
  readonly host: Host
  readonly #options: GatewayOptions
  readonly #frontend: Frontend
  /** By principal. The user who runs the gateway has none. */
  readonly #tenants = new Map<string | undefined, { tenant: Tenant; lastUsed: number }>()
  /** With the servers that are not served. */
  #plan: Plan
  #audience: Audience | undefined

  constructor(plan: Plan, options: GatewayOptions, frontend: Frontend) {
    const current = () => ({ plan: this.#plan, roots: this.knownTenant(undefined)?.roots ?? [] })
    const audience = () => this.#audience
    this.#options = options
    this.#frontend = frontend
    this.#plan = plan
    const served = this.#served()
    this.host = createHost(served, {
      cache: true,
      ...options,
      live: true,
      capabilities: frontend.capabilities,
      childEnv: ancestry(served),
      inProcess: { ...options.inProcess, ...builtInServers(plan, options, current) },
      get audience() {
        return audience()
      },
    })
  }

  /** Starts the user's servers, unless they have some. */
  tenant(principal: Principal | undefined): Tenant {
    const known = this.knownTenant(principal?.id)
    if (known) return known
    const openHost = (audience: Audience) => {
      if (principal) return this.host.forPrincipal(principal, audience)
      this.#audience = audience
      return this.host
    }
    const tenant = new Tenant(openHost, this.#options, this.#frontend.sole)
    this.#tenants.set(principal?.id, { tenant, lastUsed: this.host.clock.now() })
    return tenant
  }

  /** Moves a user to the rules of the token that they have come with. */
  noteClaims(principal: Principal): void {
    if (this.#tenants.has(principal.id)) this.host.forPrincipal(principal)
  }

  /** The tenant of a user who has one here. */
  knownTenant(id: string | undefined): Tenant | undefined {
    return this.#tenants.get(id)?.tenant
  }

  /** Ends a user's servers. */
  endTenant(id: string): void {
    void this.knownTenant(id)?.close()
    this.#tenants.delete(id)
  }

  /** Ends the servers of users who have long had no client. */
  sweep(inUse: Set<Tenant>): void {
    const now = this.host.clock.now()
    for (const [id, kept] of this.#tenants) {
      if (id === undefined || inUse.has(kept.tenant)) kept.lastUsed = now
      else if (now - kept.lastUsed > VACANT_MS) this.endTenant(id)
    }
  }

  apply(plan: Plan): Promise<void> {
    this.#plan = plan
    return this.host.apply(this.#served())
  }

  #served(): Plan {
    const plan = this.#frontend.besideClaudeCode ? besideClaudeCode(this.#plan) : this.#plan
    return servedPlan(plan, this.#options.servers, this.#frontend.port)
  }

  async close(): Promise<void> {
    await Promise.all([...[...this.#tenants.values()].map(({ tenant }) => tenant.close()), this.host.close()])
  }
}
