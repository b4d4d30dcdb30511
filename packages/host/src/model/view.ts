import type { Tool } from '@mcpmoor/protocol'
import { ignore } from '@mcpmoor/protocol/internal'
import type { RawJson } from '@mcpmoor/raw-json'
import type { ContextOptions, Host } from '../api.ts'
import { AgentViews } from './agent-views.ts'
import type { ConversationOptions } from './conversation-state.ts'
import { Conversation } from './conversation.ts'
import type { ModelTool } from './directory.ts'
import { problems } from './instructions.ts'
import { found, type FoundTool } from './search.ts'
import type { ModelOptions } from './settings.ts'

/** A host as a model should meet it: few tools at the start, schemas that its API takes, and results that fit. */
export interface ModelView {
  /** The tools to give the model. It waits up to 5 s for the servers whose tools belong in this list. */
  tools(options?: ContextOptions): Promise<RawJson<Tool>[]>
  search(query: string, limit: number, options?: ContextOptions): Promise<FoundTool[]>
  /** A tool that is known at this moment, by any name that a model can call it by. Middleware has not seen it. */
  tool(name: string, options?: ContextOptions): ModelTool | undefined
  /** Why tools may be missing: a line for each server that is not there, and for each tool that is left out. */
  problems(): string[]
  conversation(options?: ConversationOptions): Conversation
  /** Calls `listener` when `tools()` would no longer give what it gave. Returns a function that removes it. */
  onChange(listener: () => void): () => void
  /** Stops following the host, which stays open. */
  close(): void
}

const SWEEP_MS = 60 * 60_000
/** By the folders of a plan, which its users' plans share. */
const sweptAt = new WeakMap<object, number>()

/** A sweep looks at every user's results, so not every new user sets one off. */
function isSweepDue({ plan, clock }: Host): boolean {
  if (plan.user === undefined) return true
  if (clock.now() - (sweptAt.get(plan.folders) ?? -Infinity) < SWEEP_MS) return false
  sweptAt.set(plan.folders, clock.now())
  return true
}

/** Starts the host's servers in the background, and gives the view of them. */
export function createModelView(host: Host, options: ModelOptions = {}): ModelView {
  const views = new AgentViews(host, options)
  const { registry } = views.usual
  const unsubscribe = host.on((event) => views.observe(event), { calls: false })
  host.start()
  // What an earlier run saved has to expire even if this one saves nothing.
  if (isSweepDue(host)) registry.results.sweep().catch(ignore)

  return {
    async tools(request = {}) {
      const { registry, list } = views.for(request.client)
      return (await list.give(request, registry.shownSchemas)).tools
    },
    async search(query, limit, request = {}) {
      const { registry, search } = views.for(request.client)
      return (await search.find(query, limit, request, registry.shownSchemas)).hits.map(found)
    },
    tool: (name, request) => views.for(request?.client).registry.tool(name, undefined),
    problems: () => problems(host.statuses(), registry.directory(undefined).leftOut, host.options.describeRemedy),
    conversation: (own = {}) => new Conversation(views, own),
    onChange(listener) {
      views.listeners.add(listener)
      return () => views.listeners.delete(listener)
    },
    close() {
      unsubscribe()
      views.close()
      if (!host.options.stores?.results) registry.results.close()
    },
  }
}
