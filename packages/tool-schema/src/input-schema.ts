// The steps that every profile shares: limits, repair, the meta-schema, one flat root, legal names.
import { isObject, type RawJson, stringify } from '@mcpmoor/raw-json'
import { type Alternatives, flatten, rootCombinator, type Shape } from './flatten.ts'
import { isTooDeep, MAX_SCHEMA_DEPTH, MAX_SCHEMA_LENGTH, maxMergeWork, refuseSchema } from './limits.ts'
import { metaSchemaFault } from './meta-schema.ts'
import { PROPERTY_NAMES, type SchemaProfile } from './profiles.ts'
import { legalPropertyNames, renameProperties, rootNames } from './property-names.ts'
import { detachReferences } from './references.ts'
import { repair } from './repair.ts'
import { error, quoted, type Report, warning } from './report.ts'
import { entriesOf, exactValue, listOf, requiredOf, type Schema, without } from './schema.ts'
import { truncate } from './truncate.ts'

/** Of the path in a reason, which a server chose and a model will read. */
const MAX_FAULT_LENGTH = 300

interface FlatSchema {
  schema: Schema
  /** The schema is as the server wrote it. */
  untouched: boolean
  /** Which fields go together; empty when the root held no choice. */
  sentence: string
  /** From a property's real name to its listed name. */
  renames: Map<string, string>
}

/** Throws, through `refuse`, for a schema that cannot be listed. */
export function flatSchema(json: RawJson | undefined, profile: SchemaProfile, report?: Report): FlatSchema {
  const written = read(json, report)
  const dialect = typeof written.$schema === 'string' ? written.$schema : '2020-12'
  const modern = dialect.includes('2020-12')
  // The repairs turn draft-04 into 2020-12. Later drafts keep their dialect, and so their tuples.
  const ancient = /draft-0[34]/.test(dialect)
  const tuples = modern || ancient
  const legal = PROPERTY_NAMES[profile]
  const listable = hasPlainRoot(written) && rootNames(written).every((name) => legal.test(name))
  const asWritten = { schema: written, untouched: true, sentence: '', renames: new Map<string, string>() }
  // Nearly every schema ends here, after one pass: what meets the meta-schema needs no repair.
  if (listable && !metaSchemaFault(written)) return asWritten

  let work = 0
  const spend = (amount: number) => {
    work += amount
    if (work > maxMergeWork(json?.text.length ?? 0))
      refuseSchema('its input schema has too many branches or references to merge')
  }
  const textOf = (value: unknown) => {
    const text = stringify(value)
    spend(text.length)
    return text
  }

  const repaired = repair(written, { tuples, report }) !== written
  if (listable && !repaired && !modern) return asWritten
  let schema = repair(detachReferences(written, textOf), { tuples })
  const fault = modern || (ancient && repaired) ? metaSchemaFault(schema) : undefined
  if (fault && modern)
    refuseSchema(`its input schema is not valid JSON Schema 2020-12: ${truncate(fault, MAX_FAULT_LENGTH)}`)
  if (ancient && repaired && !fault) schema = without(schema, ['$schema'])

  if (schema.type !== undefined && ![schema.type].flat().includes('object')) {
    refuseSchema('its input schema does not describe an object')
  }
  const keyword = rootCombinator(schema)
  const flat = keyword ? flatten(schema, { textOf, spend, typed: profile !== 'claude' }) : undefined
  if (flat) {
    const message = `the APIs of Claude and OpenAI refuse a request in which a tool has "${keyword}" at its root`
    const hint = 'list all the properties at the root, and say in the description which go together'
    report?.(error('root-combinator', `inputSchema.${keyword}`, message, hint))
  }
  schema = plainRoot(flat?.schema ?? schema, json && isObject(json.value) ? report : undefined)
  const renames = legalPropertyNames(schema, legal)
  for (const [name, listed] of renames) {
    const isCommon = !PROPERTY_NAMES.claude.test(name)
    const message = `${isCommon ? "Claude's API" : 'Gemini'} refuses a property of this name`
    report?.(
      (isCommon ? error : warning)('property-name', `inputSchema.properties.${name}`, message, `call it "${listed}"`),
    )
  }
  const sentence = choiceSentence(flat?.choices ?? [], (name) => renames.get(name) ?? name)
  return { schema: renameProperties(schema, renames), untouched: false, sentence, renames }
}

function read(json: RawJson | undefined, report: Report | undefined): Schema {
  if (!json || json.value === null || json.value === true || json.text === '[]') {
    const hint = 'for a tool with no arguments, write {"type": "object", "properties": {}}'
    report?.(error('missing-schema', 'inputSchema', 'an SDK client refuses all tools when one has no schema', hint))
    return {}
  }
  if (json.text.length > MAX_SCHEMA_LENGTH) {
    refuseSchema(`its input schema is longer than ${MAX_SCHEMA_LENGTH.toLocaleString('en')} characters`)
  }
  if (!isObject(json.value)) refuseSchema('its input schema is not a JSON object')
  if (isTooDeep(json.value)) refuseSchema(`its input schema is nested more than ${MAX_SCHEMA_DEPTH} levels deep`)
  return exactValue(json) as Schema
}

/** An SDK 1 client refuses the whole list unless each root has this form, whatever its dialect. */
function hasPlainRoot(schema: Schema): boolean {
  const { type, properties = {}, required = [] } = schema
  return (
    type === 'object' &&
    !rootCombinator(schema) &&
    isObject(properties) &&
    Object.values(properties).every(isObject) &&
    Array.isArray(required) &&
    requiredOf(schema).length === required.length
  )
}

function plainRoot(schema: Schema, report: Report | undefined): Schema {
  const refused = (path: string, hint: string) =>
    report?.(error('schema-root', `inputSchema.${path}`, 'an SDK client refuses all tools for this', hint))
  if (schema.type !== 'object') refused('type', 'write "type": "object"')
  for (const [name, property] of entriesOf(schema.properties))
    if (!isObject(property)) refused(`properties.${name}`, `write an object in place of ${quoted(property)}`)
  const properties = entriesOf(schema.properties).map(
    ([name, property]) => [name, isObject(property) ? property : property === false ? { not: {} } : {}] as const,
  )
  return {
    ...schema,
    type: 'object',
    properties: Object.fromEntries(properties),
    ...('required' in schema && { required: requiredOf(schema) }),
  }
}

/** Tells which fields go together, now that the schema no longer does. `listedName` gives a field's name for the model. */
function choiceSentence(choices: Alternatives[], listedName: (name: string) => string): string {
  const sentences = choices.flatMap(({ exclusive, branches }) => {
    const groups = new Set(branches.map((branch) => group(branch, listedName)))
    if (groups.size < 2) return []
    return `Give the fields of ${exclusive ? 'exactly' : 'at least'} one of these groups: ${[...groups].join(' or ')}.`
  })
  return [...new Set(sentences)].join(' ')
}

function group({ properties, required }: Shape, listedName: (name: string) => string): string {
  const field = (name: string) => {
    const schema = properties.get(name)
    const values = !isObject(schema) ? [] : 'const' in schema ? [schema.const] : listOf(schema.enum)
    return values.length === 1 ? `${listedName(name)} = ${stringify(values[0])}` : listedName(name)
  }
  const optional = [...properties].filter(([name, schema]) => !required.has(name) && schema !== false)
  const parts = [
    [...required].map(field).join(', '),
    optional.length > 0 ? `optional: ${optional.map(([name]) => field(name)).join(', ')}` : '',
  ]
  return `(${parts.filter(Boolean).join('; ') || 'no field'})`
}
