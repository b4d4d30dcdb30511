import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import { checkValue, parametersOf, parts, typedList, typedValue, typesOf } from '@mcpmoor/tool-schema/arguments'
import type { Assignment } from './assignments.ts'

export interface ToolArguments {
  json: RawJson
  /** Names that the schema neither lists nor forbids. They are sent, and the server may ignore them. */
  undeclared: string[]
}

/** The arguments of a call: `base` with the assignments on top, typed and checked by the tool's input schema. */
export function toolArguments(root: unknown, assignments: Assignment[], base = RawJson.from({})): ToolArguments {
  const declared = new Map(parametersOf(root).map(({ name, schema }) => [name, schema]))
  // Most schemas are silent on other names. Only one that speaks for them is taken to want them.
  const open = parts(root, root).find((part) => part.additionalProperties || part.patternProperties)
  const otherSchema = isObject(open?.additionalProperties) && !open.patternProperties ? open.additionalProperties : true

  const members = [...new Set(assignments.map(({ key }) => key))].map((key): [string, RawJson] => {
    const suggestion = declared.has(key) || open ? undefined : didYouMean(key, declared.keys())
    if (suggestion) throw invalid(`unknown argument "${key}"`, suggestion)
    return [
      key,
      valueOf(
        assignments.filter((given) => given.key === key),
        declared.get(key) ?? otherSchema,
        root,
      ),
    ]
  })
  const json = base.with(Object.fromEntries(members))

  const problem = checkValue(json.value, root, root)
  if (problem) throw invalid(problem.message, problem.hint)
  const undeclared =
    open || declared.size === 0 ? [] : json.entries().flatMap(([key]) => (declared.has(key) ? [] : [key]))
  return { json, undeclared }
}

function valueOf(given: Assignment[], schema: unknown, root: unknown): RawJson {
  const [only] = given
  if (only && given.length === 1) return 'json' in only ? only.json : typedValue(only.text, schema, root)
  const texts = given.flatMap((assignment) => ('text' in assignment ? [assignment.text] : []))
  if (texts.length === given.length && typesOf(schema, root).includes('array')) return typedList(texts, schema, root)
  throw invalid(`${only?.key} was given ${given.length} times, and takes one value`)
}

const invalid = (message: string, hint?: string) => new McpmoorError('invalid-arguments', message, { hint })
