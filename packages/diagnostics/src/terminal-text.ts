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
