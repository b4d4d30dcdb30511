import { type RawJson, singleLine } from '@mcpmoor/raw-json'
import { counted, styled } from '../framework/text.ts'
import { picker } from './picker.ts'
import type { Panel, Screen } from './screen.ts'

interface ListOptions {
  path: string[]
  items: RawJson[]
  /** Opens the form of one item. */
  edit(index: number, item: RawJson | undefined, save: (item: RawJson) => void): void
  /** Gets the list after each change. */
  changed(items: RawJson[]): void
}

/** A list of objects, each edited in a form of its own. Its last row adds one. */
export function objectList(panel: Panel, options: ListOptions): Screen {
  const items = [...options.items]
  const choice = picker(
    () => Array.from({ length: items.length + 1 }, (_, index) => index),
    String,
    (index) => items[index]?.text ?? '',
  )
  const edit = (index: number) =>
    options.edit(index, items[index], (item) => {
      items[index] = item
      options.changed(items)
      // The next Enter adds another.
      if (index === items.length - 1) choice.onKey({ name: 'end' })
    })
  function move(index: number, step: -1 | 1) {
    if (!items[index + step]) return
    items.splice(index + step, 0, ...items.splice(index, 1))
    options.changed(items)
    choice.onKey({ name: step < 0 ? 'up' : 'down' })
  }
  function remove(index: number) {
    items.splice(index, 1)
    options.changed(items)
  }

  const screen: Screen = {
    path: options.path,
    aside: () => styled('dim', counted(items.length, 'item')),
    body: ({ height }) =>
      choice.rows(height, (index) => {
        const item = items[index]
        return item ? [styled('dim', `${index}  `), singleLine(item.text)] : '[ Add an item ]'
      }),
    onKey: (key) => choice.onKey(key),
    bindings() {
      const index = choice.selected() ?? items.length
      const onItem = [
        { key: 'a', label: 'add', act: () => edit(items.length) },
        { key: 'd', label: 'delete', act: () => remove(index) },
        { key: 'K', label: 'move up', act: () => move(index, -1) },
        { key: 'J', label: 'move down', act: () => move(index, 1) },
      ]
      return [
        { key: 'return', label: items[index] ? 'edit' : 'add', act: () => edit(index) },
        ...(items[index] ? onItem : [{ key: 'a', act: () => edit(items.length) }]),
        { key: 'ctrl-s', act: () => panel.close(screen) },
        { key: 'escape', label: 'done', act: () => panel.close(screen) },
      ]
    },
  }
  return screen
}
