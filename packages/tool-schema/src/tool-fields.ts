// An SDK client refuses a whole tool list for one known field of the wrong type, such as a `null` hint.
import { isObject, type RawJson } from '@mcpmoor/raw-json'

type Check = (value: unknown) => boolean

const isString: Check = (value) => typeof value === 'string'
const isBoolean: Check = (value) => typeof value === 'boolean'

const ANNOTATIONS: Record<string, Check> = {
  title: isString,
  readOnlyHint: isBoolean,
  destructiveHint: isBoolean,
  idempotentHint: isBoolean,
  openWorldHint: isBoolean,
}
const EXECUTION: Record<string, Check> = {
  taskSupport: (value) => value === 'required' || value === 'optional' || value === 'forbidden',
}
const ICON: Record<string, Check> = {
  mimeType: isString,
  sizes: (value) => Array.isArray(value) && value.every(isString),
  theme: (value) => value === 'light' || value === 'dark',
}
const isIcon: Check = (icon) => isObject(icon) && isString(icon.src) && wrongFields(icon, ICON).length === 0
const TOOL: Record<string, Check> = {
  title: isString,
  description: isString,
  annotations: isObject,
  execution: isObject,
  _meta: isObject,
  icons: (value) => Array.isArray(value) && value.every(isIcon),
}
const NESTED = Object.entries({ annotations: ANNOTATIONS, execution: EXECUTION })

function wrongFields(object: Record<string, unknown>, checks: Record<string, Check>): string[] {
  return Object.keys(checks).filter((name) => name in object && !checks[name]?.(object[name]))
}

const removals = (names: string[]) => Object.fromEntries(names.map((name) => [name, undefined]))

/** The changes, for `RawJson.with`, that remove the known fields of a tool that have the wrong type. */
export function fieldRepairs(definition: RawJson, tool: Record<string, unknown>): Record<string, unknown> {
  const changes: Record<string, unknown> = removals(wrongFields(tool, TOOL))
  for (const [name, checks] of NESTED) {
    const value = tool[name]
    const wrong = isObject(value) ? wrongFields(value, checks) : []
    if (wrong.length > 0) changes[name] = definition.get(name)?.with(removals(wrong))
  }
  return changes
}
