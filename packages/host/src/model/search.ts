import { estimateTokens } from '@mcpmoor/output-limits'
import { ignore, within } from '@mcpmoor/protocol/internal'
import { type RawJson, stringify } from '@mcpmoor/raw-json'
import { qualifiedName } from '@mcpmoor/tool-schema'
import { contextOf, type ContextOptions, type ServerStatus } from '../api.ts'
import type { ShownSchemas } from '../shown-schemas.ts'
import type { ModelTool } from './directory.ts'
import type { ToolLists, ToolRegistry } from './registry.ts'

/** How long a search or a call waits for a server that is on its first attempt. */
export const FIRST_ATTEMPT_MS = 10_000
/** Searches that miss ask a connected server for its tools at most this often. */
const RELIST_MS = 2000
const MAX_QUERY_LENGTH = 2000
const SELECT = /^\s*select:/i

export interface FoundTool {
  /** The name to call it by. */
  name: string
  server: string
  tool: string
  description: string
  inputSchema: RawJson | undefined
  readOnly?: true
}

export function found({ name, server, tool, description = '', definition, readOnly }: ModelTool): FoundTool {
  return { name, server, tool, description, inputSchema: definition.get('inputSchema'), ...(readOnly && { readOnly }) }
}

/** The hits that fit in both rooms, and the names of the others. The best always stays, so any tool can be fetched. */
export function fitting(hits: FoundTool[], tokens: number, bytes: number): { tools: FoundTool[]; omitted: string[] } {
  const tools: FoundTool[] = []
  const omitted: string[] = []
  for (const hit of hits) {
    const text = stringify(hit)
    const [tokensLeft, bytesLeft] = [tokens - estimateTokens(text), bytes - Buffer.byteLength(text)]
    if ((tokensLeft < 0 || bytesLeft < 0) && tools.length > 0) omitted.push(hit.name)
    else {
      tools.push(hit)
      ;[tokens, bytes] = [tokensLeft, bytesLeft]
    }
  }
  return { tools, omitted }
}

/** The servers with whose prefix a tool's name begins. */
export const serversNamedIn = (name: string, statuses: ServerStatus[]): ServerStatus[] =>
  statuses.filter((status) => {
    const prefix = qualifiedName(status.name, '')
    return statuses.length === 1 || name.startsWith(prefix) || `mcp__${name}`.startsWith(prefix)
  })

/** The words of a query that are spelt as the names of tools are, and that no hit has. */
function unknownNames(query: string, hits: ModelTool[]): string[] {
  const words =
    query
      .slice(0, MAX_QUERY_LENGTH)
      .replace(SELECT, '')
      .match(/[\w.-]+/g) ?? []
  const spelling = words.length === 1 ? /\w[_.-]\w|[a-z][A-Z]/ : /[a-z\d]_+[a-z\d]/i
  const isFound = (word: string) =>
    hits.some(({ name, qualified, tool, server }) => [name, qualified, tool, server].includes(word))
  return words.filter((word) => spelling.test(word) && !isFound(word))
}

/** Searches the tools, and renews the lists that may hold what it misses. */
export class ToolSearch {
  readonly #registry: ToolRegistry
  readonly #askedAt = new Map<string, number>()

  constructor(registry: ToolRegistry) {
    this.#registry = registry
  }

  /** Waits for the servers that are on their first attempt, and lists the tools. */
  async ready(request: ContextOptions): Promise<ToolLists> {
    const { host } = this.#registry
    host.start()
    await host.settled({ timeoutMs: FIRST_ATTEMPT_MS, signal: request.signal })
    return this.#registry.list(request)
  }

  /** `schemas` notes the hits that came from the cache. `more` is how many of the next candidates to give too. */
  async find(
    query: string,
    limit: number,
    request: ContextOptions,
    schemas: ShownSchemas,
    { server, more = 0, offset = 0 }: { server?: string | undefined; more?: number; offset?: number } = {},
  ) {
    const registry = this.#registry
    const { host } = registry
    const { signal } = request
    // A selection gives all that it names, and nothing beside.
    const extra = SELECT.test(query) ? 0 : more
    const search = (lists: ToolLists) => {
      const ranked = registry.search(query, offset + limit + extra, lists, server)
      return extra > 0 ? { hits: ranked.slice(offset, offset + limit), ranked } : { hits: ranked.slice(offset), ranked }
    }
    let lists = await this.ready(request)
    let { hits, ranked } = search(lists)
    const names = unknownNames(query, hits)
    const doubted = hits.length === 0 || names.length > 0 ? this.#doubted(names) : []
    if (doubted.length > 0) {
      const renewals = doubted.map((name) =>
        host.tools(name, { ...contextOf(request), signal: undefined, age: 'fresh' }).catch(ignore),
      )
      await within(Promise.all(renewals), host.clock, FIRST_ATTEMPT_MS, signal)
      lists = await registry.list(request, lists)
      ;({ hits, ranked } = search(lists))
    }
    registry.noteGiven(hits, schemas)
    const passed = offset + hits.length
    return { hits, more: this.#candidates(ranked, passed + extra, lists).slice(passed), lists }
  }

  /** When few tools match, the other tools of their servers are the likeliest to do the job in other words. */
  #candidates(ranked: ModelTool[], count: number, lists: ToolLists): ModelTool[] {
    if (ranked.length >= count) return ranked
    const servers = [...new Set(ranked.map(({ server }) => server))]
    const { tools } = this.#registry.directory(lists)
    const siblings = servers.flatMap((server) => tools.filter((tool) => tool.server === server))
    return [...new Set([...ranked, ...siblings])].slice(0, count)
  }

  /** The servers that may have one of these tools, or with none named any tool, without our knowing. */
  #doubted(names: string[]): string[] {
    const { host } = this.#registry
    const statuses = host.statuses()
    const named = names.map((name) => serversNamedIn(name, statuses))
    const now = host.clock.now()
    const isDoubted = ({ name, state, toolCount }: ServerStatus) => {
      if (state.status !== 'connected') return state.status === 'cached'
      const announces = state.details.capabilities.tools?.listChanged && toolCount
      return !announces && now - (this.#askedAt.get(name) ?? -Infinity) >= RELIST_MS && this.#askedAt.set(name, now)
    }
    const likely = names.length > 0 && named.every(({ length }) => length > 0) ? [...new Set(named.flat())] : statuses
    return likely.filter(isDoubted).map(({ name }) => name)
  }
}
