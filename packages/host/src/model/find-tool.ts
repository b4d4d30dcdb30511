import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import { ignore, within } from '@mcpmoor/protocol/internal'
import { qualifiedName } from '@mcpmoor/tool-schema'
import { contextOf, type ContextOptions, type ServerStatus } from '../api.ts'
import { unavailableError } from '../connection/failure.ts'
import { heldError } from '../lock/held.ts'
import { refusal } from '@mcpmoor/scopes'
import type { ModelTool } from './directory.ts'
import type { ToolLists, ToolRegistry } from './registry.ts'
import { FIRST_ATTEMPT_MS, serversNamedIn } from './search.ts'

const RELIST_WAIT_MS = 5000

/** A name that leads to no tool: what it most likely meant, and the error for it. */
export interface Unresolved {
  server: string
  tool: string
  error: McpmoorError
}

function heldTool(servers: ServerStatus[], wanted: string): McpmoorError | undefined {
  for (const { name: server, held = [] } of servers) {
    const isWanted = (name: string) =>
      name === wanted || [wanted, `mcp__${wanted}`].includes(qualifiedName(server, name))
    const found = held.find(({ kind, name }) => kind === 'tools' && isWanted(name))
    if (found) return heldError(server, found)
  }
  return undefined
}

/** Finds a tool that the directory lacks: its server may not be up yet, or its list may be old. Or says why not. */
export async function findTool(
  registry: ToolRegistry,
  name: string,
  options: ContextOptions,
): Promise<{ found: ModelTool | Unresolved; lists: ToolLists }> {
  const { host } = registry
  const request = contextOf(options)
  const { signal } = request
  const isMeta = registry.metaTool(name) !== undefined
  // The name only tells which servers are worth waiting for. The tool itself is still looked up by its whole name.
  const likely = isMeta ? [] : serversNamedIn(name, host.statuses())
  const servers = likely.length > 0 || isMeta ? likely.map(({ name }) => name) : undefined
  await host.settled({ servers, timeoutMs: FIRST_ATTEMPT_MS, signal })
  let lists = await registry.list(request)

  let trouble: McpmoorError | undefined
  for (const { name: server, planned } of likely) {
    if (registry.tool(name, lists)) break
    const { state } = host.status(server)
    let problem: McpmoorError | undefined
    if ('reason' in state) problem = refusal(server, planned, [])
    else if (state.status === 'connected') {
      // The server may have announced the tool a moment ago, or may announce nothing.
      await within(host.tools(server, { ...request, age: 'fresh' }).catch(ignore), host.clock, RELIST_WAIT_MS, signal)
    } else if (state.status === 'connecting') {
      problem = new McpmoorError('connection-failed', `"${server}" is still connecting`, { server })
    } else {
      const now = (await host.connect(server, { signal })).state
      if ('error' in now) problem = unavailableError(server, now.error)
    }
    lists = await registry.list(request, lists)
    if (problem && !lists?.get(server)?.hidden) trouble = problem
  }

  const { byName, leftOut, tools } = registry.directory(lists)
  const found = byName.get(name)
  if (found) return { found, lists }
  const unknown = (message: string, hint?: string) => new McpmoorError('unknown-tool', message, { hint })
  const reason = leftOut.find((tool) => name === tool.name || name === `mcp__${tool.name}`)?.reason
  if (isMeta) trouble = unknown(`${name} is no server's tool`, 'call it directly')
  else if (reason) trouble = unknown(`the tool ${name} is left out because ${reason}`)
  else trouble ??= heldTool(registry.servers(lists), name)
  const names = () => tools.map((tool) => tool.name)
  const error =
    trouble ??
    unknown(
      `no tool is named "${name.slice(0, 200)}"`,
      didYouMean(name, names()) ?? (registry.defers(lists) ? 'find one with search_tools' : undefined),
    )
  const server = likely.at(-1)?.name ?? ''
  const prefix = [qualifiedName(server, ''), qualifiedName(server, '').slice('mcp__'.length)].find(
    (text) => server && name.startsWith(text),
  )
  return { found: { server, tool: name.slice(prefix?.length ?? 0), error }, lists }
}
