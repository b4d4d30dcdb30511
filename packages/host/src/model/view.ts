import type { Tool } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import type { Host, WaitOptions } from '../api.ts'
import { ignore } from '../waiting.ts'
import { problems } from './briefing.ts'
import { Conversation } from './conversation.ts'
import type { FoundTool } from './search.ts'
import type { ModelOptions } from './settings.ts'
import { Shared } from './shared.ts'
import { toolList } from './tool-list.ts'

/** The most that the first list waits for a server. */
const START_WAIT_MS = 5000
/** Changes that come together, as when many servers connect, are announced once. */
const SETTLE_MS = 20
/** Looking for a change takes time in step with the tools, and so the wait grows with them. */
const SETTLE_MS_PER_TOOL = 0.1
/** Several clients refuse or drop tools past about this many. */
const MANY_TOOLS = 80

/** A host as a model should meet it: few tools at the start, schemas that its API takes, and results that fit. */
export interface ModelView {
  /** The tools to give the model. It waits up to 5 s for the servers whose tools belong in this list. */
  tools(options?: WaitOptions): Promise<RawJson<Tool>[]>
  search(query: string, limit: number, options?: WaitOptions): Promise<FoundTool[]>
  /** The input schema of a tool that is known at this moment. */
  inputSchema(name: string): RawJson | undefined
  /** Why tools may be missing: a line for each server that is not there, and for each tool that is left out. */
  problems(): string[]
  /**
   * `anonymous` says that several clients may share the conversation. Ids, which cannot be guessed, then keep their
   * saved results and tasks apart, so tasks are not listed.
   */
  conversation(options?: { anonymous?: boolean }): Conversation
  /** Calls `listener` when `tools()` would no longer give what it gave. Returns a function that removes it. */
  onChange(listener: () => void): () => void
  /** Stops following the host, which stays open. */
  close(): void
}

/** Starts the host's servers in the background, and gives the view of them. */
export function createModelView(host: Host, options: ModelOptions = {}): ModelView {
  const shared = new Shared(host, options)
  const listeners = new Set<() => void>()
  let given: RawJson<Tool>[] | undefined
  let cancelCheck: (() => void) | undefined
  let warned = false

  function check(): void {
    cancelCheck = undefined
    const now = toolList(shared)
    if (now.length === given?.length && now.every(({ text }, index) => text === given?.[index]?.text)) return
    given = now
    for (const listener of listeners) listener()
  }

  const unsubscribe = host.on((event) => {
    if (!shared.observe(event) || !given) return
    const settleMs = Math.max(SETTLE_MS, shared.size * SETTLE_MS_PER_TOOL)
    cancelCheck ??= host.clock.after(settleMs, check, { background: true })
  })
  host.start()
  // What an earlier run saved has to expire even if this one saves nothing.
  shared.results.sweep().catch(ignore)

  return {
    async tools({ signal } = {}) {
      const { search = '', waitForAll } = shared.settings
      const all = waitForAll || !shared.defers || search.startsWith('auto')
      const servers = all
        ? undefined
        : host.plan.servers.filter(({ entry }) => entry.alwaysLoad).map(({ name }) => name)
      await host.settled({ servers, timeoutMs: START_WAIT_MS, signal })
      const tools = toolList(shared)
      given ??= tools
      if (tools.length > MANY_TOOLS && !warned) {
        warned = true
        options.warn?.(
          `${tools.length} tools are listed, and some clients drop those past ${MANY_TOOLS}; tool search avoids that`,
        )
      }
      return tools
    },
    search: (query, limit, { signal } = {}) => shared.find(query, limit, signal),
    inputSchema: (name) => shared.tool(name)?.definition.get('inputSchema'),
    problems: () => problems(host.statuses(), shared.directory.leftOut),
    conversation: ({ anonymous = false } = {}) => new Conversation(shared, anonymous),
    onChange(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    close() {
      unsubscribe()
      cancelCheck?.()
      shared.results.close()
    },
  }
}
