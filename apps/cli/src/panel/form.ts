import { oneLine } from '@mcpmoor/diagnostics'
import { isObject, RawJson, singleLine } from '@mcpmoor/raw-json'
import { checkValue, annotation, itemsOf, type Parameter, parametersOf, typesOf } from '@mcpmoor/tool-schema/arguments'
import { typeLabel } from '../display/signature.ts'
import { styled, type Text } from '../framework/text.ts'
import { innerWidth, rule } from './draw.ts'
import { fieldFor } from './form-fields.ts'
import { excerpt, fit, widthOf, wrap } from './layout.ts'
import { objectList } from './object-list.ts'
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
  /** The schema that references lead into, where this one is a part of it. */
  root?: unknown
  /** The values to start with. */
  initial?: RawJson
  /** The word on the button. */
  action: string
  /** For a question to a person: fields go by their titles, and start with their defaults. */
  isQuestion?: boolean
  submit(values: RawJson): unknown
  bindings?: Binding[]
  onClose?: () => void
}

/** Whether a value has fields of its own, or is a list of such values. */
function shapeOf(schema: unknown, root: unknown): 'object' | 'list' | undefined {
  const hasFields = (part: unknown) => parametersOf(part, root).length > 0
  const types = typesOf(schema, root).filter((type) => type !== 'null')
  if (types.join() === 'array') return hasFields(itemsOf(schema, root)) ? 'list' : undefined
  return types.every((type) => type === 'object') && hasFields(schema) ? 'object' : undefined
}

/** A form with one field for each property of an object's schema. It submits only what the schema accepts. */
export function form(panel: Panel, options: FormOptions): Screen & { entered(): RawJson } {
  const { root = options.schema, isQuestion = false, path, action, initial } = options
  const fields = parametersOf(options.schema, root).map((parameter) => {
    const title = isQuestion && annotation(parameter.schema, root, 'title')
    const label = oneLine(typeof title === 'string' ? title : parameter.name) + (parameter.required ? '*' : '')
    const input = fieldFor(parameter, root, isQuestion, initial?.get(parameter.name))
    return { ...parameter, label, input, shape: input.write && shapeOf(parameter.schema, root) }
  })
  // The place after the last field is the button.
  let [focus, top] = [0, 0]
  let isCut = false

  const entered = () => Object.fromEntries(fields.map(({ name, input }) => [name, input.read()]))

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
    // An object that was pasted may have members with no field.
    const values = options.root && initial ? initial.with(entered()) : RawJson.from(entered())
    const problem = checkValue(values.value, options.schema, root)
    return problem ? panel.say(styled('red', problem.message)) : options.submit(values)
  }

  /** Opens an object, or a list of them, on a screen of its own. What is entered there becomes the field's JSON. */
  function openParts({ name, schema, input, shape }: (typeof fields)[number]) {
    const given = input.read()
    const write = (value: unknown) => input.write?.(singleLine(RawJson.from(value).text))
    function edit(label: string, schema: unknown, initial: RawJson | undefined, save: (value: RawJson) => void) {
      const description = annotation(schema, root, 'description')
      const inner = form(panel, {
        path: [...path, label],
        intro: typeof description === 'string' ? description : '',
        schema,
        root,
        initial: isObject(initial?.value) ? initial : undefined,
        action: 'Save',
        submit(value) {
          save(value)
          panel.close(inner)
        },
      })
      panel.open(inner)
    }
    if (given && !(shape === 'list' ? Array.isArray(given.value) : isObject(given.value)))
      return panel.say(styled('red', `${name} holds no JSON ${shape}; correct it, or clear it with ctrl-u`))
    if (shape === 'object') return edit(name, schema, given, write)
    panel.open(
      objectList(panel, {
        path: [...path, name],
        items: given?.items() ?? [],
        edit: (index, item, save) => edit(`${name}[${index}]`, itemsOf(schema, root, index), item, save),
        changed: write,
      }),
    )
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
      return [...intro, { text: '' }, ...rows, rule(size), ...help]
    },
    onKey(key) {
      const move = key.name === 'return' && focus < fields.length && !fields[focus]?.shape ? 1 : MOVES.get(key.name)
      if (move === undefined) return fields[focus]?.input.onKey(key) ?? false
      focus = (focus + move + fields.length + 1) % (fields.length + 1)
      return true
    },
    bindings: () => [
      ...fields
        .slice(focus, focus + 1)
        .flatMap((field) =>
          field.shape ? [{ key: 'return', label: `edit the ${field.shape}`, act: () => openParts(field) }] : [],
        ),
      {
        key: fields[focus]?.shape ? 'tab' : 'return',
        label: focus < fields.length ? 'next' : action.toLowerCase(),
        act: submit,
      },
      { key: 'ctrl-s', label: focus < fields.length ? action.toLowerCase() : undefined, act: submit },
      ...(options.bindings ?? []),
      { key: 'ctrl-o', label: isCut || fields.length > 0 ? 'read all' : undefined, act: readAll },
      { key: 'escape', label: 'back', act: () => panel.close(screen) },
    ],
    onClose: options.onClose,
  }
  return Object.assign(screen, { entered: () => RawJson.from(entered()) })
}
