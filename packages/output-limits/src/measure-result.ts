import { isDeepStrictEqual } from 'node:util'
import { attempt } from '@mcpmoor/diagnostics'
import { isObject, type RawJson } from '@mcpmoor/raw-json'
import { estimateTokens } from './estimate-tokens.ts'
import { type Part, sumTokens } from './result-parts.ts'
import type { TextLimit } from './text-limit.ts'

export const WARNING_TOKENS = 10_000

export interface Limits {
  maxTokens: number
  /** When set, text is held to this instead, and only media to `maxTokens`. */
  maxChars: number | undefined
  /** Where the client would cut. */
  maxText?: TextLimit | undefined
}

export interface Measure {
  parts: Part[]
  structured: { text: string; tokens: number } | undefined
  /** `structured`, unless the text blocks are a copy of it. */
  uncopied: Measure['structured']
  textTokens: number
  mediaTokens: number
}

/** How these stand to the limit: over 1 is too much. */
export function shareOfLimit(
  parts: Part[],
  structured: Measure['structured'],
  { maxTokens, maxChars }: Limits,
): number {
  if (maxChars === undefined) return (sumTokens(parts) + (structured?.tokens ?? 0)) / maxTokens
  const characters = parts.reduce((sum, part) => sum + (part.kind === 'text' ? part.text.length : 0), 0)
  return (characters + (structured?.text.length ?? 0)) / maxChars
}

export function measure(result: RawJson, parts: Part[], limits: Limits): Measure {
  const texts = parts.filter((part) => part.kind === 'text')
  const json = 'structuredContent' in (result.value as object) ? result.get('structuredContent') : undefined
  const structured = json && { text: json.text, tokens: estimateTokens(json.text) }
  const blockTokens = sumTokens(texts)

  function isCopy(): boolean {
    if (!json || !structured) return false
    // Comparing means parsing. Where the answer changes only the figure in a warning, the sizes stand in for it.
    const warns = Math.max(blockTokens, structured.tokens) > WARNING_TOKENS
    if (warns && !limits.maxText && shareOfLimit(parts, structured, limits) <= 1)
      return blockTokens >= structured.tokens
    return isCopiedIn(
      json,
      texts.flatMap(({ plain, text }) => (plain ? text : [])),
    )
  }

  const uncopied = isCopy() ? undefined : structured
  const textTokens = blockTokens + (uncopied?.tokens ?? 0)
  return { parts, structured, uncopied, textTokens, mediaTokens: sumTokens(parts) - blockTokens }
}

/** Parsing rounds these, so two values that are equal once parsed could still differ in them. */
const LONG_NUMBER = /\d{16,}/g

/** `structuredContent` has had to be an object, so servers wrap anything else in a member such as `result`. */
function unwrapped(value: unknown): unknown {
  const members = isObject(value) ? Object.values(value) : []
  return members.length === 1 ? members[0] : undefined
}

/** What is too deep to compare counts as different, which loses nothing. */
const isSame = (a: unknown, b: unknown) => attempt(() => isDeepStrictEqual(a, b)) ?? false

/** Whether `structuredContent` only wraps the result's own blocks, images and all. */
export function repeatsBlocks({ content, structuredContent }: Record<string, unknown>): boolean {
  return isSame([unwrapped(structuredContent)].flat(), content)
}

/**
 * Whether the text blocks already hold all of `structured`: as its JSON, as the protocol advises, or as the value of
 * its lone member, with a block for each item of a list as the Python SDK writes it.
 */
function isCopiedIn(structured: RawJson, texts: string[]): boolean {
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
  const parsed = attempt((): unknown => JSON.parse(text))
  return parsed !== undefined && candidates.some((candidate) => isSame(parsed, candidate))
}
