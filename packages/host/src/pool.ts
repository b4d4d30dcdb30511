import { McpmoorError } from '@mcpmoor/diagnostics'
import { isCredentialLike, isHostCredential } from '@mcpmoor/env'
import { systemClock } from '@mcpmoor/protocol'
import { within } from '@mcpmoor/protocol/internal'
import {
  allowsServer,
  type Plan,
  type PlannedServer,
  refusal,
  resolveLaunch,
  toolAccess,
  variablesOf,
} from '@mcpmoor/scopes'
import type { HostEvent, ServerStatus } from './api.ts'
import { UpstreamServer } from './connection/upstream-server.ts'
import type { Subscriptions } from './connection/subscriptions.ts'
import { confirmationFor, type ToolTable } from './connection/tool-table.ts'
import type { Runtime } from './runtime.ts'
import { ServerLifecycle } from './connection/lifecycle.ts'

/** Lists that are on their way into the cache get this long when the host closes. */
const LAST_LISTS_MS = 500

export interface PoolEntry {
  server: UpstreamServer
  lifecycle: ServerLifecycle
}

/** What is started, and apart from that the variables that it inherits, which nothing says that it reads. */
function startedAs(plan: Plan, server: PlannedServer) {
  const { secrets: _secrets, ...launch } = resolveLaunch(plan, server)
  const { entry } = server
  const env = launch.type === 'stdio' ? launch.env : {}
  const own =
    launch.type === 'stdio'
      ? [launch.command, launch.args, launch.cwd, launch.ownEnv, launch.sandbox]
      : { ...launch, helper: launch.helper?.command }
  return {
    text: JSON.stringify([
      own,
      entry.shared,
      entry.type === 'stdio' && [entry.inheritEnv, entry.sandbox === false],
      server.scope === 'project',
    ]),
    env,
  }
}

/** By the table of a shared server, what is left of it under each set of rules. Users of the same groups have the same. */
const narrowedTables = new WeakMap<ToolTable, WeakMap<Plan['permissions'], ToolTable>>()

function narrowed(table: ToolTable, plan: Plan, server: string): ToolTable {
  let byRules = narrowedTables.get(table)
  if (!byRules) narrowedTables.set(table, (byRules = new WeakMap()))
  const known = byRules.get(plan.permissions)
  if (known) return known
  const rows: ToolTable['rows'] = new Map()
  for (const [name, row] of table.rows) {
    const access = toolAccess(plan, { name: server }, name)
    if (access === 'allow') rows.set(name, row)
    if (access === 'ask') rows.set(name, { ...row, confirmation: confirmationFor(row.listed.definition.value, access) })
  }
  const own = { ...table, rows, listed: table.listed.filter(({ definition }) => rows.has(definition.value.name)) }
  byRules.set(plan.permissions, own)
  return own
}

/** The connections of one owner to the servers of the current plan, and the move from one plan to the next. */
export class ServerPool {
  readonly entries = new Map<string, PoolEntry>()
  readonly runtime: Runtime
  /** For a user's pool, that of the host itself, which holds the servers that all users share. */
  readonly #common: ServerPool | undefined
  readonly #leaving = new Set<Promise<unknown>>()
  /** Those of a server that was stopped, for the next one of its name. */
  readonly #orphaned = new Map<string, Subscriptions>()
  /** The names whose entries are the common pool's. */
  readonly #borrowed = new Set<string>()
  #planned = new Map<string, PlannedServer>()
  #closed = false

  constructor(runtime: Runtime, common?: ServerPool) {
    this.runtime = runtime
    this.#common = common
    this.#addNew()
  }

  get names(): string[] {
    return [...new Set([...this.#planned.keys(), ...this.entries.keys()])]
  }

  /** Whether the connection to this server is the common pool's. */
  borrows(name: string): boolean {
    return this.#borrowed.has(name)
  }

  /** A server's tools under this owner's rules, which for a shared server may be stricter than its own. */
  toolsOf({ name, tools }: UpstreamServer): ToolTable {
    const { plan } = this.runtime
    return plan.groups && this.#borrowed.has(name) ? narrowed(tools, plan, name) : tools
  }

  get(name: string): PoolEntry {
    const entry = this.entries.get(name)
    if (entry) return entry
    throw this.#closed
      ? new McpmoorError('usage', 'the host is closed')
      : refusal(name, this.#planned.get(name), this.names)
  }

  status(name: string): ServerStatus {
    const planned = this.#planned.get(name)
    if (planned && planned.verdict.kind !== 'ready' && !this.entries.has(name)) {
      const { kind, ...why } = planned.verdict
      return { name, planned, state: { status: kind, ...why } }
    }
    const { server } = this.get(name)
    const toolCount = server.catalog.lists.tools || server.awaitsUser ? this.toolsOf(server).listed.length : undefined
    const isShown = (tool: string) =>
      !['hidden', 'deny'].includes(toolAccess(this.runtime.plan, planned ?? { name }, tool))
    const held = server.lock?.held.filter((item) => item.kind !== 'tools' || isShown(item.name))
    return { name, planned: server.planned, state: server.connection.state, toolCount, ...(held && { held }) }
  }

  /** Gives each server's own events to its lifecycle. */
  observe(event: HostEvent): void {
    if (event.type === 'state') this.entries.get(event.server)?.lifecycle.changed(event.state)
    else if (event.type === 'list-changed') this.entries.get(event.server)?.lifecycle.listChanged()
  }

  /** The common pool has to move first. */
  async apply(plan: Plan): Promise<void> {
    if (this.#closed) return
    const before = this.runtime.plan
    const next = new Map(plan.servers.map((server) => [server.name, server]))
    const gone: string[] = []
    this.runtime.plan = plan
    for (const [name, { server, lifecycle }] of this.entries) {
      const planned = server.planned && next.get(name)
      if (this.#borrowed.has(name)) {
        const isRuledOut = !allowsServer(plan, name)
        if (isRuledOut) gone.push(name)
        if (isRuledOut || this.#common?.entries.get(name)?.server !== server) this.#remove(name, '')
      } else if (
        server.planned
          ? planned?.verdict.kind === 'ready' && this.#goesOn(server, before, planned)
          : allowsServer(plan, name)
      ) {
        server.replan(planned, before)
      } else {
        gone.push(name)
        const verdict = planned?.verdict
        this.#remove(name, `it was stopped: ${verdict && 'reason' in verdict ? verdict.reason : 'its entry changed'}`)
        if (verdict?.kind === 'disabled') void lifecycle.forget()
      }
    }
    this.#addNew()
    for (const server of gone) {
      for (const list of ['tools', 'prompts', 'resources'] as const)
        this.runtime.emit({ type: 'list-changed', server, list })
    }
    await Promise.all(this.#leaving)
  }

  async close(): Promise<void> {
    this.#closed = true
    const listing = [...this.entries.values()].flatMap(({ lifecycle }) => lifecycle.listing ?? [])
    if (listing.length > 0) await within(Promise.all(listing), systemClock, LAST_LISTS_MS)
    for (const name of this.entries.keys()) this.#remove(name, 'the host was closed')
    await Promise.all(this.#leaving)
  }

  /** A program that is running keeps the variables that it inherited, since a restart would cost its calls and state. */
  #goesOn(server: UpstreamServer, before: Plan, planned: PlannedServer): boolean {
    const [was, is] = [startedAs(before, server.planned ?? planned), startedAs(this.runtime.plan, planned)]
    if (was.text !== is.text) return false
    const isRunning = server.connection.state.status === 'connected'
    if (
      server.planned?.lock?.text !== planned.lock?.text &&
      !(isRunning && planned.lock && server.lock?.suits(planned.lock))
    )
      return false
    const changed = Object.keys({ ...was.env, ...is.env }).filter((name) => was.env[name] !== is.env[name])
    if (changed.length === 0) return true
    if (!['connecting', 'connected'].includes(server.connection.state.status)) return false
    const [earlier, now] = [variablesOf(before), variablesOf(this.runtime.plan)]
    // Then it is the server's right to a variable that has changed.
    if (changed.some((name) => earlier[name] === now[name])) return false
    // A credential that was replaced or withdrawn may be the one that it acts with, unless it is known to be another's.
    const isNamed = (name: string) => before.servers.some(({ entry }) => JSON.stringify(entry).includes(`\${${name}`))
    const isInUse = (name: string) =>
      name in was.env && isCredentialLike(name) && !isHostCredential(name, was.env[name]) && !isNamed(name)
    if (changed.some(isInUse)) return false
    const message = `it keeps running with the earlier ${changed.join(', ')}; to restart it when one changes, name that in its "env"`
    this.runtime.emit({ type: 'warning', server: server.name, message })
    return true
  }

  #addNew(): void {
    const { plan, options } = this.runtime
    const add = (name: string, planned?: PlannedServer) => {
      if (this.entries.has(name) || !allowsServer(plan, name)) return
      const isShared = planned ? planned.entry.shared === true : !options.inProcess?.[name]?.forUser
      const shared = isShared && this.#common?.entries.get(name)
      if (shared) {
        this.#borrowed.add(name)
        return void this.entries.set(name, shared)
      }
      const server = new UpstreamServer(name, planned, this.runtime, this.#orphaned.get(name))
      this.#orphaned.delete(name)
      this.entries.set(name, { server, lifecycle: new ServerLifecycle(server, this.runtime) })
    }
    this.#planned = new Map(plan.servers.map((server) => [server.name, server]))
    for (const name of Object.keys(options.inProcess ?? {})) add(name)
    for (const planned of plan.servers) if (planned.verdict.kind === 'ready') add(planned.name, planned)
  }

  #remove(name: string, why: string): void {
    const { server, lifecycle } = this.get(name)
    this.entries.delete(name)
    if (this.#borrowed.delete(name)) return server.callers.userLeft(this.runtime.principal?.id)
    server.subscriptions.stop()
    if (!server.subscriptions.empty) this.#orphaned.set(name, server.subscriptions)
    const leaving = Promise.all([
      lifecycle.close(),
      server.connection.close(why),
      server.lock?.close(),
      server.changeLog?.saved,
    ]).finally(() => this.#leaving.delete(leaving))
    this.#leaving.add(leaving)
  }
}
