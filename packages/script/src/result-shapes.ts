import { isObject, isTrue, type RawJson } from '@mcpmoor/raw-json'
import { resultValue } from './result-value.ts'

const MAX_TOOLS = 200
/** A call this small is kept as it is, and costs no work unless its shape is asked for. */
const KEPT_CHARS = 4000
/** A larger one is held this long, so that a run of such calls costs one look at the last, and no call waits for it. */
const HELD_MS = 2000
const MAX_DEPTH = 6
const MAX_FIELDS = 40
const MAX_SAMPLES = 50
const MAX_SHAPE_CHARS = 4000
/** Words, with at most a short number after them. Ids, addresses, paths and dates are none. */
const FIELD_NAME = /^[_$]{0,2}[A-Za-z][A-Za-z_]{0,39}\d{0,2}$/
/** What the fields of a record of only numbers or only flags are called: a letter, joined words, or one of these. */
const MEASURE = new RegExp(
  `^.\\d*$|_|[a-z][A-Z]|^(${`id count total sum min max mean avg average median size length width height depth weight
  top left start end from page limit offset index line row column item result value number amount price cost balance
  quantity score rank rate percent lat latitude temp temperature age year month day hour minute second time timestamp
  duration version code status error ok success passed failed valid enabled active done found exist created updated
  deleted added inserted change changed affected matched used free open byte token file hit call pid`
    .split(/\s+/)
    .flatMap((word) => [word, word.charAt(0).toUpperCase() + word.slice(1)])
    .join('|')})s?$`,
)

/** Remembers the shape of each tool's last result: its keys and types, and no value. */
export class ResultShapes {
  readonly #shapes = new Map<string, () => string>()
  /** The tools whose large results are still held. */
  readonly #held = new Set<string>()

  note(key: string, args: RawJson, result: RawJson): void {
    const { isError } = result.value as { isError?: unknown }
    if (isError && isTrue(isError)) return
    const shapes = this.#shapes
    shapes.delete(key)
    shapes.set(key, shapeOf.bind(undefined, args, result))
    if (args.text.length + result.text.length > KEPT_CHARS) {
      if (this.#held.size === 0) setTimeout(this.#release, HELD_MS).unref()
      this.#held.add(key)
    }
    if (shapes.size > MAX_TOOLS) shapes.delete(shapes.keys().next().value as string)
  }

  /** As a TypeScript type. */
  get(key: string): string | undefined {
    return this.#shapes.get(key)?.()
  }

  readonly #release = () => {
    for (const key of this.#held) {
      const shape = this.get(key)
      if (shape) this.#shapes.set(key, String.bind(undefined, shape))
    }
    this.#held.clear()
  }
}

function shapeOf(args: RawJson, result: RawJson): string {
  const content = resultValue(result)
  const value = typeof content === 'string' ? content : content.value
  const given = new Set(stringsIn(args.value, MAX_DEPTH))
  for (let depth = MAX_DEPTH; ; depth--) {
    const type = typeOf([value], depth, given)
    if (type.length <= MAX_SHAPE_CHARS) return type
  }
}

function stringsIn(value: unknown, depth: number): string[] {
  if (typeof value === 'string') return [value]
  return depth > 0 && typeof value === 'object' && value
    ? Object.values(value).flatMap((part) => stringsIn(part, depth - 1))
    : []
}

/** The type that covers all of `values`. `given` are the strings in the call's arguments. */
function typeOf(values: unknown[], depth: number, given: Set<string>): string {
  const samples = values.slice(0, MAX_SAMPLES)
  const types = new Set(samples.filter((value) => typeof value !== 'object' || value === null).map(scalarType))
  const lists = samples.filter((value): value is unknown[] => Array.isArray(value))
  const objects = samples.filter(isObject)
  const items = depth > 0 ? lists.flatMap((list) => list.slice(0, MAX_SAMPLES)) : []
  if (lists.length > 0) types.add(`Array<${typeOf(items, depth - 1, given)}>`)
  if (objects.length > 0) types.add(depth > 0 ? objectType(objects, depth - 1, given) : 'object')
  return [...types].join(' | ') || 'unknown'
}

function scalarType(value: unknown): string {
  if (value === null) return 'null'
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? 'bigint' : typeof value
}

function objectType(objects: Record<string, unknown>[], depth: number, given: Set<string>): string {
  const fields = new Map<string, unknown[]>()
  for (const object of objects)
    for (const key of Object.keys(object).slice(0, MAX_FIELDS + 1))
      fields.set(key, [...(fields.get(key) ?? []), object[key]])
  if (fields.size === 0) return '{}'
  if (keysAreData(fields, objects.length, given))
    return `Record<string, ${typeOf([...fields.values()].flat(), depth, given)}>`
  const members = [...fields].map(
    ([key, values]) => `${key}${values.length < objects.length ? '?' : ''}: ${typeOf(values, depth, given)}`,
  )
  return `{ ${members.join('; ')} }`
}

/** Whether these objects are tables, such as users by name. Their keys are values, and must not be shown. */
function keysAreData(fields: Map<string, unknown[]>, objectCount: number, given: Set<string>): boolean {
  const keys = [...fields.keys()]
  if (keys.length > MAX_FIELDS || keys.some((key) => !FIELD_NAME.test(key) || given.has(key))) return true
  if (keys.length === 1) return false
  const columns = [...fields.values()]
  if (objectCount > 1 && columns.every(({ length }) => length === 1)) return true
  const types = new Set(columns.flat().map((value) => typeof value))
  // Keys that come again in a second object are fields, whatever they are called.
  if (objectCount === 1 && types.size === 1 && (types.has('number') || types.has('boolean')))
    return !keys.some((key) => MEASURE.test(key))
  const [first, ...others] = columns.flat().map((value) => (isObject(value) ? Object.keys(value) : []))
  return others.every((own) => own.some((key) => first?.includes(key)))
}
