/** Where descriptions and server instructions are cut, unless the user says otherwise. */
export const DEFAULT_MAX_DESCRIPTION_LENGTH = 2048

/** `text` in at most `max` characters. A cut ends in `…`. No half of a surrogate pair is left: model APIs refuse it. */
export function truncate(text: string, max: number = DEFAULT_MAX_DESCRIPTION_LENGTH): string {
  if (text.length <= max) return text.toWellFormed()
  if (max < 1) return ''
  const start = text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')
  return `${start.toWellFormed()}…`
}
