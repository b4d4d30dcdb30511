import path from 'node:path'
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { createResultStore, estimateTokens, type ResultStore } from '@mcpmoor/output-limits'
import type { Tool } from '@mcpmoor/protocol'
import { createIndex, shouldDefer } from '@mcpmoor/tool-search'
import { contextOf, type ContextOptions, type Host, type HostEvent, type Listed } from '../api.ts'
import { CachedSchemas } from '../cached-schemas.ts'
import { type Directory, directoryMaker, type ModelTool } from './directory.ts'
import { META_TOOL_NAMES } from './meta-tools.ts'
import { ScriptState } from './script-state.ts'
import { type ModelOptions, type ModelSettings, modelSettings } from './settings.ts'

const NO_TOOLS: Listed<Tool>[] = []

/**
 * By server: the tools that the host knew, and those that its middleware gave one client in their place. Where the host
 * has no middleware, it is `undefined`, and all clients have the known tools.
 */
export type ToolLists = Map<string, { known: readonly Listed<Tool>[]; given: readonly Listed<Tool>[] }> | undefined

/** The tools of one host, named and indexed for all its conversations. After a change, only that part is made again. */
export class ToolRegistry {
  readonly host: Host
  readonly options: ModelOptions
  readonly results: ResultStore
  /** For the tools that the view lists, to no conversation in particular. */
  readonly cachedSchemas = new CachedSchemas()
  readonly scripts = new ScriptState()
  readonly hasMiddleware: boolean
  settings: ModelSettings
  readonly #makeDirectory: ReturnType<typeof directoryMaker>
  #lists: ToolLists
  readonly #index = createIndex<ModelTool>([])
  readonly #connected = new Set<string>()
  readonly #warned = new Set<string>()
  #current: { directory: Directory; indexed?: true; defers?: boolean } | undefined
  /** The directory that was made last, and the servers whose tools have changed since. */
  #latest: Directory | undefined
  readonly #changed = new Set<string>()

  constructor(host: Host, options: ModelOptions) {
    this.host = host
    this.options = options
    this.settings = modelSettings(host.plan, options)
    this.hasMiddleware = Boolean(host.options.middleware?.length)
    this.results =
      host.options.stores?.results ?? createResultStore({ folder: path.join(host.plan.folders.cache, 'results') })
    for (const { name, state } of host.statuses()) if (state.status === 'connected') this.#connected.add(name)
    const adapting = { profile: options.profile, maxDescriptionLength: this.settings.maxDescriptionLength }
    this.#makeDirectory = directoryMaker(host, adapting, options.bareNames ?? false, META_TOOL_NAMES)
  }

  /** Lists the known tools through the middleware. What `earlier` has of a server that has not changed is kept. */
  async list(request: ContextOptions, earlier?: ToolLists): Promise<ToolLists> {
    if (!this.hasMiddleware) return undefined
    const { host } = this
    const servers = host.statuses().filter(({ toolCount }) => toolCount !== undefined)
    const isCurrent = ({ name }: { name: string }) => earlier?.get(name)?.known === host.knownTools(name)
    if (earlier?.size === servers.length && servers.every(isCurrent)) return earlier
    const lists = servers.map(async ({ name }) => {
      const known = host.knownTools(name)
      const kept = earlier?.get(name)
      if (kept?.known === known) return [name, kept] as const
      const given = await host.tools(name, { ...contextOf(request), age: 'known' }).catch((error: unknown) => {
        if (!(error instanceof McpmoorError))
          this.options.warn?.(`${name}: its tools are left out: ${messageOf(error)}`)
        return NO_TOOLS
      })
      return [name, { known, given }] as const
    })
    return new Map(await Promise.all(lists))
  }

  /** It is good until the next `await`, since all directories share their table of names. */
  directory(lists: ToolLists): Directory {
    return this.#select(lists).directory
  }

  /** Whether the tools that are known of a server may be older than the server. */
  isCached(server: string): boolean {
    return !this.#connected.has(server)
  }

  /** Notes whether each of these tools is given to a model from the cache. */
  noteGiven(tools: Pick<ModelTool, 'server' | 'tool'>[], schemas: CachedSchemas): void {
    for (const { server, tool } of tools)
      schemas.note(server, tool, this.isCached(server) ? this.host.knownTools(server) : undefined)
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

  search(query: string, limit: number, lists: ToolLists): ModelTool[] {
    const current = this.#select(lists)
    if (!current.indexed) this.#index.update(current.directory.tools)
    current.indexed = true
    return this.#index.search(query, limit)
  }

  /** Takes note of an event, and says whether the tools may have changed. */
  observe(event: HostEvent): boolean {
    if (event.type === 'state') this.#connected[event.state.status === 'connected' ? 'add' : 'delete'](event.server)
    if (event.type !== 'plan' && !(event.type === 'list-changed' && event.list === 'tools')) return false
    this.#current = undefined
    if (event.type === 'plan') {
      this.#latest = undefined
      try {
        this.settings = modelSettings(event.plan, this.options)
      } catch (error) {
        this.options.warn?.(`the earlier settings are kept: ${messageOf(error)}`)
      }
    } else this.#changed.add(event.server)
    return true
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
