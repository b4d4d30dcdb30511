export * from '@mcpmoor/tool-schema/arguments'

export const listAt = (schema: Record<string, unknown>, keyword: string): unknown[] =>
  Array.isArray(schema[keyword]) ? schema[keyword] : []
