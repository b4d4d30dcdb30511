import type { Tool } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import { adaptTool, type SchemaProfile } from '@mcpmoor/tool-schema'
import type { ContextOptions, ServerStatus } from '../api.ts'
import type { ShownSchemas } from '../shown-schemas.ts'
import { isStarting } from './instructions.ts'
import { callTools, RESOURCE_TOOLS, RESULT_TOOLS, SCRIPT_TOOL, searchTool, TASK_TOOL, WAIT_TOOL } from './meta-tools.ts'
import { bytesOf, catalogText, firstLine, START_BYTES, troubleAtStart } from './overview.ts'
import type { ToolLists, ToolRegistry } from './registry.ts'
import type { ModelSettings } from './settings.ts'

/** Changes that come together, as when many servers connect, are announced once. */
const SETTLE_MS = 20
/** Looking for a change takes time in step with the tools, and so the wait grows with them. */
const SETTLE_MS_PER_TOOL = 0.1
/** Several clients refuse or drop tools past about this many. */
const MANY_TOOLS = 80

const adapted = (tools: Tool[], profile: SchemaProfile | undefined): RawJson<Tool>[] =>
  tools.flatMap((tool) => {
    const outcome = adaptTool(RawJson.from<Tool>(tool), { profile, maxDescriptionLength: Infinity })
    return outcome.ok ? [outcome.definition] : []
  })

/** Marks a tool so that an agent with a tool search of its own does not keep it back. */
const upFront = ({ agent }: ToolRegistry, tool: RawJson<Tool>): RawJson<Tool> =>
  agent.readsAnthropicMeta
    ? tool.with({ _meta: (tool.get('_meta') ?? RawJson.from({})).with({ 'anthropic/alwaysLoad': true }) })
    : tool

/** Our tools for what a call leaves behind, and for resources. */
function otherTools(registry: ToolRegistry, resources: boolean, waits: boolean): RawJson<Tool>[] {
  const { agent, settings, profile, metaPrefix } = registry
  const tools = [
    ...RESULT_TOOLS,
    ...(settings.backgroundMs ? [TASK_TOOL] : []),
    ...(resources && !agent.ownEntry && !agent.readsResources ? RESOURCE_TOOLS : []),
    ...(waits ? [WAIT_TOOL] : []),
  ]
  return adapted(
    tools.map((tool) => ({ ...tool, name: metaPrefix + tool.name })),
    profile,
  )
}

function searchingTools(registry: ToolRegistry, catalog: string): RawJson<Tool>[] {
  // The known agents take a free-form object, so only a profile that the user chose makes the arguments JSON text.
  const { profile = 'claude' } = registry.options
  const first = [
    ...adapted([searchTool(catalog)], registry.profile),
    ...adapted(callTools(profile !== 'claude'), profile),
  ]
  return [
    ...first.map((tool) => upFront(registry, tool)),
    ...adapted([SCRIPT_TOOL], registry.profile),
    ...otherTools(registry, true, false),
  ]
}

const rooms = new WeakMap<ModelSettings, number>()

/** The bytes that our own tools leave for the greeting and the names of tools, with search on. */
export function overviewRoom(registry: ToolRegistry): number {
  const room =
    rooms.get(registry.settings) ??
    searchingTools(registry, '').reduce((left, { text }) => left - Buffer.byteLength(text) - 1, START_BYTES)
  rooms.set(registry.settings, room)
  return room
}

const offersResources = ({ state }: ServerStatus) => 'details' in state && state.details.capabilities.resources

/** The tools that a model starts with, as things stand. `direct` are the servers' own among them. */
function toolList(registry: ToolRegistry, lists: ToolLists, greetingBytes?: number) {
  const defers = registry.defers(lists)
  const servers = registry.servers(lists)
  const { tools: all } = registry.directory(lists)
  const direct = all.filter(({ alwaysLoad }) => alwaysLoad || !defers)
  const theirs = direct.map(({ name, definition, alwaysLoad }) =>
    alwaysLoad ? upFront(registry, definition.with({ name })) : definition.with({ name }),
  )
  if (defers) {
    const used = greetingBytes ?? bytesOf(`${firstLine(servers)}\n\n${troubleAtStart(registry, lists)}`)
    const catalog = catalogText(servers, all, overviewRoom(registry) - used)
    return { direct, tools: [...searchingTools(registry, catalog), ...theirs] }
  }
  const waits = registry.host.statuses().some(isStarting)
  if (registry.agent.ownEntry && theirs.length === 0 && !waits) return { direct, tools: [] }
  return { direct, tools: [...theirs, ...otherTools(registry, servers.some(offersResources), waits)] }
}

/** Gives a model its first tools, and tells the listeners when they have changed. */
export class ToolList {
  readonly #registry: ToolRegistry
  readonly #listeners: Set<() => void>
  /** What was last given or announced, before any middleware and with all the room for names. */
  #known: RawJson<Tool>[] | undefined
  #cancelCheck: (() => void) | undefined
  #warned = false

  constructor(registry: ToolRegistry, listeners: Set<() => void>) {
    this.#registry = registry
    this.#listeners = listeners
  }

  /**
   * Waits a while for the servers whose tools belong in the list. `schemas` notes what came from the cache.
   * `greetingBytes` is what the model's instructions have taken of the room that they share with the list.
   */
  async give(
    request: ContextOptions,
    schemas: ShownSchemas,
    greetingBytes?: number,
  ): Promise<{ tools: RawJson<Tool>[]; lists: ToolLists }> {
    const registry = this.#registry
    const { host, settings, options } = registry
    const all = settings.waitForAll || settings.searchIsAuto || !registry.searches
    const servers = all ? undefined : host.plan.servers.filter(({ entry }) => entry.alwaysLoad).map(({ name }) => name)
    // Starting again renews the lists whose `ttlMs` has passed.
    if (all || servers?.length) host.start()
    await host.settled({ servers, timeoutMs: settings.listWaitMs, signal: request.signal })
    if (registry.hasMiddleware || registry.defers(undefined)) this.#known ??= toolList(registry, undefined, 0).tools
    const lists = await registry.list(request)
    const { tools, direct } = toolList(registry, lists, greetingBytes)
    this.#known ??= tools
    registry.noteGiven(direct, schemas)
    if (tools.length > MANY_TOOLS && !this.#warned && !registry.agent.searchesTools) {
      this.#warned = true
      options.warn?.(
        `${tools.length} tools are listed, and some clients drop those past ${MANY_TOOLS}; tool search avoids that`,
      )
    }
    return { tools, lists }
  }

  mayHaveChanged(): void {
    if (!this.#known) return
    const settleMs = Math.max(SETTLE_MS, this.#registry.size * SETTLE_MS_PER_TOOL)
    this.#cancelCheck ??= this.#registry.host.clock.after(settleMs, () => this.#check(), { background: true })
  }

  close(): void {
    this.#cancelCheck?.()
  }

  #check(): void {
    const [before, { tools: now }] = [this.#known, toolList(this.#registry, undefined, 0)]
    this.#cancelCheck = undefined
    if (now.length === before?.length && now.every(({ text }, index) => text === before[index]?.text)) return
    this.#known = now
    for (const listener of this.#listeners) listener()
  }
}
