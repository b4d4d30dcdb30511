// Reads a schema as a list of alternatives with one type each and no reference or combinator on top. Where that is
// not exact, or too much work, the list allows more than the schema does.
import { isObject, stringify } from '@mcpmoor/raw-json'
import { MAX_REFERENCE_CHAIN } from './limits.ts'
import { resolverFor } from './references.ts'
import { entriesOf, listOf, own, requiredOf, type Schema, TYPES, without } from './schema.ts'

/** Alternatives of one schema. Combinators side by side multiply them. */
const MAX_FORMS = 512

/** Schemas visited, and keywords and properties merged, to read one schema and then all those of one root. */
const [MAX_STEPS_EACH, MAX_STEPS] = [20_000, 300_000]

export type FormType = (typeof TYPES)[number] | 'any'

export interface Form {
  type: FormType
  /** No `type` says so: it was read from keywords such as `properties`, and other types are valid too. */
  implied: boolean
  /** The only values allowed, from `enum` or `const`. */
  values: unknown[] | undefined
  keywords: Schema
}

export type FormsOf = (schema: unknown) => Form[]

const STRUCTURE = ['$ref', 'allOf', 'anyOf', 'oneOf', 'const', 'nullable', '$defs', 'definitions']
const SHAPING = ['type', 'enum', 'const', 'properties', 'items', '$ref', 'allOf', 'anyOf', 'oneOf']
const IMPLIED_BY: [FormType, string[]][] = [
  ['object', ['properties', 'additionalProperties', 'patternProperties', 'required']],
  ['array', ['items', 'prefixItems']],
]

export function formReader(root: Schema): FormsOf {
  const resolve = resolverFor(root)
  const known = new Map<unknown, Form[]>()
  const path = new Set<unknown>()
  let [steps, allowed] = [0, 0]

  function alternatives(schema: unknown): Schema[] {
    if (schema === false) return []
    if (!isObject(schema) || path.has(schema) || path.size >= MAX_REFERENCE_CHAIN || ++steps > allowed) return [{}]
    path.add(schema)
    const factors = [resolve(schema.$ref), ...listOf(schema.allOf)].map(alternatives)
    for (const branches of [listOf(schema.anyOf), listOf(schema.oneOf)]) {
      // Branches that only say what is required would repeat the whole object for nothing.
      const shaping = branches.some((branch) => SHAPING.some((keyword) => own(branch, keyword) !== undefined))
      if (shaping) factors.push(branches.flatMap(alternatives))
    }
    path.delete(schema)

    let result: Schema[] = [{ ...without(schema, STRUCTURE), ...('const' in schema && { enum: [schema.const] }) }]
    steps += weight(schema) + listOf(schema.allOf).length + listOf(schema.anyOf).length + listOf(schema.oneOf).length
    for (const factor of factors) {
      if (result.length * factor.length > MAX_FORMS || steps > allowed) continue
      result = result.flatMap((first) =>
        factor.flatMap((second): Schema[] => {
          steps += weight(first) + weight(second)
          const merged = steps > allowed ? first : merge(first, second)
          return merged ? [merged] : []
        }),
      )
    }
    return schema.nullable === true ? [...result, { type: 'null' }] : result
  }

  return (schema) => {
    allowed = Math.min(steps + MAX_STEPS_EACH, MAX_STEPS)
    const forms = known.get(schema) ?? alternatives(schema).flatMap(byType)
    known.set(schema, forms)
    return forms
  }
}

const weight = (schema: Schema) =>
  Object.keys(schema).length + entriesOf(schema.properties).length + listOf(schema.enum).length

function typesOf({ type }: Schema): FormType[] | undefined {
  const types = TYPES.filter((name) => type === name || listOf(type).includes(name))
  return types.length > 0 ? types : undefined
}

/** Both at once, or `undefined` when no value can be both. Of two plain rules, the first is kept. */
function merge(first: Schema, second: Schema): Schema | undefined {
  const merged = { ...second, ...first }
  const [firstTypes, secondTypes] = [typesOf(first), typesOf(second)]
  if (firstTypes && secondTypes) {
    const allows = (types: FormType[], type: FormType) =>
      types.includes(type) || (type === 'integer' && types.includes('number'))
    const shared = TYPES.filter((type) => allows(firstTypes, type) && allows(secondTypes, type))
    if (shared.length === 0) return undefined
    merged.type = shared
  }
  if (Array.isArray(first.enum) && Array.isArray(second.enum)) {
    const allowed = new Set(second.enum.map(stringify))
    merged.enum = first.enum.filter((value) => allowed.has(stringify(value)))
  }
  if (first.properties && second.properties) {
    const properties = new Map(entriesOf(first.properties))
    for (const [name, schema] of entriesOf(second.properties)) {
      properties.set(name, properties.has(name) ? { allOf: [properties.get(name), schema] } : schema)
    }
    merged.properties = Object.fromEntries(properties)
  }
  if (first.required && second.required) merged.required = [...new Set([...requiredOf(first), ...requiredOf(second)])]
  if (isObject(first.items) && isObject(second.items)) merged.items = { allOf: [first.items, second.items] }
  return merged
}

function typeOfValue(value: unknown): FormType {
  if (value === null) return 'null'
  if (Array.isArray(value)) return 'array'
  return typeof value === 'bigint' || Number.isInteger(value) ? 'integer' : (typeof value as FormType)
}

function byType(keywords: Schema): Form[] {
  const stated = typesOf(keywords)
  if (Array.isArray(keywords.enum)) {
    const all: unknown[] = keywords.enum
    const numeric = stated ? stated.includes('number') : all.some((value) => typeOfValue(value) === 'number')
    const typeOf = (value: unknown) => (numeric && typeOfValue(value) === 'integer' ? 'number' : typeOfValue(value))
    return [...new Set(all.map(typeOf))]
      .filter((type) => stated?.includes(type) ?? true)
      .map((type) => ({ type, implied: false, values: all.filter((value) => typeOf(value) === type), keywords }))
  }
  const implied = IMPLIED_BY.find(([, signs]) => signs.some((sign) => typeof keywords[sign] === 'object'))?.[0]
  return (stated ?? [implied ?? 'any'])
    .filter((type) => type !== 'integer' || !stated?.includes('number'))
    .map((type) => ({ type, implied: !stated, values: undefined, keywords }))
}

/** The schemas of an array's leading items, and that of the rest, in any dialect. */
export function itemsOf({ items, prefixItems, additionalItems }: Schema): { leading: unknown[]; rest: unknown } {
  if (Array.isArray(items)) return { leading: items, rest: additionalItems ?? true }
  return { leading: listOf(prefixItems), rest: items ?? true }
}
