import { type ClientName, clientNamed } from '@mcpmoor/clients/traits'
import type { HostEvent, Host } from '../api.ts'
import type { ClientDetails } from '../operation.ts'
import { ToolRegistry } from './registry.ts'
import { ToolSearch } from './search.ts'
import type { ViewOptions } from './settings.ts'
import { ToolList } from './tool-list.ts'

/** What the conversations of one kind of agent share. */
export interface AgentView {
  registry: ToolRegistry
  list: ToolList
  search: ToolSearch
}

/** A host's tools for each kind of agent, since schemas and limits differ by agent. Each is made when it first asks. */
export class AgentViews {
  readonly listeners = new Set<() => void>()
  /** For a client that is not known, or for all when the options name the client. */
  readonly usual: AgentView
  readonly #others = new Map<ClientName, AgentView>()

  /** Whoever makes it passes the host's events to `observe`. */
  constructor(host: Host, options: ViewOptions) {
    this.usual = this.#viewOf(new ToolRegistry(host, options, options.client))
  }

  for(client: ClientDetails | undefined): AgentView {
    const { registry } = this.usual
    const name = registry.options.client ? undefined : clientNamed(client?.info?.name)
    if (!name) return this.usual
    const view =
      this.#others.get(name) ?? this.#viewOf(new ToolRegistry(registry.host, registry.options, name, registry))
    this.#others.set(name, view)
    return view
  }

  observe(event: HostEvent): void {
    for (const { registry, list } of this.#all) if (registry.observe(event)) list.mayHaveChanged()
  }

  close(): void {
    for (const { list } of this.#all) list.close()
    this.usual.registry.scripts.sandbox?.close()
  }

  get #all(): AgentView[] {
    return [this.usual, ...this.#others.values()]
  }

  #viewOf(registry: ToolRegistry): AgentView {
    const list = new ToolList(registry, this.listeners)
    return { registry, list, search: new ToolSearch(registry) }
  }
}
