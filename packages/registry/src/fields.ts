// Turns the arguments, variables and headers of server.json into words.
import type { Input } from './inputs.ts'
import type { Form } from './recipe.ts'
import type { Field } from './server-json.ts'
import { joined, literal, rowsOf, type Word } from './word.ts'

const TYPES = new Map<string | undefined, Input['type']>([
  ['number', 'number'],
  ['boolean', 'boolean'],
  ['filepath', 'path'],
])

const inputOf = (key: string, field: Field): Input => ({
  key,
  description: field.description,
  type: TYPES.get(field.format) ?? 'string',
  required: field.isRequired ?? false,
  secret: field.isSecret ?? false,
  repeats: field.isRepeated ?? false,
  default: field.default ? [field.default] : [],
  choices: field.choices,
})

/** How to encode a variable, given the text before it. */
type Encoding = (before: string) => ((value: string) => string) | undefined

/** A field's values: none if an optional input is not given, and several if it repeats. */
export function valuesOf(form: Form, key: string, field: Field, encoding?: Encoding): Word[] {
  const { value, variables = {}, isRequired, isSecret, isRepeated, description } = field
  if (!value) return form.values(inputOf(key, field))

  const pieces = value.split(/(\{[^{}]+\})/)
  const columns = pieces.map((piece, index) => {
    const name = index % 2 ? piece.slice(1, -1) : ''
    // Many entries write a secret as "Bearer {api_key}", and declare no variable.
    const undeclared = isSecret && /^[\w-]+$/.test(name) && !pieces[index - 1]?.endsWith('$') ? {} : undefined
    const variable: Field | undefined = name && Object.hasOwn(variables, name) ? variables[name] : undeclared
    if (!variable) return [literal(piece)]
    if (variable.value) return [literal(variable.value)]
    const isOnlyPart = Object.keys(variables).length <= 1 && !variable.default
    const inherited = {
      description: variable.description ?? description,
      isRequired: variable.isRequired || isRequired,
      isSecret: variable.isSecret || (isSecret && isOnlyPart),
      isRepeated,
    }
    return form.values(inputOf(name, { ...variable, ...inherited }), encoding?.(pieces.slice(0, index).join('')))
  })
  return rowsOf(columns)
}

/** The variables or headers that have a value. */
export const pairsOf = (form: Form, fields: Field[] = []): [string, Word][] =>
  fields.flatMap(({ name = '', ...field }) =>
    valuesOf(form, name, { ...field, isRepeated: false }).map((value): [string, Word] => [name, value]),
  )

function namedArgument(form: Form, name: string, field: Field): Word[] {
  const { value, valueHint, format, placeholder, choices, description, isRequired, isSecret } = field
  const takesValue = [value, field.default, valueHint, format, placeholder, choices, isSecret].some(Boolean)
  if (!takesValue && !description && !isRequired) return [literal(name)]
  // Whether a switch is written with "true" differs between programs, so one that is left at its default is left out.
  const isSwitch = format === 'boolean' && !isRequired
  const values = valuesOf(form, name.replace(/^-+|=$/g, ''), isSwitch ? { ...field, default: undefined } : field)
  return values.flatMap((word) => {
    if (name.endsWith('=')) return [joined([literal(name), word])]
    return word.text === '' ? [literal(name)] : [literal(name), word]
  })
}

export const argumentsOf = (form: Form, fields: Field[] = []): Word[] =>
  fields.flatMap((field, index) =>
    field.type === 'named' && field.name
      ? namedArgument(form, field.name, field)
      : valuesOf(form, field.valueHint ?? field.name ?? `argument_${index + 1}`, field),
  )
