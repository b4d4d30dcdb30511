import { estimateTokens } from './estimate-tokens.ts'

/** More than ordinary text ever fits into a token, so white space cannot make an excerpt huge. */
export const MAX_CHARACTERS_PER_TOKEN = 5

/** The start or end of `text`, in about `tokens` at most. It splits no character. */
export function excerpt(text: string, tokens: number, side: 'start' | 'end'): string {
  let length = Math.min(text.length, Math.floor(tokens * MAX_CHARACTERS_PER_TOKEN))
  while (length > 0) {
    const part = side === 'start' ? text.slice(0, length) : text.slice(-length)
    const cost = estimateTokens(part)
    if (cost <= tokens) return part.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '')
    length = Math.floor(length * Math.min(0.95, tokens / cost))
  }
  return ''
}
