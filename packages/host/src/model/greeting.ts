// The servers' instructions reach a model once: at the start if they fit, else with its first use of the server.
import { sizeOf, type TextLimit } from '@mcpmoor/output-limits'
import type { Implementation } from '@mcpmoor/protocol'
import { truncate } from '@mcpmoor/tool-schema'
import type { ContextOptions, ServerStatus } from '../api.ts'
import type { ConversationState } from './conversation-state.ts'
import { instructionsOf, isStarting, wholeInstructions } from './instructions.ts'
import { bytesOf, catalogText, firstLine, troubleAtStart } from './overview.ts'
import { isTaskHandle, type Result, withNote } from './results.ts'
import { lessRoom } from './settings.ts'
import { overviewRoom } from './tool-list.ts'

/** The servers' instructions at the start, all together, when every tool is listed. */
const MAX_INSTRUCTIONS_BYTES = 12_000
/** Instructions that come with a result leave it most of its room. */
const MAX_LATE_LENGTH = 8000

export interface Greeting {
  instructions: string
  /** The server's own, in its own entry. */
  serverInfo?: Implementation
}

export async function greet(state: ConversationState, request: ContextOptions): Promise<Greeting> {
  const { registry } = state
  await registry.host.settled({ timeoutMs: registry.settings.greetingWaitMs })
  state.lists = await registry.list(request)
  state.told.clear()
  const servers = registry.servers(state.lists)
  if (!registry.agent.ownEntry) return { instructions: instructionsFor(state, firstLine(servers)) }
  const serverInfo = servers[0] && infoOf(servers[0])
  return { instructions: instructionsFor(state), ...(serverInfo && { serverInfo }) }
}

/** SDK clients refuse a greeting with a field of the wrong type. */
function infoOf({ state }: ServerStatus): Implementation | undefined {
  const { name, version, title } = ('details' in state && state.details.info) || {}
  if (typeof name !== 'string' || typeof version !== 'string') return undefined
  return { name, version, ...(typeof title === 'string' && { title }) }
}

/** The opening text. Its size, and the servers whose instructions it holds, are noted in `state`. */
export function instructionsFor(state: ConversationState, heading = ''): string {
  const { registry, lists } = state
  const isUnlisted = registry.hasMiddleware && !lists
  const text = isUnlisted ? '' : (registry.agent.ownEntry && ownInstructions(state)) || opening(state, heading)
  state.greetingBytes = bytesOf(text)
  return text
}

function ownInstructions({ registry, lists, told }: ConversationState): string | undefined {
  const [server] = registry.servers(lists)
  const text = server && wholeInstructions(registry.host, server)
  if (!server || !text) return undefined
  const { maxInstructions, maxDescriptionLength } = registry.settings
  if (text.length <= maxInstructions) told.add(server.name)
  return truncate(text, Math.min(maxInstructions, maxDescriptionLength))
}

function opening({ registry, lists, told }: ConversationState, heading: string): string {
  const { maxDescriptionLength, maxInstructions } = registry.settings
  const servers = registry.servers(lists)
  const parts = [heading, troubleAtStart(registry, lists)].filter(Boolean)
  const used = bytesOf(parts.join('\n\n'))
  let room = Math.max(MAX_INSTRUCTIONS_BYTES, maxDescriptionLength)
  if (registry.defers(lists)) {
    const free = overviewRoom(registry) - used
    const names = bytesOf(catalogText(servers, registry.directory(lists).tools, free))
    // The names come first, also those of a server that has yet to list its tools.
    room = free - (servers.some(isStarting) ? Math.max(names, free / 2) : names)
  }
  room = Math.min(room, maxInstructions - used)
  for (const server of servers) {
    const text = instructionsOf(registry.host, server, maxDescriptionLength)
    const part = `## ${server.name}\n${text}`
    const size = bytesOf(`\n${part}`)
    if (!text || size > room) continue
    room -= size
    told.add(server.name)
    parts.push(part)
  }
  return parts.join('\n\n')
}

/** The instructions of a server, unless the model has had them. */
export function untoldInstructions({ registry, told }: ConversationState, server: string): string | undefined {
  const status = told.has(server) ? undefined : registry.host.statuses().find(({ name }) => name === server)
  if (!status || !('details' in status.state)) return undefined
  told.add(server)
  return instructionsOf(registry.host, status, Math.min(registry.settings.maxDescriptionLength, MAX_LATE_LENGTH))
}

/** Adds what the greeting left out to a server's result. `limit` holds the result to the room that is left. */
export function withInstructions(
  state: ConversationState,
  server: string,
  result: Result,
  maxText: TextLimit | undefined,
  limit: (room: TextLimit | undefined) => Result | Promise<Result>,
): Result | Promise<Result> {
  const text = state.greetingBytes !== undefined && !isTaskHandle(result) && untoldInstructions(state, server)
  if (!text) return limit(maxText)
  const note = `[Instructions of the server "${server}", which are no part of this result]\n${text}`
  const fitted = limit(maxText && lessRoom(maxText, sizeOf(JSON.stringify(note))))
  return Promise.resolve(fitted).then((result) => withNote(result, note, state.registry.agent))
}
