export interface SearchableTool {
  /** The name that the gateway lists, `<server>__<tool>`. */
  name: string
  /** `mcp__<server>__<tool>`. */
  qualified: string
  server: string
  /** The server's own name for it. */
  tool: string
  title?: string | undefined
  description?: string | undefined
  inputSchema?: unknown
}

export const byName = (a: SearchableTool, b: SearchableTool) => (a.name < b.name ? -1 : Number(a.name > b.name))

/** Of each field, so that one verbose tool costs no more than a few ordinary ones. */
const MAX_FIELD_LENGTH = 4096
const MAX_ENUM_VALUES = 20

/** How much a word counts in each field, how far a long field thins it (BM25's b), and whether phrases count there. */
export const FIELDS = [
  { name: 'tool', weight: 2, thinning: 0.4, phrases: true },
  { name: 'server', weight: 2, thinning: 0.4, phrases: true },
  { name: 'summary', weight: 0.9, thinning: 0.7, phrases: true },
  { name: 'details', weight: 0.4, thinning: 0.7, phrases: false },
  { name: 'parameters', weight: 0.4, thinning: 0.7, phrases: false },
  { name: 'parameterDetails', weight: 0.3, thinning: 0.7, phrases: false },
] as const

const textOf = (value: unknown) => (typeof value === 'string' ? value.slice(0, MAX_FIELD_LENGTH) : '')
const memberOf = (value: unknown, key: string) => (value as Record<string, unknown> | null | undefined)?.[key]

/** The text of each field, in the order of `FIELDS`. A server may have sent anything, so no type is taken on trust. */
export function fieldTexts({ tool, server, title, description, inputSchema }: SearchableTool): string[] {
  const text = textOf(description).trim()
  const firstSentence = /[.。]\s|\n|$/.exec(text)?.index
  const properties = Object.entries(memberOf(inputSchema, 'properties') ?? {})
  const details = properties.flatMap(([, schema]) => {
    const values = memberOf(schema, 'enum')
    const listed: unknown[] = Array.isArray(values) ? values.slice(0, MAX_ENUM_VALUES) : []
    return [memberOf(schema, 'description'), ...listed].map(textOf)
  })
  return [
    tool,
    server,
    `${textOf(title)} ${text.slice(0, firstSentence)}`,
    text.slice(firstSentence),
    properties.map(([name]) => name).join(' '),
    details.join(' '),
  ].map(textOf)
}
