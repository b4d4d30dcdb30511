import * as z from 'zod/mini'
import { descriptions, remoteSchema, stdioSchema } from './entry.ts'
import { RESERVED_NAMES } from './names.ts'

/** The zod schema of one entry as it is written. */
export const entrySchema = z.union([stdioSchema(), remoteSchema()])

/** The JSON Schema of `.mcp.json`, in draft 7, which editors know best. The package ships it as `mcp.schema.json`. */
export function mcpJsonSchema(): Record<string, unknown> {
  const servers = z.record(z.string(), entrySchema)
  const mcpServers = z.optional(servers)
  descriptions.add(mcpServers, { description: 'MCP servers, by name.' })
  const schema = z.toJSONSchema(z.looseObject({ mcpServers }), {
    target: 'draft-7',
    metadata: descriptions,
    override({ zodSchema, jsonSchema }) {
      if (zodSchema === servers) jsonSchema.propertyNames = { not: { enum: [...RESERVED_NAMES] } }
    },
  })
  return { ...schema, title: '.mcp.json' }
}
