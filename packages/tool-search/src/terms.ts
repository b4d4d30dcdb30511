import { englishFor } from './chinese-glossary.ts'

/** English function words: articles, pronouns, prepositions, conjunctions and auxiliaries, and their contractions' tails. */
const STOP_WORDS = new Set(
  `a an the this that these those some any each every such other another both either
  i me my mine we us our ours you your yours he him his she her it its they them their theirs
  who whom whose which what when where why how there here
  about after against among as at before between by during for from in into of on onto over per through to under
  upon via with within without
  and or but nor if then than so because while whether also just very too not no only
  am is are was were be been being do does did have has had having
  can could may might must shall should will would please
  s t d m ll re ve`.split(/\s+/),
)

/** Scripts that are written without spaces, or with endings joined on. They are indexed as pairs of characters. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}`
const ASCII_WORD = /[A-Za-z\d]+/g
const NOT_ASCII = /[^\0-\x7f]/

/** Splits `getUser` and `HTTPServer`, and leaves `URLs` whole. */
const CAMEL_CASE = /(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/

export interface Terms {
  words: string[]
  /** Neighbours joined, which match a phrase and its one-word spelling alike: `file system` and `filesystem`. */
  phrases: string[]
}

interface Word {
  terms: string[]
  /** The parts that can join a phrase, as written in lower case and as a term. */
  parts: [written: string, term: string][]
}

/** Returns a function that turns text into terms. It remembers each word, since a catalog repeats few words often. */
export function termReader(): (text: string, options?: { phrases: boolean }) => Terms {
  const known = new Map<string, Word>()
  return (text, options) => {
    const terms: Terms = { words: [], phrases: [] }
    let previous = ''
    for (const written of split(text)) {
      let word = known.get(written)
      if (!word) known.set(written, (word = analyse(written)))
      for (const term of word.terms) terms.words.push(term)
      if (!options?.phrases) continue
      for (const [part, term] of word.parts) {
        if (previous) terms.phrases.push(previous + term)
        previous = part
      }
    }
    return terms
  }
}

// Unicode classes take milliseconds to compile, so text in ASCII never meets them.
let unicode: { word: RegExp; unspaced: RegExp } | undefined
const patterns = () =>
  (unicode ??= {
    word: new RegExp(String.raw`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu'),
    unspaced: new RegExp(`^[${UNSPACED}]`, 'u'),
  })

function split(text: string): string[] {
  if (!NOT_ASCII.test(text)) return text.match(ASCII_WORD) ?? []
  const unaccented = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '')
  return unaccented.normalize('NFC').match(patterns().word) ?? []
}

function analyse(word: string): Word {
  if (NOT_ASCII.test(word) && patterns().unspaced.test(word)) return { terms: characterPairs(word), parts: [] }
  const pieces = word.split(CAMEL_CASE).map((piece) => piece.toLowerCase())
  const parts: Word['parts'] = pieces.filter((piece) => !STOP_WORDS.has(piece)).map((piece) => [piece, stem(piece)])
  const whole = pieces.length > 1 ? [stem(word.toLowerCase())] : []
  return { terms: [...whole, ...parts.map(([, term]) => term)], parts }
}

function characterPairs(run: string): string[] {
  const characters = [...run]
  if (characters.length === 1) return characters
  return characters.slice(1).flatMap((character, index) => {
    const pair = characters[index] + character
    const english = englishFor(pair)
    return english ? [pair, stem(english)] : pair
  })
}

/** Endings and what replaces each, tried in turn. A light stemmer: it joins the forms of a word, and little else. */
const STEPS: [RegExp, string][] = [
  [/(?<=..)ies$/, 'y'],
  [/(?<=..[^sui])s$/, ''],
  [/(?<=..)ied$/, 'y'],
  [/(?<=[aeiouy].*[^e])ed$|(?<=[aeiouy].+)ing$/, ''],
  [/(?<=...)i[sz](ation|e|er)?$/, 'iz'],
  [/(?<=..[ts])(ion|or)$|(?<=.{4})(er|ment|al|ly)$/, ''],
  [/(?<=...)e$/, ''],
  [/(?<=..)([bdgmnprt])\1$/, '$1'],
]

/** Words whose ending is not an inflection. */
const FIXED = /(news|series|string|spring)$/

/** Anything longer is an identifier or data. */
const MAX_WORD_LENGTH = 30

/** A key that the forms of one lower-case English word share: `create`, `creates`, `creating` and `creation`. */
export function stem(word: string): string {
  if (word.length < 4 || word.length > MAX_WORD_LENGTH || FIXED.test(word)) return word
  return STEPS.reduce((result, [ending, replacement]) => result.replace(ending, replacement), word)
}
