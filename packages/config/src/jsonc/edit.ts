// jsonc-parser's `modify` lays whole lines out anew, drops the comments beside a removed key, and edits the first of
// two equal keys where a reader takes the last. These edits touch only the characters of their own member.
import { formatDiagnostic, McpmoorError } from '@mcpmoor/diagnostics'
import { pretty, stringify } from '@mcpmoor/raw-json'
import { skipSpace } from '@mcpmoor/raw-json/scan'
import { parseJsoncObject } from './document.ts'
import { type Blanked, blankExtras, MAX_DEPTH, type Member, objectAt } from './scan.ts'

/** Sets the key at `path`, making the objects above it. A `value` of `undefined` removes the key. */
export interface JsonChange {
  path: readonly string[]
  value: unknown
}

interface Place {
  open: number
  close: number
  members: Member[]
}

const splice = (text: string, start: number, end: number, inserted = '') =>
  text.slice(0, start) + inserted + text.slice(end)

const lineBreakOf = (text: string) => /\r\n?|\n/.exec(text)?.[0] ?? '\n'

function spaceStart(text: string, end: number): number {
  while (text.charCodeAt(end - 1) <= 0x20) end--
  return end
}

/** The indent of the line that holds `offset`, and whether nothing else stands before it on that line. */
function lineAt(text: string, offset: number): { indent: string; first: boolean } {
  let start = offset
  while (start > 0 && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--
  const indent = /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? ''
  return { indent, first: start > 0 && start + indent.length === offset }
}

/** One level of the file's indent; `undefined` when its keys share a line. */
function indentUnit(text: string, plain: string): string | undefined {
  const firstKey = skipSpace(plain, skipSpace(plain, 0) + 1)
  if (plain[firstKey] !== '"') return '  '
  const { indent, first } = lineAt(text, firstKey)
  return first ? indent : /[\r\n]([ \t]+)"/.exec(text)?.[1]
}

function layOut(value: unknown, text: string, unit: string, indent: string): string {
  const lineBreak = lineBreakOf(text)
  return pretty(stringify(value)).replace(/\n( *)/g, (_, spaces: string) => {
    return lineBreak + indent + unit.repeat(spaces.length / 2)
  })
}

function commaAfter({ plain, trailingCommas }: Blanked, member: Member): number | undefined {
  const next = skipSpace(plain, member.end)
  return plain[next] === ',' ? next : [...trailingCommas].find((at) => at >= member.end && at < next)
}

function insert(text: string, blanked: Blanked, { open, close, members }: Place, key: string, value: unknown): string {
  const unit = indentUnit(text, blanked.plain)
  const last = members.at(-1)
  const tail = spaceStart(text, close)
  const name = JSON.stringify(key)
  if (last ? !lineAt(text, last.start).first : unit === undefined) {
    const gap = last && text[last.valueStart - 1] === ' ' ? ' ' : ''
    const at = last?.end ?? open + 1
    return splice(text, at, at, `${last ? `,${gap}` : ''}${name}:${gap}${stringify(value)}`)
  }
  const outer = lineAt(text, open).indent
  const indent = last ? lineAt(text, last.start).indent : outer + unit
  const line = `${lineBreakOf(text)}${indent}${name}: ${layOut(value, text, unit ?? '  ', indent)}`
  if (!last) return splice(text, tail, close, line + lineBreakOf(text) + outer)
  if (commaAfter(blanked, last) !== undefined) return splice(text, tail, tail, `${line},`)
  return splice(splice(text, tail, tail, line), last.end, last.end, ',')
}

/** For a text of comments and white space only. */
const endsInLineComment = (gap: string) =>
  gap
    .match(/\/\*.*?\*\/|\/\/[^\r\n]*/gs)
    ?.at(-1)
    ?.startsWith('//') ?? false

function remove(text: string, blanked: Blanked, { open, close, members }: Place, member: Member): string {
  const previous = members[members.indexOf(member) - 1]
  const onOwnLine = lineAt(text, member.start).first
  // The last member of a line hands its trailing comma on to the one before.
  const comma = previous && !onOwnLine && member === members.at(-1) ? undefined : commaAfter(blanked, member)
  const end = comma !== undefined && skipSpace(text, member.end) === comma ? comma + 1 : member.end
  let start = spaceStart(text, member.start)
  if (start === open + 1 && skipSpace(text, end) === close) return splice(text, open + 1, close)
  // The line break before the member stays if it ends a `//` comment, or starts a line that keeps a comment.
  const [next] = /\S|[\r\n]/.exec(text.slice(end)) ?? []
  const endsComment = endsInLineComment(text.slice(spaceStart(blanked.plain, start), start))
  if (next === '/' ? onOwnLine : endsComment && next !== '\n' && next !== '\r') start = member.start
  if (comma !== undefined) return splice(comma < end ? text : splice(text, comma, comma + 1), start, end)
  const before = previous && commaAfter(blanked, previous)
  const rest = splice(text, start, end)
  return before === undefined ? rest : splice(rest, before, before + 1)
}

function apply(text: string, change: JsonChange): string {
  const { path, value } = change
  const blanked = blankExtras(text)
  if ('tooDeepAt' in blanked) throw new McpmoorError('limit-exceeded', `the JSON nests more than ${MAX_DEPTH} deep`)
  const { plain } = blanked
  let open = skipSpace(plain, 0)
  if (open === plain.length) {
    if (value === undefined) return text
    const lineBreak = lineBreakOf(text)
    return apply(`${text}${/(^\ufeff?|[\r\n])$/.test(text) ? '' : lineBreak}{}${lineBreak}`, change)
  }
  for (const [depth, key] of path.entries()) {
    const object = objectAt(plain, open)
    if (!object && value === undefined) return text
    if (!object) throw new McpmoorError('invalid-config', `"${path[depth - 1]}" must be an object, in braces`)
    const place = { open, ...object }
    const member = object.members.findLast((candidate) => candidate.key === key)
    const below = path.slice(depth + 1)
    if (member && below.length > 0 && !plain.startsWith('null', member.valueStart)) {
      open = member.valueStart
      continue
    }
    if (value === undefined) {
      if (!member || below.length > 0) return text
      const rest = remove(text, blanked, place, member)
      return object.members.some((other) => other !== member && other.key === key) ? apply(rest, change) : rest
    }
    const nested = below.reduceRight<unknown>((inner, name) => ({ [name]: inner }), value)
    if (!member) return insert(text, blanked, place, key, nested)
    const { indent, first } = lineAt(text, member.start)
    const written = first ? layOut(nested, text, indentUnit(text, plain) ?? '  ', indent) : stringify(nested)
    return splice(text, member.valueStart, member.end, written)
  }
  return text
}

/** Where the value at `path` is written, in a text that the caller has just parsed. */
export function valueRange(text: string, path: readonly string[]): [start: number, end: number] | undefined {
  const blanked = blankExtras(text)
  if ('tooDeepAt' in blanked) return undefined
  let range: [number, number] = [skipSpace(blanked.plain, 0), text.length]
  for (const key of path) {
    const member = objectAt(blanked.plain, range[0])?.members.findLast((candidate) => candidate.key === key)
    if (!member) return undefined
    range = [member.valueStart, member.end]
  }
  return range
}

/** `editJsonc` for a text that the caller has just parsed. */
export function applyChanges(text: string, changes: readonly JsonChange[]): string {
  const edited = changes.reduce(apply, text)
  const problem = edited === text ? undefined : parseJsoncObject(edited).problem
  if (problem) throw new McpmoorError('invalid-config', `the change would leave a faulty file: ${problem.message}`)
  return edited
}

/**
 * Changes keys of a JSON object and keeps every other character: comments, order, indentation and big numbers.
 *
 * @example editJsonc('{"a":1}', [{ path: ['b', 'c'], value: 2 }]) // '{"a":1,"b":{"c":2}}'
 */
export function editJsonc(text: string, changes: readonly JsonChange[]): string {
  const { problem } = parseJsoncObject(text)
  if (problem) throw new McpmoorError('invalid-config', `line ${problem.line}: ${formatDiagnostic(problem)}`)
  return applyChanges(text, changes)
}
