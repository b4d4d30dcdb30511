// What a model is told at the start of which servers and tools there are, in a room that does not grow with them.
import type { ServerStatus } from '../api.ts'
import type { ModelTool } from './directory.ts'
import { mayStart, problems } from './instructions.ts'
import type { ToolLists, ToolRegistry } from './registry.ts'

/** With search on, the greeting and the tool list together stay under 6,000 bytes. The rest is the protocol's own. */
export const START_BYTES = 5450
/** Codex shows a model only the first 250 characters of the instructions. */
const FIRST_LINE_BYTES = 250
const PROBLEM_BYTES = 1000

/** Its size in a message. */
export const bytesOf = (text: string): number => Buffer.byteLength(JSON.stringify(text))

/** As many of the servers' names as fit, and the number of the others. */
export function serverNames(servers: ServerStatus[], room: number): string {
  const names = servers.filter(mayStart).map(({ name }) => name)
  let used = bytesOf(` and ${names.length} more`)
  const shown = names.filter((name) => (used += bytesOf(name)) <= room)
  const rest = names.length - shown.length
  return shown.join(', ') + (rest > 0 ? ` and ${rest} more` : '')
}

export function firstLine(servers: ServerStatus[]): string {
  const start = 'Tools of these MCP servers: '
  return servers.some(mayStart) ? start + serverNames(servers, FIRST_LINE_BYTES - start.length) : ''
}

/** Why tools are missing at the start. A server that is still connecting is no trouble yet. */
export function troubleAtStart(registry: ToolRegistry, lists: ToolLists): string {
  const settled = registry.servers(lists).filter(({ state }) => state.status !== 'connecting')
  const { leftOut } = registry.directory(lists)
  const lines = problems(settled, leftOut, registry.host.options.describeRemedy, PROBLEM_BYTES)
  return lines.length > 0 ? `Unavailable at start:\n${lines.map((line) => `- ${line}`).join('\n')}` : ''
}

/** For the description of `search_tools`: the names of all tools if they fit in `room` bytes, else those of the servers. */
export function catalogText(statuses: ServerStatus[], tools: ModelTool[], room: number): string {
  const names = statuses.filter(mayStart).map(({ name }) => name)
  if (names.length === 0) return 'There are no servers.'
  // No name and its comma take less than three bytes.
  if (tools.length * 3 <= room) {
    const byServer = new Map(names.map((name) => [name, [] as string[]]))
    for (const { server, tool, alwaysLoad } of tools) if (!alwaysLoad) byServer.get(server)?.push(tool)
    const parts = [...byServer].map(([server, own]) => (own.length > 0 ? `${server} (${own.join(', ')})` : server))
    const text = `Servers: ${parts.join(', ')}`
    if (bytesOf(text) <= room) return text
  }
  const text = `Servers: ${names.join(', ')}`
  return bytesOf(text) <= room ? text : `There are ${names.length} servers.`
}
