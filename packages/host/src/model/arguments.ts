import { attempt, McpmoorError } from '@mcpmoor/diagnostics'
import { isObject, RawJson } from '@mcpmoor/raw-json'

// Readers for the arguments of our own tools. `null` counts as absent, since strict providers send it for that.

const invalid = (key: string, kind: string) => new McpmoorError('invalid-arguments', `"${key}" must be ${kind}`)

export function textArgument(args: RawJson, key: string): string {
  const value = isObject(args.value) && args.value[key]
  if (typeof value !== 'string') throw invalid(key, 'a string')
  return value
}

/** Text that is only white space counts as absent. */
export function optionalText(args: RawJson, key: string): string | undefined {
  if ((args.get(key)?.value ?? undefined) === undefined) return undefined
  const text = textArgument(args, key)
  return text.trim() ? text : undefined
}

export function countArgument(args: RawJson, key: string): number | undefined {
  const value = args.get(key)?.value ?? undefined
  if (value === undefined) return undefined
  const count = typeof value === 'string' && value ? Number(value) : value
  if (typeof count !== 'number' || !Number.isSafeInteger(count) || count < 0) throw invalid(key, 'a whole number')
  return count
}

/** Models often send an object as JSON text. */
function objectArgument(args: RawJson, key: string): RawJson {
  const given = args.get(key)
  if (!given || given.value === null || given.value === '') return RawJson.from({})
  const { value } = given
  const found = typeof value === 'string' ? attempt(() => RawJson.parse(value)) : given
  if (!found || !isObject(found.value)) throw invalid(key, 'a JSON object')
  return found
}

/** What `call_tool` is to pass on. Arguments in the wrong place are refused, or the tool would run without them. */
export function innerArguments(args: RawJson): RawJson {
  const given = args.value as Record<string, unknown>
  for (const key in given) {
    if (key === 'name' || key === 'arguments' || given[key] === null) continue
    throw new McpmoorError('invalid-arguments', `the tool was not run, as "${key.slice(0, 100)}" is out of place`, {
      hint: 'put all that the tool takes inside "arguments"',
    })
  }
  return objectArgument(args, 'arguments')
}
