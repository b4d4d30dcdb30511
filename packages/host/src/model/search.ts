import type { RawJson } from '@mcpmoor/raw-json'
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
