// Model APIs take no `allOf`, `anyOf`, `oneOf` or `$ref` at the root. The merged schema may accept more than the
// original, never less: the server still checks the combination.
import { isObject } from '@mcpmoor/raw-json'
import { MAX_REFERENCE_CHAIN } from './limits.ts'
import { resolverFor } from './references.ts'
import { ANNOTATIONS, entriesOf, listOf, requiredOf, type Schema, without } from './schema.ts'

const ROOT_KEYWORDS = ['allOf', 'anyOf', 'oneOf', '$ref']

/** The work of visiting each, as a number of characters compared. */
const [BRANCH_WORK, PROPERTY_WORK] = [50, 10]

/** What a branch asks of an object. */
export interface Shape {
  properties: Map<string, unknown>
  required: Set<string>
  /** No other property is allowed. */
  closed: boolean
}

/** An `anyOf` or `oneOf` that was merged away, and has to be put into words. */
export interface Alternatives {
  exclusive: boolean
  branches: Shape[]
}

interface FlattenOptions {
  textOf: TextOf
  /** Counts work, and throws when there has been too much. */
  spend: (amount: number) => void
  /**
   * A branch that does not mention a property allows any value there, so the merged property must too. With `typed`,
   * it has only the types that some branch states, for providers that cannot express "any value".
   */
  typed: boolean
}

/** The first keyword for which a root has to be flattened. */
export const rootCombinator = (root: Schema) => ROOT_KEYWORDS.find((keyword) => keyword in root)

export function flatten(root: Schema, { textOf, spend, typed }: FlattenOptions) {
  const resolve = resolverFor(root)
  const choices: Alternatives[] = []
  const path = new Set<unknown>()

  /** `undefined` for a branch that no object can match. */
  function shapeOf(schema: unknown, told: Alternatives[]): Shape | undefined {
    spend(BRANCH_WORK)
    if (schema === false) return undefined
    const shape: Shape = { properties: new Map(), required: new Set(), closed: false }
    if (!isObject(schema) || path.has(schema) || path.size >= MAX_REFERENCE_CHAIN) return shape
    if (schema.type !== undefined && ![schema.type].flat().includes('object')) return undefined
    shape.properties = new Map(entriesOf(schema.properties))
    shape.required = new Set(requiredOf(schema))
    spend((shape.properties.size + shape.required.size) * PROPERTY_WORK)
    shape.closed = schema.additionalProperties === false && !('patternProperties' in schema)

    path.add(schema)
    const parts = [resolve(schema.$ref), ...listOf(schema.allOf)].map((part) => shapeOf(part, told))
    for (const keyword of ['anyOf', 'oneOf']) {
      // A choice inside one branch does not hold for the whole tool, so it is not told.
      const branches = listOf(schema[keyword]).flatMap((branch) => shapeOf(branch, []) ?? [])
      if (branches.length > 1) told.push({ exclusive: keyword === 'oneOf', branches })
      if (branches.length > 0) parts.push(union(branches))
    }
    path.delete(schema)
    for (const part of parts) if (part) absorb(shape, part)
    return shape
  }

  function absorb(shape: Shape, part: Shape): void {
    for (const [name, schema] of part.properties) {
      shape.properties.set(name, shape.properties.has(name) ? both(shape.properties.get(name), schema, textOf) : schema)
    }
    for (const name of part.required) shape.required.add(name)
    shape.closed ||= part.closed
  }

  function union(branches: Shape[]): Shape {
    const options = new Map<string, { schemas: unknown[]; inOpen: number }>()
    for (const { properties, closed } of branches) {
      for (const [name, schema] of properties) {
        const found = options.get(name) ?? { schemas: [], inOpen: 0 }
        found.schemas.push(schema)
        found.inOpen += Number(!closed)
        options.set(name, found)
      }
    }
    const open = typed ? 0 : branches.filter(({ closed }) => !closed).length
    const merged = [...options].map(
      ([name, { schemas, inOpen }]) => [name, either(inOpen < open ? [...schemas, {}] : schemas, textOf)] as const,
    )
    const required = [...(branches[0]?.required ?? [])].filter((name) => branches.every((b) => b.required.has(name)))
    return { properties: new Map(merged), required: new Set(required), closed: branches.every(({ closed }) => closed) }
  }

  const { properties, required, closed } = shapeOf({ ...root, type: 'object' }, choices) as Shape
  const schema = {
    // What the branches evaluated is no longer known, so `unevaluatedProperties` would refuse too much.
    ...without(root, [...ROOT_KEYWORDS, 'required', 'unevaluatedProperties', 'discriminator']),
    properties: Object.fromEntries(properties),
    ...(required.size > 0 && { required: [...required] }),
    ...(closed && { additionalProperties: false }),
  }
  return { schema, choices }
}

// One property's schema, out of those that several branches give it.

/** Gives the JSON text of a value, and counts the work. */
type TextOf = (value: unknown) => string

/** Keywords whose meaning depends on their neighbours, so two schemas that use them cannot share an object. */
const ENTANGLED = /^(\$|if$|then$|else$|nullable$)|(properties|items|contains)$/i

const acceptsAll = (schema: unknown) =>
  schema === true || (isObject(schema) && Object.keys(schema).every((keyword) => ANNOTATIONS.has(keyword)))

function distinct(schemas: unknown[], textOf: TextOf): unknown[] {
  return [...new Map(schemas.map((schema) => [textOf(schema), schema])).values()]
}

/** Accepts what both accept. */
function both(first: unknown, second: unknown, textOf: TextOf): unknown {
  if (textOf(first) === textOf(second) || second === true) return first
  if (first === true) return second
  if (!isObject(first) || !isObject(second)) return false
  // An alternative that allows anything adds no rule, and would only blur the type that the other one states.
  if (isOpenChoice(second) && !acceptsAll(first)) return first
  const entangled = (schema: Schema) => Object.keys(schema).some((keyword) => ENTANGLED.test(keyword))
  const clash = Object.keys(second).some(
    (keyword) => keyword in first && !ANNOTATIONS.has(keyword) && textOf(first[keyword]) !== textOf(second[keyword]),
  )
  const apart = clash || (entangled(first) && !acceptsAll(second)) || (entangled(second) && !acceptsAll(first))
  return apart ? { ...describedBy([first, second]), allOf: [first, second] } : { ...second, ...first }
}

/** Accepts what any of them accepts. */
function either(schemas: unknown[], textOf: TextOf): unknown {
  const options = distinct(schemas, textOf).filter((schema) => schema !== false)
  if (options.length <= 1) return options[0] ?? false
  const anyOf = [...options.filter((schema) => !acceptsAll(schema)), ...(options.some(acceptsAll) ? [{}] : [])]
  return { ...describedBy(options), ...(!options.every(acceptsAll) && { anyOf }) }
}

function isOpenChoice(schema: Schema): boolean {
  const { anyOf, ...rest } = schema
  return Array.isArray(anyOf) && anyOf.some(acceptsAll) && acceptsAll(rest)
}

/** Clients that show a property's description look for it at the top of its schema. */
function describedBy(schemas: unknown[]): Schema {
  const descriptions = new Set(schemas.filter(isObject).flatMap(({ description }) => description ?? []))
  return descriptions.size === 1 ? { description: [...descriptions][0] } : {}
}
