// Repairs that keep a schema's meaning. Anything that would need a guess is left for the meta-schema to refuse.
import type { Diagnostic } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { error, quoted, type Report } from './report.ts'
import {
  entriesOf,
  isString,
  listOf,
  MAP_KEYWORDS,
  requiredOf,
  rewrite,
  type Schema,
  TYPES,
  without,
} from './schema.ts'

interface RepairOptions {
  /** A list under `items` becomes `prefixItems`. */
  tuples: boolean
  report?: Report | undefined
  /** Where the schema stands, for `report`. */
  path?: string
}

type Step = [mend: (schema: Schema) => Schema, fault: string]

const STEPS: Step[] = [
  [emptyValues, 'a keyword is null, or is [] where an object belongs'],
  [exclusiveBounds, 'an exclusive bound is written as in draft-04'],
  [typeNames, 'this is no type name of JSON Schema'],
  [requiredNames, '"required" must be a list of distinct names, on the object'],
]
const TUPLES: Step = [tupleItems, 'a tuple is written as before 2020-12']
const FLAGS: Step = [withoutFlag, '"required" must be a list of distinct names, on the object']

/** `schema` itself when it needs no repair. */
export function repair(schema: Schema, { tuples, report, path = 'inputSchema' }: RepairOptions): Schema {
  const steps = tuples ? [...STEPS, TUPLES] : STEPS
  function apply(node: Schema, [mend, fault]: Step, at: string): Schema {
    const mended = mend(node)
    if (report && mended !== node) report(difference(node, mended, at, fault))
    return mended
  }
  const root = report ? path : ''
  let flagged = false
  const repaired = rewrite(
    schema,
    (node, at) => {
      flagged ||= typeof node.required === 'boolean'
      return steps.reduce((result, step) => apply(result, step, at), node)
    },
    root,
  )
  // Only now has every parent read its properties' flags.
  return flagged ? rewrite(repaired, (node, at) => apply(node, FLAGS, at), root) : repaired
}

/** The fix is the very change that was made. */
function difference(before: Schema, after: Schema, path: string, fault: string): Diagnostic {
  const changed = Object.keys({ ...before, ...after }).filter((keyword) => before[keyword] !== after[keyword])
  const [first = ''] = changed
  const edits = changed.map((keyword) =>
    keyword in after ? `write "${keyword}": ${quoted(after[keyword])}` : `remove "${keyword}"`,
  )
  const message = first in before ? `${quoted(before[first])}: ${fault}` : fault
  return error('invalid-schema', `${path}.${first}`, message, edits.join(', and '))
}

function withoutFlag(schema: Schema): Schema {
  return typeof schema.required === 'boolean' ? without(schema, ['required']) : schema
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
  const known = (name: unknown) => [...TYPES, 'any'].find((each) => isString(name) && each === name.toLowerCase())
  const names = [...new Set(written.map((name) => known(name) ?? name))]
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
