import type { Diagnostic } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { entryWarnings } from './entry-warnings.ts'
import type { Entry } from './entry.ts'
import { type JsonDocument, parseJsoncObject, valueAt } from './jsonc/document.ts'
import { MAX_NAME_LENGTH, RESERVED_NAMES } from './names.ts'
import { type EntryFault, fieldName, looksLikeEntry, parseEntry } from './parse-entry.ts'
import { definitionIn, readStandIn } from './stand-in.ts'

export interface NamedEntry {
  name: string
  entry: Entry
  file?: string
  line?: number
  /** The entry is written in a form that Claude Code does not start. */
  standIn?: true
}

export interface ParsedServers {
  servers: NamedEntry[]
  diagnostics: Diagnostic[]
}

export const MAX_SERVERS_IN_A_FILE = 10_000

/** Controls, and marks that take no room or reorder text. A `\p{…}` class would cost a millisecond at start-up. */
const INVISIBLE = /[^ -~\u00a0-\uffff]|[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]/
const WRAPPERS_ELSEWHERE = /^(servers|mcp[-_ ]?servers?|context_servers|mcp)$/i

function nameFault(name: string): EntryFault | undefined {
  const fault = { path: [], hint: 'rename it' }
  if (RESERVED_NAMES.includes(name)) return { ...fault, code: 'reserved-name', message: 'is a reserved name' }
  if (name.trim() !== '' && name.length <= MAX_NAME_LENGTH && !INVISIBLE.test(name)) return undefined
  return { ...fault, code: 'invalid-name', message: 'is blank, too long or holds an invisible character' }
}

/** A document for servers that come from no JSON text, such as a program's own. */
export function documentOfValue(value: unknown, file?: string): JsonDocument {
  return { value, file, extras: [], positionOf: () => ({ line: 1, column: 1 }), repeatedKeys: () => [] }
}

/** The servers in the object at `path`. A bad entry is skipped with a diagnostic, and its neighbours load. */
export function parseServers(document: JsonDocument, path: readonly string[]): ParsedServers {
  const { file } = document
  const parsed: ParsedServers = { servers: [], diagnostics: [] }
  const table = valueAt(document.value, path)
  if (table === undefined || table === null) return parsed
  const place = (...below: PropertyKey[]) => ({ file, ...(file && document.positionOf([...path, ...below])) })
  const refuse = (code: string, message: string, hint?: string) => {
    return { servers: [], diagnostics: [{ severity: 'error' as const, code, message, hint, ...place() }] }
  }
  const wrapper = path.at(-1) ?? 'mcpServers'
  if (!isObject(table)) {
    return refuse('invalid-servers', `"${wrapper}" must be an object`, 'write {"NAME": {"command": …}}')
  }
  const names = Object.keys(table)
  if (names.length > MAX_SERVERS_IN_A_FILE) {
    return refuse('too-many-servers', `"${wrapper}" holds more than ${MAX_SERVERS_IN_A_FILE} servers`)
  }
  if (names.length === 0) return parsed

  const repeated = new Set(document.repeatedKeys(path))
  for (const name of names) {
    const report = (severity: Diagnostic['severity'], { code, path: field, message, ...advice }: EntryFault) => {
      const server = name.slice(0, MAX_NAME_LENGTH)
      parsed.diagnostics.push({
        severity,
        code,
        message: `${JSON.stringify(server)} ${message}`,
        ...advice,
        ...place(name, ...field),
        server,
        ...(field.length > 0 && { field: fieldName(field) }),
      })
    }
    if (repeated.has(name)) {
      const message = 'is defined twice here, and only the last one counts'
      report('warning', { code: 'duplicate-key', path: [], message, hint: 'rename or remove one' })
    }
    const written = definitionIn(table[name])
    if (written === undefined && readStandIn(table[name])) continue
    const badName = nameFault(name)
    const { entry, faults } = badName ? { faults: [badName] } : parseEntry(written)
    for (const fault of faults ?? []) report('error', fault)
    if (!entry) continue
    for (const warning of entryWarnings(entry)) report('warning', warning)
    parsed.servers.push({
      name,
      entry,
      file,
      line: place(name).line,
      ...(written !== table[name] && { standIn: true }),
    })
  }
  return parsed
}

/** Notes about a whole file: servers under the wrong key, a repeated key, or syntax that Claude Code refuses. */
export function fileNotes(document: JsonDocument, { holdsServers = true } = {}): Diagnostic[] {
  const { value, file, extras } = document
  const notes: Diagnostic[] = []
  if (extras.length > 0) {
    const message = `Claude Code refuses this file because it holds ${extras.join(' and ')}`
    notes.push({ severity: 'debug', code: 'claude-code-refuses', message, hint: 'remove them to share it', file })
  }
  if (!isObject(value)) return notes
  const warn = (code: string, key: string, message: string, hint: string) =>
    notes.push({ severity: 'warning', code, message, hint, file, ...document.positionOf([key]) })
  for (const key of document.repeatedKeys([])) {
    warn('duplicate-key', key, `${JSON.stringify(key)} stands twice, and only the last one counts`, 'merge the two')
  }
  if (!holdsServers) return notes
  for (const [key, inner] of Object.entries(value)) {
    if (key === 'mcpServers') continue
    const shown = JSON.stringify(key.slice(0, MAX_NAME_LENGTH))
    if (looksLikeEntry(inner)) {
      const hint = 'wrap it: {"mcpServers": {"NAME": …}}'
      warn('misplaced-servers', key, `the server ${shown} is outside "mcpServers", so it is not loaded`, hint)
    } else if (WRAPPERS_ELSEWHERE.test(key) && isObject(inner)) {
      warn('misplaced-servers', key, `servers under ${shown} are not loaded`, 'rename the key to "mcpServers"')
    } else if (key === 'command' || key === 'url') {
      warn('misplaced-servers', key, 'this entry has no name', 'wrap it: {"mcpServers": {"NAME": …}}')
    }
  }
  return notes
}

/** The servers of a document in the form of `.mcp.json`. A plugin's file may leave out the wrapper. */
export function parseMcpDocument(document: JsonDocument, { wrapperOptional = false } = {}): ParsedServers {
  const bare = wrapperOptional && valueAt(document.value, ['mcpServers']) === undefined
  const { servers, diagnostics } = parseServers(document, bare ? [] : ['mcpServers'])
  const notes = fileNotes(document, { holdsServers: !bare })
  return { servers, diagnostics: [...notes, ...diagnostics.filter(({ server }) => !bare || server !== '$schema')] }
}

/**
 * The servers of a `.mcp.json` text. Trouble is returned, never thrown.
 *
 * @example parseMcpJson('{"mcpServers": {"a": {"command": "x"}}}').servers[0].name // 'a'
 */
export function parseMcpJson(text: string, file?: string): ParsedServers {
  const { document, problem } = parseJsoncObject(text, file)
  return document ? parseMcpDocument(document) : { servers: [], diagnostics: [problem] }
}
