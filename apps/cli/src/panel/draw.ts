import { renderText, styled, type Text } from '../framework/text.ts'
import { excerpt, fit, spread, widthOf, wrap } from './layout.ts'
import type { Binding, Row, Screen, Size } from './screen.ts'

const SMALLEST: Size = { width: 40, height: 12 }
const MAX_MESSAGE_ROWS = 3
const KEY_NAMES: Partial<Record<string, string>> = { return: 'enter', escape: 'esc' }

/** The columns that a row's text has: one is left free at each side. */
export const innerWidth = ({ width }: Size): number => width - 2

export const rule = (size: Size): Row => ({ text: styled('dim', '─'.repeat(innerWidth(size))) })

/** Every row of the terminal: the title, the screen's body, any message, and the keys. */
export function compose(screen: Screen, message: Text | undefined, size: Size): Row[] {
  if (size.width < SMALLEST.width || size.height < SMALLEST.height) {
    const words = `The panel needs ${SMALLEST.width}×${SMALLEST.height}. Ctrl-C quits.`
    return excerpt([words], Math.max(1, innerWidth(size)), size.height)
  }
  const width = innerWidth(size)
  const title = [styled('bold', 'mcpmoor'), screen.path.map((step) => [styled('dim', ' › '), step])]
  const notes = message === undefined ? [] : wrap(message, width, MAX_MESSAGE_ROWS)
  const foot = [rule(size), ...[...notes, ...keyRows(screen.bindings(), width)].map((text) => ({ text }))]
  const height = size.height - foot.length - 2
  const body = screen.body({ ...size, height })
  return [
    { text: spread(title, screen.aside?.() ?? '', width) },
    rule(size),
    ...Array.from({ length: height }, (_, index) => body[index] ?? { text: '' }),
    ...foot,
  ]
}

function keyRows(bindings: Binding[], width: number): Text[] {
  const rows: Text[][] = []
  for (const { key, label } of bindings) {
    if (!label) continue
    const words = [styled('cyan', KEY_NAMES[key] ?? key), ` ${label}`]
    const last = rows.at(-1)
    if (last && widthOf([last, '  ', words]) <= width) last.push('  ', words)
    else rows.push([words])
  }
  return rows
}

/** The bytes that put `rows` on a terminal. Wrapping is off but for a link, so a misjudged width spoils one row only. */
export function paint(rows: Row[], size: Size, colour: boolean): string {
  const parts = rows.map(({ text, selected, flows }, index) => {
    const start = `\x1b[${index + 1};1H\x1b[K`
    if (flows) return (rows[index - 1]?.flows ? '' : `${start}\x1b[?7h`) + renderText(fit(text, size.width), colour)
    const line = fit([selected ? '›' : ' ', fit(text, innerWidth(size))], size.width)
    return `\x1b[?7l${start}${selected ? `\x1b[7m${renderText(line, false)}\x1b[27m` : renderText(line, colour)}`
  })
  // A terminal that knows mode 2026 shows the frame all at once.
  return `\x1b[?2026h${parts.join('')}\x1b[?2026l`
}
