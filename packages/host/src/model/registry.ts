import path from 'node:path'
import { CLIENT_TRAITS, type ClientName } from '@mcpmoor/clients/traits'
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { createResultStore, estimateTokens, type ResultStore } from '@mcpmoor/output-limits'
import type { Tool } from '@mcpmoor/protocol'
import type { Plan } from '@mcpmoor/scopes'
import type { Sandbox } from '@mcpmoor/script'
import { ResultShapes } from '@mcpmoor/script/shapes'
import type { SchemaProfile } from '@mcpmoor/tool-schema'
import { createIndex, shouldDefer, type ToolIndex } from '@mcpmoor/tool-search'
import { contextOf, type ContextOptions, type Host, type HostEvent, type Listed, type ServerStatus } from '../api.ts'
import { ShownSchemas } from '../shown-schemas.ts'
import { type Directory, directoryMaker, type ModelTool } from './directory.ts'
import { mayStart } from './instructions.ts'
import { ENTRY_TOOL_NAMES, META_TOOL_NAMES } from './meta-tools.ts'
import { type Agent, isOwnEntry, type ModelSettings, modelSettings, type ViewOptions } from './settings.ts'
import { sharedIndexOf } from './shared-indexes.ts'

const NO_TOOLS: Listed<Tool>[] = []

/** One user's results say nothing of another's. */
export const shapeKey = ({ server, tool }: ModelTool, { principal }: ContextOptions): string =>
  `${principal?.id ?? ''}\0${server}\0${tool}`

interface ServerList {
  known: readonly Listed<Tool>[]
  given: readonly Listed<Tool>[]
  /** Whether the server itself is not to be named to the client. */
  hidden: boolean
}

/**
 * By server: the tools that the host knew, and those that its middleware gave one client in their place. Where the host
 * has no middleware, it is `undefined`, and all clients have the known tools.
 */
export type ToolLists = Map<string, ServerList> | undefined

/** The tools of one host, named and indexed for one kind of agent. After a change, only that part is made again. */
export class ToolRegistry {
  readonly host: Host
  readonly options: ViewOptions
  readonly agent: Agent
  readonly profile: SchemaProfile | undefined
  readonly results: ResultStore
  /** For the tools that the view lists, to no conversation in particular. */
  readonly shownSchemas = new ShownSchemas()
  /** What the scripts of one view share: the sandbox, and the shapes of its tools' last results. */
  readonly scripts: { sandbox?: Sandbox; shapes: ResultShapes }
  readonly hasMiddleware: boolean
  settings: ModelSettings
  readonly #makeDirectory: ReturnType<typeof directoryMaker>
  /** The latest plan with no mistyped setting. */
  #validPlan: Plan
  #lists: ToolLists
  #index: ToolIndex<ModelTool> | undefined
  readonly #warned: Set<string>
  #metaPrefix: string | undefined
  #current: { directory: Directory; indexed?: true; defers?: boolean } | undefined
  /** The directory that was made last, and the servers whose tools have changed since. */
  #latest: Directory | undefined
  readonly #changed = new Set<string>()

  /** `first` is another agent's registry of the same host, with which this one shares what no agent changes. */
  constructor(host: Host, options: ViewOptions, client: ClientName | undefined, first?: ToolRegistry) {
    const statuses = host.statuses()
    const ownEntry = first?.agent.ownEntry ?? isOwnEntry(host.plan, statuses.length, options)
    this.host = host
    this.options = options
    this.agent = { ...(client && CLIENT_TRAITS[client]), name: client, ownEntry }
    this.profile = options.profile ?? this.agent.profile
    this.#validPlan = first ? first.#validPlan : host.plan
    this.settings = modelSettings(this.#validPlan, options, this.agent)
    this.hasMiddleware = Boolean(host.options.middleware?.length)
    this.scripts = first?.scripts ?? { shapes: new ResultShapes() }
    this.#warned = first ? first.#warned : new Set()
    this.results =
      first?.results ??
      host.options.stores?.results ??
      createResultStore({ folder: path.join(host.plan.folders.cache, 'results') })
    const adapting = { profile: this.profile, maxDescriptionLength: this.settings.maxDescriptionLength }
    const naming = ownEntry ? 'unchanged' : options.bareNames ? 'bare' : 'prefixed'
    this.#makeDirectory = directoryMaker(host, adapting, naming, META_TOOL_NAMES)
  }

  /** Lists the known tools through the middleware. What `earlier` has of a server that has not changed is kept. */
  async list(request: ContextOptions, earlier?: ToolLists): Promise<ToolLists> {
    if (!this.hasMiddleware) return undefined
    const servers = this.host.statuses()
    const knownOf = (server: ServerStatus) =>
      server.toolCount === undefined ? NO_TOOLS : this.host.knownTools(server.name)
    const isCurrent = (server: ServerStatus) => earlier?.get(server.name)?.known === knownOf(server)
    if (earlier?.size === servers.length && servers.every(isCurrent)) return earlier
    const lists = servers.map(async (server) => {
      const kept = isCurrent(server) ? earlier?.get(server.name) : undefined
      return [server.name, kept ?? (await this.#listOf(server, knownOf(server), request))] as const
    })
    return new Map(await Promise.all(lists))
  }

  /** The servers that may be named to the client that was given `lists`. */
  servers(lists: ToolLists): ServerStatus[] {
    return this.host.statuses().filter(({ name }) => !lists || lists.get(name)?.hidden === false)
  }

  /** In a server's own entry the server's names win, and ours get a prefix if one of them is taken. */
  get metaPrefix(): string {
    const isTaken = ({ name, toolCount }: ServerStatus) =>
      toolCount && this.host.knownTools(name).some(({ definition }) => ENTRY_TOOL_NAMES.includes(definition.value.name))
    return (this.#metaPrefix ??= this.agent.ownEntry && this.host.statuses().some(isTaken) ? 'mcpmoor_' : '')
  }

  /** The tool of ours that a name means. A server's own entry has none that calls other tools, past the agent's guards. */
  metaTool(name: string): string | undefined {
    if (!this.agent.ownEntry) return META_TOOL_NAMES.includes(name) ? name : undefined
    return ENTRY_TOOL_NAMES.find((own) => name === this.metaPrefix + own)
  }

  /** It is good until the next `await`, since all directories share their table of names. */
  directory(lists: ToolLists): Directory {
    return this.#select(lists).directory
  }

  /** Notes that a model was given these tools, with their present schemas. */
  noteGiven(tools: Pick<ModelTool, 'server' | 'tool'>[], schemas: ShownSchemas): void {
    for (const { server, tool } of tools) schemas.note(server, tool, this.host.schemaChangedAt(server, tool))
  }

  /** How many tools there were at the last look. */
  get size(): number {
    return this.#latest?.tools.length ?? 0
  }

  /** A tool by any of its names. Names never move, so a change at one server costs calls to the others nothing. */
  tool(name: string, lists: ToolLists): ModelTool | undefined {
    const known = lists === this.#lists ? this.#latest?.byName.get(name) : undefined
    return known && !this.#changed.has(known.server) ? known : this.directory(lists).byName.get(name)
  }

  /** Whether the settings allow tool search at all. */
  get searches(): boolean {
    return this.#defersWith([])
  }

  /** Whether tools are found by search, rather than all listed. */
  defers(lists: ToolLists): boolean {
    const current = this.#select(lists)
    return (current.defers ??= this.#defersWith(current.directory.tools))
  }

  search(query: string, limit: number, lists: ToolLists, server?: string): ModelTool[] {
    const current = this.#select(lists)
    const filter = server ? (tool: ModelTool) => tool.server === server : undefined
    if (this.host.plan.user !== undefined) return sharedIndexOf(current.directory.tools).search(query, limit, filter)
    this.#index ??= createIndex<ModelTool>([])
    if (!current.indexed) this.#index.update(current.directory.tools)
    current.indexed = true
    return this.#index.search(query, limit, filter)
  }

  /** Takes note of an event, and says whether the tools may have changed. */
  observe(event: HostEvent): boolean {
    if (event.type !== 'plan' && !(event.type === 'list-changed' && event.list === 'tools')) return false
    this.#current = this.#metaPrefix = undefined
    if (event.type === 'plan') {
      this.#latest = undefined
      try {
        this.settings = modelSettings(event.plan, this.options, this.agent)
        this.#validPlan = event.plan
      } catch (error) {
        this.options.warn?.(`the earlier settings are kept: ${messageOf(error)}`)
      }
    } else this.#changed.add(event.server)
    return true
  }

  async #listOf(server: ServerStatus, known: ServerList['known'], request: ContextOptions): Promise<ServerList> {
    const { name } = server
    const given = mayStart(server)
      ? await this.host.tools(name, { ...contextOf(request), age: 'known' }).catch((error: unknown) => {
          if (!(error instanceof McpmoorError))
            this.options.warn?.(`${name}: its tools are left out: ${messageOf(error)}`)
        })
      : NO_TOOLS
    // Middleware that hides a server by emptying its list cannot show that on an empty one. Only the user who runs the
    // host is told of such a server.
    const hidden = !given || (given.length === 0 && (known.length > 0 || request.principal !== undefined))
    return { known, given: given?.length ? given : NO_TOOLS, hidden }
  }

  #select(lists: ToolLists) {
    const before = this.#lists
    this.#lists = lists
    const same =
      lists === before ||
      (lists &&
        lists.size === before?.size &&
        [...lists].every(([name, { given }]) => before.get(name)?.given === given))
    if (this.#current && same) return this.#current
    const toolsOf = (server: string) => (lists ? (lists.get(server)?.given ?? NO_TOOLS) : this.host.knownTools(server))
    const directory = (this.#latest = this.#makeDirectory(toolsOf))
    this.#changed.clear()
    for (const { name, reason } of directory.leftOut) {
      if (!this.#warned.has(name)) this.options.warn?.(`the tool ${name} is left out because ${reason}`)
      this.#warned.add(name)
    }
    return (this.#current = { directory })
  }

  #defersWith(tools: Directory['tools']): boolean {
    return shouldDefer({
      setting: this.settings.search,
      denied: this.settings.searchDenied,
      definitionTokens: () =>
        tools.reduce((sum, tool) => sum + (tool.alwaysLoad ? 0 : estimateTokens(tool.definition.text)), 0),
    })
  }
}
