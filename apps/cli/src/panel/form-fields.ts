import { oneLine } from '@mcpmoor/diagnostics'
import { RawJson, singleLine } from '@mcpmoor/raw-json'
import { isDeepStrictEqual } from 'node:util'
import { annotation, itemsOf, type Parameter, typesOf, typedValue } from '@mcpmoor/tool-schema/arguments'
import { typeLabel, usableDefault } from '../display/signature.ts'
import { styled, type Text } from '../framework/text.ts'
import type { Choice } from '../terminal/questions.ts'
import { labelledChoices } from '../terminal/schema-form.ts'
import { lineInput } from './line-input.ts'
import type { Key } from './screen.ts'

/** The input for one property of a schema. */
export interface Field {
  /** Nothing, while it is left out. */
  read(): RawJson | undefined
  /** With `width`, it has the focus. */
  view(width?: number): Text
  onKey(key: Key): boolean
  /** How to fill it in, where that is not by typing. */
  keys?: string
  /** For a field that is typed: replaces its text. */
  write?(text: string): void
}

const BOOLEANS = [true, false].map((value) => ({ value, label: String(value) }))
const MOVES = new Map([
  ['left', -1],
  ['right', 1],
])

/** A default is filled in where the value is required, or with `prefill`. Elsewhere the server applies it. `given` is an earlier value. */
export function fieldFor({ schema, required }: Parameter, root: unknown, prefill: boolean, given?: RawJson): Field {
  const usual = annotation(schema, root, 'default')
  const initial = given ? given.value : required || prefill ? usableDefault(schema, root) : undefined
  const blank = styled(
    'dim',
    usual !== undefined && initial === undefined
      ? oneLine(`default: ${JSON.stringify(usual)}`)
      : typeLabel(schema, root),
  )
  const types = typesOf(schema, root).filter((type) => type !== 'null')
  const items = labelledChoices(itemsOf(schema, root), root)
  if (items.length > 0 && types.join() === 'array')
    return severalOf(items, Array.isArray(initial) ? initial : [], required)
  const choices = types.join() === 'boolean' ? BOOLEANS : labelledChoices(schema, root)
  // A schema may list some values and still take any other.
  const isClosed =
    choices.length > 0 && !/(^|\| )(string|number|integer|object|.*\[\])( \||$)/.test(typeLabel(schema, root, true))
  if (isClosed) return oneOf(choices, initial, blank)

  const written = given ? singleLine(given.text) : JSON.stringify(initial ?? undefined)
  let input = lineInput(typeof initial === 'string' && (initial || !given) ? initial : written)
  const start = input.value
  return {
    write: (text) => void (input = lineInput(text)),
    read() {
      if (given && input.value === start) return given
      return input.value === '' ? undefined : typedValue(input.value === '""' ? '' : input.value, schema, root)
    },
    view: (width) => [input.view(width), input.value ? '' : blank],
    onKey: (key) => input.onKey(key),
  }
}

function oneOf(choices: Choice<unknown>[], initial: unknown, blank: Text): Field {
  // One place past the choices stands for none.
  const places = choices.length + 1
  let index = (choices.findIndex(({ value }) => isDeepStrictEqual(value, initial)) + places) % places
  return {
    keys: '←→ choose',
    read: () => choices[index] && RawJson.from(choices[index]?.value),
    view(width) {
      const label = choices[index]?.label
      const text = label === undefined ? blank : oneLine(label)
      return width === undefined ? text : [styled('cyan', '‹ '), text, styled('cyan', ' ›')]
    },
    onKey({ name }) {
      const move = name === ' ' ? 1 : MOVES.get(name)
      index = (index + (move ?? 0) + places) % places
      return move !== undefined
    },
  }
}

function severalOf(choices: Choice<unknown>[], initial: unknown[], required: boolean): Field {
  const picked = new Set(choices.filter(({ value }) => initial.includes(value)))
  let index = 0
  const box = (choice: Choice<unknown>) => `[${picked.has(choice) ? 'x' : ' '}] ${oneLine(choice.label)}`
  return {
    keys: '←→ move, space ticks',
    read: () => (picked.size > 0 || required ? RawJson.from([...picked].map(({ value }) => value)) : undefined),
    view(width) {
      if (width === undefined)
        return picked.size > 0 ? [...picked].map(box).join('  ') : styled('dim', choices.map(box).join('  '))
      return [
        index > 0 ? '… ' : '',
        choices.slice(index).map((choice, at) => [at === 0 ? styled('cyan', box(choice)) : box(choice), '  ']),
      ]
    },
    onKey({ name }) {
      const choice = choices[index]
      if (name === ' ' && choice && !picked.delete(choice)) picked.add(choice)
      index = (index + (MOVES.get(name) ?? 0) + choices.length) % choices.length
      return name === ' ' || MOVES.has(name)
    },
  }
}
