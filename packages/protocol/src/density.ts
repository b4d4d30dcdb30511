import { stringEnd } from '@mcpmoor/raw-json/scan'

/** Parsed, each takes some 60 bytes, so a message of nothing but `{},` would exhaust the heap well under its size limit. */
export const MAX_CONTAINERS = 16_000_000

const [QUOTE, OPEN_BRACE, OPEN_BRACKET] = [0x22, 0x7b, 0x5b]

/** Whether JSON text opens more objects and arrays than may be parsed. A text of usual size is not read. */
export function isTooDense(text: string): boolean {
  if (text.length <= MAX_CONTAINERS) return false
  for (let at = 0, count = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === QUOTE) at = stringEnd(text, at) - 1
    else if ((code === OPEN_BRACE || code === OPEN_BRACKET) && ++count > MAX_CONTAINERS) return true
  }
  return false
}
