import { isDeepStrictEqual } from 'node:util'
import { isObject, type RawJson } from '@mcpmoor/raw-json'

/** Parsing rounds these, so two values that are equal once parsed could still differ in them. */
const LONG_NUMBER = /\d{16,}/g

/** `structuredContent` has had to be an object, so servers wrap anything else in a member such as `result`. */
function unwrapped(value: unknown): unknown {
  const members = isObject(value) ? Object.values(value) : []
  return members.length === 1 ? members[0] : undefined
}

/** Whether `structuredContent` only wraps the result's own blocks, images and all. */
export function repeatsBlocks({ content, structuredContent }: Record<string, unknown>): boolean {
  try {
    return isDeepStrictEqual([unwrapped(structuredContent)].flat(), content)
  } catch {
    // Too deep to compare.
    return false
  }
}

/**
 * Whether the text blocks already hold all of `structured`: as its JSON, as the protocol advises, or as the value of
 * its lone member, with a block for each item of a list as the Python SDK writes it.
 */
export function isCopiedIn(structured: RawJson, texts: string[]): boolean {
  const { value } = structured
  const wrapped = unwrapped(value)
  if (typeof wrapped === 'string' && texts.includes(wrapped)) return true
  const copied =
    texts.some((text) => holds(text, wrapped === undefined ? [value] : [value, wrapped])) ||
    (Array.isArray(wrapped) && wrapped.length === texts.length && texts.every((text, at) => holds(text, [wrapped[at]])))
  if (!copied) return false
  const numbers = new Set(texts.flatMap((text) => text.match(LONG_NUMBER) ?? []))
  return (structured.text.match(LONG_NUMBER) ?? []).every((digits) => numbers.has(digits))
}

function holds(text: string, candidates: unknown[]): boolean {
  if (candidates.includes(text)) return true
  try {
    const parsed: unknown = JSON.parse(text)
    return candidates.some((candidate) => isDeepStrictEqual(parsed, candidate))
  } catch {
    // Not JSON, or too deep to compare: counting it twice loses nothing.
    return false
  }
}
