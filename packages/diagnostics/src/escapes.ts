/** A stretch of text: where it starts, and the offset after it. */
export type Span = [start: number, end: number]

/** A text with its escapes undone. */
export interface Unescaped {
  text: string
  /** For each offset in `text`, and for its end, the offset in the original. Absent where they are the same. */
  offsets?: Uint32Array
}

/** JSON inside JSON inside a URL is as deep as logs go. */
const MAX_LAYERS = 3

/** Colour codes, and the escapes of URLs, JSON, Python, shells and HTML. */
const ESCAPE =
  // eslint-disable-next-line no-control-regex
  /\x1b\[[\d;:]{0,40}[A-Za-z]|(?:%|\\x)([\da-fA-F]{2})|\\u([\da-fA-F]{4})|\\U(000[\da-fA-F]{5})|&#x([\da-fA-F]{1,5});|&#(\d{1,5});|&(amp|lt|gt|quot|apos);|'(?:\\'|"'")(')|\\([nrt -/:-@[-`{-~])/g
const NAMED: Record<string, string> = { n: '\n', r: '\r', t: '\t', amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }

/** An escaped byte gives the character of that number, so UTF-8 comes out as Latin-1. */
function meaningOf([, byte, unit, point, entity, decimal, name, quote, character]: RegExpExecArray): string {
  const hex = byte ?? unit ?? point ?? entity
  if (hex ?? decimal) return String.fromCodePoint(hex ? parseInt(hex, 16) : Number(decimal))
  const plain = name ?? quote ?? character ?? ''
  return NAMED[plain] ?? plain
}

function unescapeOnce({ text, offsets }: Unescaped): Unescaped | undefined {
  let match = ESCAPE.exec(text)
  if (!match) return undefined
  const origins = new Uint32Array(text.length + 1)
  let [plain, copied] = ['', 0]
  const copyTo = (end: number) => {
    for (let at = copied, to = plain.length; at <= end; at++) origins[to++] = offsets?.[at] ?? at
    plain += text.slice(copied, end)
  }
  for (; match; match = ESCAPE.exec(text)) {
    copyTo(match.index)
    // A character of two code units starts, with both, where its escape does.
    origins[plain.length + 1] = origins[plain.length] ?? 0
    plain += meaningOf(match)
    copied = ESCAPE.lastIndex
  }
  copyTo(text.length)
  return { text: plain, offsets: origins }
}

/** The text as it is, and after each layer of escapes is undone. */
export function readingsOf(text: string): Unescaped[] {
  const readings: Unescaped[] = []
  let next: Unescaped | undefined = { text }
  while (next && readings.push(next) <= MAX_LAYERS) next = unescapeOnce(next)
  return readings
}
