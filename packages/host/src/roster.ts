import { McpmoorError } from '@mcpmoor/diagnostics'
import { systemClock } from '@mcpmoor/protocol'
import { type Plan, type PlannedServer, resolveLaunch } from '@mcpmoor/scopes'
import type { HostEvent, ServerStatus } from './api.ts'
import { Server } from './connection/server.ts'
import type { Subscriptions } from './connection/subscriptions.ts'
import type { Surroundings } from './connection/surroundings.ts'
import { refusal } from './refusal.ts'
import { Upkeep } from './upkeep.ts'
import { within } from './waiting.ts'

/** Lists that are on their way into the cache get this long when the host closes. */
const LAST_LISTS_MS = 500

export interface Member {
  server: Server
  upkeep: Upkeep
}

/** What is started. Only a change here needs a new connection. */
function startedAs(plan: Plan, server: PlannedServer): string {
  const { secrets: _secrets, ...launch } = resolveLaunch(plan, server)
  return JSON.stringify(launch)
}

/** The servers of the current plan that may start, and the move from one plan to the next. */
export class Roster {
  readonly members = new Map<string, Member>()
  readonly #around: Surroundings
  readonly #leaving = new Set<Promise<unknown>>()
  /** Those of a server that was stopped, for the next one of its name. */
  readonly #orphaned = new Map<string, Subscriptions>()
  #planned = new Map<string, PlannedServer>()
  #closed = false

  constructor(around: Surroundings) {
    this.#around = around
    this.#admit()
  }

  get names(): string[] {
    return [...new Set([...this.#planned.keys(), ...this.members.keys()])]
  }

  get(name: string): Member {
    const member = this.members.get(name)
    if (member) return member
    throw this.#closed
      ? new McpmoorError('usage', 'the host is closed')
      : refusal(name, this.#planned.get(name), this.names)
  }

  status(name: string): ServerStatus {
    const planned = this.#planned.get(name)
    if (planned && planned.verdict.kind !== 'ready' && !this.members.has(name)) {
      const { kind, ...why } = planned.verdict
      return { name, planned, state: { status: kind, ...why } }
    }
    const { server } = this.get(name)
    const toolCount = server.catalog.lists.tools && server.tools.listed.length
    return { name, planned: server.planned, state: server.link.state, toolCount }
  }

  /** Gives each server's own events to its upkeep. */
  observe(event: HostEvent): void {
    if (event.type === 'state') this.members.get(event.server)?.upkeep.changed(event.state)
    else if (event.type === 'list-changed') this.members.get(event.server)?.upkeep.save()
  }

  async apply(plan: Plan): Promise<void> {
    if (this.#closed) return
    const before = this.#around.plan
    const next = new Map(plan.servers.map((server) => [server.name, server]))
    const gone: string[] = []
    this.#around.plan = plan
    for (const [name, { server, upkeep }] of this.members) {
      const planned = server.planned && next.get(name)
      const stays =
        planned?.verdict.kind === 'ready' &&
        server.planned &&
        startedAs(before, server.planned) === startedAs(plan, planned)
      if (stays || !server.planned) {
        server.replan(planned)
        continue
      }
      gone.push(name)
      const verdict = planned?.verdict
      this.#dismiss(name, `it was stopped: ${verdict && 'reason' in verdict ? verdict.reason : 'its entry changed'}`)
      if (verdict?.kind === 'disabled') void upkeep.forget()
    }
    this.#admit()
    for (const server of gone) {
      for (const list of ['tools', 'prompts', 'resources'] as const)
        this.#around.emit({ type: 'list-changed', server, list })
    }
    await Promise.all(this.#leaving)
  }

  async close(): Promise<void> {
    this.#closed = true
    const listing = [...this.members.values()].flatMap(({ upkeep }) => upkeep.listing ?? [])
    if (listing.length > 0) await within(Promise.all(listing), systemClock, LAST_LISTS_MS)
    for (const name of this.members.keys()) this.#dismiss(name, 'the host was closed')
    await Promise.all(this.#leaving)
  }

  #admit(): void {
    const { plan, options } = this.#around
    const admit = (name: string, planned?: PlannedServer) => {
      if (this.members.has(name)) return
      const server = new Server(name, planned, this.#around, this.#orphaned.get(name))
      this.#orphaned.delete(name)
      this.members.set(name, { server, upkeep: new Upkeep(server, this.#around) })
    }
    this.#planned = new Map(plan.servers.map((server) => [server.name, server]))
    for (const name of Object.keys(options.inProcess ?? {})) admit(name)
    for (const planned of plan.servers) if (planned.verdict.kind === 'ready') admit(planned.name, planned)
  }

  #dismiss(name: string, why: string): void {
    const { server, upkeep } = this.get(name)
    this.members.delete(name)
    server.subscriptions.stop()
    if (!server.subscriptions.empty) this.#orphaned.set(name, server.subscriptions)
    const leaving = Promise.all([upkeep.close(), server.link.close(why)]).finally(() => this.#leaving.delete(leaving))
    this.#leaving.add(leaving)
  }
}
