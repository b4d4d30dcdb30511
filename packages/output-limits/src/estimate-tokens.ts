import { tokensIn } from './token-features.ts'

/** No estimate exceeds this many tokens a character, so a length alone can show that a text is within a limit. */
export const MAX_TOKENS_PER_CHARACTER = 2

/** A longer text is judged from windows spread over it, so the cost does not grow with its length. */
const WINDOWS = 96
const WINDOW_LENGTH = 512

/** A text past this length is far over any usual limit, and a glance at it is enough. */
const HUGE = { length: 1_000_000, windows: 24, windowLength: 256 }

/** The fractional part of the golden ratio, which keeps the windows out of step with any period of the text. */
const STAGGER = 0.618034

/** About how many tokens a model will see in `text`: within 25% of o200k_base on prose, code, JSON, CJK and base64. */
export function estimateTokens(text: string): number {
  if (text.length <= WINDOWS * WINDOW_LENGTH) return Math.ceil(tokensIn([text]))
  const [count, length] = text.length > HUGE.length ? [HUGE.windows, HUGE.windowLength] : [WINDOWS, WINDOW_LENGTH]
  const stride = text.length / count
  const windows = Array.from({ length: count }, (_, window) => {
    const start = Math.floor(window * stride + ((window * STAGGER) % 1) * (stride - length))
    return text.slice(start, start + length)
  })
  return Math.ceil((tokensIn(windows) * stride) / length)
}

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
