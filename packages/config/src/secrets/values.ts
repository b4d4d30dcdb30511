// What a name, or a value on its own, tells about being a secret.

const SECRET_WORD =
  /(token|secret|passw(or)?d|passphrase|passcode|(api|app|access|account|private|license|secret|master)key)$|^(key|(db|pg)?pass|pw|pwd|auth|authorization|bearer|cookie|pat|dsn|creds|credentials?|signature|sig|jwt)$/
/** A last word that makes the name say something about a secret, as `TOKEN_FILE` does. */
const ABOUT_A_SECRET =
  /^(file|path|dir|url|uri|endpoint|host|port|type|mode|method|name|header|id|limit|sock|enabled|user|username|scopes?|env|var|ttl|timeout|expiry|provider|stdin|server|vault|budget)$/
const SWITCH = /^(true|false|yes|no|on|off|none|null|\d|required|optional|(en|dis)abled|oauth2?)$/i
const FILE = /^(~|\.{1,2}|[a-z]:)[\\/]|^\/(home|users|etc|run|var)\/|^\/\S*\.\w{2,5}$|^[\w./-]+\.(json|pem)$/i
/** A database in a file. A key among its parameters is found by its name. */
export const DATABASE_FILE = /^(jdbc:)?(sqlite3?|duckdb|file)(\+\w+)?:(?!\/\/[^/]*@)/i

const DATABASE_WITHOUT_PASSWORD = /^(postgres(ql)?|mysql|mariadb|mongodb|rediss?)(\+\w+)?:\/\/([\w.-]+@)?[^@?;]*$/i

/** A shorter value, such as `true`, `8080` or `teal`, is a setting whatever its name. */
const MIN_UNNAMED_LENGTH = 6
const SETTING_NAME =
  /(^|[_-])(mode|level|log|debug|region|zone|timezone|tz|lang|language|locale|encoding|format|model|version|transport|env|environment|tools|toolsets|dir|directory|folder|root|home|file|host|port|timeout|ms|limit|size|accept|type|agent)$|path$/i
/** These choose the code that a program loads, so whoever approves an entry has to see them. */
const LOADER_NAME =
  /^(LD|DYLD|NODE|NPM_CONFIG|UV|PIP|GIT|BASH|DOCKER|JAVA)_|^(PYTHON|PERL|RUBY)|(^|_)(OPTIONS|OPTS|FLAGS|ARGS|COMMAND|CMD|SHELL)$/i
const SETTING_WORD = /^(production|development|staging|default|verbose|warning|(en|dis)abled|localhost|127\.0\.0\.1)$/i
const PLACE = /^(~|\.{1,2}|[a-z]:)[\\/]|^\/[\w. -]+(\/[^+=]*)?$|^[a-z][\w+]*:\/\//i
/** Ours, a shell's or another client's. */
const ANY_REFERENCE = /\$\{[\w.{]|\{env:|(^|[\s:/=])[$%][A-Z_]+\b/

const AUTH_SCHEME = /^(Bearer|Basic|Token|Bot|ApiKey|Api-Key|Key)( +|$)/i
const REFERENCE = /\$\{[\w.]+(:-|\})|\$\{\w+:\w[\w.-]*\}/

export const wordsOfName = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean)

/** Whether a variable, header, flag or query parameter of this name holds a secret. */
export function isSecretName(name: string): boolean {
  const words = wordsOfName(name)
  if (words.includes('webhook') && words.at(-1) === 'url') return true
  if (name === 'PWD' || /^(no|max|min)$/.test(words[0] ?? '') || ABOUT_A_SECRET.test(words.at(-1) ?? '')) return false
  return words.some((word) => SECRET_WORD.test(word))
}

/** Whether a value is no secret, even under a secret's name. */
export const isHarmless = (value: string): boolean =>
  SWITCH.test(value) || FILE.test(value) || DATABASE_FILE.test(value) || DATABASE_WITHOUT_PASSWORD.test(value)

export const isPlace = (value: string): boolean => PLACE.test(value) || isHarmless(value)

/**
 * Whether the value of a variable or header may be a secret, though neither its name nor its shape says so. A password
 * can be any word under any name, so only what is plainly a setting, a path, a URL or a reference is ruled out.
 */
export function mayBeSecret(name: string, value: string): boolean {
  const text = value.trim()
  if (text.length < MIN_UNNAMED_LENGTH || SETTING_NAME.test(name) || LOADER_NAME.test(name)) return false
  return !SETTING_WORD.test(text) && !PLACE.test(text) && !ANY_REFERENCE.test(text)
}

/** Letters and digits mixed as no word or version is. Hexadecimal is also how commits and images are pinned. */
export function looksRandom(run: string, hexCounts: boolean): boolean {
  if (/^[\da-f-]+$/i.test(run)) return hexCounts && run.length >= 32
  return run.split(/[-_]/).some((part) => {
    if (part.length < 16 || !(hexCounts || (/[a-z]/.test(part) && /[A-Z]/.test(part)))) return false
    const stretches = part.match(/[a-z]+|[A-Z]+|\d+/g) ?? []
    return stretches.length > part.length / 2 || stretches.filter((stretch) => /\d/.test(stretch)).length >= 3
  })
}

/** The text outside references, and their defaults: all that is literally in the file. */
export function literalParts(text: string): { part: string; isDefault: boolean }[] {
  // Splitting puts the end of each reference's head between the parts.
  const pieces = text.split(REFERENCE)
  return pieces.flatMap((piece, index) => {
    if (index % 2 === 1) return []
    if (pieces[index - 1] !== ':-') return { part: piece.replace(index > 0 ? /^\}+/ : /^$/, ''), isDefault: false }
    return piece.split(/\}(.*)/s, 2).map((part, at) => ({ part, isDefault: at === 0 }))
  })
}

/** What is secret in a value that stands where a secret belongs. */
export function wholeValue(text: string): string[] {
  const parts = literalParts(text.trim().replace(AUTH_SCHEME, ''))
  // Beside a reference, a short word or a label is only its frame: `session=${ID}`, `user:${PASSWORD}`.
  const isFrame = (part: string) => parts.length > 1 && (part.length < 8 || /[=:]$|^[\\/]/.test(part))
  return parts
    .filter(({ part, isDefault }) => isDefault || !isFrame(part))
    .map(({ part }) => part.trim().replace(AUTH_SCHEME, ''))
    .filter((part) => !isHarmless(part))
}
