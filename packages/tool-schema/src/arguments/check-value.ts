import { type OutputUnit, validate } from '@cfworker/json-schema'
import { didYouMean } from '@mcpmoor/diagnostics'
import { isObject, scalarText } from '@mcpmoor/raw-json'
import { follow } from '../references.ts'
import { pathTo } from '../report.ts'
import { entriesOf, isString, listOf, own, requiredOf, type Schema } from '../schema.ts'
import { truncate } from '../truncate.ts'
import { referenced } from './parameters.ts'

/** Past this many schemas tried, a value counts as good, and the server has the last word. */
const MAX_STEPS = 200_000
const MAX_CHOICES_LENGTH = 300

const TYPE_WORDS: Record<string, string> = {
  string: 'a string',
  number: 'a number',
  integer: 'an integer',
  boolean: 'true or false',
  null: 'null',
  array: 'a JSON array',
  object: 'a JSON object',
}

const BOUND_WORDS: Record<string, [demand: string, unit?: string]> = {
  minimum: ['be at least'],
  maximum: ['be at most'],
  exclusiveMinimum: ['be more than'],
  exclusiveMaximum: ['be less than'],
  minLength: ['have at least', 'character'],
  maxLength: ['have at most', 'character'],
  minItems: ['have at least', 'item'],
  maxItems: ['have at most', 'item'],
}

/** The validator's other errors only say that one of these follows. */
const CAUSES = ['type', 'enum', 'not', 'anyOf', 'required', ...Object.keys(BOUND_WORDS)]

export interface Problem {
  /** A whole sentence that names the place, such as `edits[0].path is required`. */
  message: string
  hint?: string | undefined
  /** What the value itself had to be, when it is of the wrong kind altogether. */
  expected?: string
}

/**
 * The first way in which `value` breaks `schema`, whose references lead into `root`. It may pass a bad value, and never
 * refuses a good one.
 */
export function checkValue(value: unknown, schema: unknown, root: unknown = schema, name = ''): Problem | undefined {
  try {
    return firstProblem(value, certainRules(schema, root), name)
  } catch (error) {
    // The schema has no end, or a name is not valid Unicode.
    if (error instanceof RangeError || error instanceof URIError) return undefined
    throw error
  }
}

/**
 * The rules of `schema` that every server reads alike, with references resolved. Patterns and formats differ from one
 * language to the next, and without them a condition or the "only one" of `oneOf` could refuse a good value.
 */
function certainRules(schema: unknown, root: unknown): Schema {
  const made = new Map<Schema, Schema>()
  const refStandsAlone = /draft-0[3-7]/.test(scalarText(own(root, '$schema')))
  let steps = 0

  function convert(written: unknown): Schema {
    if (!isObject(written)) return written === false ? { not: {} } : {}
    const known = made.get(written)
    if (known) return known
    const rules: Schema = {}
    const whole = written.nullable === true ? { if: { type: 'null' }, else: rules } : rules
    made.set(written, whole)

    const source = refStandsAlone && typeof written.$ref === 'string' ? {} : written
    const { items, patternProperties } = source
    const types = [source.type].flat()
    const type = types.length > 0 && types.every((each) => own(TYPE_WORDS, scalarText(each))) ? types : undefined
    // The validator has no limit of its own, and reads `type` once for each schema that it tries.
    const counted = () => {
      if (++steps > MAX_STEPS) throw new RangeError('the schema has too many branches')
      return type
    }
    Object.defineProperty(rules, 'type', { get: counted })
    for (const keyword of Object.keys(BOUND_WORDS)) {
      const limit = source[keyword]
      if (typeof limit !== 'number') continue
      // Two different big integers can round to one double.
      const rounded = Math.abs(limit) > Number.MAX_SAFE_INTEGER
      rules[rounded ? keyword.replace('exclusiveM', 'm') : keyword] = limit
    }
    const choices = 'const' in source ? [source.const] : listOf(source.enum)
    const branches = [listOf(source.anyOf), listOf(source.oneOf)].filter(({ length }) => length > 0)
    Object.assign(rules, {
      enum: choices.length > 0 ? choices : undefined,
      required: requiredOf(source),
      properties: Object.fromEntries(entriesOf(source.properties).map(([key, member]) => [key, convert(member)])),
      additionalProperties: patternProperties ? undefined : convert(source.additionalProperties),
      prefixItems: listOf(Array.isArray(items) ? items : source.prefixItems).map(convert),
      items: convert(Array.isArray(items) ? source.additionalItems : items),
      allOf: [
        ...[referenced(written, root) ?? [], listOf(source.allOf)].flat().map(convert),
        ...branches.map((each) => ({ anyOf: each.map(convert) })),
      ],
    })
    return whole
  }
  return convert(schema)
}

function firstProblem(value: unknown, rules: Schema, name: string): Problem | undefined {
  const causes = validate(value, rules, '2020-12', {}).errors.filter(({ keyword }) => CAUSES.includes(keyword))
  // A name that is mistyped explains the one that is missing.
  const cause = causes.find(({ keyword }) => keyword !== 'required') ?? causes[0]
  return cause && explain(cause, value, rules, name)
}

function explain(cause: OutputUnit, value: unknown, rules: Schema, path: string): Problem {
  const { keyword, keywordLocation, instanceLocation } = cause
  let key = ''
  for (const step of instanceLocation.split('/').slice(1)) {
    key = decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~')
    path = Array.isArray(value) ? `${path}[${key}]` : pathTo(path, key)
    value = own(value, key)
  }
  const location = keywordLocation.slice(0, -keyword.length - 1)
  const schema = follow(rules, location) as Schema

  const [demand, unit] = BOUND_WORDS[keyword] ?? []
  const limit = schema[keyword] as number
  if (demand) return { message: `${path} must ${demand} ${limit}${unit ? ` ${unit}${limit === 1 ? '' : 's'}` : ''}` }
  if (keyword === 'anyOf') {
    const problems = listOf(schema.anyOf).flatMap((each) => firstProblem(value, each as Schema, path) ?? [])
    return noBranch(problems, path)
  }
  if (keyword === 'required') {
    const missing = requiredOf(schema).flatMap((name) => (own(value, name) === undefined ? pathTo(path, name) : []))
    return { message: `${missing.join(' and ')} ${missing.length > 1 ? 'are' : 'is'} required` }
  }
  if (keyword === 'not') {
    if (!location.endsWith('/additionalProperties')) return { message: `${path} is not allowed` }
    const known = follow(rules, location.replace(/additionalProperties$/, 'properties')) ?? {}
    return { message: `${path} is not a known name`, hint: didYouMean(key, Object.keys(known)) }
  }
  const choices = listOf(schema.enum)
  if (choices.length === 0 || (keyword === 'type' && choices.includes(value))) {
    const kinds = listOf(schema.type).map((type) => own(TYPE_WORDS, scalarText(type)))
    return mustBe(path, joined(kinds, ' or '))
  }
  const texts = choices.map((choice) => JSON.stringify(choice))
  const hint = typeof value === 'string' ? didYouMean(value, choices.filter(isString)) : undefined
  return mustBe(path, `${choices.length > 1 ? 'one of ' : ''}${joined(texts, ', ')}`, hint)
}

const joined = (texts: unknown[], by: string) => truncate([...new Set(texts)].join(by), MAX_CHOICES_LENGTH)

const mustBe = (path: string, expected: string, hint?: string): Problem => ({
  message: `${path || 'the arguments'} must be ${expected}`,
  expected,
  hint,
})

/** When every branch refuses, those for the value's own kind have the most to say. */
function noBranch(problems: Problem[], path: string): Problem {
  const close = problems.flatMap(({ expected, message }) =>
    expected && message === mustBe(path, expected).message ? [] : message,
  )
  const hint = problems.find(({ hint }) => hint)?.hint
  const kinds = problems.map(({ expected }) => expected)
  return close.length > 0 ? { message: joined(close, ', or '), hint } : mustBe(path, joined(kinds, ' or '), hint)
}
