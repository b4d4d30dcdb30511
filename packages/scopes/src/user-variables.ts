// Which `${VAR}` of an entry each user of a gateway fills for themselves, and with what.
import { entryStrings, fieldName, isSecretName } from '@mcpmoor/config/internal'
import { expand, type Lookup } from '@mcpmoor/env'
import { lookupFor } from './context.ts'
import { isPersonal } from './personal.ts'
import type { Definition, Plan } from './plan.ts'

export interface UserVariable {
  name: string
  /** False if each of its references has a default. */
  required: boolean
  /** `word` is safe inside a URL, a command line or JSON. `key` has no space. `text` is any one line. */
  takes: 'word' | 'key' | 'text'
  /** Why no user may fill it, though the entry's `userVariables` names it. */
  fault?: string
}

/** Stands for the value while its place is looked at. No entry can start a program or send a header with one. */
const MARK = '\0'
/** These are secrets, but name a place to read or to contact, so a user gives them only where the entry says so. */
const NAMES_A_PLACE = /CREDENTIALS?$|WEBHOOK|DSN$/i

const TAKES = {
  word: {
    pattern: /^[A-Za-z\d][\w.~=-]*$/,
    rule: 'hold only letters, digits and . _ ~ = -, and start with a letter or digit',
  },
  key: { pattern: /^(?!-)[!-~]+$/, rule: 'hold only ASCII with no spaces, and not start with -' },
  text: { pattern: /^\P{Cc}+$/u, rule: 'be one line of text' },
}

const isKeyName = (name: string) => isSecretName(name) && !NAMES_A_PLACE.test(name)

interface Place {
  field: string
  /** The name of the variable or header that is set. */
  key: string
  text: string
  label: string
}

function placesOf({ entry }: Definition, name: string, lookup: Lookup): Place[] {
  return entryStrings(entry).flatMap(([path, written]) => {
    const { text } = expand(written, (other) => (other === name ? MARK : lookup(other)))
    return text.includes(MARK) ? { field: String(path[0]), key: String(path[1]), text, label: fieldName(path) } : []
  })
}

/** Whether a value there could choose the program, a file or the host. */
function isForbidden({ field, key, text }: Place): boolean {
  if (!['url', 'headers', 'env', 'args'].includes(field) || (field === 'headers' && /^host$/i.test(key))) return true
  const hosts = [...text.matchAll(/:\/\/([^/?#\s]*)/g)].map(([, authority = '']) => authority.split('@').at(-1))
  const scheme = field === 'url' ? text.split('://')[0] : ''
  return [scheme, ...hosts].some((part) => part?.includes(MARK))
}

/** Whether the value is all of a variable or header, but for a word such as `Bearer`. */
const isWhole = ({ field, text }: Place) =>
  (field === 'env' || field === 'headers') && text.replace(/^[\w-]+ /, '') === MARK

const isKeyPlace = (place: Place) => isWhole(place) && isKeyName(place.key)

/**
 * The variables that the plan's user fills in a server of their own: those that `userVariables` names, and any key that
 * the operator has left unset.
 */
export function userVariables(plan: Plan, server: Definition): UserVariable[] {
  if (!isPersonal(plan, server)) return []
  const { entry } = server
  const lookup = lookupFor(plan, server)
  const missing = new Set(entryStrings(entry).flatMap(([, text]) => expand(text, lookup).missing))
  const declared = entry.userVariables ?? []
  return [...new Set([...declared, ...missing])].flatMap((name): UserVariable | [] => {
    const places = placesOf(server, name, lookup)
    const forbidden = places.find(isForbidden)
    const required = missing.has(name)
    if (declared.includes(name)) {
      const inHeader = places.some(({ field }) => field === 'headers')
      const takes = !places.every(isWhole) ? 'word' : inHeader ? 'key' : 'text'
      if (places.length === 0) return { name, required, takes, fault: `the entry has no \${${name}}` }
      return { name, required, takes, fault: forbidden && `a user may not choose that part of "${forbidden.label}"` }
    }
    // A program may fill a reference in its arguments itself, from a variable that the entry sets.
    const isSetByEntry = entry.type === 'stdio' && entry.env?.[name]?.includes(`\${${name}}`) === false
    const isKey = isKeyName(name) || places.every(isKeyPlace)
    if (!isKey || forbidden || isSetByEntry || name.startsWith('user_config.')) return []
    const takesKey = (place: Place) => isKeyPlace(place) || (place.field === 'headers' && isWhole(place))
    return { name, required, takes: places.every(takesKey) ? 'key' : 'word' }
  })
}

/** The key that a user may give to a remote server whose entry has no credential. It is sent as a bearer token. */
export function bearerKey(plan: Plan, server: Definition): UserVariable | undefined {
  const { entry } = server
  if (!isPersonal(plan, server) || entry.type === 'stdio' || entry.headersHelper) return undefined
  const { grant = 'authorization_code' } = entry.oauth ?? {}
  const hasHeader = Object.keys(entry.headers ?? {}).some((name) => /^authorization$/i.test(name) || isKeyName(name))
  const hasOwn = hasHeader || grant !== 'authorization_code' || userVariables(plan, server).length > 0
  return hasOwn ? undefined : { name: 'API_KEY', required: false, takes: 'key' }
}

/** Why a user's value cannot be used, in words that do not quote it. */
export function userValueFault({ name, takes, fault }: UserVariable, value: string): string | undefined {
  if (fault) return `${name} cannot be set: ${fault}`
  return TAKES[takes].pattern.test(value) ? undefined : `${name} must ${TAKES[takes].rule}`
}
