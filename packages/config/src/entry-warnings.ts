import { isObject } from '@mcpmoor/raw-json'
import { type Entry, remoteSchema, rootsOf, stdioSchema, TOLERANT_FIELDS } from './entry.ts'
import { type EntryFault, fieldName } from './parse-entry.ts'

/** Field names of other clients, and slips of the hand, that would otherwise be ignored without a word. */
const MEANT = new Map([
  ['arg', 'args'],
  ['arguments', 'args'],
  ['envs', 'env'],
  ['environment', 'env'],
  ['header', 'headers'],
  ['disable', 'disabled'],
  ['disabledtools', 'excludeTools'],
  ['excludedtools', 'excludeTools'],
  ['enabledtools', 'includeTools'],
  ['includedtools', 'includeTools'],
  ['workingdirectory', 'cwd'],
])

/** What comes along, unseen, with text copied from a web page or a terminal. */
const INVISIBLE = /[\u00a0\u202f\u200b\u2060\ufeff]|[^\t\r\n -~\u00a0-\uffff]/

/** What JSON makes of `C:\new` or `C:\tools`. */
const ESCAPED_PATH = /^[A-Za-z]:[^]*[\t\r\n]/

const fold = (key: string) => key.toLowerCase().replace(/[-_\s]/g, '')
const isEntry = (value: unknown) =>
  isObject(value) &&
  (typeof value.command === 'string' || (typeof value.url === 'string' && /^(http|sse|ws)$/.test(String(value.type))))
const isSet = (key: string, value: unknown) => (key === 'sandbox' ? value : Object.keys(value as object).length > 0)
const padded = (text: string) => text !== text.trim()

/** The strings of an entry in which references are expanded, each with its path. */
export function entryStrings(entry: Entry): [path: (string | number)[], text: string][] {
  const strings = (value: unknown, path: (string | number)[]): ReturnType<typeof entryStrings> => {
    if (typeof value === 'string') return [[path, value]]
    const inner = Array.isArray(value) ? [...value.entries()] : Object.entries(value ?? {})
    return inner.flatMap(([key, item]) => strings(item, [...path, key]))
  }
  const roots = rootsOf(entry)
  if (entry.type !== 'stdio') return strings({ url: entry.url, headers: entry.headers, oauth: entry.oauth, roots }, [])
  const { command, args, env, cwd, envFile, sandbox } = entry
  return strings({ command, args, env, cwd, envFile, roots, sandbox }, [])
}

function* ignoredFields(entry: Entry): Generator<EntryFault> {
  for (const [key, schema] of Object.entries(TOLERANT_FIELDS)) {
    const issue = key in entry && schema.safeParse(Reflect.get(entry, key)).error?.issues[0]
    if (!issue) continue
    const message = `has a wrong "${fieldName([key, ...issue.path])}", so "${key}" is not used`
    yield { code: 'ignored-field', path: [key], message, hint: `it must be ${issue.message}` }
  }
  const [own, other] = entry.type === 'stdio' ? [stdioSchema, remoteSchema] : [remoteSchema, stdioSchema]
  const known = Object.keys(own().shape)
  for (const key of Object.keys(entry).filter((name) => !known.includes(name))) {
    const meant = known.find((name) => fold(name) === fold(key) || name === MEANT.get(fold(key)))
    const warning = { code: 'ignored-field', path: [key] }
    if (meant) {
      yield { ...warning, message: `has the unknown field ${JSON.stringify(key)}`, hint: `did you mean "${meant}"?` }
    } else if (Object.hasOwn(other().shape, key) && isSet(key, Reflect.get(entry, key))) {
      yield { ...warning, message: `has "${key}", which the type "${entry.type}" does not use` }
    } else if (key !== 'transport' && isEntry(Reflect.get(entry, key))) {
      const message = `has the server ${JSON.stringify(key)} inside it, which is not loaded`
      yield { code: 'misplaced-servers', path: [key], message, hint: 'close the braces of the first before it' }
    }
  }
}

/** What is probably a mistake in an entry that loads. Nothing is mended: values are used as written. */
export function entryWarnings(entry: Entry): EntryFault[] {
  const warnings = [...ignoredFields(entry)]
  const spaced = entryStrings(entry)
    .filter(([path, text]) => padded(text) || padded(String(path.at(-1))))
    .map(([path]) => path)
  if (spaced[0]) {
    const fields = spaced.map((path) => JSON.stringify(fieldName(path)).slice(1, -1)).join(', ')
    const message = `has leading or trailing whitespace in: ${fields}`
    warnings.push({ code: 'whitespace', path: spaced[0], message, hint: 'it is used as written, so remove it' })
  }
  for (const [path] of entryStrings(entry).filter(([, text]) => INVISIBLE.test(text.trim()))) {
    const message = `has a no-break space or an invisible character in ${JSON.stringify(fieldName(path))}`
    warnings.push({ code: 'invisible-character', path, message, hint: 'it is used as written, so type that part anew' })
  }
  for (const [path] of entryStrings(entry).filter(([, text]) => ESCAPED_PATH.test(text.trim()))) {
    const message = `has a backslash in ${JSON.stringify(fieldName(path))} that JSON reads as a tab or a line break`
    warnings.push({ code: 'escaped-path', path, message, hint: 'write each backslash twice, or use forward slashes' })
  }
  for (const [name, value] of Object.entries(entry.type === 'stdio' ? {} : (entry.headers ?? {}))) {
    if (!/^\s*Bearer\s*$/i.test(value)) continue
    const hint = 'a shell drops a variable that is not set, so write ${VAR} in single quotes'
    warnings.push({ code: 'missing-token', path: ['headers', name], message: 'has "Bearer" with no token', hint })
  }
  if (entry.type !== 'stdio' && 'oauth' in entry && isObject(entry.oauth) && 'clientSecret' in entry.oauth) {
    const message = 'has "oauth.clientSecret", which is never read from a file'
    const hint = 'remove it, and give it when you sign in'
    const remedy = { action: 'sign-in', withClientSecret: true } as const
    warnings.push({ code: 'ignored-field', path: ['oauth', 'clientSecret'], message, hint, remedy })
  }
  if (entry.type === 'stdio' && /^[\w.-]+ +\S/.test(entry.command)) {
    const hint = 'no shell splits it, so keep the program in "command" and move the rest to "args"'
    warnings.push({ code: 'command-with-arguments', path: ['command'], message: 'has a space in "command"', hint })
  }
  return warnings
}
