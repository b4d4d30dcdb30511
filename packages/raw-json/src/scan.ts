// These functions walk text that is known to be valid JSON, so they check nothing.

const [QUOTE, BACKSLASH, COMMA, SPACE] = [0x22, 0x5c, 0x2c, 0x20]
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [0x7b, 0x7d, 0x5b, 0x5d]

export function skipSpace(text: string, at: number): number {
  while (text.charCodeAt(at) <= SPACE) at++
  return at
}

/** The offset after the string whose opening quote is at `start`. */
export function stringEnd(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let before = quote - 1
    while (text.charCodeAt(before) === BACKSLASH) before--
    if ((quote - before) % 2 === 1) return quote + 1
  }
  return text.length
}

/** The offset after the value that begins at `start`. */
export function valueEnd(text: string, start: number): number {
  let depth = 0
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === QUOTE) at = stringEnd(text, at) - 1
    else if (code === OPEN_BRACE || code === OPEN_BRACKET) depth++
    else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
      if (depth-- === 0) return at
    } else if (depth === 0 && (code === COMMA || code <= SPACE)) return at
  }
  return text.length
}

/** The text of each member of an object, by key. Of two equal keys the last wins, as in `JSON.parse`. */
export function memberTexts(text: string): Map<string, string> {
  const members = new Map<string, string>()
  let at = skipSpace(text, 0)
  if (text.charCodeAt(at) !== OPEN_BRACE) return members
  for (at = skipSpace(text, at + 1); text.charCodeAt(at) === QUOTE;) {
    const keyEnd = stringEnd(text, at)
    const start = skipSpace(text, skipSpace(text, keyEnd) + 1)
    const end = valueEnd(text, start)
    const key = text.slice(at + 1, keyEnd - 1)
    members.set(key.includes('\\') ? (JSON.parse(`"${key}"`) as string) : key, text.slice(start, end))
    at = skipSpace(text, skipSpace(text, end) + 1)
  }
  return members
}

export const memberText = (text: string, key: string): string | undefined => memberTexts(text).get(key)

/** The text of each item of an array. */
export function itemTexts(text: string): string[] {
  const items: string[] = []
  let at = skipSpace(text, 0)
  if (text.charCodeAt(at) !== OPEN_BRACKET) return items
  for (at = skipSpace(text, at + 1); at < text.length && text.charCodeAt(at) !== CLOSE_BRACKET;) {
    const end = valueEnd(text, at)
    items.push(text.slice(at, end))
    at = skipSpace(text, skipSpace(text, end) + 1)
  }
  return items
}
