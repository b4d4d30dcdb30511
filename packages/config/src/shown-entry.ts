import { oneLine, REDACTED, spelledOut } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import type { Entry } from './entry.ts'
import { fieldName } from './parse-entry.ts'
import { readArguments } from './secrets/command-line.ts'
import { secretsIn, secretsInArgument } from './secrets/in-text.ts'

export interface ShowOptions {
  /** Shows no more of a remote server than its host, as for one that an organisation provides. */
  hostOnly?: boolean
}

export interface SecretOptions {
  /** Also counts each value in `env` and `headers` that is not plainly a setting, as `shownEntry` does. */
  wary?: boolean
}

type Path = (string | number)[]

const NEVER_SECRET = new Set([
  'type',
  'includeTools',
  'excludeTools',
  'cwd',
  'envFile',
  'roots',
  'addedFrom',
  'userVariables',
  'sandbox',
])
const PUBLIC_OAUTH =
  /^(clientId|scopes|issuer|resource|audience|grant|callbackHost|authServerMetadataUrl|clientMetadataUrl)$/

/** A copy of the entry in which `replace` has seen each string that holds secrets, in unknown fields too. */
function mapSecrets(
  entry: Entry,
  { wary }: SecretOptions,
  replace: (text: string, secrets: string[], path: Path) => string,
): Entry {
  const replaced = (text: string, secrets: string[], path: Path) =>
    secrets.length > 0 ? replace(text, [...new Set(secrets)], path) : text
  const walk = (value: unknown, path: Path, name: string): unknown => {
    if (NEVER_SECRET.has(String(path[0])) || (path[0] === 'oauth' && PUBLIC_OAUTH.test(String(path[1])))) return value
    if (isObject(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, walk(inner, [...path, key], key)]))
    }
    if (Array.isArray(value)) {
      if (!value.every((item) => typeof item === 'string'))
        return value.map((item, at) => walk(item, [...path, at], name))
      const program = entry.type === 'stdio' && path[0] === 'args' ? entry.command : ''
      const [, ...read] = readArguments([program, ...value])
      return read.map((argument, at) => {
        const word = value[at] ?? ''
        return replaced(word, secretsInArgument(word, { name, ...argument }, { wary }), [...path, at])
      })
    }
    if (typeof value !== 'string') return value
    const inTable = path[0] === 'env' || path[0] === 'headers'
    const code = path[0] === 'headersHelper'
    return replaced(
      value,
      secretsIn(value, { name, opaque: inTable || path[0] === 'url', wary: wary && inTable, code }),
      path,
    )
  }
  return walk(entry, [], '') as Entry
}

/** The literal secrets of an entry, each with the field that holds it. One may be a part of another. Never print `value`. */
export function findLiteralSecrets(
  entry: Entry,
  options: SecretOptions = {},
): { field: string; path: Path; value: string }[] {
  const found: { field: string; path: Path; value: string }[] = []
  mapSecrets(entry, options, (text, secrets, path) => {
    found.push(...secrets.map((value) => ({ field: fieldName(path), path, value })))
    return text
  })
  return found
}

/** The fields that hold a literal secret, such as `headers.Authorization`. */
export function literalSecrets(entry: Entry, options?: SecretOptions): string[] {
  return [...new Set(findLiteralSecrets(entry, options).map(({ field }) => field))]
}

function mask(text: string, secrets: string[]): string {
  const hidden = new Uint8Array(text.length)
  for (const secret of secrets) {
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length)) {
      hidden.fill(1, at, at + secret.length)
    }
  }
  let shown = ''
  for (let at = 0; at < text.length; at++) shown += !hidden[at] ? text[at] : hidden[at - 1] ? '' : REDACTED
  return shown
}

/** The host as written, so that a reference in it is not expanded. */
const hostOf = (url: string) => /^(?:[a-z]+:\/\/)?(?:[^/?#]*@)?([^/?#]*)/i.exec(url.trim())?.[1] ?? ''

/** A copy that is safe to print: references stay as written, and what may be a literal secret is masked. */
export function shownEntry(entry: Entry, { hostOnly }: ShowOptions = {}): Entry {
  if (hostOnly && entry.type !== 'stdio') return { type: entry.type, url: hostOf(entry.url) }
  return mapSecrets(entry, { wary: true }, mask)
}

/** The URL or command line of an entry, on one line and safe to print. */
export function shownEndpoint(entry: Entry, options?: ShowOptions): string {
  const shown = shownEntry(entry, options)
  if (shown.type !== 'stdio') return oneLine(shown.url)
  // Quoting shows where an argument ends, and spells out the control characters that could hide part of it.
  const word = (text: string) => (/^[!#-~\u00a1-\u1fff\u3001-\ufefe]+$/.test(text) ? text : spelledOut(text))
  return oneLine([shown.command, ...(shown.args ?? [])].map(word).join(' '))
}
