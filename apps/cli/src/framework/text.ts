import { terminalSafe } from '@mcpmoor/diagnostics'

const STYLES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] }

export type Style = keyof typeof STYLES

/** Words for a person. Styles are kept apart from the strings, so that no string can carry an escape code of its own. */
export type Text = string | { style: Style; text: string } | Text[]

export const styled = (style: Style, text: string): Text => ({ style, text })

const LABEL_STYLES = { error: 'red', warning: 'yellow', debug: 'yellow', hint: 'cyan' } as const

/** Such as `error: TEXT`, with the word in its colour. */
export const labelled = (kind: keyof typeof LABEL_STYLES, text: Text): Text => [
  styled(LABEL_STYLES[kind], `${kind}: `),
  text,
]

export function renderText(text: Text, colour: boolean): string {
  if (typeof text === 'string') return terminalSafe(text)
  if (Array.isArray(text)) return text.map((part) => renderText(part, colour)).join('')
  const [on, off] = STYLES[text.style]
  return colour ? `\x1b[${on}m${terminalSafe(text.text)}\x1b[${off}m` : terminalSafe(text.text)
}

/** `1 tool`, `2 tools`. */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

/** Such as `12,200`. */
export const amount = (count: number): string => count.toLocaleString('en-US')

/** At most `length` characters, ending in `…` when some were cut. */
export function clipped(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`
}

/** `2030-01-31 23:59:59.999`, in this machine's time zone. */
export function localTime(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 23).replace('T', ' ')
}
