import { distance } from 'fastest-levenshtein'

const MAX_NAME_LENGTH = 200
const fold = (name: string) => name.toLowerCase().replace(/[-_. ]/g, '')

/** The candidate that `typed` most likely means, or `undefined` when none is close. */
export function nearest(typed: string, candidates: Iterable<string>): string | undefined {
  const wanted = fold(typed.slice(0, MAX_NAME_LENGTH))
  const allowed = Math.max(2, Math.floor(wanted.length / 3))
  let best: { name: string; cost: number } | undefined
  for (const name of candidates) {
    const folded = fold(name)
    const edits = distance(wanted, folded)
    const close = edits <= allowed && edits < Math.max(wanted.length, folded.length)
    if (!close && !(wanted.length >= 3 && folded.includes(wanted))) continue
    if (!best || edits < best.cost) best = { name, cost: edits }
  }
  return best?.name
}

/** The hint `did you mean "x"?`, when there is a near match. */
export function didYouMean(typed: string, candidates: Iterable<string>): string | undefined {
  const name = nearest(typed, candidates)
  return name === undefined ? undefined : `did you mean "${name}"?`
}
