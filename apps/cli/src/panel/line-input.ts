import { styled, type Text } from '../framework/text.ts'
import { graphemes, widthOf } from './layout.ts'
import type { Key } from './screen.ts'

const shown = (characters: string[]) => characters.join('').replaceAll('\n', '↵').replaceAll('\t', '⇥')

/** One line of text that a person edits. */
export function lineInput(initial = '') {
  let before = [...graphemes(initial)]
  let after: string[] = []
  const toStart = () => ([before, after] = [[], [...before, ...after]])
  const toEnd = () => ([before, after] = [[...before, ...after], []])
  const edits: Partial<Record<string, () => unknown>> = {
    backspace: () => before.pop(),
    delete: () => after.shift(),
    left: () => after.unshift(...before.splice(-1)),
    right: () => before.push(...after.splice(0, 1)),
    home: toStart,
    'ctrl-a': toStart,
    end: toEnd,
    'ctrl-e': toEnd,
    'ctrl-u': () => (before = []),
    'ctrl-k': () => (after = []),
    'ctrl-w': () => before.splice(before.findLastIndex((text, at) => text === ' ' && before[at + 1]?.trim()) + 1),
  }
  return {
    get value() {
      return before.join('') + after.join('')
    },
    /** Returns whether the key was one for editing. */
    onKey({ name, text }: Key): boolean {
      if (text === undefined) edits[name]?.()
      else before = before.concat([...graphemes((before.pop() ?? '') + text)])
      return text !== undefined || name in edits
    },
    /** With `width`, it has the focus: the caret is drawn, and kept within that many columns. */
    view(width?: number): Text {
      if (width === undefined) return shown([...before, ...after])
      const visible = before.slice(-width)
      while (visible.length > 0 && widthOf(shown(visible)) > width - 3) visible.shift()
      return [
        visible.length < before.length ? '…' : '',
        shown(visible),
        styled('cyan', '▏'),
        shown(after.slice(0, width)),
      ]
    },
  }
}
