import { McpmoorError } from '@mcpmoor/diagnostics'
import { isObject, RawJson } from '@mcpmoor/raw-json'

// Readers for the arguments of our own tools. `null` counts as absent, since strict providers send it for that.

const invalid = (key: string, kind: string) => new McpmoorError('invalid-arguments', `"${key}" must be ${kind}`)

export function textArgument(args: RawJson, key: string): string {
  const value = args.get(key)?.value
  if (typeof value !== 'string') throw invalid(key, 'a string')
  return value
}

export function countArgument(args: RawJson, key: string): number | undefined {
  const value = args.get(key)?.value ?? undefined
  if (value === undefined) return undefined
  const count = typeof value === 'string' && value ? Number(value) : value
  if (typeof count !== 'number' || !Number.isSafeInteger(count) || count < 0) throw invalid(key, 'a whole number')
  return count
}

/** Models often send an object as JSON text. */
export function objectArgument(args: RawJson, key: string): RawJson {
  let found = args.get(key)
  if (!found || found.value === null || found.value === '') return RawJson.from({})
  try {
    if (typeof found.value === 'string') found = RawJson.parse(found.value)
  } catch {
    throw invalid(key, 'a JSON object')
  }
  if (!isObject(found.value)) throw invalid(key, 'a JSON object')
  return found
}
