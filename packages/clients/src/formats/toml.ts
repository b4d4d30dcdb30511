import { isDeepStrictEqual } from 'node:util'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { parse, stringify, TomlError } from 'smol-toml'
import type { ParsedJsonc } from '@mcpmoor/config'
import { documentOfValue, valueAt } from '@mcpmoor/config/internal'

const TOML_SERVERS = 'mcp_servers'

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? []

/** The keys of a `[table]` line. */
function headerOf(line: string): string[] | undefined {
  const inner = /^\s*\[\[?([^\]\n]+)\]\]?\s*(#.*)?\s*$/.exec(line)?.[1]
  return inner?.match(/"[^"]*"|'[^']*'|[\w-]+/g)?.map((key) => key.replace(/^["']|["']$/g, ''))
}

/** Reads TOML into the document that JSON gives. A position is that of the table's header. */
export function parseToml(text: string, file?: string): ParsedJsonc {
  try {
    const document = documentOfValue(parse(text.replace(/^\ufeff/, ''), { integersAsBigInt: 'asNeeded' }), file)
    let headers: (string | undefined)[] | undefined
    document.positionOf = (path) => {
      headers ??= linesOf(text).map((line) => headerOf(line)?.join('\0'))
      return { line: Math.max(0, headers.indexOf(path.slice(0, 2).join('\0'))) + 1, column: 1 }
    }
    return { document }
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // The rest of the parser's message quotes the file, which may hold a token.
    const reason = error.message.split('\n')[0]?.replace(/^Invalid TOML document: /, '')
    const { line, column } = error
    const hint = /escape|unicode/.test(reason ?? '') ? "put a Windows path in single quotes: 'C:\\dir'" : undefined
    return {
      problem: {
        severity: 'error',
        code: 'invalid-toml',
        message: `not valid TOML: ${reason}`,
        hint,
        file,
        line,
        column,
      },
    }
  }
}

function appended(text: string, name: string, entry: object | string): string {
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n'
  const written = typeof entry === 'string' ? entry : stringify({ [TOML_SERVERS]: { [name]: entry } })
  const table = written.trim().replaceAll('\r\n', '\n')
  const gap = text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n'
  return text + `${gap}${table}\n`.replaceAll('\n', lineBreak)
}

/** Comments and blank lines after the last key of a table stay: they introduce what follows. */
function split(text: string, name: string): { table: string; rest: string } {
  const [kept, table]: [string[], string[]] = [[], []]
  let [inside, trailing] = [false, [] as string[]]
  for (const line of linesOf(text)) {
    const header = headerOf(line)
    if (header) {
      const ours = header[0] === TOML_SERVERS && header[1] === name
      if (ours && !inside && kept.at(-1)?.trim() === '') kept.pop()
      if (!ours) kept.push(...trailing)
      inside = ours
    }
    const isFiller = /^\s*(#|$)/.test(line)
    if (!inside) kept.push(line)
    else if (!isFiller) table.push(...trailing, line)
    trailing = inside && isFiller ? [...trailing, line] : []
  }
  return { table: table.join(''), rest: [...kept, ...trailing].join('') }
}

/** The lines of a server's table, comments included. */
export const tomlTable = (text: string, name: string): string => split(text, name).table

/** The lines of a table with the keys that `entry` has gained; `undefined` if it differs in another way too. */
export function withMoreKeys(table: string, name: string, entry: Record<string, unknown>): string | undefined {
  const entryIn = (text: string) => structuredClone(valueAt(parseToml(text).document?.value, [TOML_SERVERS, name]))
  const parts = (text: string) => {
    const lines = linesOf(`${text.trimEnd()}\n`)
    const at = lines.findIndex((line) => (headerOf(line)?.length ?? 0) > 2)
    return at < 0 ? [lines, []] : [lines.slice(0, at), lines.slice(at)]
  }
  const old = entryIn(table)
  const more = Object.entries(entry).filter(([key]) => valueAt(old, [key]) === undefined)
  const [keys = [], tables = []] = parts(table)
  const [moreKeys = [], moreTables = []] = parts(stringify({ [TOML_SERVERS]: { [name]: Object.fromEntries(more) } }))
  const merged = [...keys, ...moreKeys.slice(1), ...tables, '\n', ...moreTables].join('')
  return isDeepStrictEqual(entryIn(merged), entry) ? merged : undefined
}

/** Adds a server's table at the end, from its value or its lines, or removes it, and keeps every other line. */
export function editTomlServer(text: string, name: string, entry: object | string | undefined): string {
  const edited = entry ? appended(text, name, entry) : split(text, name).rest
  const [before, after] = [text, edited].map((version) => {
    const value = parseToml(version).document?.value as Record<string, Record<string, unknown>> | undefined
    const { [TOML_SERVERS]: { [name]: own, ...others } = {}, ...rest } = value ?? {}
    return { own, rest: value && stringify({ rest, others }) }
  })
  if (after?.rest === before?.rest && (after?.own === undefined) === (entry === undefined)) return edited
  throw new McpmoorError('invalid-config', `"${TOML_SERVERS}" is laid out in a way that cannot be edited safely`, {
    hint: `give each server a table of its own, as [${TOML_SERVERS}.NAME]`,
  })
}
