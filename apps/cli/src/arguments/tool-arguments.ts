import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import {
  checkValue,
  itemsOf,
  parametersOf,
  parts,
  typedList,
  typedValue,
  typesOf,
  withDefaults,
} from '@mcpmoor/tool-schema/arguments'
import type { Assignment } from './assignments.ts'

/** `name.rest` or `name[0]…`. */
const NESTED = /^([^.[]+)(?:\.(.+)|(\[\d+\].*))$/s
/** `[0]`, `[0].rest`, `0` or `0.rest`. */
const INDEXED = /^(?:\[(\d+)\]|(\d+)(?=$|[.[]))\.?(.*)$/s

const MAX_KEY_STEPS = 100

export interface ToolArguments {
  json: RawJson
  /** Names that the schema neither lists nor forbids. They are sent, and the server may ignore them. */
  undeclared: string[]
}

interface ArgumentOptions {
  /** What the assignments go on top of. */
  base?: RawJson
  /** The arguments are typed by the schema, but nothing is refused or added. */
  unchecked?: boolean
}

/** The arguments of a call, typed and checked by the tool's input schema. */
export function toolArguments(
  inputSchema: RawJson | undefined,
  assignments: Assignment[],
  { base, unchecked = false }: ArgumentOptions = {},
): ToolArguments {
  const root = inputSchema?.value
  const undeclared: string[] = []

  /** The value at `path`. The keys of `given` go on from there, and an empty one means the value itself. */
  function valueAt(path: string, given: Assignment[], schema: unknown, earlier: RawJson | undefined): RawJson {
    const [whole, inner] = [given.filter(({ key }) => key === ''), given.filter(({ key }) => key !== '')]
    const value = whole.length > 0 ? wholeValue(path, whole, schema) : earlier
    if (inner.length === 0 && value) return value
    const types = typesOf(schema, root)
    const isList = types.includes('array') || Array.isArray(value?.value) || inner[0]?.key.startsWith('[')
    if (isList && inner.every(({ key }) => INDEXED.test(key))) return listAt(path, inner, schema, value)
    if (isList && !types.includes('object')) throw invalid(`${path} is a list`, `name an item, as in ${path}.0`)
    if (whole.length > 0 && !isObject(value?.value)) throw invalid(`${path} was given both whole and in parts`)
    return objectAt(path, inner, schema, isObject(value?.value) ? value : undefined)
  }

  function wholeValue(path: string, given: Assignment[], schema: unknown): RawJson {
    const [only] = given
    if (only && given.length === 1) return 'json' in only ? only.json : typedValue(only.text, schema, root)
    const texts = given.flatMap((assignment) => ('text' in assignment ? [assignment.text] : []))
    if (texts.length === given.length && (unchecked || typesOf(schema, root).includes('array')))
      return typedList(texts, schema, root)
    throw invalid(`${path} was given ${given.length} times, and takes one value`)
  }

  function listAt(path: string, given: Assignment[], schema: unknown, earlier: RawJson | undefined): RawJson {
    const items = earlier?.items() ?? []
    const byIndex = grouped(given, (key) => {
      const [, bracketed, plain, rest = ''] = INDEXED.exec(key) ?? []
      return [Number(bracketed ?? plain), rest]
    })
    for (const [index, own] of [...byIndex].sort(([a], [b]) => a - b)) {
      if (index > items.length) throw invalid(`${path}[${items.length}] is missing`, 'number the items from 0')
      items[index] = valueAt(`${path}[${index}]`, own, itemsOf(schema, root, index), items[index])
    }
    return RawJson.from(items)
  }

  function objectAt(path: string, given: Assignment[], schema: unknown, earlier = RawJson.from({})): RawJson {
    const declared = new Map(parametersOf(schema, root).map(({ name, schema }) => [name, schema]))
    // Most schemas are silent on other names. Only one that speaks for them is taken to want them.
    const open = parts(schema, root).find((part) => part.additionalProperties || part.patternProperties)
    const otherSchema =
      isObject(open?.additionalProperties) && !open.patternProperties ? open.additionalProperties : true
    const takesParts = (name: string) => {
      if (declared.has(name)) return true
      const types = typesOf(otherSchema, root)
      return types.length === 0 ? path !== '' : types.includes('object') || types.includes('array')
    }
    const byName = grouped(given, (key) => {
      const [, name = '', member, item] = NESTED.exec(key) ?? []
      // A name may hold dots of its own.
      return name && !declared.has(key) && takesParts(name) ? [name, member ?? item ?? ''] : [key, '']
    })
    const placeOf = (name: string) => (path ? `${path}.${name}` : name)
    const members = [...byName].map(([name, own]): [string, RawJson] => {
      const isChecked = !unchecked && !open && !declared.has(name)
      const head = NESTED.exec(name)?.[1] ?? name
      const bracketed = /^([^.[]+)\[/.exec(name)?.[1]
      if (isChecked && bracketed && declared.has(bracketed)) {
        const place = placeOf(bracketed)
        throw invalid(
          `unknown argument "${placeOf(name)}"`,
          `write ${place}.NAME for a member, or ${place}.0 for an item`,
        )
      }
      const suggestion = isChecked && (didYouMean(name, declared.keys()) ?? didYouMean(head, declared.keys()))
      if (suggestion) throw invalid(`unknown argument "${placeOf(name)}"`, suggestion)
      return [name, valueAt(placeOf(name), own, declared.get(name) ?? otherSchema, earlier.get(name))]
    })
    const json = earlier.with(Object.fromEntries(members))
    if (!open && declared.size > 0)
      undeclared.push(...json.entries().flatMap(([name]) => (declared.has(name) ? [] : placeOf(name))))
    return json
  }

  if (assignments.some(({ key }) => key.split(/[.[]/).length > MAX_KEY_STEPS))
    throw invalid(`a key has more than ${MAX_KEY_STEPS} parts`, 'give the value as JSON, with key:=JSON')
  const typed = objectAt('', assignments, root, base)
  if (unchecked) return { json: typed, undeclared: [] }
  const json = withDefaults(typed, inputSchema)
  const problem = checkValue(json.value, root, root)
  if (problem) throw invalid(problem.message, problem.hint)
  return { json, undeclared }
}

/** By the first step of each key, with the rest as its key. */
function grouped<Step>(given: Assignment[], split: (key: string) => [Step, string]): Map<Step, Assignment[]> {
  const groups = new Map<Step, Assignment[]>()
  for (const assignment of given) {
    const [step, key] = split(assignment.key)
    groups.set(step, [...(groups.get(step) ?? []), { ...assignment, key }])
  }
  return groups
}

const invalid = (message: string, hint?: string) => new McpmoorError('invalid-arguments', message, { hint })
