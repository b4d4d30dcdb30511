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
