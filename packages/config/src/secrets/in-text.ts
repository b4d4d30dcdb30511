import { findCredentials, REDACTED } from '@mcpmoor/diagnostics'
import { DOLLAR } from '../entry.ts'
import { type Argument, readArguments, shellCommands } from './command-line.ts'
import {
  DATABASE_FILE,
  isHarmless,
  isSecretName,
  literalParts,
  looksRandom,
  mayBeSecret,
  wholeValue,
  wordsOfName,
} from './values.ts'

export interface SearchOptions {
  /** What the text is the value of. */
  name?: string
  /** A long hexadecimal or lower-case code counts too, as it does in a variable or a URL but not on a command line. */
  opaque?: boolean
  /** Adds the whole of a value that only may be a secret: right for masking, too much for refusing an entry. */
  wary?: boolean
  /** The text is code, of which a mask may hide no more than single words. */
  code?: boolean
}

/** A longer text is taken for a secret as a whole, which keeps the search quick. */
const MAX_SEARCHED_LENGTH = 16_384
/** So is one that names more secrets than this. */
const MAX_SECRET_KEYS = 100
/** An inherited value shorter than this is more often a setting than a credential. */
const MIN_INHERITED_LENGTH = 8
/** Too short and plain for any secret's shape. Most arguments are, and each pattern takes time to compile. */
const SHORT_WORD = /^[\w./@-]{0,15}$/
/** A reference in the syntax of a shell or another client. It is a mistake to point out, not a secret. */
const FOREIGN_REFERENCE =
  /^[$%](TOKEN|KEY|SECRET|PASSWORD|[A-Z]+_[A-Z_\d]+)%?$|^\$?\{(env|file):[^{}]+\}$|^\$env:\w+$|^\$?\{\{[ \w.]+\}\}$|^\$$|^\$\([a-z]+( |$)/
/** A header on a command line. Its value is one word, or cookies: more could be a command that a mask would hide. */
const HEADER = /^([\w-]{1,60}): ?(?!\/\/)((?:[A-Za-z-]+ )?[^\s;|&`(]+|[\w.-]+=[^\s;|&`(]+(?:; [\w.-]+=[^\s;|&`(]+)+)$/

const KEY = /(?<![\w.-])([\w.-]{1,60})(?: ?= ?|\\{0,3}["']\s{0,4}:\s{0,4}|: (?=["']))/g
const QUOTED = /^(?:\\+"(.*?)\\+"|"((?:\\.|""|[^"\\])*)"|'((?:\\.|''|[^'\\])*)'|\{((?:\}\}|[^}])*)\}(?=;|$))/s

/** Logins that have no URL scheme. The group is the password. */
const LOGINS = [
  // Go's drivers, Snowflake and proxies: `user:password@host`. Packages and images look much the same.
  /^(?!(?:npm|jsr|git|github|gitlab|gist|bitbucket|file|mailto|pkg|jdbc):|git@|[a-z]:[\\/])[\w.@-]+:(?!\/\/|@)(.+)@(?!sha\d+:|latest$|[v^~]?\d+(?:\.\d+){0,2}$)[\w/(][^@\s]*$/i,
  // Oracle: `user/password@host:1521/service`, or with an alias in capitals.
  /^\w+\/(\S+)@(?:\/\/|\(|[\w.-]+:\d+(?:[/:]|$)|[a-z][\w.-]*\/\w+$(?<=\.[a-z]+\/\w+)|(?!HEAD)[A-Z][A-Z_\d]+$)/,
  // A URL whose password holds a space or a reference.
  /^(?!https?:|wss?:)[\w+]+:\/\/[\w.-]*:([^\s@/]+(?: [^\s@/]+)+)@[^\s@]+$/,
  /:\/\/(?:\$\{[^}]{0,100}\}|[^\s/:$]){0,100}:([^\s/]{0,200}\$\{[^\s/]{1,200})@/,
  // On the web and in NATS, a user with no password is a token.
  /(?:https?|wss?|nats):\/\/((?:\$\{[^}]{0,100}\}|[^\s/:@$]){1,500}):?@/,
]

/** `user:password` alone looks like an image and its tag, which seldom mixes digits and both cases. */
const BARE_LOGIN = /^[\w.@-]{2,}:(?=.*[a-z])(?=.*[A-Z])(?=.*\d)([A-Za-z\d!#%*+]{8,})$/

/** The values of secret keys in a query, a connection string, JSON, or `NAME=value`. */
function namedValues(text: string, isCode: boolean): string[] {
  const isList = !isCode && /(^|;)[\w ]+=[^;]*; ?[\w ]+=/.test(text)
  const keys = [...text.matchAll(KEY)].filter(([, key = '']) => isSecretName(key) || (key === 'PWD' && isList))
  if (keys.length > MAX_SECRET_KEYS) return [text]
  return keys.flatMap(({ 0: head, index }) => {
    const rest = text.slice(index + head.length)
    const quoted = QUOTED.exec(rest)?.slice(1).join('')
    if (quoted !== undefined) return wholeValue(quoted)
    if (head.includes(':')) return /^\d{4,}/.exec(rest) ?? []
    if (head.endsWith(' ') && !head.includes(' =')) return []
    const isAlone = !isCode && index === 0 && !/\s|[;&]\w+=/.test(rest)
    const end = /[?&]/.test(text[index - 1] ?? '') ? /[\s&"']/ : isList ? /;/ : isAlone ? /$/ : /[\s&;"'|`]|,\w+=/
    return wholeValue(rest.split(end, 1)[0] ?? '')
  })
}

/** Secrets that the text around them gives away. */
function markedSecrets(text: string, isCode = false): string[] {
  const [, header = '', value = ''] = HEADER.exec(text) ?? []
  const named = [...(isSecretName(header) ? wholeValue(value) : []), ...namedValues(text, isCode)]
  const logins = text.includes('@') ? LOGINS.flatMap((login) => wholeValue(login.exec(text)?.[1] ?? '')) : []
  // In free text the end of a value is a guess, which a value found by its name corrects.
  const isGuess = (shape: string) =>
    named.some(
      (one) =>
        one.startsWith(shape) ||
        (shape.startsWith(one) && /[;,]/.test(shape[one.length] ?? '')) ||
        shape.startsWith(`{${one[0]}`),
    )
  const shapes = findCredentials(text).filter((shape) => !shape.includes('${') && !isHarmless(shape) && !isGuess(shape))
  return [...named, ...logins, ...(BARE_LOGIN.exec(text)?.slice(1) ?? []), ...shapes]
}

function randomRuns(text: string, { name = '', opaque }: SearchOptions): string[] {
  const isPath = /^(\/.*\/|~|\.{1,2}[\\/]|[a-z]:[\\/]|\$\{\w+\}[\\/])/i.test(text) && !/^\/[\w+/=]{39}$/.test(text)
  if (isPath || DATABASE_FILE.test(text)) return []
  // A download is pinned by a hash, where an endpoint has a token.
  const isEndpoint = /^(https?|wss?):\/\/(?![\w.]*git)/.test(text) && !/\.(git|whl|zip|t?gz|[jt]s|py)\b/.test(text)
  const hexCounts = (opaque || isEndpoint) && wordsOfName(name).at(-1) !== 'id'
  const runs = literalParts(text).flatMap(({ part }) => part.match(/[\w-]{20,}/g) ?? [])
  const labelled = isEndpoint && text.match(/(?<=\/(?:token|key|api-?key|secret)\/)(?=[a-z_-]{0,40}\d)[\w-]{8,}/gi)
  return [...runs.filter((run) => looksRandom(run, hexCounts)), ...(labelled || [])]
}

/** A server may repeat only the password of `user:password`, or one cookie of several. */
function partsOf(secret: string): string[] {
  const password = /^[\w.@-]+[:/](?!\/)(\S{6,})$/.exec(secret)?.slice(1) ?? []
  return [secret, ...password, ...(secret.match(/(?<=(?:^|; )[\w.-]{1,60}=)[^\s;]{12,}/g) ?? [])]
}

const isLiteral = (secret: string) => secret !== '' && secret !== REDACTED && !FOREIGN_REFERENCE.test(secret)

/** The secrets in one word of a command line. */
export function secretsInArgument(word: string, { value, name, kind }: Argument, options: SearchOptions): string[] {
  const isSetting = kind === 'setting'
  const inValue = secretsIn(value, {
    name: kind === 'secret' ? 'password' : name,
    opaque: isSetting,
    wary: options.wary && isSetting,
    code: kind === 'code',
  })
  return value === word ? inValue : [...inValue, ...secretsIn(word, { code: kind === 'code' })]
}

/** The secrets in a text that may be a command line, such as that of `sh -c`, or a JSON list of arguments. */
function commandSecrets(text: string, { wary }: SearchOptions): string[] {
  const listed = [...text.matchAll(/\[\s*"[^[\]]*\]/g)].map(([list]) =>
    shellCommands(list.replace(/"\s*,/g, '" ').slice(1, -1)),
  )
  return [...shellCommands(text), ...listed.flat()].flatMap((words) => {
    // A word that is all of the text has been searched already, and one that runs a command must stay visible.
    const isSearched = (word = '') => word.length < text.length && !/\$\(|`/.test(word)
    return readArguments(words).flatMap((argument, at) =>
      isSearched(words[at]) ? secretsInArgument(words[at] ?? '', argument, { wary }) : [],
    )
  })
}

/** The secrets that stand literally in a text. One may be a part of another. */
export function secretsIn(written: string, options: SearchOptions = {}): string[] {
  const { name = '', wary, code } = options
  if (written.length > MAX_SEARCHED_LENGTH) return [written]
  // A reference that the program fills is no more a secret than one of ours.
  const text = written.replaceAll(`${DOLLAR}{`, '${')
  const isNamed = name !== '' && isSecretName(name)
  const found = isNamed ? wholeValue(text).flatMap(partsOf) : wary && mayBeSecret(name, text) ? wholeValue(text) : []
  if (!SHORT_WORD.test(text)) found.push(...markedSecrets(text, code), ...randomRuns(text, options))
  if (code || /[\s"']-/.test(text)) found.push(...commandSecrets(text, options))
  return [...new Set(found)].filter(isLiteral)
}

/** The secrets in the variables that a program inherits: those of a secret's name, and passwords inside the others. */
export function inheritedSecrets(variables: Readonly<Record<string, string | undefined>>): string[] {
  const found = Object.entries(variables).flatMap(([name, value = '']) => {
    if (value.length < MIN_INHERITED_LENGTH) return []
    if (isSecretName(name)) return secretsIn(value, { name })
    // Most variables are paths and settings, and each start of a server would search them all.
    const mayHoldOne = /@|pass|pwd|key|token|secret|auth|sig=|^(sk-|gh._|xox|eyJ)/i.test(value)
    return mayHoldOne && value.length <= MAX_SEARCHED_LENGTH ? markedSecrets(value) : []
  })
  return found.filter(isLiteral)
}
