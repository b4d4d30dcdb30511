import type { Corpus } from './corpus.ts'
import { stem, termReader } from './terms.ts'

/** The rest of a longer query is ignored. */
export const MAX_QUERY_LENGTH = 2000

const WEIGHTS = { repeat: 0.8, phrase: 0.5, insideAddress: 0.6, extension: 1, file: 1.5, url: 0.5 }

/** A path or URL is an argument: what kind of thing it is says more about the tool than its words do. */
const ADDRESS = /(?<=^|[\s'"(`])(?:https?:\/\/|(?:~|\.{0,2})\/|[A-Za-z]:\\)[^\s'"`]+/g

const MIN_PREFIX_LENGTH = 4
const MIN_MISSPELT_LENGTH = 5
const MAX_SIMILAR_WORDS = 8

/** One thing that the query asks for. A tool is credited for the best of its terms, not for each. */
export interface Concept {
  weight: number
  term: string
  /** Synonyms, longer words and corrected spellings, which count for less. */
  related: readonly string[]
}

export function conceptsOf(query: string, corpus: Corpus): Concept[] {
  const read = termReader()
  const addresses = query.match(ADDRESS) ?? []
  const { words, phrases } = read(query.replace(ADDRESS, ' '), { phrases: true })

  const weights = new Map<string, number>()
  for (const word of words) {
    const weight = weights.get(word)
    weights.set(word, weight ? weight + WEIGHTS.repeat / weight : 1)
  }
  const typed = new Set(words)
  const atLeast = (terms: string[], weight: number) => {
    for (const term of terms) weights.set(term, Math.max(weights.get(term) ?? 0, weight))
  }
  atLeast(phrases, WEIGHTS.phrase)
  for (const address of addresses) {
    atLeast(read(address).words, WEIGHTS.insideAddress)
    atLeast(read(/\.(\w{1,5})[.,;:!?)]{0,3}$/.exec(address)?.[1] ?? '').words, WEIGHTS.extension)
    const kind = address.startsWith('http') ? 'url' : 'file'
    atLeast([stem(kind)], WEIGHTS[kind])
  }
  return [...weights].map(([term, weight]) => ({
    weight,
    term,
    related: typed.has(term) ? [...synonymsOf(term), ...similarWords(term, corpus)] : synonymsOf(term),
  }))
}

/** Words of names that begin with `term`, or that are one slip away from a `term` that no tool uses. */
function similarWords(term: string, corpus: Corpus): string[] {
  if (term.length < MIN_PREFIX_LENGTH) return []
  const misspelt = term.length >= MIN_MISSPELT_LENGTH && !corpus.has(term)
  return [...(corpus.nameWords.get(term.charAt(0))?.keys() ?? [])]
    .filter((word) => (word.length > term.length && word.startsWith(term)) || (misspelt && oneSlipApart(term, word)))
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .slice(0, MAX_SIMILAR_WORDS)
}

/** One character added, dropped or changed, or two swapped. */
function oneSlipApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false
  let start = 0
  while (start < a.length && a[start] === b[start]) start++
  let [endA, endB] = [a.length, b.length]
  while (endA > start && endB > start && a[endA - 1] === b[endB - 1]) [endA, endB] = [endA - 1, endB - 1]
  if (endA - start <= 1 && endB - start <= 1) return true
  return endA === endB && endA - start === 2 && a[start] === b[start + 1] && a[start + 1] === b[start]
}

/** The verbs that APIs use for one action, and programmers' short forms. No subject's vocabulary belongs here. */
const GROUPS = [
  'get fetch retrieve read obtain',
  'list enumerate browse',
  'search find query lookup',
  'create add new make insert',
  'update edit modify change patch alter',
  'delete remove erase destroy drop',
  'start begin launch',
  'run execute invoke trigger',
  'stop halt terminate kill abort',
  'send submit post',
  'show display view',
  'copy duplicate clone',
  'check verify validate',
  'enable activate',
  'disable deactivate',
  'convert transform',
  'save store persist write',
  'merge combine join',
  'login signin authenticate auth',
  'config configuration settings preferences options',
  'info information details',
  'directory folder dir',
  'repository repo',
  'database db',
  'message msg',
  'image picture photo img',
  'document doc',
  'application app',
  'statistics stats metrics',
  'id identifier',
]

let byTerm: Map<string, string[]> | undefined

/** The other terms of `term`'s group. */
function synonymsOf(term: string): readonly string[] {
  byTerm ??= new Map(
    GROUPS.flatMap((group) => {
      const terms = group.split(' ').map(stem)
      return terms.map((each) => [each, terms.filter((other) => other !== each)] as const)
    }),
  )
  return byTerm.get(term) ?? []
}
