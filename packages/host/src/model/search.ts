import { estimateTokens } from '@mcpmoor/output-limits'
import { type RawJson, stringify } from '@mcpmoor/raw-json'
import type { Directory, ModelTool } from './directory.ts'

export interface FoundTool {
  /** The name to call it by. */
  name: string
  server: string
  tool: string
  description: string
  inputSchema: RawJson | undefined
  readOnly?: true
}

export type Search = (query: string, limit: number) => FoundTool[]

function found({ name, server, tool, definition, readOnly }: ModelTool): FoundTool {
  const { description = '' } = definition.value
  return { name, server, tool, description, inputSchema: definition.get('inputSchema'), ...(readOnly && { readOnly }) }
}

export async function searchOver(directory: Directory): Promise<Search> {
  const { createIndex } = await import('@mcpmoor/tool-search')
  const index = createIndex(
    directory.tools.map((entry) => {
      const { name, qualified, server, tool, definition } = entry
      const { title, description, inputSchema } = definition.value
      return { name, qualified, server, tool, title, description, inputSchema, entry }
    }),
  )
  return (query, limit) => index.search(query, limit).map(({ entry }) => found(entry))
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
