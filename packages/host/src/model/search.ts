import { estimateTokens } from '@mcpmoor/output-limits'
import { type RawJson, stringify } from '@mcpmoor/raw-json'
import type { ModelTool } from './directory.ts'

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

/** The hits that fit in `room` tokens, and the names of the others. The best always stays, so any tool can be fetched. */
export function fitting(hits: FoundTool[], room: number): { tools: FoundTool[]; omitted: string[] } {
  const tools: FoundTool[] = []
  const omitted: string[] = []
  for (const hit of hits) {
    const tokens = estimateTokens(stringify(hit))
    if (tokens > room && tools.length > 0) omitted.push(hit.name)
    else {
      tools.push(hit)
      room -= tokens
    }
  }
  return { tools, omitted }
}
