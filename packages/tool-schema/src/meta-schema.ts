// The JSON Schema 2020-12 meta-schema, written as code: a compiled validator would cost more to load than a whole
// tool list may take. A property test holds it to Ajv's verdicts.
import { isObject } from '@mcpmoor/raw-json'
import { isBoolean, isString, LIST_KEYWORDS, MAP_KEYWORDS, SINGLE_KEYWORDS, TYPES } from './schema.ts'

type Rule = [expected: string, holds: (value: unknown) => boolean]

const isNumber = (value: unknown) => typeof value === 'number' || typeof value === 'bigint'
const isType = (value: unknown) => (TYPES as readonly unknown[]).includes(value)
const isSetOf = (value: unknown, holds: Rule[1]): value is unknown[] =>
  Array.isArray(value) && value.every(holds) && new Set(value).size === value.length
const isNames = (value: unknown) => isSetOf(value, isString)

const RULES = new Map<string, Rule>()
const rule = (keywords: string, ...check: Rule) => keywords.split(' ').forEach((keyword) => RULES.set(keyword, check))

rule('$schema $ref $dynamicRef $recursiveRef $comment title description', 'a string', isString)
rule('pattern format contentEncoding contentMediaType', 'a string', isString)
rule('$id', 'a URI with no fragment', (value) => isString(value) && /^[^#]*#?$/.test(value))
rule('$anchor $dynamicAnchor $recursiveAnchor', 'a name', (value) => isString(value) && /^[a-z_][\w.-]*$/i.test(value))
rule('$vocabulary', 'an object of booleans', (value) => isObject(value) && Object.values(value).every(isBoolean))
rule('uniqueItems deprecated readOnly writeOnly', 'true or false', isBoolean)
rule('enum examples', 'an array', Array.isArray)
rule('minimum maximum exclusiveMinimum exclusiveMaximum', 'a number', isNumber)
rule('multipleOf', 'a number above 0', (value) => isNumber(value) && value > 0)
rule(
  'minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties',
  'a whole number, 0 or more',
  (value) => isNumber(value) && value >= 0 && Number.isInteger(Number(value)),
)
rule('required', 'an array of distinct strings', isNames)
rule('dependentRequired', 'an object of name lists', (value) => isObject(value) && Object.values(value).every(isNames))
rule('type', `one of ${TYPES.join(', ')}`, (value) => isType(value) || (isSetOf(value, isType) && value.length > 0))

/** Every keyword that JSON Schema defines. */
export const keywords = (): string[] => [
  ...[RULES.keys(), SINGLE_KEYWORDS, LIST_KEYWORDS, MAP_KEYWORDS].flatMap((names) => [...names]),
  ...['const', 'default'],
]

/** The first place where `schema` fails the meta-schema, as `/properties/a/type must be…`. */
export function metaSchemaFault(schema: unknown): string | undefined {
  if (typeof schema === 'boolean') return undefined
  if (!isObject(schema)) return ' must be a schema: an object, true or false'
  for (const keyword in schema) {
    const fault = keywordFault(keyword, schema[keyword])
    if (fault) return `/${keyword}${fault}`
  }
  return undefined
}

/** The same for one keyword: ` must be…`, or `/a must be…` for a part of its value. */
export function keywordFault(keyword: string, value: unknown): string | undefined {
  const found = RULES.get(keyword)
  if (found) return found[1](value) ? undefined : ` must be ${found[0]}`
  // 2020-12 no longer knows `additionalItems`, so it may hold anything.
  if (SINGLE_KEYWORDS.has(keyword)) return keyword === 'additionalItems' ? undefined : metaSchemaFault(value)
  if (LIST_KEYWORDS.has(keyword)) {
    if (!Array.isArray(value) || value.length === 0) return ' must be an array of one or more schemas'
  } else if (!MAP_KEYWORDS.has(keyword)) return undefined
  else if (!isObject(value)) return ' must be an object of schemas'
  for (const [name, member] of Object.entries(value)) {
    const fault = keyword === 'dependencies' && isNames(member) ? undefined : metaSchemaFault(member)
    if (fault) return `/${name}${fault}`
  }
  return undefined
}
