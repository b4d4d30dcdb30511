import type { Diagnostic } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { skipSpace } from '@mcpmoor/raw-json/scan'
import { type Blanked, blankExtras, MAX_DEPTH, type Member, objectAt } from './scan.ts'
import { findSyntaxFault, type SyntaxFault } from './syntax-fault.ts'

export interface Position {
  line: number
  column: number
}

/** A parsed file that can still say where each key stands. */
export interface JsonDocument {
  /** `undefined` for a text that is empty or holds only comments. Of two equal keys the last wins. */
  value: unknown
  file?: string
  /** The text as strict JSON, with every number as it was written. Absent when there was no text. */
  plain?: string
  /** What the text holds that strict JSON forbids. */
  extras: ('comments' | 'trailing commas')[]
  /** Where the key at `path` stands or, if there is none, the nearest key above it. */
  positionOf(path: readonly PropertyKey[]): Position
  /** The keys that the object at `path` holds more than once. */
  repeatedKeys(path: readonly string[]): string[]
}

export type ParsedJsonc =
  { document: JsonDocument; problem?: undefined } | { document?: undefined; problem: Diagnostic }

function positions(text: string): (offset: number) => Position {
  let starts: number[] | undefined
  return (offset) => {
    if (!starts) {
      starts = [text.startsWith('\ufeff') ? 1 : 0]
      const lineBreak = text.includes('\n') ? '\n' : '\r'
      for (let at = text.indexOf(lineBreak); at >= 0; at = text.indexOf(lineBreak, at + 1)) starts.push(at + 1)
    }
    let [low, high] = [0, starts.length - 1]
    while (low < high) {
      const middle = Math.ceil((low + high) / 2)
      if ((starts[middle] ?? 0) <= offset) low = middle
      else high = middle - 1
    }
    return { line: low + 1, column: Math.max(0, offset - (starts[low] ?? 0)) + 1 }
  }
}

function documentOf(text: string, { plain, comments, trailingCommas }: Blanked, value: unknown, file?: string) {
  const positionAt = positions(text)
  const objects = new Map<number, { byKey: Map<string, Member>; repeated: Set<string> }>()
  const membersAt = (open: number) => {
    let object = objects.get(open)
    if (object) return object
    objects.set(open, (object = { byKey: new Map(), repeated: new Set() }))
    for (const member of objectAt(plain, open)?.members ?? []) {
      if (object.byKey.has(member.key)) object.repeated.add(member.key)
      object.byKey.set(member.key, member)
    }
    return object
  }
  const walk = (path: readonly PropertyKey[]) => {
    const root = skipSpace(plain, 0)
    let found = { start: root, valueStart: root }
    for (const key of path) {
      const member = membersAt(found.valueStart).byKey.get(String(key))
      if (!member) return { ...found, whole: false }
      found = member
    }
    return { ...found, whole: true }
  }
  const document: JsonDocument = {
    value,
    file,
    plain,
    extras: [],
    positionOf: (path) => positionAt(walk(path).start),
    repeatedKeys(path) {
      const { whole, valueStart } = walk(path)
      return whole ? [...membersAt(valueStart).repeated] : []
    },
  }
  if (comments) document.extras.push('comments')
  if (trailingCommas.size > 0) document.extras.push('trailing commas')
  return document
}

/**
 * Reads JSON as people save it: with a byte-order mark, comments or trailing commas.
 *
 * @example parseJsonc('{ "a": 1, } // note').document.value // { a: 1 }
 */
export function parseJsonc(text: string, file?: string): ParsedJsonc {
  const refuse = (code: string, { offset, message, hint }: SyntaxFault): ParsedJsonc => ({
    problem: { severity: 'error', code, message, hint, file, ...positions(text)(offset) },
  })
  const blanked = blankExtras(text)
  if ('tooDeepAt' in blanked) {
    return refuse('too-deep', { offset: blanked.tooDeepAt, message: `the JSON nests more than ${MAX_DEPTH} deep` })
  }
  try {
    const value: unknown = /[^ \t\r\n]/.test(blanked.plain) ? JSON.parse(blanked.plain) : undefined
    return { document: documentOf(text, blanked, value, file) }
  } catch {
    const fault = findSyntaxFault(blanked.plain)
    return refuse('invalid-json', { ...fault, message: `not valid JSON: ${fault.message}` })
  }
}

/** `parseJsonc` for a file that must hold an object, or nothing. */
export function parseJsoncObject(text: string, file?: string): ParsedJsonc {
  const parsed = parseJsonc(text, file)
  const { document } = parsed
  if (!document || document.value === undefined || isObject(document.value)) return parsed
  const message = 'the JSON must be an object, in braces'
  return { problem: { severity: 'error', code: 'not-an-object', message, file, ...document.positionOf([]) } }
}

/** The value at `path`, through own keys only: `constructor` and `__proto__` are names like any other. */
export function valueAt(value: unknown, path: readonly string[]): unknown {
  return path.reduce((at, key) => (isObject(at) && Object.hasOwn(at, key) ? at[key] : undefined), value)
}

/** The object at `path`, or an empty one if there is anything else. */
export function tableAt(value: unknown, path: readonly string[]): Record<string, unknown> {
  const table = valueAt(value, path)
  return isObject(table) ? table : {}
}
