import * as z from 'zod/mini'
import { type Fields, GRANTS, HTTPS, type Kind, MAX_PORT, REMOTE_FIELDS, STDIO_FIELDS } from './entry-fields.ts'
import { RESERVED_NAMES } from './names.ts'

/** What an editor shows for each field. */
const DESCRIPTIONS: Record<string, string> = {
  mcpServers: 'MCP servers, by name.',
  type: 'The transport. "stdio" is the default, and "streamable-http" means "http".',
  command: 'The program to run. No shell splits it.',
  args: "The program's arguments.",
  env: 'Variables to add to the environment of the program.',
  cwd: 'The folder to run in.',
  envFile: 'A .env file with more variables.',
  inheritEnv: 'false passes on only the basic variables, such as PATH and HOME.',
  url: "The server's address. An empty one means that it is not configured yet.",
  headers: 'HTTP headers to send. Write a secret as ${VAR}.',
  headersHelper: 'A shell command that prints more headers as a JSON object.',
  timeout: 'The wall-clock limit of a call, in milliseconds. It is ignored under 1000.',
  alwaysLoad: 'Lists the tools of this server up front, rather than behind tool search.',
  disabled: 'Keeps the server from starting.',
  includeTools: 'Only tools that match one of these patterns (* and ?) exist.',
  excludeTools: 'Tools that match one of these patterns (* and ?) are hidden and cannot be called.',
  oauth: 'How to sign in, where discovery is not enough.',
  clientId: 'A client that you registered with the provider.',
  callbackPort: 'The port of the redirect address.',
  callbackHost: 'The host of the redirect address, for a provider that refuses localhost.',
  authServerMetadataUrl: "The address of the authorization server's metadata.",
  scopes: 'The scopes to ask for, with spaces between them.',
  resource: 'The resource indicator to send, or false for none.',
  issuer: "The issuer that the provider's metadata is expected to name.",
  authorizeParams: 'More parameters for the authorization request.',
  clientMetadataUrl: 'The address of a client ID metadata document.',
  grant: '"client_credentials" signs in with no person.',
  privateKeyFile: 'A PEM or JWK file, for private_key_jwt.',
}

const KINDS: Record<Kind, () => z.ZodMiniType> = {
  text: z.string,
  words: z.string,
  program: () => z.string().check(z.regex(/\S/)),
  httpsUrl: () => z.string().check(z.regex(HTTPS)),
  textOrFalse: () => z.union([z.string(), z.literal(false)]),
  grant: () => z.enum(GRANTS),
  flag: z.boolean,
  milliseconds: () => z.number().check(z.gte(0)),
  port: () => z.int().check(z.gte(1), z.lte(MAX_PORT)),
  list: () => z.array(z.string()),
  table: () => z.record(z.string(), z.string()),
}

function shapeOf(fields: Fields, required?: string): Record<string, z.ZodMiniType> {
  const shape = Object.entries(fields).map(([name, kind]) => {
    const schema = typeof kind === 'string' ? KINDS[kind]() : z.looseObject(shapeOf(kind))
    return [name, name === required ? schema : z.optional(schema)] as const
  })
  return Object.fromEntries(shape)
}

/** The zod schema of one entry as it is written. */
export const entrySchema: z.ZodMiniType = z.union([
  z.looseObject({ type: z.optional(z.literal('stdio')), ...shapeOf(STDIO_FIELDS, 'command') }),
  z.looseObject({ type: z.enum(['http', 'streamable-http', 'sse', 'ws']), ...shapeOf(REMOTE_FIELDS, 'url') }),
])

/** The JSON Schema of `.mcp.json`, in draft 7, which editors know best. The package ships it as `mcp.schema.json`. */
export function mcpJsonSchema(): Record<string, unknown> {
  const file = z.looseObject({ mcpServers: z.optional(z.record(z.string(), entrySchema)) })
  const schema = z.toJSONSchema(file, {
    target: 'draft-7',
    override({ jsonSchema: { properties = {} } }) {
      for (const [name, property] of Object.entries(properties)) {
        const rule = name === 'mcpServers' && { propertyNames: { not: { enum: RESERVED_NAMES } } }
        if (typeof property === 'object') Object.assign(property, { description: DESCRIPTIONS[name] }, rule)
      }
    },
  })
  return { ...schema, title: '.mcp.json' }
}
