import type { Diagnostic } from '@mcpmoor/diagnostics'
import { type ParsedEntry, type ParsedJsonc } from '@mcpmoor/config'
import { definitionIn, MAX_SERVERS_IN_A_FILE, parseJsoncObject, valueAt } from '@mcpmoor/config/internal'
import { type OuterFiles, withOuterRules } from './outer-rules.ts'
import { faultyTable, findEntries, looksLikeEntry } from './server-tables.ts'
import { parseToml } from './toml.ts'
import { translateEntry } from './translate-entry.ts'
import type { Dialect } from './variables.ts'

export interface ReadOptions extends Omit<Dialect, 'inputs' | 'sandbox'>, OuterFiles {
  file?: string
}

/** `notes` name what could not be carried. */
export type ClientServer = ParsedEntry & { name: string; line: number; notes: string[] }

export interface ClientServers {
  servers: ClientServer[]
  /** Why the text gave no server at all. */
  problem?: Diagnostic
}

/** A block as a README shows it: perhaps in a code fence, and perhaps without its outer braces. */
function parseBlock(text: string, file?: string): ParsedJsonc {
  const block = text.replace(/^\s*```.*/, (fence) => fence.replace(/[^\n]/g, '')).replace(/^[ \t]*```\s*$/m, '')
  if (/\.toml$/i.test(file ?? '') || /^[ \t]*\[?[ \t]*mcp_servers\b/m.test(block.replace(/^\ufeff/, '')))
    return parseToml(block, file)
  const whole = parseJsoncObject(block, file)
  const braced = whole.problem && parseJsoncObject(`{${block.replace(/^\ufeff/, '')}\n}`, file)
  return braced && (braced.document || /^\s*"/.test(block)) ? braced : whole
}

/**
 * The servers in another client's file, or in a pasted block, as entries of ours. Trouble is returned, never thrown.
 *
 * @example readClientServers('{"servers": {"a": {"url": "${env:URL}"}}}').servers[0].entry // { type: 'http', url: '${URL}' }
 */
export function readClientServers(
  text: string,
  { file, settings, switches, policies, ...dialect }: ReadOptions = {},
): ClientServers {
  const parse = dialect.client === undefined ? parseBlock : dialect.client === 'codex' ? parseToml : parseJsoncObject
  const { document, problem } = parse(text, file)
  if (problem) return { servers: [], problem }
  const refuse = (code: string, message: string, hint?: string): ClientServers => ({
    servers: [],
    problem: { severity: 'error', code, message, hint, file },
  })
  const { value } = document
  const found = findEntries(value, dialect.client === undefined)
  if (found.length > MAX_SERVERS_IN_A_FILE)
    return refuse('too-many-servers', `holds more than ${MAX_SERVERS_IN_A_FILE} servers`)
  if (found.length === 0) {
    const wrapper = faultyTable(value)
    if (wrapper)
      return refuse('invalid-servers', `"${wrapper}" must hold servers by name`, 'write {"NAME": {"command": …}}')
    if (looksLikeEntry(value)) return refuse('missing-name', 'this entry has no name', 'wrap it: {"NAME": …}')
  }
  const inputs = valueAt(value, ['inputs']) ?? valueAt(value, ['mcp', 'inputs'])
  const servers = found.map(({ name, path, value: given, client }): ClientServer => {
    const server = translateEntry(definitionIn(given) ?? given, {
      ...dialect,
      client: dialect.client ?? client,
      inputs,
      sandbox: valueAt(value, ['sandbox']) ?? valueAt(value, ['mcp', 'sandbox']),
    })
    const place = { name, line: document.positionOf(path).line }
    if (document.repeatedKeys(path.slice(0, -1)).includes(name))
      server.notes.push('it is defined twice; the last one counts')
    if (!server.entry) return { ...place, ...server }
    const entry = withOuterRules(server.entry, { name, file: value, settings, switches, policies }, (note) =>
      server.notes.push(note),
    )
    return { ...place, ...server, entry }
  })
  return { servers }
}
