export const REDACTED = '[REDACTED]'

/** A shorter value, such as `1` or `dev`, stands in ordinary text too often to be masked. */
const MIN_SECRET_LENGTH = 4

const CREDENTIAL_WORD = 'token|secret|passw(?:or)?d|passphrase|api[-_]?key|access[-_]?key|credentials?|cookie|signature'

// Every repeat is bounded or cannot restart inside itself, so hostile text costs linear time.
const PATTERNS: [RegExp, string][] = [
  [/-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\w\s+/=:,\\]*(?:-----END [A-Z ]{0,30}PRIVATE KEY-----)?/g, REDACTED],
  [/\b(Bearer|Basic) +(?=[a-z]{0,40}[A-Z\d._~+/-])(?![A-Z][a-z]+\b)[\w.~+/-]{8,}=*/g, `$1 ${REDACTED}`],
  [/(:\/\/[^\s/:@]{0,200}:)(?!\$\{)[^\s/]{1,500}@/g, `$1${REDACTED}@`],
  [new RegExp(`((?:${CREDENTIAL_WORD})=|[?&](?:key|auth|sig|code)=)(?!\\$\\{)["']?[^\\s"'&]+`, 'gi'), `$1${REDACTED}`],
  [new RegExp(`((?:${CREDENTIAL_WORD})["'] ?: ?["'])(?!\\$\\{)[^"']+`, 'gi'), `$1${REDACTED}`],
  [new RegExp(`((?:${CREDENTIAL_WORD}): )(?=[\\w.~+/-]{0,40}\\d)[\\w.~+/=-]{8,}`, 'gi'), `$1${REDACTED}`],
  [/(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g, REDACTED],
  [
    /(?<![\w-])(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_(?=[a-zA-Z\d]{30})|AIza)[\w-]{16,}/g,
    REDACTED,
  ],
  [/\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g, REDACTED],
]

/**
 * Masks the given secrets, also in their URL, JSON and base64 spellings, and whatever looks like a credential.
 * A `${VAR}` reference is no secret, and stays.
 */
export function redact(text: string, secrets: Iterable<string> = []): string {
  const spellings = [...secrets]
    .map((secret) => secret.trim())
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap(spellingsOf)
    .sort((a, b) => b.length - a.length)
  const masked = spellings.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text)
  return PATTERNS.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), masked)
}

function spellingsOf(secret: string): string[] {
  const inForm = new URLSearchParams({ '': secret }).toString().slice(1)
  const inUrl = [inForm, inForm.replaceAll('+', '%20'), encodeURIComponent(secret.toWellFormed())]
  const base64 = Buffer.from(secret).toString('base64').replaceAll('=', '')
  return [...new Set([secret, ...inUrl, JSON.stringify(secret).slice(1, -1), base64])]
}
