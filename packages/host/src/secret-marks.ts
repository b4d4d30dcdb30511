// A password such as "postgres" also stands in ordinary descriptions. It may not be written to the cache, and its server
// should be cached all the same. So the file holds a mark in its place, which only a reader with the value can fill.

/** A shorter value, such as `true` or `prod`, tells nothing. */
const MIN_SECRET_LENGTH = 8
/** No JSON text holds this character, so a mark that stays unfilled makes the file a miss. */
const EDGE = '\x01'

/** As they stand in JSON text, the longest first. */
const spellings = (secrets: Iterable<string>) =>
  [...secrets]
    .filter(({ length }) => length >= MIN_SECRET_LENGTH)
    .map((secret) => JSON.stringify(secret).slice(1, -1))
    .sort((a, b) => b.length - a.length)

/** Shorter than any secret, so that none is found inside a mark. */
function markOf(spelling: string, salt: string): string {
  const { createHash } = process.getBuiltinModule('node:crypto')
  const digest = createHash('sha256').update(salt).update(spelling).digest('hex')
  return EDGE + digest.slice(0, MIN_SECRET_LENGTH - 1) + EDGE
}

export const holdsSecret = (json: string, secrets: Iterable<string>): boolean =>
  spellings(secrets).some((spelling) => json.includes(spelling))

export const markSecrets = (json: string, salt: string, secrets: Iterable<string>): string =>
  spellings(secrets).reduce((text, spelling) => text.replaceAll(spelling, markOf(spelling, salt)), json)

export function restoreSecrets(marked: string, salt: string, secrets: () => Iterable<string>): string {
  if (!marked.includes(EDGE)) return marked
  return spellings(secrets()).reduce((text, spelling) => text.split(markOf(spelling, salt)).join(spelling), marked)
}
