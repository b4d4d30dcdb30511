import { isObject, type RawJson } from '@mcpmoor/raw-json'
import {
  checkValue,
  annotation,
  choicesOf,
  itemsOf,
  type Parameter,
  parametersOf,
  parts,
  typesOf,
  typedValue,
} from '@mcpmoor/tool-schema/arguments'
import type { Choice, Questions } from './questions.ts'

const YES_OR_NO = [true, false].map((value) => ({ value, label: value ? 'Yes' : 'No' }))
const LEAVE_OUT: Choice<unknown> = { value: undefined, label: '(leave out)' }

/** Asks for each property of an object schema. An optional one that gets no answer is left out. */
export async function fillForm(root: unknown, ask: Questions): Promise<Record<string, unknown>> {
  const answers: [string, unknown][] = []
  for (const parameter of parametersOf(root)) answers.push([parameter.name, await askFor(parameter, root, ask)])
  return Object.fromEntries(answers.filter(([, answer]) => answer !== undefined))
}

async function askFor({ name, schema, required }: Parameter, root: unknown, ask: Questions): Promise<unknown> {
  const { title, description, default: initial } = isObject(schema) ? schema : {}
  const message = [
    typeof title === 'string' ? title : name,
    required ? '' : ' (optional)',
    typeof description === 'string' ? `: ${description}` : '',
  ].join('')
  const types = typesOf(schema, root)

  const items = labelledChoices(itemsOf(schema, root), root)
  for (let note = ''; items.length > 0;) {
    const picked = await ask.selectMany(message + note, items, Array.isArray(initial) ? initial : [])
    if (picked.length === 0 && !required) return undefined
    const problem = checkValue(picked, schema, root, name)
    if (!problem) return picked
    note = ` (${problem.message})`
  }

  const choices = types.join() === 'boolean' ? YES_OR_NO : labelledChoices(schema, root)
  if (choices.length > 0) return ask.select<unknown>(message, required ? choices : [LEAVE_OUT, ...choices], initial)

  const read = (text: string): RawJson | undefined => (text === '' ? undefined : typedValue(text, schema, root))
  const text = await ask.text(message, {
    initialValue: typeof initial === 'string' ? initial : JSON.stringify(initial),
    problem(text) {
      const answer = read(text)
      if (answer) return checkValue(answer.value, schema, root, name)?.message
      return required ? `${name} is required` : undefined
    },
  })
  return read(text)
}

/** A choice is labelled by the `title` beside its `const`, or by the older `enumNames`. */
export function labelledChoices(schema: unknown, root: unknown): Choice<unknown>[] {
  const names: unknown[] = isObject(schema) && Array.isArray(schema.enumNames) ? schema.enumNames : []
  return choicesOf(schema, root).map((value, index) => {
    const own = parts(schema, root).find((part) => part.const === value)
    const label = names[index] ?? annotation(own, root, 'title') ?? value
    return { value, label: typeof label === 'string' ? label : JSON.stringify(label) }
  })
}
