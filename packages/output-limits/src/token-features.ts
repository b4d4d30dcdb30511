// Counts the things in a text that cost tokens. A byte-pair tokenizer first cuts text into words, numbers of up to
// three digits, runs of signs and white space; what a piece then costs depends on how familiar it is.

/** Tokens for each, fitted to the o200k_base tokenizer on prose in a dozen languages, code, JSON and encoded data. */
const COSTS = {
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

type Counts = typeof COSTS
const FEATURES = Object.keys(COSTS) as (keyof Counts)[]
const NO_COUNTS = Object.fromEntries(FEATURES.map((feature) => [feature, 0])) as Counts

/** Most words up to this length are one token. */
const SHORT_WORD = 6
/** A longer run of letters in one case is no word. */
const LONGEST_WORD = 20

/** Han or Hangul that goes on longer with no break, in ever new characters, is data rather than prose. */
const LONGEST_CLAUSE = 32

const isLower = (code: number) => code >= 0x61 && code <= 0x7a
const isUpper = (code: number) => code >= 0x41 && code <= 0x5a
const isDigit = (code: number) => code >= 0x30 && code <= 0x39
const isLetter = (code: number) => isLower(code | 0x20)
const isSign = (code: number) => code > 0x20 && code < 0x7f && !isLetter(code) && !isDigit(code)
const isSpace = (code: number) => code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0d

/** The first code unit past each range, and what the range holds. */
const SCRIPTS: [number, keyof Counts][] = [
  [0xc0, 'symbol'],
  [0x370, 'accent'],
  [0x700, 'alphabet'],
  [0x900, 'rare'],
  [0x1100, 'indic'],
  [0x1e00, 'rare'],
  [0x2000, 'accent'],
  [0x2070, 'punctuation'],
  [0x3000, 'symbol'],
  [0x3040, 'punctuation'],
  [0x3100, 'kana'],
  [0x4e00, 'rare'],
  [0xa000, 'han'],
  [0xac00, 'rare'],
  [0xd800, 'hangul'],
  [0xe000, 'symbol'],
  [0xfe00, 'rare'],
  [0x10000, 'punctuation'],
]

export function tokensIn(texts: string[]): number {
  const counts = { ...NO_COUNTS }
  const recent = new Uint16Array(256)
  for (const text of texts) {
    for (let at = 0; at < text.length;) {
      const code = text.charCodeAt(at)
      if (isSpace(code)) at = countSpace(text, at, counts)
      else if (isSign(code)) at = countSigns(text, at, counts)
      else if (isLetter(code) || isDigit(code)) at = countRun(text, at, counts)
      else at = countOther(text, at, counts, recent)
    }
  }
  return FEATURES.reduce((sum, feature) => sum + counts[feature] * COSTS[feature], 0)
}

/** Characters outside ASCII. `recent` holds those last seen, by their low byte. */
function countOther(text: string, start: number, counts: Counts, recent: Uint16Array): number {
  let [at, unbroken] = [start, 0]
  do {
    const code = text.charCodeAt(at)
    let kind = SCRIPTS.find(([end]) => code < end)?.[1] ?? 'rare'
    unbroken = kind === 'han' || kind === 'hangul' ? unbroken + 1 : 0
    if (unbroken > LONGEST_CLAUSE && recent[code & 0xff] !== code) kind = 'rare'
    if (code === text.charCodeAt(at - 1) && code === text.charCodeAt(at - 2) && kind === 'symbol') kind = 'repeat'
    recent[code & 0xff] = code
    counts[kind]++
  } while (text.charCodeAt(++at) > 0x7f)
  return at
}

function countSpace(text: string, start: number, counts: Counts): number {
  let [end, lineStart] = [start, start]
  for (let code = text.charCodeAt(end); isSpace(code); code = text.charCodeAt(++end)) {
    if (code === 0x0a) lineStart = end + 1
  }
  // Line breaks join the signs before them, and the last space joins whatever follows but a number.
  if (lineStart > start && !isSign(text.charCodeAt(start - 1))) counts.space++
  if (end - lineStart > 1) counts.space++
  if (end > lineStart && isDigit(text.charCodeAt(end))) counts.space++
  counts.filler += Math.max(0, end - start - 16)
  return end
}

function countSigns(text: string, start: number, counts: Counts): number {
  let end = start + 1
  for (; isSign(text.charCodeAt(end)); end++) {
    if (end - start > 1) counts[text.charCodeAt(end) === text.charCodeAt(end - 1) ? 'filler' : 'lateSign']++
  }
  const glued = end === start + 1 && isLetter(text.charCodeAt(end)) && text.charCodeAt(start - 1) !== 0x20
  counts[glued ? 'gluedSign' : 'signs']++
  return end
}

/** A run of letters and digits: words, or else data such as hex or base64, which changes kind every few characters. */
function countRun(text: string, start: number, counts: Counts): number {
  let [at, pieces, numbers, letters, late, capitals, repeats, longest] = [start, 0, 0, 0, 0, 0, 0, 0]
  for (let code = text.charCodeAt(at); isLetter(code) || isDigit(code); code = text.charCodeAt(at)) {
    const from = at
    if (isDigit(code)) {
      while (isDigit(text.charCodeAt(at))) at++
      counts.digits += Math.ceil((at - from) / 3)
      numbers++
      continue
    }
    while (isUpper(text.charCodeAt(at))) at++
    capitals += Math.max(0, at - from - 1)
    while (isLower(text.charCodeAt(at))) at++
    let length = at - from
    for (let index = from + 3; index < at; index++) {
      const letter = text.charCodeAt(index)
      if (letter !== text.charCodeAt(index - 1) || letter !== text.charCodeAt(index - 2)) continue
      repeats++
      length--
    }
    pieces++
    letters += length
    late += Math.max(0, length - SHORT_WORD)
    longest = Math.max(longest, length)
  }
  counts.repeat += repeats
  if (longest > LONGEST_WORD || (pieces + numbers > 2 && letters < pieces * 3.5)) {
    counts.oddPiece += pieces
    counts.oddLetter += letters - pieces
  } else {
    counts.word += pieces
    counts.lateLetter += late
    counts.capital += repeats > 0 ? 0 : capitals
  }
  return at
}
