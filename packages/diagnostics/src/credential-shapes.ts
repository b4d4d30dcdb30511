import type { Span } from './escapes.ts'

const WORD = 'token|secret|passw(?:or)?d|passphrase|(?:api|access|account)[-_]?key|credentials?|cookie|signature'
const KEY = `(?:${WORD}|(?:;|--|[a-z]_)pwd|_pass|[?&](?:key|auth|sig|code))`

// The credential is what follows the first group, or all of a match that has none.
// Every repeat is bounded or cannot restart inside itself, so hostile text costs linear time.
const SHAPES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\w\s+/=:,\\]*(?:-----END [A-Z ]{0,30}PRIVATE KEY-----)?/g,
  /\b((?:Bearer|Basic) +)(?=[a-z]{0,40}[A-Z\d._~+/-])(?![A-Z][a-z]+\b)[\w.~+/-]{8,}=*/g,
  new RegExp(`(${KEY}=["']?)(?!\\$\\{)(?:(?<=")[^"\\n]{1,200}(?=")|(?<=')[^'\\n]{1,200}(?=')|[^\\s"'&]+)`, 'gi'),
  new RegExp(`((?:${WORD})["'] ?: ?["'])(?!\\$\\{)[^"']+`, 'gi'),
  new RegExp(`((?:${WORD}): )(?=[\\w.~+/-]{0,40}\\d)[\\w.~+/=-]{8,}`, 'gi'),
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(?<![\w-])(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|(?:npm|hf)_(?=[a-zA-Z\d]{30})|AIza)[\w-]{16,}/g,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
]

/** The connection strings of Go's MySQL driver and of Oracle's JDBC driver. */
const DRIVER_SHAPES = [
  /(?<![^\s"'=(])(\w[\w.-]{0,60}:)(?!\/\/|\$\{)\S{1,100}(?=@(?:tcp[46]?|unix|cloudsql)\()/g,
  /(jdbc:oracle:\w{1,10}:[^\s/@]{1,100}\/)(?!\$\{)\S{1,100}(?=@)/g,
]

/** A URL's user, and all after it that could be a password: up to a space, the next URL or the end of a JSON string. */
const AFTER_USER =
  /:\/\/(?!git@)((?:\$\{[^}\s]{0,100}\}|[^\s/:"$[]|\$(?!\{)){0,200}:)((?:(?!:\/\/|"[,:}\]])\S){1,500})/g
const PLAIN_HOST = /^(localhost|\$\{|[\w-]+(\.[\w-]+)+(:\d+)?([/?,;"']|$)|[\w-]+:\d+([/?,;"']|$)|[\w-]+\/[\w-]*\?)/

/** People paste passwords with `/`, `#` and `@` into URLs unescaped, so no URL parser finds them. */
function urlPasswords(text: string): Span[] {
  const spans: Span[] = []
  for (let match; (match = AFTER_USER.exec(text));) {
    const [, user = '', rest = ''] = match
    const start = match.index + '://'.length + user.length
    const isWeb = /(http|ws)s?$/i.test(text.slice(Math.max(0, match.index - 5), match.index))
    const isPort = (isWeb ? /^\d{0,5}[/?#\\]/ : /^\d{1,5}([/?;,][^@]*=|\/@)/).test(rest)
    if (isPort || rest.startsWith('${')) continue
    let end = rest.indexOf('@')
    while (end >= 0 && rest.includes('@', end + 1) && !PLAIN_HOST.test(rest.slice(end + 1))) {
      end = rest.indexOf('@', end + 1)
    }
    if (end > 0) spans.push([start, start + end])
  }
  return spans
}

/** Where a text holds what looks like a credential, by its shape or by the word before it. */
export function credentialSpans(text: string): Span[] {
  const mayHoldLogin = text.includes('@')
  const spans = mayHoldLogin ? urlPasswords(text) : []
  for (const shape of mayHoldLogin ? [...SHAPES, ...DRIVER_SHAPES] : SHAPES) {
    for (let match; (match = shape.exec(text));) spans.push([match.index + (match[1]?.length ?? 0), shape.lastIndex])
  }
  return spans
}
