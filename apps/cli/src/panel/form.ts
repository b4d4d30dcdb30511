import { oneLine } from '@mcpmoor/diagnostics'
import { RawJson } from '@mcpmoor/raw-json'
import { checkValue, annotation, type Parameter, parametersOf } from '@mcpmoor/tool-schema/arguments'
import { typeLabel } from '../display/signature.ts'
import { styled, type Text } from '../framework/text.ts'
import { innerWidth, rule } from './draw.ts'
import { fieldFor } from './form-fields.ts'
import { excerpt, fit, widthOf, wrap } from './layout.ts'
import { page } from './page.ts'
import { clamp } from './picker.ts'
import type { Binding, Panel, Row, Screen } from './screen.ts'

const MAX_LABEL_WIDTH = 26
const MOVES = new Map([
  ['up', -1],
  ['shift-tab', -1],
  ['down', 1],
  ['tab', 1],
])

export interface FormOptions {
  path: string[]
  intro: Text
  schema: unknown
  /** The word on the button. */
  action: string
  /** For a question to a person: fields go by their titles, and start with their defaults. */
  isQuestion?: boolean
  submit(values: RawJson): unknown
  bindings?: Binding[]
  onClose?(): void
}

/** A form with one field for each property of an object's schema. It submits only what the schema accepts. */
export function form(panel: Panel, options: FormOptions): Screen {
  const { schema: root, isQuestion = false, path, action } = options
  const fields = parametersOf(root).map((parameter) => {
    const title = isQuestion && annotation(parameter.schema, root, 'title')
    const label = oneLine(typeof title === 'string' ? title : parameter.name) + (parameter.required ? '*' : '')
    return { ...parameter, label, input: fieldFor(parameter, root, isQuestion) }
  })
  // The place after the last field is the button.
  let [focus, top] = [0, 0]
  let isCut = false

  function about({ schema, required }: Parameter): Text[] {
    const description = annotation(schema, root, 'description')
    const kind = styled('dim', `${required ? 'required' : 'optional'} · ${typeLabel(schema, root, true)}`)
    return typeof description === 'string' ? [oneLine(description), kind] : [kind]
  }

  function submit() {
    for (const [index, { name, schema, required, input }] of fields.entries()) {
      const given = input.read()
      const problem = given ? checkValue(given.value, schema, root, name)?.message : required && `${name} is required`
      if (!problem) continue
      focus = index
      return panel.say(styled('red', problem))
    }
    const values = RawJson.from(Object.fromEntries(fields.map(({ name, input }) => [name, input.read()])))
    const problem = checkValue(values.value, root, root)
    return problem ? panel.say(styled('red', problem.message)) : options.submit(values)
  }

  function readAll() {
    const content = [options.intro, ...fields.flatMap((field) => ['', styled('bold', field.label), ...about(field)])]
    panel.open(page(panel, { path, content: () => content }))
  }

  const screen: Screen = {
    path,
    aside() {
      const field = fields[focus]
      return styled('dim', field ? `${field.input.keys ?? ''}  ${focus + 1}/${fields.length}` : '')
    },
    body(size) {
      const width = innerWidth(size)
      const [most, helpRows] = size.height < 14 ? [1, 1] : [Math.floor(size.height / 4), 3]
      const introRows = wrap(options.intro, width, most + 1).length
      isCut = introRows > most
      const intro = excerpt([options.intro], width, Math.min(most, introRows))
      const labelWidth = Math.min(
        MAX_LABEL_WIDTH,
        width >> 1,
        Math.max(0, ...fields.map(({ label }) => widthOf(label))),
      )
      const height = Math.max(1, size.height - intro.length - helpRows - 2)
      top = clamp(Math.max(Math.min(top, focus), focus - height + 1), fields.length + 1 - height)
      const rows = Array.from({ length: height }, (_, row): Row => {
        const field = fields[top + row]
        const isFocused = top + row === focus
        if (!field) return top + row === fields.length ? { text: `  [ ${action} ]`, selected: isFocused } : { text: '' }
        const label = fit(isFocused ? styled('bold', field.label) : field.label, labelWidth)
        const value = field.input.view(isFocused ? width - labelWidth - 4 : undefined)
        return { text: [isFocused ? styled('cyan', '› ') : '  ', label, '  ', value] }
      })
      const focused = fields[focus]
      const help = excerpt(focused ? about(focused) : [], width, helpRows)
      return [...[...intro, ''].map((text) => ({ text })), ...rows, rule(size), ...help.map((text) => ({ text }))]
    },
    onKey(key) {
      const move = key.name === 'return' && focus < fields.length ? 1 : MOVES.get(key.name)
      if (move === undefined) return fields[focus]?.input.onKey(key) ?? false
      focus = (focus + move + fields.length + 1) % (fields.length + 1)
      return true
    },
    bindings: () => [
      { key: 'return', label: focus < fields.length ? 'next' : action.toLowerCase(), act: submit },
      { key: 'ctrl-s', label: focus < fields.length ? action.toLowerCase() : undefined, act: submit },
      ...(options.bindings ?? []),
      { key: 'ctrl-o', label: isCut || fields.length > 0 ? 'read all' : undefined, act: readAll },
      { key: 'escape', label: 'back', act: () => panel.close(screen) },
    ],
    onClose: () => options.onClose?.(),
  }
  return screen
}
