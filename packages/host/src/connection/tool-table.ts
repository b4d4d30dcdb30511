import type { MirroredParameter, Tool } from '@mcpmoor/protocol'
import { mirroredParameters } from '@mcpmoor/protocol/internal'
import { isObject, type RawJson } from '@mcpmoor/raw-json'
import type { ToolAccess } from '@mcpmoor/scopes'
import type { Listed } from '../api.ts'

export interface ToolRow {
  listed: Listed<Tool>
  /** Why a person must say yes to each call. */
  confirmation: string | undefined
  mirrored: MirroredParameter[]
  /** The server runs it only as a task. */
  taskOnly: boolean
}

/** The tools that may be listed and called, with all that a call has to know worked out once. */
export interface ToolTable {
  rows: Map<string, ToolRow>
  listed: Listed<Tool>[]
  /** Tools that the protocol forbids us to offer, with the reason. */
  invalid: [name: string, reason: string][]
}

export function confirmationFor({ _meta }: Tool, access: ToolAccess): string | undefined {
  if (_meta?.['anthropic/requiresUserInteraction'] === true) return 'the server wants a person to approve each call'
  return access === 'ask' ? 'a permission rule says to ask first' : undefined
}

export function toolTable(
  server: string,
  tools: RawJson<Tool>[],
  accessOf: (tool: string) => ToolAccess,
  mirrorsHeaders: boolean,
): ToolTable {
  const table: ToolTable = { rows: new Map(), listed: [], invalid: [] }
  for (const definition of tools) {
    const { name, execution } = definition.value
    const access = accessOf(name)
    if (access === 'hidden' || access === 'deny') continue
    const mirrored = mirrorsHeaders ? mirroredParameters(definition.get('inputSchema')) : []
    if ('invalid' in mirrored) {
      table.invalid.push([name, mirrored.invalid])
      continue
    }
    const listed = { server, definition }
    const taskOnly = isObject(execution) && execution.taskSupport === 'required'
    table.listed.push(listed)
    table.rows.set(name, { listed, mirrored, taskOnly, confirmation: confirmationFor(definition.value, access) })
  }
  return table
}
