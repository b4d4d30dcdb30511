import { isObject, RawJson } from '@mcpmoor/raw-json'
import { isTooDeep } from '../limits.ts'
import { exactValue } from '../schema.ts'
import { checkValue } from './check-value.ts'
import { annotation, itemsOf, parametersOf } from './parameters.ts'

/** `args` with the default of each required property that is left out, at any depth. */
export function withDefaults(args: RawJson, inputSchema: RawJson | undefined): RawJson {
  if (!inputSchema?.text.includes('"default"') || isTooDeep(inputSchema.value) || isTooDeep(args.value)) return args
  const root = exactValue(inputSchema)

  function fill(json: RawJson, schema: unknown): RawJson {
    if (!schema) return json
    if (Array.isArray(json.value)) {
      const given = json.items()
      const items = given.map((item, index) => fill(item, itemsOf(schema, root, index)))
      return items.some((item, index) => item !== given[index]) ? RawJson.from(items) : json
    }
    if (!isObject(json.value)) return json
    const changes = parametersOf(schema, root).flatMap(({ name, schema, required }): [string, RawJson][] => {
      const given = json.get(name)
      const member = given ? fill(given, schema) : required ? usual(schema) : undefined
      return member && member !== given ? [[name, member]] : []
    })
    return changes.length > 0 ? json.with(Object.fromEntries(changes)) : json
  }

  /** Generators write `"default": null` for a value that has none. */
  function usual(schema: unknown): RawJson | undefined {
    const value = annotation(schema, root, 'default')
    if (value === undefined || (value === null && checkValue(null, schema, root))) return undefined
    return RawJson.from(value)
  }

  return fill(args, root)
}
