import { redact, REDACTED } from '@mcpmoor/diagnostics'
import { DOLLAR } from './literal-dollar.ts'
import { mayBeSecret } from './plain-setting.ts'

const SECRET_WORD =
  /(token|secret|passw(or)?d|passphrase|(api|access|private|license)key)$|^(key|pass|pw|auth|authorization|bearer|cookie|pat|dsn|credentials?|signature|sig|jwt)$/
/** A last word that makes the name say something about a secret, as `TOKEN_FILE` does. */
const ABOUT_A_SECRET =
  /^(file|path|dir|url|uri|endpoint|host|port|type|mode|method|name|header|id|limit|sock|enabled|user|username|scopes?|env|var|ttl|timeout|expiry|provider)$/
const SWITCH = /^(true|false|yes|no|on|off|none|null|\d|required|optional|(en|dis)abled|oauth2?)$/i
const FILE = /^(~|\.{1,2}|[a-z]:)[\\/]|^\/(home|users|etc|run|var)\/|^\/\S*\.\w{2,5}$|^[\w./-]+\.(json|pem)$/i
const isHarmless = (value: string) => SWITCH.test(value) || FILE.test(value)
/** A reference in the syntax of a shell or another client. It is a mistake to point out, not a secret. */
const FOREIGN_REFERENCE = /^[$%](TOKEN|KEY|SECRET|PASSWORD|[A-Z]+_[A-Z_\d]+)%?$|^\{env:\w+\}$|^\$\{\{[ \w.]+\}\}$/
const AUTH_SCHEME = /^(Bearer|Basic|Token|Bot|ApiKey|Api-Key|Key)( +|$)/i
const REFERENCE = /\$\{[\w.]+(:-|\})|\$\{\w+:\w[\w.-]*\}/
/** A header on a command line. Its value is one word, or cookies: more could be a command that a mask would hide. */
const HEADER = /^([\w-]{1,60}): ?(?!\/\/)((?:[A-Za-z-]+ )?[^\s;|&`(]+|[\w.-]+=[^\s;|&`(]+(?:; [\w.-]+=[^\s;|&`(]+)+)$/
/** Too short and plain for any secret's shape. Most arguments are, and each pattern takes time to compile. */
const SHORT_WORD = /^[\w./@-]{0,15}$/
/** A longer text is taken for a secret as a whole, which keeps the search quick. */
const MAX_SEARCHED_LENGTH = 16_384

const wordsOf = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean)

/** Whether a variable, header, flag or query parameter of this name holds a secret. */
export function isSecretName(name: string): boolean {
  const words = wordsOf(name)
  if (words.includes('webhook') && words.at(-1) === 'url') return true
  if (/^(no|max|min)$/.test(words[0] ?? '') || ABOUT_A_SECRET.test(words.at(-1) ?? '')) return false
  return words.some((word, index) => SECRET_WORD.test(word) || (index > 0 && word === 'pwd'))
}

/** Letters and digits mixed as no word or version is. Hexadecimal is also how commits and images are pinned. */
function looksRandom(run: string, hexCounts: boolean): boolean {
  if (/^[\da-f-]+$/i.test(run)) return hexCounts && run.length >= 32
  return run.split(/[-_]/).some((part) => {
    if (part.length < 16 || !(hexCounts || (/[a-z]/.test(part) && /[A-Z]/.test(part)))) return false
    const stretches = part.match(/[a-z]+|[A-Z]+|\d+/g) ?? []
    return stretches.length > part.length / 2 || stretches.filter((stretch) => /\d/.test(stretch)).length >= 3
  })
}

/** The text outside references, and their defaults: all that is literally in the file. */
function literalParts(text: string): { part: string; isDefault: boolean }[] {
  // Splitting puts the end of each reference's head between the parts.
  const pieces = text.split(REFERENCE)
  return pieces.flatMap((piece, index) => {
    if (index % 2 === 1) return []
    if (pieces[index - 1] !== ':-') return { part: piece.replace(index > 0 ? /^\}+/ : /^$/, ''), isDefault: false }
    return piece.split(/\}(.*)/s, 2).map((part, at) => ({ part, isDefault: at === 0 }))
  })
}

function wholeValue(text: string): string[] {
  const parts = literalParts(text.trim().replace(AUTH_SCHEME, ''))
  // Beside a reference, a short word or a label is only its frame: `session=${ID}`, `user:${PASSWORD}`.
  const isFrame = (part: string) => parts.length > 1 && (part.length < 8 || /[=:]$|^[\\/]/.test(part))
  return parts
    .filter(({ part, isDefault }) => isDefault || !isFrame(part))
    .map(({ part }) => part.trim().replace(AUTH_SCHEME, ''))
    .filter((part) => !isHarmless(part))
}

/** What `redact` would mask, found by what it leaves. */
function knownShapes(text: string): string[] {
  const kept = redact(text).split(REDACTED)
  const found: string[] = []
  let at = kept[0]?.length ?? 0
  for (const [index, after] of kept.slice(1).entries()) {
    const end = index === kept.length - 2 ? text.length - after.length : text.indexOf(after, at + 1)
    if (end < at) break
    found.push(text.slice(at, end))
    at = end + after.length
  }
  return found.filter((secret) => !secret.includes('${') && !isHarmless(secret))
}

/**
 * The secrets that stand literally in `text`, the value of something called `name`. `opaque` says that a long
 * hexadecimal or lower-case code counts too, as it does in a variable or a URL but not on a command line.
 * `wary` adds the whole of a value that only may be a secret: right for masking, too much for refusing an entry.
 */
export function secretsIn(written: string, { name = '', opaque = false, wary = false } = {}): string[] {
  if (written.length > MAX_SEARCHED_LENGTH) return [written]
  // A reference that the program fills is no more a secret than one of ours.
  const text = written.replaceAll(`${DOLLAR}{`, '${')
  const isNamed = name !== '' && isSecretName(name)
  const found = isNamed || (wary && mayBeSecret(name, text)) ? wholeValue(text) : []
  if (found.length === 0 && SHORT_WORD.test(text)) return []
  const header = HEADER.exec(text)
  if (header?.[1] && header[2] && isSecretName(header[1])) found.push(...wholeValue(header[2]))
  const pairs = /(?<![\w.-])([\w.-]{1,60})(?:=(?=["']?([^\s&;"']{1,4096}))|"\s?:\s?"(?=([^"]{1,4096})))/g
  for (const [, key = '', bare, quoted] of text.matchAll(pairs)) {
    if (isSecretName(key)) found.push(...wholeValue(bare ?? quoted ?? ''))
  }
  for (const [, flag = '', value = ''] of text.matchAll(/(?<=\s)(--[\w-]{1,60}) (?=["']?([^\s"'-][^\s"']{0,4096}))/g)) {
    if (isSecretName(flag)) found.push(...wholeValue(value))
  }
  for (const [, web, user = ''] of text.matchAll(/(https?|wss?)?:\/\/([^\s/]{1,500})@/g)) {
    const password = /^(?:\$\{[^}]*\}|[^:])*:(.+)/.exec(user)?.[1]
    // On the web, a user with no password is a token.
    if (password ?? web) found.push(...wholeValue(password ?? user.replace(/:$/, '')))
  }
  found.push(...knownShapes(text))
  if (!/^(\/.*\/|~|\.{1,2}[\\/]|[a-z]:[\\/]|\$\{\w+\}[\\/])/i.test(text) || /^\/[\w+/=]{39}$/.test(text)) {
    const hexCounts = opaque && wordsOf(name).at(-1) !== 'id'
    const runs = literalParts(text).flatMap(({ part }) => part.match(/[\w-]{20,}/g) ?? [])
    found.push(...runs.filter((run) => looksRandom(run, hexCounts)))
  }
  return [...new Set(found)].filter((secret) => secret !== '' && secret !== REDACTED && !FOREIGN_REFERENCE.test(secret))
}
