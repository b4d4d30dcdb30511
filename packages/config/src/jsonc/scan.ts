import { skipSpace, stringEnd, valueEnd } from '@mcpmoor/raw-json/scan'

const [QUOTE, COMMA, SLASH, STAR, SPACE, COLON] = [0x22, 0x2c, 0x2f, 0x2a, 0x20, 0x3a]
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [0x7b, 0x7d, 0x5b, 0x5d]

/** Objects and arrays may nest this deep in a configuration file. */
export const MAX_DEPTH = 200

export interface Blanked {
  /** The text with spaces in place of its byte-order mark, comments and trailing commas, so offsets are the same. */
  plain: string
  comments: boolean
  /** The offset of each trailing comma. */
  trailingCommas: Set<number>
}

/** One member of an object, by offsets. */
export interface Member {
  key: string
  start: number
  valueStart: number
  end: number
}

/** The end of the comment at `start`, or `start` when there is none. */
function commentEnd(text: string, start: number): number {
  const second = text.charCodeAt(start + 1)
  if (second === STAR) {
    const close = text.indexOf('*/', start + 2)
    return close < 0 ? start : close + 2
  }
  if (second !== SLASH) return start
  const lineBreak = /[\r\n]/g
  lineBreak.lastIndex = start
  return lineBreak.exec(text)?.index ?? text.length
}

/** Turns JSON with comments into text for `JSON.parse`, which is many times faster than a parser that knows them. */
export function blankExtras(text: string): Blanked | { tooDeepAt: number } {
  const hasMark = text.startsWith('\ufeff')
  const blanks: [start: number, end: number][] = hasMark ? [[0, 1]] : []
  const trailingCommas = new Set<number>()
  let [depth, previous, comments] = [0, 0, false]
  let comma: number | undefined
  for (let at = hasMark ? 1 : 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code <= SPACE) continue
    if (code === SLASH) {
      const end = commentEnd(text, at)
      if (end === at) break
      blanks.push([at, end])
      comments = true
      at = end - 1
      continue
    }
    if (code === QUOTE) at = stringEnd(text, at) - 1
    else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      if (++depth > MAX_DEPTH) return { tooDeepAt: at }
    } else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
      depth--
      if (comma !== undefined) {
        trailingCommas.add(comma)
        blanks.push([comma, comma + 1])
      }
    }
    const afterValue = previous !== OPEN_BRACE && previous !== OPEN_BRACKET && previous !== COMMA && previous !== COLON
    comma = code === COMMA && afterValue ? at : undefined
    previous = code
  }
  let plain = ''
  // A trailing comma is found only after the comments that follow it.
  for (const [start, end] of blanks.sort((a, b) => a[0] - b[0])) {
    plain += text.slice(plain.length, start) + ' '.repeat(end - start)
  }
  return { plain: plain + text.slice(plain.length), comments, trailingCommas }
}

/** The members of the object that opens at `open` in valid JSON, and the offset of its closing brace. */
export function objectAt(plain: string, open: number): { members: Member[]; close: number } | undefined {
  if (plain.charCodeAt(open) !== OPEN_BRACE) return undefined
  const members: Member[] = []
  let at = skipSpace(plain, open + 1)
  while (plain.charCodeAt(at) === QUOTE) {
    const keyEnd = stringEnd(plain, at)
    const valueStart = skipSpace(plain, skipSpace(plain, keyEnd) + 1)
    const end = valueEnd(plain, valueStart)
    members.push({ key: JSON.parse(plain.slice(at, keyEnd)) as string, start: at, valueStart, end })
    at = skipSpace(plain, end)
    if (plain.charCodeAt(at) === COMMA) at = skipSpace(plain, at + 1)
  }
  return { members, close: at }
}
