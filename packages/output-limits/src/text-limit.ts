/** Where a client cuts the text of a result. It counts in any of these ways, and not in tokens. */
export interface TextLimit {
  characters?: number | undefined
  bytes?: number | undefined
  lines?: number | undefined
}

export function sizeOf(text: string): { characters: number; bytes: number; lines: number } {
  let lines = 1
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++
  return { characters: text.length, bytes: Buffer.byteLength(text), lines }
}

/** How a text stands to the limit: over 1 is too much. */
export function shareOfTextLimit(text: string, limit: TextLimit): number {
  const size = sizeOf(text)
  const share = (measure: keyof TextLimit) => size[measure] / Math.max(limit[measure] ?? Infinity, 1)
  return Math.max(share('characters'), share('bytes'), share('lines'))
}

/** The start or end of `text`, in at most `share` of the limit. It splits no character. */
export function textWithin(text: string, limit: TextLimit, side: 'start' | 'end', share = 1): string {
  for (let over; text && (over = shareOfTextLimit(text, limit) / share) > 1;) {
    const length = Math.floor(text.length * Math.min(0.95, 1 / over))
    const part = side === 'start' ? text.slice(0, length) : text.slice(text.length - length)
    text = part.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '')
  }
  return text
}
