import type { RawJson } from '@mcpmoor/raw-json'
import { estimateTokens } from './estimate-tokens.ts'
import { type Part, partsOf, sumTokens } from './result-parts.ts'
import { isCopiedIn } from './structured-copy.ts'

export const WARNING_TOKENS = 10_000

export interface Limits {
  maxTokens: number
  /** When set, text is held to this instead, and only media to `maxTokens`. */
  maxChars: number | undefined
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
export function load(parts: Part[], structured: Measure['structured'], { maxTokens, maxChars }: Limits): number {
  if (maxChars === undefined) return (sumTokens(parts) + (structured?.tokens ?? 0)) / maxTokens
  const characters = parts.reduce((sum, part) => sum + (part.kind === 'text' ? part.text.length : 0), 0)
  return (characters + (structured?.text.length ?? 0)) / maxChars
}

export function measure(result: RawJson, value: Record<string, unknown>, limits: Limits): Measure {
  const parts = partsOf(result, value.content)
  const texts = parts.filter((part) => part.kind === 'text')
  const json = (value.structuredContent ?? null) === null ? undefined : result.get('structuredContent')
  const structured = json && { text: json.text, tokens: estimateTokens(json.text) }
  const blockTokens = sumTokens(texts)

  function isCopy(): boolean {
    if (!json || !structured) return false
    // Comparing means parsing. Where the answer changes only the figure in a warning, the sizes stand in for it.
    const warns = Math.max(blockTokens, structured.tokens) > WARNING_TOKENS
    if (warns && load(parts, structured, limits) <= 1) return blockTokens >= structured.tokens
    return isCopiedIn(
      json,
      texts.flatMap(({ plain, text }) => (plain ? text : [])),
    )
  }

  const uncopied = isCopy() ? undefined : structured
  const textTokens = blockTokens + (uncopied?.tokens ?? 0)
  return { parts, structured, uncopied, textTokens, mediaTokens: sumTokens(parts) - blockTokens }
}
