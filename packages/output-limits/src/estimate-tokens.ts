import { type Counts, countFeatures, FEATURES } from './token-features.ts'

/** Tokens for each, fitted to the o200k_base tokenizer on prose in a dozen languages, code, JSON and encoded data. */
const COSTS: Counts = {
  word: 0.95,
  lateLetter: 0.14,
  capital: 0.16,
  oddPiece: 0.83,
  oddLetter: 0.53,
  // A letter written over and over costs 0.125 to 0.5, by the letter.
  repeat: 0.25,
  digits: 1,
  signs: 1,
  lateSign: 0.27,
  gluedSign: 0.47,
  space: 1,
  filler: 0.06,
  accent: 0.74,
  alphabet: 0.26,
  indic: 0.41,
  han: 0.76,
  kana: 0.7,
  hangul: 0.76,
  punctuation: 1,
  symbol: 0.95,
  rare: 2,
}

/** No estimate exceeds this many tokens a character, so a length alone can show that a text is within a limit. */
export const MAX_TOKENS_PER_CHARACTER = 2

/** A longer text is judged from windows spread over it, so the cost does not grow with its length. */
const WINDOWS = 96
const WINDOW_LENGTH = 512

/** The fractional part of the golden ratio, which keeps the windows out of step with any period of the text. */
const STAGGER = 0.618034

/** About how many tokens a model will see in `text`: within 25% of o200k_base on prose, code, JSON, CJK and base64. */
export function estimateTokens(text: string): number {
  if (text.length <= WINDOWS * WINDOW_LENGTH) return Math.ceil(cost(text))
  const stride = text.length / WINDOWS
  let sampled = 0
  for (let window = 0; window < WINDOWS; window++) {
    const start = Math.floor(window * stride + ((window * STAGGER) % 1) * (stride - WINDOW_LENGTH))
    sampled += cost(text.slice(start, start + WINDOW_LENGTH))
  }
  return Math.ceil((sampled * stride) / WINDOW_LENGTH)
}

function cost(text: string): number {
  const counts = countFeatures(text)
  return FEATURES.reduce((sum, feature) => sum + counts[feature] * COSTS[feature], 0)
}
