import type { Tool } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import { adaptTool } from '@mcpmoor/tool-schema'
import type { ContextOptions } from '../api.ts'
import type { CachedSchemas } from '../cached-schemas.ts'
import { serverNames } from './instructions.ts'
import { RESULT_TOOLS, SCRIPT_TOOL, searchTools, TASK_TOOL, WAIT_TOOL } from './meta-tools.ts'
import type { ToolLists, ToolRegistry } from './registry.ts'

/** The most that the first list waits for a server. */
const START_WAIT_MS = 5000
/** Changes that come together, as when many servers connect, are announced once. */
const SETTLE_MS = 20
/** Looking for a change takes time in step with the tools, and so the wait grows with them. */
const SETTLE_MS_PER_TOOL = 0.1
/** Several clients refuse or drop tools past about this many. */
const MANY_TOOLS = 80

/** The tools that a model starts with, as things stand. `direct` are the servers' own among them. */
function toolList(registry: ToolRegistry, lists: ToolLists) {
  const { host, options, settings } = registry
  const defers = registry.defers(lists)
  const { profile = 'claude' } = options
  const statuses = host.statuses()
  const missing = statuses.some(
    ({ state, toolCount }) => ['idle', 'connecting'].includes(state.status) && toolCount === undefined,
  )
  const own = [
    ...(defers ? [...searchTools(serverNames(statuses), profile !== 'claude'), SCRIPT_TOOL] : []),
    ...RESULT_TOOLS,
    ...(settings.backgroundMs ? [TASK_TOOL] : []),
    ...(!defers && missing ? [WAIT_TOOL] : []),
  ].flatMap((tool) => {
    const adapted = adaptTool(RawJson.from<Tool>(tool), { profile, maxDescriptionLength: Infinity })
    return adapted.ok ? [adapted.definition] : []
  })
  const direct = registry.directory(lists).tools.filter(({ alwaysLoad }) => alwaysLoad || !defers)
  const theirs = direct.map(({ name, definition }) => definition.with({ name }))
  return { direct, tools: defers ? [...own, ...theirs] : [...theirs, ...own] }
}

/** Gives a model its first tools, and tells when they have changed. */
export class ToolList {
  readonly listeners = new Set<() => void>()
  readonly #registry: ToolRegistry
  /** What was last given or announced, before any middleware. */
  #known: RawJson<Tool>[] | undefined
  #cancelCheck: (() => void) | undefined
  #warned = false

  constructor(registry: ToolRegistry) {
    this.#registry = registry
  }

  /** Waits a while for the servers whose tools belong in the list. `schemas` notes what came from the cache. */
  async give(request: ContextOptions, schemas: CachedSchemas): Promise<{ tools: RawJson<Tool>[]; lists: ToolLists }> {
    const registry = this.#registry
    const { host, settings, options } = registry
    const all = settings.waitForAll || settings.searchIsAuto || !registry.searches
    const servers = all ? undefined : host.plan.servers.filter(({ entry }) => entry.alwaysLoad).map(({ name }) => name)
    await host.settled({ servers, timeoutMs: START_WAIT_MS, signal: request.signal })
    if (registry.hasMiddleware) this.#known ??= toolList(registry, undefined).tools
    const lists = await registry.list(request)
    const { tools, direct } = toolList(registry, lists)
    this.#known ??= tools
    registry.noteGiven(direct, schemas)
    if (tools.length > MANY_TOOLS && !this.#warned) {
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
    const [before, { tools: now }] = [this.#known, toolList(this.#registry, undefined)]
    this.#cancelCheck = undefined
    if (now.length === before?.length && now.every(({ text }, index) => text === before[index]?.text)) return
    this.#known = now
    for (const listener of this.listeners) listener()
  }
}
