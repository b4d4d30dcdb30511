import { itemTexts, memberTexts, skipSpace, valueEnd } from './scan.ts'

/** In a text this short, searching for a member is quicker than making a table of them all. */
const SHORT = 512
/** A short string that JSON writes as it is. */
const PLAIN = /^[ !#-[\]-~]{0,64}$/

const quote = (text: string) => (PLAIN.test(text) ? `"${text}"` : JSON.stringify(text))

/**
 * The text of a member that the object is known to have, if that can be told without reading the others: the key stands
 * only once, and there is no escape that could spell it.
 */
function soleMemberText(text: string, key: string): string | undefined {
  const quoted = `"${key}"`
  const at = text.indexOf(quoted)
  if (text.includes('\\') || text.includes(quoted, at + 1)) return undefined
  const start = skipSpace(text, skipSpace(text, at + quoted.length) + 1)
  return text.slice(start, valueEnd(text, start))
}

/** A JSON value with its source text. Parts are taken and replaced as text, so the rest stays as it was written. */
export class RawJson<T = unknown> {
  readonly text: string
  #value: T | undefined
  #members: Map<string, string> | undefined

  private constructor(text: string, value?: T) {
    this.text = text
    this.#value = value
  }

  /** Throws a `SyntaxError` when `text` is not JSON. `T` is the caller's claim, and is not checked. */
  static parse<T = unknown>(text: string): RawJson<T> {
    return new RawJson(text, JSON.parse(text) as T)
  }

  /** Writes `value`, which may hold bigints and other `RawJson`s at any depth. */
  static from<T = unknown>(value: unknown): RawJson<T> {
    return value instanceof RawJson ? (value as RawJson<T>) : new RawJson(stringify(value))
  }

  /** The parsed value, which is shared and must not be changed. Integers above 2^53 are rounded here, not in `text`. */
  get value(): T {
    return (this.#value ??= JSON.parse(this.text) as T)
  }

  /** A member of an object; `undefined` when it is absent or this is no object. */
  get<V = unknown>(key: string): RawJson<V> | undefined {
    const value: unknown = this.#value
    const isParsed = isObject(value)
    if (isParsed && !Object.hasOwn(value, key)) return undefined
    const found = isParsed && this.text.length <= SHORT ? soleMemberText(this.text, key) : undefined
    const text = found ?? (this.#members ??= memberTexts(this.text)).get(key)
    return text === undefined ? undefined : new RawJson(text, isParsed ? (value[key] as V) : undefined)
  }

  /** The members of an object; none when this is no object. */
  entries(): [string, RawJson][] {
    const values = this.#value as Record<string, unknown> | undefined
    return [...(this.#members ??= memberTexts(this.text))].map(([key, text]) => [key, new RawJson(text, values?.[key])])
  }

  /** The items of an array; none when this is no array. */
  items<V = unknown>(): RawJson<V>[] {
    return itemTexts(this.text).map((text, index) => new RawJson(text, (this.#value as V[] | undefined)?.[index]))
  }

  /** A copy of an object with these members replaced or added. `undefined` removes one. */
  with<V = T>(changes: Record<string, unknown>): RawJson<V> {
    const members = new Map((this.#members ??= memberTexts(this.text)))
    for (const [key, value] of Object.entries(changes)) {
      if (value === undefined) members.delete(key)
      else members.set(key, stringify(value))
    }
    let text = ''
    for (const [key, member] of members) text += `${text && ','}${quote(key)}:${member}`
    return new RawJson(`{${text}}`)
  }

  toJSON(): T {
    return this.value
  }
}

/** `JSON.stringify`, except that a `RawJson` is written as its text and a bigint as its digits. */
export function stringify(value: unknown): string {
  if (value instanceof RawJson) return value.text
  if (typeof value === 'string') return quote(value)
  if (typeof value === 'bigint' || Number.isFinite(value)) return String(value)
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null'
  if (Array.isArray(value)) return `[${Array.from(value, stringify).join(',')}]`
  if ('toJSON' in value && typeof value.toJSON === 'function') return JSON.stringify(value)
  let text = ''
  for (const key of Object.keys(value)) {
    const member = (value as Record<string, unknown>)[key]
    if (member !== undefined && typeof member !== 'function') {
      text += `${text && ','}${quote(key)}:${stringify(member)}`
    }
  }
  return `{${text}}`
}

/** Whether a parsed value is a JSON object. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** A replacer for `JSON.stringify`, with which equal objects give equal text whatever the order of their keys. */
export function sortKeys(_key: string, value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value
}

/** `String` for a parsed value of any type. An object or array, on which `String` may throw, gives no text. */
export function scalarText(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : ''
}

/** Whether a flag of any type says yes. `"false"` and `"0"` do not. */
export function isTrue(value: unknown): boolean {
  return typeof value === 'string' ? !/^\s*(false|no|0|)\s*$/i.test(value) : Boolean(value)
}

const SURROGATE_ESCAPE = /\\u[dD][89a-fA-F]/
/** An escaped backslash or a whole pair, which are passed over, or half a pair. */
const HALF_PAIR = /\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)/gi

/** `json` with U+FFFD for each half of a surrogate pair in its strings and keys; the same object when there is none. */
export function wellFormed<T>(json: RawJson<T>): RawJson<T> {
  let text = json.text.isWellFormed() ? json.text : json.text.toWellFormed()
  if (text.includes('\\') && SURROGATE_ESCAPE.test(text))
    text = text.replace(HALF_PAIR, (found, half) => (half ? '\ufffd' : found))
  return text === json.text ? json : RawJson.parse(text)
}
