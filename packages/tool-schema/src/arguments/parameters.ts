import { isObject } from '@mcpmoor/raw-json'
import { follow } from '../references.ts'
import { entriesOf, listOf, type Schema } from '../schema.ts'

/** A server's schema may be recursive or hostile, so every walk stops after this many nodes. */
const MAX_NODES = 500

export interface Parameter {
  name: string
  /** Accepts whatever any declaration of this name accepts. */
  schema: unknown
  required: boolean
}

/** What a local `$ref` points at; `undefined` for one that leads elsewhere or nowhere. */
export function referenced({ $ref }: Schema, root: unknown): unknown {
  return typeof $ref === 'string' && /^#(\/|$)/.test($ref) ? follow(root, $ref) : undefined
}

/** A schema and all that it reaches through `$ref` and the given combinators. */
export function parts(schema: unknown, root: unknown, keywords = ['allOf', 'anyOf', 'oneOf']): Schema[] {
  const found = new Set(isObject(schema) ? [schema] : [])
  for (const part of found) {
    if (found.size > MAX_NODES) break
    for (const next of [referenced(part, root), ...keywords.flatMap((keyword) => listOf(part[keyword]))]) {
      if (isObject(next)) found.add(next)
    }
  }
  return [...found]
}

/** The properties of an object's schema, the required ones first. */
export function parametersOf(object: unknown, root = object): Parameter[] {
  const required = new Set(parts(object, root, ['allOf']).flatMap((part) => listOf(part.required)))
  const declared = new Map<string, unknown[]>()
  for (const part of parts(object, root)) {
    for (const [name, schema] of entriesOf(part.properties)) {
      declared.set(name, [...(declared.get(name) ?? []), schema])
    }
  }
  for (const name of required) if (typeof name === 'string' && !declared.has(name)) declared.set(name, [true])
  return [...declared]
    .map(([name, schemas]) => {
      // A declaration that only describes, or only marks the name as present, would let every type through.
      const typed = schemas.filter((schema) => typesOf(schema, root).length + choicesOf(schema, root).length > 0)
      return {
        name,
        schema: typed.length > 1 ? { anyOf: typed } : (typed[0] ?? schemas[0]),
        required: required.has(name),
      }
    })
    .sort((a, b) => Number(b.required) - Number(a.required))
}

/** The JSON types that a schema names anywhere among its parts. */
export function typesOf(schema: unknown, root: unknown): string[] {
  const types = parts(schema, root).flatMap(({ type }) => [type].flat())
  return [...new Set(types.filter((type) => typeof type === 'string'))]
}

/** The values that a schema lists, by `enum` or `const`. */
export function choicesOf(schema: unknown, root: unknown): unknown[] {
  return [...new Set(parts(schema, root).flatMap((part) => ('const' in part ? [part.const] : listOf(part.enum))))]
}

/** The schema of an array's item at `index`, in the words of 2020-12 or of the drafts before it. */
function itemSchema(schema: Schema, index: number): unknown {
  if (Array.isArray(schema.items)) return schema.items[index] ?? schema.additionalItems
  return listOf(schema.prefixItems)[index] ?? schema.items
}

/** The same, for a schema whose array may stand in any of its parts. */
export function itemsOf(schema: unknown, root: unknown, index = 0): unknown {
  const items = parts(schema, root).flatMap((part) => itemSchema(part, index) ?? [])
  return items.length > 1 ? { anyOf: items } : items[0]
}

/** The first value of an annotation such as `description` or `default`. */
export function annotation(schema: unknown, root: unknown, keyword: string): unknown {
  return parts(schema, root).find((part) => part[keyword] !== undefined)?.[keyword]
}
