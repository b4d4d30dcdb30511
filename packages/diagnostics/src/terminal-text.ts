import { stripVTControlCharacters } from 'node:util'

// Control characters other than tab and line feed, and the marks that reorder text on screen.
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu

/** Text that a terminal shows and does not act on: escape sequences are dropped, stray controls become `�`. */
export function terminalSafe(text: string): string {
  return stripVTControlCharacters(text).replaceAll('\r\n', '\n').replace(UNSAFE, '\ufffd')
}

/** Terminal-safe text on one line, for a table cell or a status. */
export function oneLine(text: string): string {
  return terminalSafe(text).replace(/\s+/g, ' ').trim()
}

/** JSON text that escapes whatever a terminal would drop or hide, for text that a person must see whole. */
export function spelledOut(value: unknown): string {
  const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(value).replace(/[\p{Cc}\p{Cf}]|[^\P{Z} ]/gu, (found) => found.split('').map(escape).join(''))
}

/** `word` as a POSIX shell needs it to be typed, so that a printed command is safe to paste. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}
