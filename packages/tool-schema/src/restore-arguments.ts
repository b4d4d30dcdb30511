// Turns the arguments that a model wrote for the listed schema into those that the server's own schema describes.
// Only text is moved, so a big integer keeps its digits.
import { attempt } from '@mcpmoor/diagnostics'
import { isObject, RawJson, singleLine } from '@mcpmoor/raw-json'
import { type Form, type FormsOf, itemsOf } from './forms.ts'
import { MAX_SCHEMA_DEPTH } from './limits.ts'
import { own } from './schema.ts'

/** What to undo at one place of the arguments. */
export interface Place {
  /** Whether a string that holds this kind of JSON stands for that JSON. */
  parses(kind: 'object' | 'array'): boolean
  item(index: number): Place | undefined
  /** The fields of `object`, which may decide between alternatives. */
  fields(object: Record<string, unknown>): (name: string) => Field | undefined
}

export interface Field {
  place: Place
  /** The value that stands for "not given". */
  absent?: string | null
  /** The field is an object whose members belong to its parent. */
  spread?: boolean
}

const OPENS_JSON = /^\s*[{[]/

/** Finds, in JSON text, a string that may hold an object or array. */
export const EMBEDDED_JSON = /"(?:[ ]|\\[nrt]){0,64}[{[]/

/** `json` itself when there is nothing to undo. */
export function restore(json: RawJson, place: Place | undefined, depth = 0): RawJson {
  if (!place || depth > MAX_SCHEMA_DEPTH) return json
  const { value } = json
  if (typeof value === 'string') {
    const parsed = embedded(value, place)
    return parsed ? restore(parsed, place, depth + 1) : json
  }
  if (Array.isArray(value)) {
    const items = json.items()
    const restored = items.map((item, index) => restore(item, place.item(index), depth + 1))
    return restored.some((item, index) => item !== items[index]) ? RawJson.from(restored) : json
  }
  if (!isObject(value)) return json

  const fieldOf = place.fields(value)
  const members = new Map<string, RawJson>()
  let changed = false
  for (const [name, member] of json.entries()) {
    const field = fieldOf(name)
    const restored = member.value === field?.absent ? undefined : restore(member, field?.place, depth + 1)
    const spread = field?.spread && isObject(restored?.value) ? restored.entries() : undefined
    changed ||= restored !== member || spread !== undefined
    if (restored && !spread) members.set(name, restored)
    for (const [key, extra] of spread ?? []) if (!members.has(key)) members.set(key, extra)
  }
  return changed ? objectOf([...members]) : json
}

/** Gives renamed members their real names, from a map of listed name to real name. */
export function renameBack(json: RawJson, realNames: Map<string, string>): RawJson {
  if (realNames.size === 0) return json
  const members = json.entries()
  if (!members.some(([name]) => realNames.has(name))) return json
  return objectOf([...new Map(members.map(([name, member]) => [realNames.get(name) ?? name, member]))])
}

/** Written as text, since an object would reorder keys that are numbers. */
function objectOf(members: [string, RawJson][]): RawJson {
  return RawJson.parse(`{${members.map(([name, { text }]) => `${JSON.stringify(name)}:${text}`).join(',')}}`)
}

function embedded(text: string, place: Place): RawJson | undefined {
  const opening = OPENS_JSON.exec(text)?.[0]
  if (!opening || !place.parses(opening.endsWith('{') ? 'object' : 'array')) return undefined
  // Parsed first: a bare line break inside a string is an error, not white space. If it is not JSON after all, the
  // server gets what the model wrote, and says what is wrong with it.
  return attempt(() => RawJson.parse(singleLine(RawJson.parse(text).text.trim())))
}

/** Places under a schema that is listed as it is: JSON in a string is parsed only where no string is allowed. */
export function placeUnder(schemas: unknown[], formsOf: FormsOf): Place | undefined {
  const forms = [...new Set(schemas)].flatMap(formsOf)
  if (forms.some(({ type }) => type === 'any')) return undefined
  const ofType = (type: Form['type']) => forms.filter((form) => form.type === type).map(({ keywords }) => keywords)
  const takesString = forms.some(({ type, implied }) => type === 'string' || implied)
  const arrays = ofType('array').map(itemsOf)
  const items = new Map<number, Place | undefined>()
  const lastDistinct = Math.max(0, ...arrays.map(({ leading }) => leading.length))

  return {
    parses: (kind) => !takesString && ofType(kind).length > 0,
    item(index) {
      const at = Math.min(index, lastDistinct)
      if (!items.has(at)) {
        const options = arrays.map(({ leading, rest }) => leading[at] ?? rest)
        items.set(at, placeUnder(options, formsOf))
      }
      return items.get(at)
    },
    fields: () => (name) => {
      const options = ofType('object').map(
        ({ properties, patternProperties, additionalProperties = true }) =>
          own(properties, name) ?? (patternProperties ? true : additionalProperties),
      )
      const place = placeUnder(options, formsOf)
      return place && { place }
    },
  }
}

/** One of the objects that a value may be. */
export type Variant = Map<string, Field & { values?: unknown[] | undefined }>

/** What was changed at one place of a schema that was rewritten for a provider. */
export interface Changes {
  /** The kinds of value that arrive as JSON text, or may. */
  parsed: Set<'object' | 'array'>
  variants: Variant[]
  items?: Place
}

export function placeOf(changes: Changes): Place {
  return {
    parses: (kind) => changes.parsed.has(kind),
    item: () => changes.items,
    fields(object) {
      const variant = changes.variants.length > 1 ? closest(changes.variants, object) : changes.variants[0]
      return (name) => variant?.get(name)
    },
  }
}

/** The variant that the model was writing: the one with the fewest fields unknown, missing or of the wrong value. */
function closest(variants: Variant[], object: Record<string, unknown>): Variant | undefined {
  const distances = variants.map((variant) => {
    let distance = variant.size
    for (const [name, value] of Object.entries(object)) {
      const field = variant.get(name)
      if (!field || (value !== field.absent && field.values?.includes(value) === false)) distance += variant.size + 1
      else distance--
    }
    return distance
  })
  return variants[distances.indexOf(Math.min(...distances))]
}
