import { type Advice, didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { type Entry, remoteSchema, stdioSchema, TEXT, TOLERANT_FIELDS } from './entry.ts'
import { parseJsonc, valueAt } from './jsonc/document.ts'
import { SANDBOX_LIKE } from './stand-in.ts'

/** Something wrong with an entry. The message follows the server's name, and quotes none of its values. */
export interface EntryFault extends Advice {
  code: string
  path: PropertyKey[]
  message: string
}

export type ParsedEntry = { entry: Entry; faults?: undefined } | { entry?: undefined; faults: EntryFault[] }

const TYPES = ['stdio', 'http', 'streamable-http', 'sse', 'ws']
const TYPES_ELSEWHERE = new Map([
  ['local', 'stdio'],
  ['remote', 'http'],
  ['https', 'http'],
  ['websocket', 'ws'],
])
const URL_FIELDS_ELSEWHERE = ['serverUrl', 'httpUrl', 'uri']
const MAX_FAULTS = 10
export const QUOTED_NUMBER = /^\s*\d+(\.\d+)?\s*$/

/** A path inside an entry as people write it, such as `args[0]` or `headers.Authorization`. */
export function fieldName(path: readonly PropertyKey[]): string {
  return path.map((key, at) => (typeof key === 'number' ? `[${key}]` : `${at ? '.' : ''}${String(key)}`)).join('')
}

const fault = (code: string, path: PropertyKey[], message: string, hint?: string) => ({ code, path, message, hint })

export const looksLikeEntry = (value: unknown): boolean => isObject(value) && ('command' in value || 'url' in value)

function kindFault(fields: Record<string, unknown>): EntryFault | undefined {
  const { type, url, command } = fields
  if (type === 'sdk') {
    return fault(
      'sdk-type',
      ['type'],
      'has the type "sdk", which a file cannot define',
      'only a program can register it',
    )
  }
  if (type !== undefined && !TYPES.includes(type as string)) {
    const word = typeof type === 'string' ? type : ''
    const meant = TYPES_ELSEWHERE.get(word)
    const hint = meant ? `use "${meant}"` : (didYouMean(word, TYPES) ?? 'use "stdio", "http", "sse" or "ws"')
    return fault('unknown-type', ['type'], 'has an unknown "type"', hint)
  }
  const otherUrl = URL_FIELDS_ELSEWHERE.find((key) => key in fields)
  const remote = type !== undefined && type !== 'stdio'
  if (remote ? url !== undefined : command !== undefined) return undefined
  if (otherUrl) return fault('missing-url', [otherUrl], `has "${otherUrl}"`, 'name it "url", beside "type": "http"')
  if (remote) {
    const hint = command === undefined ? "add the server's address" : 'for a "command", use "type": "stdio"'
    return fault('missing-url', ['url'], 'has no "url"', hint)
  }
  const wrapper = Object.keys(fields).find((key) => looksLikeEntry(fields[key]))
  if (url === undefined && wrapper !== undefined) {
    const message = `holds its "command" or "url" one level too deep, in ${JSON.stringify(wrapper)}`
    return fault('missing-command', [wrapper], message, 'remove the extra wrapper')
  }
  if (url === undefined) {
    const hint = 'add the program to run or, for a remote server, "type" and "url"'
    return fault('missing-command', ['command'], 'has no "command"', hint)
  }
  if (type) return fault('missing-command', ['type'], 'has a "url" but the type "stdio"', 'use "http", "sse" or "ws"')
  const hint = /^wss?:/i.test(typeof url === 'string' ? url : '') ? '"ws"' : '"http" (or "sse" / "ws")'
  return fault('missing-type', ['type'], 'has a "url" but no "type"', `add "type": ${hint} to this entry`)
}

function urlFault({ type, url }: { type: string; url: string }): EntryFault | undefined {
  if (url.trim() === '' || url.includes('${')) return undefined
  const scheme = URL.canParse(url) ? new URL(url).protocol : ''
  if (/^https?:$/.test(scheme) || (type === 'ws' && /^wss?:$/.test(scheme))) return undefined
  if (/^wss?:$/.test(scheme)) return fault('invalid-url', ['url'], 'has a WebSocket "url"', 'use "type": "ws"')
  const hint = `write it whole, starting with ${type === 'ws' ? 'wss:// or ws://' : 'https:// or http://'}`
  return fault('invalid-url', ['url'], 'has a "url" that is no valid address', hint)
}

/** An entry that seems to ask for a sandbox must not run without one. */
function sandboxFault(written: Record<string, unknown>): EntryFault | undefined {
  if (written.sandbox === null)
    return fault('invalid-field', ['sandbox'], 'has a wrong "sandbox"', 'it must be true, false or an object')
  const misspelt =
    written.sandbox === undefined && Object.keys(written).find((key) => SANDBOX_LIKE.test(key) && written[key])
  if (!misspelt) return undefined
  return fault(
    'invalid-field',
    [misspelt],
    `has the unknown field ${JSON.stringify(misspelt)}`,
    'write "sandbox": true, or "sandbox": {…} with the rules',
  )
}

/** A `null` field counts as absent. */
export const withoutNulls = (value: Record<string, unknown>): Record<string, unknown> =>
  Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null && field !== undefined))

/** What a value of the wrong kind plainly means, such as `"5000"` for a number; `undefined` if that is not plain. */
function plainMeaning(value: unknown, expected: string, path: PropertyKey[]): unknown {
  const written = typeof value === 'string' ? value.trim().toLowerCase() : ''
  if (expected === 'number' && QUOTED_NUMBER.test(written)) return Number(written)
  if (expected === 'boolean' && /^(true|false)$/.test(written)) return written === 'true'
  // A program may pass `process.env`, which is no plain object.
  if (expected === 'record' && isObject(value)) return { ...value }
  // Parsing may have changed any other number: 3.10 is not "3.1".
  const isExact = typeof value === 'boolean' || Number.isSafeInteger(value)
  return expected === 'string' && isExact && /^(args|env|headers)$/.test(String(path[0])) ? String(value) : undefined
}

/** Checks the fields, and mends those whose meaning is plain. zod's own copy is not used: it drops and reorders keys. */
function checkFields(fields: Record<string, unknown>, schema: typeof stdioSchema | typeof remoteSchema): EntryFault[] {
  const issuesOf = () =>
    schema()
      .safeParse(fields)
      .error?.issues.filter(({ path }) => !(String(path[0]) in TOLERANT_FIELDS)) ?? []
  const issues = issuesOf()
  const copies = new Set<unknown>()
  for (const issue of issues) {
    if (issue.code !== 'invalid_type') continue
    // The caller's objects stay as they are.
    const holder = issue.path.slice(0, -1).reduce<Record<PropertyKey, unknown>>((above, key) => {
      const inner = above[key] as object
      if (!copies.has(inner)) copies.add((above[key] = Array.isArray(inner) ? inner.slice() : { ...inner }))
      return above[key] as Record<PropertyKey, unknown>
    }, fields)
    const key = issue.path.at(-1) ?? ''
    holder[key] = plainMeaning(holder[key], issue.expected, issue.path) ?? holder[key]
  }

  const wrong = (issues.length > 0 ? issuesOf() : []).map(({ path, message }) => ({ path, message }))
  // zod passes over this key.
  for (const table of schema === stdioSchema ? [['env']] : [['headers'], ['oauth', 'authorizeParams']]) {
    const path = [...table, '__proto__']
    if (!/^(string|undefined)$/.test(typeof valueAt(fields, path))) wrong.push({ path, message: TEXT })
  }
  return [...new Map(wrong.map((issue) => [fieldName(issue.path), issue]))]
    .slice(0, MAX_FAULTS)
    .map(([name, { path, message }]) =>
      fault('invalid-field', path, `has a wrong ${JSON.stringify(name)}`, `it must be ${message}`),
    )
}

/** Checks one entry. Unknown fields are kept, a `null` field counts as absent, and the result always has its `type`. */
export function parseEntry(value: unknown): ParsedEntry {
  if (!isObject(value)) {
    return {
      faults: [fault('invalid-entry', [], 'is no object', 'write {"command": …} or {"type": "http", "url": …}')],
    }
  }
  const fields = withoutNulls(value)
  const wrongKind = kindFault(fields)
  if (wrongKind) return { faults: [wrongKind] }

  const type = fields.type === 'streamable-http' ? 'http' : (fields.type ?? 'stdio')
  const wrongSandbox = type === 'stdio' && sandboxFault(value)
  if (wrongSandbox) return { faults: [wrongSandbox] }
  const faults = checkFields(fields, type === 'stdio' ? stdioSchema : remoteSchema)
  if (faults.length > 0) return { faults }

  // Other clients switch a server off with `"enabled": false`.
  const entry = { type, ...fields, ...(fields.enabled === false && { disabled: true }) } as Entry
  entry.type = type as Entry['type']
  const wrongUrl = entry.type === 'stdio' ? undefined : urlFault(entry)
  return wrongUrl ? { faults: [wrongUrl] } : { entry }
}

/** `parseEntry` that throws, for an entry that a person or program has just given. */
export function checkEntry(value: unknown, name?: string): Entry {
  const { entry, faults } = parseEntry(value)
  if (entry) return entry
  const subject = name === undefined ? 'the entry' : JSON.stringify(name)
  throw new McpmoorError('invalid-config', `${subject} ${faults[0]?.message}`, { hint: faults[0]?.hint, server: name })
}

/** One entry from JSON text, as `add-json` takes it. Throws an error that says how to mend it. */
export function parseEntryJson(text: string, name?: string): Entry {
  const { document, problem } = parseJsonc(text)
  if (problem) {
    const message = `line ${problem.line}, column ${problem.column}: ${problem.message}`
    const hint = text.includes('"') ? problem.hint : 'the shell may have taken the quotes; pass "-" to read from stdin'
    throw new McpmoorError('invalid-config', message, { hint })
  }
  const { value } = document
  if (isObject(value) && !looksLikeEntry(value) && !('type' in value)) {
    const isWrapper = (key: string) =>
      /^(mcp)?servers$/i.test(key) ? isObject(value[key]) : looksLikeEntry(value[key])
    const wrapper = Object.keys(value).find(isWrapper)
    if (wrapper !== undefined) {
      throw new McpmoorError('invalid-config', `the entry is wrapped in ${JSON.stringify(wrapper)}`, {
        hint: 'give only the object that holds "command" or "url", or import the whole block',
        remedy: { action: 'import' },
      })
    }
  }
  return checkEntry(value, name)
}
