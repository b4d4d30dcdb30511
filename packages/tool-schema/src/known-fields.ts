// An SDK client refuses a whole list or result for one known field of the wrong type, such as a `null` hint.
import { isObject, type RawJson, wellFormed } from '@mcpmoor/raw-json'
import { error, pathTo, quoted, type Report } from './report.ts'
import { isBoolean, isString } from './schema.ts'

type Check = (value: unknown) => boolean

/** A field has a check, or is an object with fields of its own. */
interface Fields {
  [name: string]: Check | Fields
}

function oneOf(...values: unknown[]): Check {
  return (value) => values.includes(value)
}
function listOf(check: Check): Check {
  return (value) => Array.isArray(value) && value.every(check)
}

const TIME_WITH_ZONE = /^\d{4}-\d\d-\d\dT([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?(Z|[+-]\d\d:\d\d)$/
const isTime: Check = (value) =>
  typeof value === 'string' &&
  TIME_WITH_ZONE.test(value) &&
  !isNaN(Date.parse(value)) &&
  // `Date` would take 30 February for a day in March.
  new Date(value.slice(0, 10)).getUTCDate() === Number(value.slice(8, 10))

const ICON = { mimeType: isString, sizes: listOf(isString), theme: oneOf('light', 'dark') }
const isIcon: Check = (icon) =>
  isObject(icon) && isString(icon.src) && Object.entries(ICON).every(([name, ok]) => !(name in icon) || ok(icon[name]))

const COMMON: Fields = { title: isString, description: isString, _meta: isObject, icons: listOf(isIcon) }
export const TOOL_FIELDS: Fields = {
  ...COMMON,
  annotations: {
    title: isString,
    readOnlyHint: isBoolean,
    destructiveHint: isBoolean,
    idempotentHint: isBoolean,
    openWorldHint: isBoolean,
  },
  execution: { taskSupport: oneOf('required', 'optional', 'forbidden') },
}
const annotations: Fields = {
  audience: listOf(oneOf('user', 'assistant')),
  priority: (value) => typeof value === 'number' && value >= 0 && value <= 1,
  lastModified: isTime,
}
const RESOURCE_FIELDS: Fields = { ...COMMON, mimeType: isString, size: Number.isFinite, annotations }
const PROMPT_FIELDS: Fields = { ...COMMON, arguments: Array.isArray }
const ARGUMENT_FIELDS: Fields = { title: isString, description: isString, required: isBoolean }

const RESULT_FIELDS = {
  result: {
    _meta: {
      progressToken: (value) => isString(value) || Number.isSafeInteger(value),
      'io.modelcontextprotocol/related-task': (value) => isObject(value) && isString(value.taskId),
    },
  },
  prompt: { description: isString },
  completion: { total: Number.isSafeInteger, hasMore: isBoolean },
  block: { _meta: isObject, annotations },
  link: RESOURCE_FIELDS,
  contents: { _meta: isObject, mimeType: isString },
} satisfies Record<string, Fields>

const INVALID_FIELDS = 'mcpmoor/invalid'

const isValid = (value: unknown, rule: Check | Fields): boolean =>
  typeof rule === 'function'
    ? rule(value)
    : isObject(value) && Object.entries(rule).every(([name, inner]) => !(name in value) || isValid(value[name], inner))

const EXPECTED = new Map<unknown, string>([
  [isString, 'a string'],
  [isBoolean, 'true or false'],
  [isObject, 'an object'],
  [Array.isArray, 'an array'],
  [Number.isFinite, 'a number'],
  [isTime, 'a time such as 2030-01-31T12:00:00Z'],
])

/** The changes, for `RawJson.with`, that remove the known fields that have the wrong type. */
export function fieldRepairs(json: RawJson, fields: Fields, report?: Report, path = ''): Record<string, unknown> {
  const object = json.value as Record<string, unknown>
  const changes: Record<string, unknown> = {}
  for (const [name, rule] of Object.entries(fields)) {
    if (!(name in object) || isValid(object[name], rule)) continue
    const member = typeof rule !== 'function' && isObject(object[name]) && json.get(name)
    changes[name] = member ? member.with(fieldRepairs(member, rule, report, pathTo(path, name))) : undefined
    if (member || !report) continue
    const expected = typeof rule === 'function' ? (EXPECTED.get(rule) ?? 'what the specification lists') : 'an object'
    const message = `an SDK client refuses the whole answer for ${quoted(object[name])} here`
    report(error('field-type', pathTo(path, name), message, `write ${expected}, or leave the field out`))
  }
  return changes
}

const changed = <T>(json: RawJson<T>, changes: Record<string, unknown>): RawJson<T> =>
  Object.keys(changes).length > 0 ? json.with(changes) : json

/** Takes the optional fields of the wrong type out of a part of a result. Those that held something move to `_meta`. */
export function adaptFields<T>(part: RawJson<T>, kind: keyof typeof RESULT_FIELDS, report?: Report): RawJson<T> {
  const changes = fieldRepairs(part, RESULT_FIELDS[kind], report)
  const originals = Object.keys(changes).flatMap((name) => {
    const [original, left] = [part.get(name) as RawJson, changes[name] as RawJson | undefined]
    const removed = left ? original.entries().flatMap(([key, member]) => (left.get(key) ? [] : member)) : [original]
    return removed.some(({ value }) => value !== null) ? [[name, original] as const] : []
  })
  const adapted = changed(part, changes)
  if (originals.length === 0) return adapted
  const invalid = { [INVALID_FIELDS]: Object.fromEntries(originals) }
  return adapted.with({ _meta: adapted.get('_meta')?.with(invalid) ?? invalid })
}

/** Makes a resource or template safe to list to an SDK client. One without a name is named by its URI. */
export function adaptResource<T extends Record<string, unknown>>(definition: RawJson<T>, report?: Report): RawJson<T> {
  const { name, uri, uriTemplate } = definition.value
  const changes = fieldRepairs(definition, RESOURCE_FIELDS, report)
  if (!isString(name)) {
    changes.name = [uri, uriTemplate].find(isString)
    report?.(error('missing-name', 'name', 'an SDK client refuses the whole list without it', 'give it a name'))
  }
  return wellFormed(changed(definition, changes))
}

/** Makes a prompt safe to list to an SDK client. An argument without a name cannot be given, and is left out. */
export function adaptPrompt<T extends Record<string, unknown>>(definition: RawJson<T>, report?: Report): RawJson<T> {
  const changes = fieldRepairs(definition, PROMPT_FIELDS, report)
  const declared = definition.get('arguments')?.items() ?? []
  const listed = declared.flatMap((argument, index) => {
    const path = `arguments[${index}]`
    if (isObject(argument.value) && isString(argument.value.name))
      return changed(argument, fieldRepairs(argument, ARGUMENT_FIELDS, report, path))
    report?.(error('missing-name', path, 'an SDK client refuses the whole list without its name', 'give it a "name"'))
    return []
  })
  if (declared.some((argument, index) => argument !== listed[index])) changes.arguments = listed
  return wellFormed(changed(definition, changes))
}
