import { terminalSafe } from '@mcpmoor/diagnostics'
import stringWidth from 'string-width'
import { type Style, styled, type Text } from '../framework/text.ts'
import type { Row } from './screen.ts'

/** `Intl.Segmenter` takes time by the square of its input's length. */
const SEGMENT_WINDOW = 256
/** In text without any of these, each code point is a character, which is far quicker to find. */
const JOINING = /[\p{Grapheme_Extend}\p{M}\p{Cf}\p{RI}\p{EMod}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}]/u
const MAX_KNOWN_WIDTHS = 20_000
const segmenter = new Intl.Segmenter()
const knownWidths = new Map<string, number>()

/** One character as a reader counts them, and the columns that it takes. */
interface Cell {
  text: string
  width: number
  style: Style | undefined
}

export function* graphemes(text: string): Generator<string> {
  if (!JOINING.test(text)) return yield* text
  for (let start = 0; start < text.length;) {
    const end = start + SEGMENT_WINDOW + ((text.codePointAt(start + SEGMENT_WINDOW - 1) ?? 0) > 0xffff ? 1 : 0)
    const found = Array.from(segmenter.segment(text.slice(start, end)), ({ segment }) => segment)
    // The window may have cut its last one.
    if (end < text.length && found.length > 1) found.pop()
    for (const segment of found) {
      start += segment.length
      yield segment
    }
  }
}

function characterWidth(text: string): number {
  if (text.length === 1 && text < '\x7f') return 1
  if (knownWidths.size > MAX_KNOWN_WIDTHS) knownWidths.clear()
  const width = knownWidths.get(text) ?? stringWidth(text)
  knownWidths.set(text, width)
  return width
}

function* cellsOf(text: Text): Generator<Cell> {
  if (Array.isArray(text)) {
    for (const part of text) yield* cellsOf(part)
    return
  }
  const { text: words, style } = typeof text === 'string' ? { text, style: undefined } : text
  const safe = terminalSafe(words.replace(/[\u2028\u2029]/g, '\n')).replaceAll('\t', '    ')
  for (const text of graphemes(safe)) yield { text, style, width: characterWidth(text) }
}

function textOf(cells: Cell[]): Text {
  const runs: Cell[] = []
  for (const cell of cells) {
    const last = runs.at(-1)
    if (last && last.style === cell.style) last.text += cell.text
    else runs.push({ ...cell })
  }
  return runs.map(({ text, style }) => (style ? styled(style, text) : text))
}

const columnsOf = (cells: Cell[]) => cells.reduce((sum, { width }) => sum + width, 0)

export const widthOf = (text: Text): number => columnsOf([...cellsOf(text)])

/** One row of exactly `width` columns: padded, or cut with `…`. */
export function fit(text: Text, width: number): Text {
  if (width < 1) return ''
  const cells: Cell[] = []
  let used = 0
  for (const cell of cellsOf(text)) {
    cells.push(cell.text === '\n' ? { ...cell, text: ' ' } : cell)
    used += cell.width
    if (used <= width) continue
    while (used > width - 1) used -= cells.pop()?.width ?? used
    return [textOf([...cells, { text: '…', width: 1, style: cells.at(-1)?.style }]), ' '.repeat(width - 1 - used)]
  }
  return [textOf(cells), ' '.repeat(width - used)]
}

/** `left` and `right` at the two ends of a row. The right one gives way first. */
export function spread(left: Text, right: Text, width: number): Text {
  const room = width - widthOf(right)
  return room > widthOf(left) ? [fit(left, room), right] : fit(left, width)
}

/** Rows of at most `width` columns, broken after a space where there is one. Nothing is dropped, up to `maxRows`. */
export function wrap(text: Text, width: number, maxRows = Infinity): Text[] {
  const rows: Text[] = []
  let row: Cell[] = []
  let used = 0
  for (const cell of cellsOf(text)) {
    while (row.length > 0 && cell.text !== '\n' && used + cell.width > width) {
      const space = row.findLastIndex(({ text }) => text === ' ')
      const rest = space > row.length / 2 ? row.splice(space + 1) : []
      rows.push(textOf(row))
      used = columnsOf((row = rest))
    }
    if (cell.text === '\n') {
      rows.push(textOf(row))
      used = columnsOf((row = []))
    } else {
      row.push(cell)
      used += cell.width
    }
    if (rows.length >= maxRows) return rows.slice(0, maxRows)
  }
  return [...rows, textOf(row)]
}

/** Exactly `count` rows of these paragraphs; the last ends in `…` when there was more. */
export function excerpt(paragraphs: Text[], width: number, count: number): Row[] {
  const rows = paragraphs.flatMap((text) => wrap(text, width, count + 1))
  if (rows.length > count) rows[count - 1] = fit([rows[count - 1] ?? '', '…'], width)
  return Array.from({ length: count }, (_, index) => ({ text: rows[index] ?? '' }))
}
