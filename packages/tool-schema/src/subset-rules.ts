import { stringify } from '@mcpmoor/raw-json'
import type { Form } from './forms.ts'
import type { Subset } from './profiles.ts'
import type { Schema } from './schema.ts'
import { truncate } from './truncate.ts'

/** Of one rule that is put into words. */
const MAX_NOTE_LENGTH = 2000

/** OpenAI: an enum of more than 250 values may have 15,000 characters. */
const LONG_ENUM = { values: 250, characters: 15_000 }

/** Lookaround and backreferences, which constrained decoding cannot follow. */
const IRREGULAR_PATTERN = /\(\?<?[=!]|\\[1-9k]/

const NUMBER_RULES = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']
const RULES: Partial<Record<Form['type'], string[]>> = {
  string: ['format', 'pattern', 'minLength', 'maxLength'],
  number: NUMBER_RULES,
  integer: NUMBER_RULES,
  array: ['minItems', 'maxItems', 'uniqueItems'],
}

export const note = (label: string, value: unknown): string =>
  `(${label}: ${truncate(stringify(value), MAX_NOTE_LENGTH)})`

/** A form's type and plain rules. A rule that the provider does not take is told in the description instead. */
export function rulesOf({ type, values, keywords }: Form, subset: Subset, enumRoom: number): Schema {
  const schema: Schema = { type }
  const notes: string[] = []
  for (const keyword of RULES[type] ?? []) {
    const value = keywords[keyword]
    if (value === undefined) continue
    if (takes(subset, type, keyword, value)) schema[keyword] = value
    else notes.push(note(keyword, value))
  }
  if (values) {
    const long = values.length > LONG_ENUM.values && stringify(values).length > LONG_ENUM.characters
    // Gemini refuses an empty string in an enum.
    const fits = values.length <= enumRoom && !long && (subset.strict || !values.includes(''))
    if (fits && subset.enumTypes.includes(type)) schema.enum = values
    else notes.push(note('one of', values))
  }
  return notes.length > 0 ? { ...schema, description: notes.join(' ') } : schema
}

function takes(subset: Subset, type: Form['type'], keyword: string, value: unknown): boolean {
  if (keyword === 'format') return subset.formats.includes(value as string)
  if (!subset.keywords[type]?.includes(keyword)) return false
  if (keyword === 'pattern') return typeof value === 'string' && !IRREGULAR_PATTERN.test(value)
  return typeof value === 'number' || typeof value === 'bigint'
}
