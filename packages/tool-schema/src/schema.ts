import { isObject, type RawJson } from '@mcpmoor/raw-json'

/** A schema in object form. Nothing about its keywords has been checked. */
export type Schema = Record<string, unknown>

/** Keywords that hold one schema. Before 2020-12, `items` may hold a list. */
export const SINGLE_KEYWORDS = new Set([
  ...['items', 'additionalItems', 'unevaluatedItems', 'contains', 'not', 'if', 'then', 'else', 'contentSchema'],
  ...['additionalProperties', 'unevaluatedProperties', 'propertyNames'],
])
export const LIST_KEYWORDS = new Set(['allOf', 'anyOf', 'oneOf', 'prefixItems'])
export const MAP_KEYWORDS = new Set([
  ...['properties', 'patternProperties', 'dependentSchemas', 'dependencies'],
  ...['$defs', 'definitions'],
])

/** Keywords that describe a value and never reject one. */
export const ANNOTATIONS = new Set([
  ...['title', 'description', 'default', 'examples'],
  ...['deprecated', 'readOnly', 'writeOnly', '$comment'],
])

export const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'] as const

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
export const entriesOf = (value: unknown): [string, unknown][] => (isObject(value) ? Object.entries(value) : [])
export const requiredOf = (schema: Schema): string[] => listOf(schema.required).filter((n) => typeof n === 'string')

/** A member that `value` itself has: a property may be called `constructor`. */
export function own(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? (value as Schema)[key] : undefined
}

export function without(schema: Schema, keywords: readonly string[]): Schema {
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => !keywords.includes(keyword)))
}

/**
 * Applies `change` to every schema in `schema`, innermost first. What did not change is the same object. Given the
 * `path` of the whole, `change` gets that of each part.
 */
export function rewrite(schema: Schema, change: (schema: Schema, path: string) => Schema, path = ''): Schema {
  const visit = (value: unknown, keyword: string, key?: string | number) => {
    if (!isObject(value)) return value
    const step = key === undefined ? '' : typeof key === 'number' ? `[${key}]` : `.${key}`
    return rewrite(value, change, path && `${path}.${keyword}${step}`)
  }
  let result = schema
  for (const keyword in schema) {
    const value = schema[keyword]
    if (typeof value !== 'object' || value === null) continue
    let next: unknown = value
    if (Array.isArray(value)) {
      if (!LIST_KEYWORDS.has(keyword) && keyword !== 'items') continue
      const items = value.map((item: unknown, index) => visit(item, keyword, index))
      if (items.some((item, index) => item !== value[index])) next = items
    } else if (MAP_KEYWORDS.has(keyword)) {
      const members = Object.entries(value).map(([name, member]) => [name, visit(member, keyword, name)] as const)
      if (members.some(([name, member]) => member !== (value as Schema)[name])) next = Object.fromEntries(members)
    } else if (SINGLE_KEYWORDS.has(keyword)) next = visit(value, keyword)
    if (next !== value) result = { ...result, [keyword]: next }
  }
  return change(result, path)
}

/** The value of `json`, with each integer that a double cannot hold as a bigint. */
export function exactValue(json: RawJson): unknown {
  if (!/\d{16}/.test(json.text)) return json.value
  if (Array.isArray(json.value)) return json.items().map(exactValue)
  if (isObject(json.value)) return Object.fromEntries(json.entries().map(([key, part]) => [key, exactValue(part)]))
  return /^-?\d+$/.test(json.text) && !Number.isSafeInteger(json.value) ? BigInt(json.text) : json.value
}

export const isString = (value: unknown) => typeof value === 'string'
export const isBoolean = (value: unknown) => typeof value === 'boolean'
