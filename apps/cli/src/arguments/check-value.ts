import { didYouMean } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { isDeepStrictEqual } from 'node:util'
import { clipped, counted } from '../frame/text.ts'
import { itemSchema, listAt, referenced, type Schema } from './schema.ts'

/** Past these limits a value counts as good, and the server has the last word. */
const MAX_STEPS = 200_000
const MAX_DEPTH = 100
const MAX_CHOICES_LENGTH = 300

const TYPES = new Map<unknown, [words: string, test: (value: unknown) => boolean]>([
  ['string', ['a string', (value) => typeof value === 'string']],
  ['number', ['a number', (value) => typeof value === 'number']],
  ['integer', ['an integer', Number.isInteger]],
  ['boolean', ['true or false', (value) => typeof value === 'boolean']],
  ['null', ['null', (value) => value === null]],
  ['array', ['a JSON array', Array.isArray]],
  ['object', ['a JSON object', isObject]],
])

export interface Problem {
  /** A whole sentence that names the place, such as `edits[0].path is required`. */
  message: string
  hint?: string
  /** What the value itself had to be, when it is of the wrong kind altogether. */
  expected?: string
}

/**
 * The first way in which `value` breaks `schema`. It may pass a bad value, and never refuses a good one: `pattern`,
 * `format` and conditions are left to the server. A compiling validator would take longer to load than a call takes.
 */
export function checkValue(value: unknown, schema: unknown, root: unknown, name = ''): Problem | undefined {
  let steps = 0

  function check(value: unknown, schema: unknown, path: string, depth: number): Problem | undefined {
    if (schema === false) return { message: `${path} is not allowed` }
    if (!isObject(schema) || ++steps > MAX_STEPS || depth > MAX_DEPTH) return undefined
    if (value === null && schema.nullable === true) return undefined
    const here = (part: unknown) => check(value, part, path, depth + 1)
    const inside = (member: unknown, part: unknown, place: string) => check(member, part, place, depth + 1)
    return (
      wrongKind(value, schema, path) ??
      outOfBounds(value, schema, path) ??
      (isObject(value) ? badMember(value, schema, path, inside) : undefined) ??
      (Array.isArray(value)
        ? first(value, (item, at) => inside(item, itemSchema(schema, at), `${path}[${at}]`))
        : undefined) ??
      first([referenced(schema, root), ...listAt(schema, 'allOf')], here) ??
      first(['anyOf', 'oneOf'], (keyword) => noBranch(listAt(schema, keyword).map(here), path))
    )
  }

  return check(value, schema, name, 0)
}

function first<T>(items: T[], check: (item: T, index: number) => Problem | undefined): Problem | undefined {
  for (const [index, item] of items.entries()) {
    const problem = check(item, index)
    if (problem) return problem
  }
  return undefined
}

const mustBe = (path: string, expected: string, hint?: string): Problem => ({
  message: `${path || 'the arguments'} must be ${expected}`,
  expected,
  hint,
})

function wrongKind(value: unknown, schema: Schema, path: string): Problem | undefined {
  const choices = 'const' in schema ? [schema.const] : listAt(schema, 'enum')
  if (choices.length > 0 && !choices.some((choice) => choice === value || isDeepStrictEqual(choice, value))) {
    const listed = clipped(choices.map((choice) => JSON.stringify(choice)).join(', '), MAX_CHOICES_LENGTH)
    const hint =
      typeof value === 'string'
        ? didYouMean(
            value,
            choices.filter((choice) => typeof choice === 'string'),
          )
        : undefined
    return mustBe(path, choices.length > 1 ? `one of ${listed}` : listed, hint)
  }
  const types = [schema.type].flat().map((type) => TYPES.get(type))
  if (types.length === 0 || types.some((type) => !type || type[1](value))) return undefined
  return mustBe(path, types.map((type) => type?.[0]).join(' or '))
}

function outOfBounds(value: unknown, schema: Schema, path: string): Problem | undefined {
  const bound = (keyword: string, broken: (limit: number) => boolean, words: (limit: number) => string) => {
    const limit = schema[keyword]
    return typeof limit === 'number' && broken(limit) ? { message: `${path} must ${words(limit)}` } : undefined
  }
  if (typeof value === 'number') {
    // Two different big integers can round to one double.
    const exact = Math.abs(value) <= Number.MAX_SAFE_INTEGER
    return (
      bound(
        'minimum',
        (limit) => value < limit,
        (limit) => `be at least ${limit}`,
      ) ??
      bound(
        'maximum',
        (limit) => value > limit,
        (limit) => `be at most ${limit}`,
      ) ??
      bound(
        'exclusiveMinimum',
        (limit) => exact && value <= limit,
        (limit) => `be more than ${limit}`,
      ) ??
      bound(
        'exclusiveMaximum',
        (limit) => exact && value >= limit,
        (limit) => `be less than ${limit}`,
      )
    )
  }
  if (typeof value !== 'string' && !Array.isArray(value)) return undefined
  const [keyword, unit] = typeof value === 'string' ? ['Length', 'character'] : ['Items', 'item']
  const size = () => (typeof value === 'string' ? value.replace(/[\u{10000}-\u{10ffff}]/gu, '.') : value).length
  return (
    bound(
      `min${keyword}`,
      (limit) => size() < limit,
      (limit) => `have at least ${counted(limit, unit)}`,
    ) ??
    bound(
      `max${keyword}`,
      (limit) => size() > limit,
      (limit) => `have at most ${counted(limit, unit)}`,
    )
  )
}

function badMember(
  value: Record<string, unknown>,
  schema: Schema,
  path: string,
  check: (member: unknown, schema: unknown, path: string) => Problem | undefined,
): Problem | undefined {
  const properties = isObject(schema.properties) ? schema.properties : {}
  const place = (key: string) => (path ? `${path}.${key}` : key)
  const missing = listAt(schema, 'required').filter(
    (key): key is string => typeof key === 'string' && !Object.hasOwn(value, key),
  )
  return (
    first(Object.keys(value), (key) => {
      if (Object.hasOwn(properties, key)) return check(value[key], properties[key], place(key))
      if (schema.patternProperties) return undefined
      if (schema.additionalProperties !== false) return check(value[key], schema.additionalProperties, place(key))
      return { message: `${place(key)} is not a known name`, hint: didYouMean(key, Object.keys(properties)) }
    }) ??
    (missing.length > 0
      ? { message: `${missing.map(place).join(' and ')} ${missing.length > 1 ? 'are' : 'is'} required` }
      : undefined)
  )
}

/** When every branch refuses, those for the value's own kind have the most to say. */
function noBranch(results: (Problem | undefined)[], path: string): Problem | undefined {
  const problems = results.filter((problem) => problem !== undefined)
  if (problems.length === 0 || problems.length < results.length) return undefined
  const close = problems.filter(({ expected, message }) => !expected || message !== mustBe(path, expected).message)
  const joined = (texts: unknown[], by: string) => clipped([...new Set(texts)].join(by), MAX_CHOICES_LENGTH)
  const hint = problems.find(({ hint }) => hint)?.hint
  if (close.length > 0)
    return {
      message: joined(
        close.map(({ message }) => message),
        ', or ',
      ),
      hint,
    }
  return mustBe(
    path,
    joined(
      problems.map(({ expected }) => expected),
      ' or ',
    ),
    hint,
  )
}
