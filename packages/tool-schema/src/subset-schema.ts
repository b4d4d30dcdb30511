// Rewrites a flat schema in a provider's subset. References are inlined. What the subset cannot say (an object with
// free keys, recursion, great depth) becomes a string of JSON, which is parsed again on the call.
import { isObject, stringify } from '@mcpmoor/raw-json'
import { type Form, formReader, type FormsOf, itemsOf } from './forms.ts'
import { maxInlinedLength, refuseSchema } from './limits.ts'
import { described, note, rulesOf, type Subset } from './profiles.ts'
import { type Report, warning } from './report.ts'
import { type Changes, type Place, placeOf, type Variant } from './restore-arguments.ts'
import { entriesOf, own, requiredOf, type Schema } from './schema.ts'

/** Under strict rules `null` stands for "not given". Where `null` means something, such as "clear it", this does. */
export const OMITTED = '(omitted)'

/** Stands for the properties that a closed object cannot name. */
export const OTHER_FIELDS = 'other_fields'

const SCALARS: Schema[] = [{ type: 'string' }, { type: 'number' }, { type: 'boolean' }]

interface Run {
  subset: Subset
  formsOf: FormsOf
  maxDepth: number
  /** The schemas being written, outermost first. */
  path: unknown[]
  /** The steps from the root to that place, such as `.properties.id`. */
  names: string[]
  /** Hears what the provider does not take at that place, and the fix. */
  refused?: ((what: string, hint: string) => void) | undefined
  /** What may still be written. Below zero, the run is given up. */
  room: { properties: number; enumValues: number; characters: number; length: number }
}

const isSpent = ({ room }: Run) => room.properties < 0 || room.characters < 0 || room.length < 0

/** A schema too large for the provider is tried again with less depth, and so with more of it as JSON text. */
export function subsetSchema(root: Schema, subset: Subset, report?: Report): { schema: Schema; place: Place } {
  const formsOf = formReader(root)
  const length = maxInlinedLength(stringify(root).length)
  for (let maxDepth = subset.maxDepth; maxDepth > 0; maxDepth--) {
    const { maxProperties: properties, maxEnumValues: enumValues, maxCharacters: characters } = subset
    const room = { properties, enumValues, characters, length }
    const run: Run = { subset, formsOf, maxDepth, path: [root], names: [], room }
    if (report && maxDepth === subset.maxDepth) {
      run.refused = (what, hint) => {
        const field = `inputSchema${run.names.join('')}`
        report(warning('provider-schema', field, `${subset.provider} does not take ${what}`, hint))
      }
    }
    const changes: Changes = { parsed: new Set(['object']), variants: [] }
    const schema = writeObject(root, changes, run)
    if (!isSpent(run)) return { schema, place: placeOf(changes) }
  }
  return refuseSchema('its input schema has more top-level properties, or more text, than the provider takes')
}

function writeObject(keywords: Schema, changes: Changes, run: Run): Schema {
  const { strict } = run.subset
  const required = new Set(requiredOf(keywords))
  const declared = new Map(entriesOf(keywords.properties))
  for (const name of required) if (!declared.has(name)) declared.set(name, true)
  const spread = hasOtherFields(keywords) && (strict || declared.size === 0) && !declared.has(OTHER_FIELDS)
  if (spread) declared.set(OTHER_FIELDS, { type: 'object', description: 'Any further fields, by name.' })

  const variant: Variant = new Map()
  const properties = new Map<string, Schema>()
  for (const [name, schema] of declared) {
    run.room.properties--
    run.room.characters -= name.length
    const forms = run.formsOf(schema)
    if (isSpent(run)) break
    if (forms.length === 0) continue
    const optional = strict && !required.has(name)
    const absent = optional ? absentValue(forms) : undefined
    run.names.push(spread && name === OTHER_FIELDS ? '.additionalProperties' : `.properties.${name}`)
    const written = writeValue(schema, run, absent)
    run.names.pop()
    const values = forms.every((form) => form.values) ? forms.flatMap((form) => form.values) : undefined
    properties.set(name, written.schema)
    variant.set(name, { place: written.place, absent, values, spread: spread && name === OTHER_FIELDS })
  }
  changes.variants.push(variant)
  const names = [...properties.keys()].filter((name) => strict || required.has(name))
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    ...((strict || names.length > 0) && { required: names }),
    ...(strict && { additionalProperties: false }),
  }
}

/** `additionalProperties: true` beside declared properties is mostly a generator's habit, and is not offered. */
function hasOtherFields({ properties, additionalProperties: others, patternProperties }: Schema): boolean {
  if (entriesOf(patternProperties).length > 0 || entriesOf(others).length > 0) return true
  return (others === true || isObject(others)) && entriesOf(properties).length === 0
}

function absentValue(forms: Form[]): string | null {
  const takesNull = forms.some(({ type }) => type === 'null')
  return takesNull && !forms.some(({ keywords }) => keywords.default === null) ? OMITTED : null
}

function writeValue(schema: unknown, run: Run, absent?: string | null): { schema: Schema; place: Place } {
  const forms = run.formsOf(schema)
  const changes: Changes = { parsed: new Set(), variants: [] }
  const notes = new Set<string>()
  const options: Schema[] = []
  const tooDeep = run.path.length >= run.maxDepth || run.path.includes(schema)
  const takesString = forms.some(({ type }) => type === 'string')
  // Alternatives that are described differently each keep their own words.
  const labelled = new Set(forms.map(({ keywords }) => keywords.description).filter(Boolean)).size > 1
  const leading = new Set<string>()
  const arrays = forms.filter(({ type }) => type === 'array')

  if (!run.subset.strict && own(schema, '$ref')) run.refused?.('"$ref"', 'write the schema in its place')
  run.path.push(schema)
  for (const form of forms) {
    const { type, keywords } = form
    if (isSpent(run)) break
    run.room.length -= 16
    const before = options.length
    if (type === 'any') {
      options.push(...SCALARS)
      run.refused?.('a value of no stated type', 'give it a "type", and an array its "items"')
      changes.parsed.add('object').add('array')
      notes.add('Write an object or array as JSON text.')
    } else if (type === 'object' || type === 'array') {
      const asText = tooDeep || (type === 'object' && entriesOf(keywords.properties).length === 0)
      if (asText || !takesString) changes.parsed.add(type)
      if (asText) {
        options.push({ type: 'string' })
        if (tooDeep) run.refused?.('a schema that is recursive or so deep', 'flatten it, or take JSON text')
        else run.refused?.('an object with free keys', 'list its "properties", or take a list of keys and values')
        notes.add(`Write the ${type} as JSON text${outline(form)}.`)
      } else if (type === 'object') options.push(writeObject(keywords, changes, run))
      else if (form === arrays[0]) options.push(writeArray(arrays, changes, run))
    } else if (type !== 'null') options.push(writeScalar(form, run))

    if (typeof keywords.description !== 'string') continue
    run.room.length -= labelled ? keywords.description.length : 0
    const option = options[before]
    if (labelled && option) options[before] = described(option, keywords.description)
    else leading.add(keywords.description)
  }
  run.path.pop()

  const fallback = forms.find(({ keywords }) => (keywords.default ?? null) !== null)?.keywords.default
  if (fallback !== undefined) notes.add(note('default', fallback))
  if (absent === OMITTED) {
    options.push(writeScalar({ type: 'string', implied: false, values: [OMITTED], keywords: {} }, run))
    notes.add(`Give "${OMITTED}" to leave this out; null is sent as null.`)
  }
  const nullable = absent === null || forms.some(({ type }) => type === 'null' || type === 'any')
  const description = [...leading, ...notes].join(' ')
  run.room.length -= description.length
  const distinct = options.length > 1 ? [...new Map(options.map((o) => [stringify(o), o])).values()] : options
  const onlyNull = run.subset.strict ? { type: 'null' } : { type: 'string', nullable: true, description: 'Give null.' }
  const written = distinct.length > 0 ? run.subset.union(distinct, nullable, description) : onlyNull
  return { schema: written, place: placeOf(changes) }
}

function writeScalar(form: Form, run: Run): Schema {
  const schema = rulesOf(form, run.subset, run.room.enumValues, (keyword) =>
    run.refused?.(`this "${keyword}"`, 'say the rule in the description, and check it in the tool'),
  )
  run.room.length -= stringify(schema).length
  if (Array.isArray(schema.enum)) {
    run.room.enumValues -= schema.enum.length
    run.room.characters -= schema.enum.join('').length
  }
  return schema
}

/** Tuples, and a choice of arrays, become one array whose items may be any of theirs. */
function writeArray(arrays: Form[], changes: Changes, run: Run): Schema {
  const options = arrays.flatMap(({ keywords }) => {
    const { leading, rest } = itemsOf(keywords)
    return leading.length > 0 && rest === true ? leading : [...leading, rest]
  })
  run.names.push('.items')
  const items = writeValue(options.length === 1 ? options[0] : { anyOf: options }, run)
  run.names.pop()
  changes.items = items.place
  const [only] = arrays
  return { ...(only && arrays.length === 1 ? writeScalar(only, run) : { type: 'array' }), items: items.schema }
}

/** What a model needs to know of a value whose schema it no longer sees. */
function outline({ keywords }: Form): string {
  const names = entriesOf(keywords.properties).map(([name]) => name)
  if (names.length > 0) return ` ${note('fields', names)}`
  const { additionalProperties: values } = keywords
  return isObject(values) && typeof values.type === 'string' ? ` ${note('type of its values', values.type)}` : ''
}
