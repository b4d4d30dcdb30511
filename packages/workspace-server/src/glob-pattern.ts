// Globs are matched directly, in time proportional to pattern × path: as a regular expression, `*a*a*a*…` would
// backtrack for hours.
import { invalidArguments } from './access.ts'

const MAX_PATTERN_LENGTH = 500
const MAX_ALTERNATIVES = 64

/** Stands for any number of elements: `*` among characters, `**` among folders. */
const ANY = Symbol('any')
type Token<T> = typeof ANY | ((element: T) => boolean)

/** Knows `*`, `**`, `?`, `[a-z]`, `[!a]`, `{a,b}` and a backslash before any of them. */
export function compileGlob(pattern: string) {
  if (pattern.length > MAX_PATTERN_LENGTH) invalidArguments(`A glob may have ${MAX_PATTERN_LENGTH} characters`)
  if (/^\/|(^|\/)\.\.(\/|$)/.test(pattern))
    invalidArguments('A glob must be relative, with no ".."', 'Give the folder as "path".')
  const alternatives = expandBraces(pattern).map((text) =>
    text.split('/').flatMap((part): Token<string>[] => (part === '' || part === '.' ? [] : [nameToken(part)])),
  )
  return {
    /** `names` are the parts of a relative path. */
    matches: (names: string[]) => alternatives.some((tokens) => matchesAll(tokens, names)),
    /** Whether anything inside this folder can match. */
    mayContain: (names: string[]) =>
      alternatives.some((tokens) => {
        const stop = names.findIndex((name, at) => tokens[at] === ANY || !tokens[at]?.(name))
        return stop < 0 ? tokens.length > names.length : tokens[stop] === ANY
      }),
  }
}

function expandBraces(pattern: string): string[] {
  const all = [pattern]
  for (let at = 0; at < all.length;) {
    const text = all[at] ?? ''
    const group = /(?<!\\)\{([^{}]*,[^{}]*)\}/.exec(text)
    if (!group) at++
    else {
      const [before, after] = [text.slice(0, group.index), text.slice(group.index + group[0].length)]
      all.splice(at, 1, ...(group[1] ?? '').split(',').map((choice) => before + choice + after))
    }
    if (all.length > MAX_ALTERNATIVES) invalidArguments(`A glob may have ${MAX_ALTERNATIVES} alternatives`)
  }
  return all
}

function nameToken(part: string): Token<string> {
  if (part === '**') return ANY
  const tokens = (part.match(/\\.|\[[!^]?[^\]]+\]|./gsu) ?? []).map(characterToken)
  // Folders such as `[id]` are common, and people do not escape them.
  return (name) => name === part || matchesAll(tokens, [...name])
}

function characterToken(text: string): Token<string> {
  if (text === '*') return ANY
  if (text === '?') return () => true
  if (!/^\[.+\]$/s.test(text)) {
    const literal = text.replace(/^\\(?=.)/s, '')
    return (character) => character === literal
  }
  const negated = /^\[[!^]/.test(text)
  const ranges = [...text.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)]
  return (character) => ranges.some(([, from = '', to = from]) => character >= from && character <= to) !== negated
}

/** On a mismatch only the last `ANY` takes one more element, which is enough. */
function matchesAll<T>(tokens: Token<T>[], elements: T[]): boolean {
  let [next, lastAny, resume] = [0, -1, 0]
  for (let at = 0; at < elements.length;) {
    const token = tokens[next]
    if (token === ANY) [lastAny, resume] = [next++, at]
    else if (token?.(elements[at] as T)) [next, at] = [next + 1, at + 1]
    else if (lastAny < 0) return false
    else [next, at] = [lastAny + 1, ++resume]
  }
  return tokens.slice(next).every((token) => token === ANY)
}
