import { McpmoorError, oneLine } from '@mcpmoor/diagnostics'

/** A value that the user may give. Its key, description, default and choices are the publisher's text. */
export interface Input {
  key: string
  description?: string
  type: 'string' | 'number' | 'boolean' | 'path'
  required: boolean
  secret: boolean
  /** Whether it takes several values. */
  repeats: boolean
  default: string[]
  choices?: string[]
  min?: number
  max?: number
}

/** The user's values, by the input's key. */
export type Answers = ReadonlyMap<string, readonly string[]>

const fold = (key: string) => key.toLowerCase().replace(/^-+/, '').replaceAll('-', '_')

/** The input that a typed key means. Case, and hyphens for underscores, matter only where they tell two apart. */
export function inputNamed(inputs: readonly Input[], key: string): Input | undefined {
  const alike = inputs.filter((input) => fold(input.key) === fold(key))
  return alike.length === 1 ? alike[0] : alike.find((input) => input.key === key)
}

/** Why a value will not do, without repeating it. A reference is only known on connecting. */
export function problemWith(input: Input, value: string): string | undefined {
  const { type, choices, min = -Infinity, max = Infinity } = input
  if (value.includes('\0')) return 'cannot hold a NUL'
  if (value === '' || value.includes('${')) return undefined
  if (choices?.length && !choices.includes(value)) return `must be one of ${oneLine(choices.join(', '))}`
  if (type === 'boolean' && !/^(true|false)$/.test(value)) return 'must be true or false'
  if (type !== 'number') return undefined
  if (!/^-?\d+(\.\d+)?$/.test(value)) return 'must be a number'
  if (Number(value) < min) return `must be at least ${min}`
  return Number(value) > max ? `must be at most ${max}` : undefined
}

/** Throws for an answer that its input does not take. */
export function checkAnswers(inputs: readonly Input[], answers: Answers): void {
  for (const input of inputs) {
    const values = answers.get(input.key) ?? []
    const problems = values.map((value) => problemWith(input, value))
    const problem = values.length > 1 && !input.repeats ? 'takes only one value' : problems.find(Boolean)
    if (problem) throw new McpmoorError('usage', `the input ${oneLine(input.key)} ${problem}`)
  }
}
