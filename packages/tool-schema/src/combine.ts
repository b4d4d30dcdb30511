// One property's schema, out of those that several branches give it.
import { isObject } from '@mcpmoor/raw-json'
import { ANNOTATIONS, type Schema } from './schema.ts'

/** Gives the JSON text of a value, and counts the work. */
export type TextOf = (value: unknown) => string

/** Keywords whose meaning depends on their neighbours, so two schemas that use them cannot share an object. */
const ENTANGLED = /^(\$|if$|then$|else$|nullable$)|(properties|items|contains)$/i

const acceptsAll = (schema: unknown) =>
  schema === true || (isObject(schema) && Object.keys(schema).every((keyword) => ANNOTATIONS.has(keyword)))

function distinct(schemas: unknown[], textOf: TextOf): unknown[] {
  return [...new Map(schemas.map((schema) => [textOf(schema), schema])).values()]
}

/** Accepts what both accept. */
export function both(first: unknown, second: unknown, textOf: TextOf): unknown {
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
export function either(schemas: unknown[], textOf: TextOf): unknown {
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
