import { styled, type Text } from '../framework/text.ts'
import { lineInput } from './line-input.ts'
import type { Binding, Key, Row } from './screen.ts'

/** How far a key moves in a list or text of which `page` rows show. */
export function stepFor(name: string, page: number): number | undefined {
  const steps = { up: -1, k: -1, down: 1, j: 1, pageup: -page, pagedown: page, ' ': page }
  return new Map(Object.entries({ ...steps, home: -Infinity, g: -Infinity, end: Infinity, G: Infinity })).get(name)
}

export const clamp = (value: number, most: number): number => Math.max(0, Math.min(value, most))

const FILTER_WIDTH = 24

/** A list with a selection and a filter. The selection stays with its item while the list changes around it. */
export function picker<T>(all: () => T[], idOf: (item: T) => string, wordsOf: (item: T) => string) {
  let filter = lineInput()
  let typing = false
  let id: string | undefined
  let [index, top, page] = [0, 0, 1]

  function items(): T[] {
    const wanted = filter.value.toLowerCase().split(/\s+/).filter(Boolean)
    const found = all().filter((item) => wanted.every((word) => wordsOf(item).toLowerCase().includes(word)))
    const place = found.findIndex((item) => idOf(item) === id)
    select(found, place < 0 ? index : place)
    return found
  }
  function select(found: T[], place: number) {
    const item = found[(index = clamp(place, found.length - 1))]
    id = item === undefined ? undefined : idOf(item)
  }
  function clear() {
    filter = lineInput()
    typing = false
  }

  return {
    selected: (): T | undefined => items()[index],
    rows(height: number, line: (item: T) => Text): Row[] {
      const found = items()
      page = Math.max(1, height)
      top = clamp(Math.max(Math.min(top, index), index - page + 1), found.length - page)
      return Array.from({ length: height }, (_, row): Row => {
        const item = found[top + row]
        if (item !== undefined) return { text: line(item), selected: top + row === index }
        return { text: row === 0 && filter.value ? styled('dim', 'Nothing matches.') : '' }
      })
    },
    /** The filter, and the place in the list. */
    position(): Text {
      const { length } = items()
      const typed = typing || filter.value ? ['/', filter.view(typing ? FILTER_WIDTH : undefined), '  '] : ''
      return [typed, styled('dim', length > 0 ? `${index + 1}/${length}` : '')]
    },
    onKey(key: Key): boolean {
      if (typing && filter.onKey(key)) {
        ;[id, index] = [undefined, 0]
        return true
      }
      const step = stepFor(key.name, page)
      if (step !== undefined) select(items(), index + step)
      return step !== undefined
    },
    /** `others`, unless a filter is being typed. */
    bindings(others: Binding[]): Binding[] {
      const clearing = { key: 'escape', label: 'show all', act: clear }
      if (typing) return [{ key: 'return', label: 'keep the filter', act: () => (typing = false) }, clearing]
      const finding = { key: '/', label: 'find', act: () => (typing = true) }
      return filter.value
        ? [...others.filter(({ key }) => key !== 'escape'), finding, clearing]
        : others.toSpliced(-1, 0, finding)
    },
  }
}
