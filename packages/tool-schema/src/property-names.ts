import { isObject } from '@mcpmoor/raw-json'
import { entriesOf, requiredOf, type Schema, without } from './schema.ts'
import { fingerprint } from './tool-names.ts'

const MAX_PROPERTY_NAME_LENGTH = 64

/** `DateSent<` and `DateSent>` must not both become `DateSent_`. */
const SIGNS: Record<string, string> = { '<=': '_lte', '>=': '_gte', '<': '_lt', '>': '_gt', '!=': '_ne' }

/** Keywords that speak of properties by name, and would be wrong once one is renamed. */
const NAME_BOUND = [
  ...['not', 'if', 'then', 'else', 'enum', 'const', 'default', 'examples', 'propertyNames', 'patternProperties'],
  ...['dependencies', 'dependentRequired', 'dependentSchemas', 'unevaluatedProperties'],
]

export const rootNames = (root: Schema): string[] =>
  (isObject(root.properties) ? Object.keys(root.properties) : []).concat(requiredOf(root))

/** A new name for each root property whose own is not `legal`. */
export function legalPropertyNames(root: Schema, legal: RegExp): Map<string, string> {
  const taken = new Set(rootNames(root))
  const renames = new Map<string, string>()
  for (const name of [...taken].filter((written) => !legal.test(written)).sort()) {
    const stem = name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .replace(/[<>!]=|[<>]/g, (sign) => SIGNS[sign] ?? '')
      .replace(/\W+/g, '_')
      .replace(/^_|_$/g, '')
      .replace(/^(?=\d)/, '_')
    let listed = stem
    for (let attempt = 0; !legal.test(listed) || taken.has(listed); attempt++) {
      const mark = fingerprint(`${attempt}${name}`)
      listed = `${stem.slice(0, MAX_PROPERTY_NAME_LENGTH - mark.length - 1) || 'field'}_${mark}`
    }
    taken.add(listed)
    renames.set(name, listed)
  }
  return renames
}

/** The schema under its new names. Each keeps its real name as a description, which may be all that explains it. */
export function renameProperties(root: Schema, renames: Map<string, string>): Schema {
  if (renames.size === 0) return root
  const properties = new Map(entriesOf(root.properties))
  for (const name of renames.keys()) if (!properties.has(name)) properties.set(name, {})
  const listed = [...properties].map(([name, schema]) => {
    if (!renames.has(name) || !isObject(schema)) return [renames.get(name) ?? name, schema]
    const note = `The server calls this ${JSON.stringify(name)}.`
    const description = typeof schema.description === 'string' ? `${schema.description} ${note}` : note
    return [renames.get(name), { ...schema, description }]
  })
  return {
    ...without(root, 'patternProperties' in root ? [...NAME_BOUND, 'additionalProperties'] : NAME_BOUND),
    properties: Object.fromEntries(listed) as Schema,
    ...('required' in root && { required: requiredOf(root).map((name) => renames.get(name) ?? name) }),
  }
}
