// What each provider's function calling takes, from OpenAI's "Structured Outputs: supported schemas" and the `Schema`
// and `FunctionDeclaration` references of the Gemini API.
import { stringify } from '@mcpmoor/raw-json'
import type { Form, FormType } from './forms.ts'
import type { Schema } from './schema.ts'
import { truncate } from './truncate.ts'

export const SCHEMA_PROFILES = ['claude', 'openai', 'gemini'] as const
export type SchemaProfile = (typeof SCHEMA_PROFILES)[number]

/** The names that a root property may have. */
export const PROPERTY_NAMES: Record<SchemaProfile, RegExp> = {
  claude: /^[\w.-]{1,64}$/,
  openai: /^[\w.-]{1,64}$/,
  gemini: /^[A-Za-z_]\w{0,63}$/,
}

/** A provider's subset of JSON Schema. */
export interface Subset {
  /** As a sentence names it. */
  provider: string
  /** Every object is closed and every property required. */
  strict: boolean
  /** The rules that it takes for each type. Others are put into the description. */
  keywords: Partial<Record<FormType, string[]>>
  formats: string[]
  enumTypes: FormType[]
  /** Objects and arrays inside one another, the root included. */
  maxDepth: number
  maxProperties: number
  maxEnumValues: number
  /** Of all property names and enum values together. */
  maxCharacters: number
  /** One schema for these alternatives, of which there is at least one. */
  union(options: Schema[], nullable: boolean, description: string): Schema
}

export const described = (schema: Schema, description: string): Schema => {
  const text = [...new Set([description, schema.description])].filter(Boolean).join(' ')
  return text ? { ...schema, description: text } : schema
}

const BOUNDS = ['minimum', 'maximum']
const ALL_BOUNDS = [...BOUNDS, 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']

export const SUBSETS: Record<Exclude<SchemaProfile, 'claude'>, Subset> = {
  openai: {
    provider: "OpenAI's strict mode",
    strict: true,
    keywords: { string: ['pattern'], number: ALL_BOUNDS, integer: ALL_BOUNDS, array: ['minItems', 'maxItems'] },
    formats: ['date-time', 'time', 'date', 'duration', 'email', 'hostname', 'ipv4', 'ipv6', 'uuid'],
    enumTypes: ['string', 'number', 'integer', 'boolean'],
    maxDepth: 10,
    maxProperties: 5000,
    maxEnumValues: 1000,
    maxCharacters: 120_000,
    union([first = {}, ...others], nullable, description) {
      if (others.length > 0 || (nullable && 'enum' in first)) {
        return described({ anyOf: [first, ...others, ...(nullable ? [{ type: 'null' }] : [])] }, description)
      }
      return described(nullable ? { ...first, type: [first.type, 'null'] } : first, description)
    },
  },
  gemini: {
    provider: 'Gemini',
    strict: false,
    keywords: {
      string: ['pattern', 'minLength', 'maxLength'],
      number: BOUNDS,
      integer: BOUNDS,
      array: ['minItems', 'maxItems'],
    },
    formats: ['date-time'],
    enumTypes: ['string'],
    // Gemini documents no sizes. It has no references, so these keep an inlined schema within reason.
    maxDepth: 10,
    maxProperties: 5000,
    maxEnumValues: 5000,
    maxCharacters: 120_000,
    union([first = {}, ...others], nullable, description) {
      const leading = described({ ...first, ...(nullable && { nullable }) }, description)
      // Vertex AI takes no keyword beside `anyOf`.
      return others.length > 0 ? { anyOf: [leading, ...others] } : leading
    },
  },
}

/** Of one rule that is put into words. */
const MAX_NOTE_LENGTH = 2000

/** OpenAI: an enum of more than 250 values may have 15,000 characters. */
const LONG_ENUM = { values: 250, characters: 15_000 }

/** Lookaround and backreferences, which constrained decoding cannot follow. */
const IRREGULAR_PATTERN = /\(\?<?[=!]|\\[1-9k]/

const RULES: Partial<Record<Form['type'], string[]>> = {
  string: ['format', 'pattern', 'minLength', 'maxLength'],
  number: ALL_BOUNDS,
  integer: ALL_BOUNDS,
  array: ['minItems', 'maxItems', 'uniqueItems'],
}

export const note = (label: string, value: unknown): string =>
  `(${label}: ${truncate(stringify(value), MAX_NOTE_LENGTH)})`

/** A form's type and plain rules. A rule that the provider does not take is told in the description instead. */
export function rulesOf(
  { type, values, keywords }: Form,
  subset: Subset,
  enumRoom: number,
  refused: (keyword: string) => void,
): Schema {
  const schema: Schema = { type }
  const notes: string[] = []
  for (const keyword of RULES[type] ?? []) {
    const value = keywords[keyword]
    if (value === undefined) continue
    if (takes(subset, type, keyword, value)) schema[keyword] = value
    else {
      notes.push(note(keyword, value))
      refused(keyword)
    }
  }
  if (values) {
    const long = values.length > LONG_ENUM.values && stringify(values).length > LONG_ENUM.characters
    // Gemini refuses an empty string in an enum.
    const fits = values.length <= enumRoom && !long && (subset.strict || !values.includes(''))
    if (fits && subset.enumTypes.includes(type)) schema.enum = values
    else {
      notes.push(note('one of', values))
      refused('enum')
    }
  }
  return notes.length > 0 ? { ...schema, description: notes.join(' ') } : schema
}

function takes(subset: Subset, type: Form['type'], keyword: string, value: unknown): boolean {
  if (keyword === 'format') return subset.formats.includes(value as string)
  if (!subset.keywords[type]?.includes(keyword)) return false
  if (keyword === 'pattern') return typeof value === 'string' && !IRREGULAR_PATTERN.test(value)
  return typeof value === 'number' || typeof value === 'bigint'
}
