// Repairs that keep a schema's meaning. Anything that would need a guess is left for the meta-schema to refuse.
import { isObject } from '@mcpmoor/raw-json'
import { entriesOf, listOf, MAP_KEYWORDS, requiredOf, rewrite, type Schema, TYPES, without } from './schema.ts'

/** `schema` itself when it needs no repair. With `tuples`, a list under `items` becomes `prefixItems`. */
export function repair(schema: Schema, { tuples }: { tuples: boolean }): Schema {
  const steps = [emptyValues, exclusiveBounds, typeNames, requiredNames, ...(tuples ? [tupleItems] : [])]
  let flagged = false
  const repaired = rewrite(schema, (node) => {
    flagged ||= typeof node.required === 'boolean'
    return steps.reduce((result, step) => step(result), node)
  })
  // Only now has every parent read its properties' flags.
  if (!flagged) return repaired
  return rewrite(repaired, (node) => (typeof node.required === 'boolean' ? without(node, ['required']) : node))
}

/** Serialisers write an unset keyword as `null`, and PHP writes an empty object as `[]`. */
function emptyValues(schema: Schema): Schema {
  let result = schema
  for (const keyword in schema) {
    const value = schema[keyword]
    if (value === null && keyword !== 'default' && keyword !== 'const' && !keyword.startsWith('x-')) {
      result = without(result, [keyword])
    } else if (Array.isArray(value) && value.length === 0 && MAP_KEYWORDS.has(keyword)) {
      result = { ...result, [keyword]: {} }
    }
  }
  return result
}

const BOUNDS = [
  ['exclusiveMinimum', 'minimum'],
  ['exclusiveMaximum', 'maximum'],
] as const

/** Draft-04 writes `minimum: 0, exclusiveMinimum: true`. */
function exclusiveBounds(schema: Schema): Schema {
  return BOUNDS.reduce((result, [exclusive, bound]) => {
    if (typeof result[exclusive] !== 'boolean') return result
    if (!result[exclusive] || result[bound] === undefined) return without(result, [exclusive])
    return { ...without(result, [bound]), [exclusive]: result[bound] }
  }, schema)
}

/** Schemas made for Gemini write `STRING`; draft-03 has `any`. */
function typeNames(schema: Schema): Schema {
  const { type } = schema
  if (type === undefined || (TYPES as readonly unknown[]).includes(type)) return schema
  const written: unknown[] = Array.isArray(type) ? type : [type]
  const names = [...new Set(written.map((name) => (typeof name === 'string' ? name.toLowerCase() : name)))]
  if (names.includes('any')) return without(schema, ['type'])
  if (written.every((name, index) => name === names[index])) return schema
  return { ...schema, type: Array.isArray(type) ? names : names[0] }
}

/** Draft-03 writes `required: true` on the property. A name may be listed only once. */
function requiredNames(schema: Schema): Schema {
  const flagged = entriesOf(schema.properties).filter(
    ([, property]) => isObject(property) && property.required === true,
  )
  const listed = listOf(schema.required)
  if (flagged.length === 0 && (listed.length < 2 || new Set(listed).size === listed.length)) return schema
  const required = [...new Set([...requiredOf(schema), ...flagged.map(([name]) => name)])]
  // This schema's own flag is still to be read by its parent.
  if (schema.required === true) return { ...schema, allOf: [...listOf(schema.allOf), { required }] }
  return { ...schema, required }
}

function tupleItems(schema: Schema): Schema {
  const { items, additionalItems } = schema
  if (!Array.isArray(items) || 'prefixItems' in schema) return schema
  return {
    ...without(schema, ['items', 'additionalItems']),
    ...(items.length > 0 && { prefixItems: items }),
    ...(additionalItems !== undefined && { items: additionalItems }),
  }
}
