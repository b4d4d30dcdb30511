import path from 'node:path'
import { messageOf } from '@mcpmoor/diagnostics'
import { createResultStore, estimateTokens, type ResultStore } from '@mcpmoor/output-limits'
import type { Signal } from '@mcpmoor/protocol'
import { createIndex, shouldDefer } from '@mcpmoor/tool-search'
import type { Host, HostEvent } from '../api.ts'
import { type Directory, directoryMaker, type ModelTool } from './directory.ts'
import { FIRST_ATTEMPT_MS } from './find-tool.ts'
import { OWN_NAMES } from './own-tools.ts'
import { found, type FoundTool } from './search.ts'
import { type ModelOptions, type ModelSettings, modelSettings } from './settings.ts'

/** What all conversations with one host share. Each part is made when first needed, and again after a change. */
export class Shared {
  readonly host: Host
  readonly options: ModelOptions
  readonly results: ResultStore
  settings: ModelSettings
  readonly #makeDirectory: () => Directory
  readonly #index = createIndex<ModelTool>([])
  readonly #warned = new Set<string>()
  #current: { directory: Directory; indexed?: true; defers?: boolean } | undefined
  /** The directory that was made last, and the servers whose tools have changed since. */
  #latest: Directory | undefined
  readonly #changed = new Set<string>()

  constructor(host: Host, options: ModelOptions) {
    this.host = host
    this.options = options
    this.settings = modelSettings(host.plan, options)
    this.results = createResultStore({ folder: path.join(host.plan.folders.cache, 'results') })
    const adapting = { profile: options.profile, maxDescriptionLength: this.settings.maxDescriptionLength }
    this.#makeDirectory = directoryMaker(host, adapting, options.bareNames ?? false, OWN_NAMES)
  }

  get directory(): Directory {
    return this.#now.directory
  }

  /** How many tools there were at the last look. */
  get size(): number {
    return this.#latest?.tools.length ?? 0
  }

  /** A tool by any of its names. Names never move, so a change at one server costs calls to the others nothing. */
  tool(name: string): ModelTool | undefined {
    const known = this.#latest?.byName.get(name)
    return known && !this.#changed.has(known.server) ? known : this.directory.byName.get(name)
  }

  /** Whether tools are found by search, rather than all listed. */
  get defers(): boolean {
    return (this.#now.defers ??= this.#defersWith(this.directory.tools))
  }

  /** Searches the tools, having waited for the servers that are on their first attempt. `filter` applies before `limit`. */
  async find(
    query: string,
    limit: number,
    signal?: Signal,
    filter?: (tool: ModelTool) => boolean,
  ): Promise<FoundTool[]> {
    this.host.start()
    await this.host.settled({ timeoutMs: FIRST_ATTEMPT_MS, signal })
    const now = this.#now
    if (!now.indexed) this.#index.update(now.directory.tools)
    now.indexed = true
    return this.#index.search(query, limit, filter).map(found)
  }

  /** Takes note of an event, and says whether the tools may have changed. */
  observe(event: HostEvent): boolean {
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

  get #now() {
    if (this.#current) return this.#current
    const directory = (this.#latest = this.#makeDirectory())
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
