import { credentialSpans } from './credential-shapes.ts'
import { readingsOf, type Span } from './escapes.ts'
import { secretFinder } from './known-secrets.ts'

export const REDACTED = '[REDACTED]'

type Finder = (text: string) => Span[]

/** Kept for as long as the caller keeps its list or set, which it may change between calls. */
const finders = new WeakMap<object, { secrets: string[]; find: Finder }>()

function finderOf(given: Iterable<string>): Finder | undefined {
  const secrets = [...given]
  if (secrets.length === 0) return undefined
  const kept = finders.get(given)
  if (kept?.secrets.length === secrets.length && kept.secrets.every((secret, at) => secret === secrets[at])) {
    return kept.find
  }
  const find = secretFinder(secrets)
  finders.set(given, { secrets, find })
  return find
}

/** What is to be masked, in order. Spans that touch are joined. */
function secretSpans(original: string, findKnown?: Finder): Span[] {
  const found: Span[] = []
  for (const { text, offsets } of readingsOf(original)) {
    for (const [start, end] of credentialSpans(text).concat(findKnown?.(text) ?? [])) {
      found.push([offsets?.[start] ?? start, offsets?.[end] ?? end])
    }
  }
  const joined: Span[] = []
  for (const span of found.sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1)
    if (last && span[0] <= last[1]) last[1] = Math.max(last[1], span[1])
    else joined.push(span)
  }
  return joined
}

/**
 * Masks the given secrets, however they are escaped, encoded, coloured or cut short, and whatever looks like a
 * credential. A `${VAR}` reference is no secret, and stays. Pass the same list or set each time: it is compiled once.
 */
export function redact(text: string, secrets: Iterable<string> = []): string {
  let [masked, copied] = ['', 0]
  for (const [start, end] of secretSpans(text, finderOf(secrets))) {
    masked += text.slice(copied, start) + REDACTED
    copied = end
  }
  return masked + text.slice(copied)
}

/** The parts of a text that look like a credential, as they are written there. */
export function findCredentials(text: string): string[] {
  return secretSpans(text).map(([start, end]) => text.slice(start, end))
}
