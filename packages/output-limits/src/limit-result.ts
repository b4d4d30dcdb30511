import { isObject, type RawJson } from '@mcpmoor/raw-json'
import { MAX_TOKENS_PER_CHARACTER } from './estimate-tokens.ts'
import { MAX_CHARACTERS_PER_TOKEN } from './excerpt.ts'
import { limitMedia, type MediaOptions } from './limit-media.ts'
import { type Limits, load, type Measure, measure, WARNING_TOKENS } from './measure-result.ts'
import { saveAndPreview } from './preview.ts'
import { isOversized, sumTokens } from './result-parts.ts'
import type { SavedResult } from './result-store.ts'
import { repeatsBlocks } from './structured-copy.ts'

export const DEFAULT_MAX_OUTPUT_TOKENS = 25_000
const MAX_RESULT_SIZE_CHARS = 500_000

/** `structuredContent` stays in a cut result while it takes no more than this share of the limit. */
const STRUCTURED_SHARE = 0.25

/** The note that says where one image, sound or blob was saved. */
const NOTE_TOKENS = 150

export interface LimitOptions extends MediaOptions {
  maxTokens?: number | undefined
  /** The tool's `anthropic/maxResultSizeChars`, as sent. A positive number replaces `maxTokens` for text. */
  maxChars?: unknown
}

export interface LimitedResult<T> {
  result: RawJson<T>
  /** For the user, not the model. It completes "server/tool: …". */
  warning?: string
  /** Where the text is, if it was cut. */
  saved?: SavedResult
}

/**
 * Keeps a tool's result within a model's limits. One that needs neither a change nor a warning comes back at once, as
 * the same object; any other as a promise, which does not reject when a file cannot be saved.
 */
export function limitResult<T>(result: RawJson<T>, options: LimitOptions): RawJson<T> | Promise<LimitedResult<T>> {
  const { maxTokens = DEFAULT_MAX_OUTPUT_TOKENS, maxChars: declared } = options
  const maxChars = typeof declared === 'number' && declared >= 1 ? Math.min(declared, MAX_RESULT_SIZE_CHARS) : undefined
  const surelyFits = Math.min(Math.min(maxTokens, WARNING_TOKENS) / MAX_TOKENS_PER_CHARACTER, maxChars ?? Infinity)
  // A few bytes can hold an image of any size.
  if (result.text.length <= surelyFits && !result.text.includes('"image')) return result
  if (!isObject(result.value)) return result

  const limits = { maxTokens, maxChars }
  const measured = measure(result, result.value, limits)
  const { parts, uncopied, textTokens, mediaTokens } = measured
  const tokens = textTokens + mediaTokens
  const warning = `the result has about ${tokens} tokens`
  const oversized = parts.some((part) => part.kind === 'image' && isOversized(part))
  if (oversized || mediaTokens > maxTokens || load(parts, uncopied, limits) > 1) {
    if (!repeatsBlocks(result.value)) return reduce(result, measured, limits, options, warning)
    const single = limitResult(result.with({ structuredContent: undefined }), options)
    return single instanceof Promise ? single : Promise.resolve({ result: single })
  }
  return tokens > WARNING_TOKENS ? Promise.resolve({ result, warning }) : result
}

async function reduce<T>(
  result: RawJson<T>,
  { parts, structured, uncopied, textTokens, mediaTokens }: Measure,
  limits: Limits,
  options: MediaOptions,
  size: string,
): Promise<LimitedResult<T>> {
  const { maxTokens, maxChars } = limits
  const notes = parts.filter(({ kind }) => kind !== 'text').length * NOTE_TOKENS
  const reserved = maxChars === undefined ? Math.min(textTokens + notes, maxTokens / 2) : 0
  const media = await limitMedia(parts, maxTokens - reserved, options)

  if (load(media.parts, uncopied, limits) <= 1) {
    const warns = media.problems.length > 0 || textTokens + mediaTokens > WARNING_TOKENS
    return {
      result: result.with({ content: media.parts.map((part) => part.block()) }),
      ...(warns && { warning: [size, ...media.problems].join('; ') }),
    }
  }

  const kept = media.parts.filter(({ kind }) => kind !== 'text')
  const sections = media.parts.flatMap((part) => (part.kind === 'text' ? part.text : []))
  if (uncopied) sections.push(`${sections.length > 0 ? '--- structuredContent ---\n' : ''}${uncopied.text}`)
  const keepsStructured = load([], structured, limits) <= STRUCTURED_SHARE
  const used = sumTokens(kept) + (keepsStructured ? (structured?.tokens ?? 0) : 0)
  const room = Math.min(maxTokens - used, (maxChars ?? Infinity) / MAX_CHARACTERS_PER_TOKEN)
  const { text, saved, problem } = await saveAndPreview(sections.join('\n\n'), room, options.store, options.owner)
  return {
    result: result.with({
      content: [{ type: 'text', text }, ...kept.map((part) => part.block())],
      ...(!keepsStructured && { structuredContent: undefined }),
    }),
    warning: [size, ...media.problems, problem ?? `it is over the limit, and was saved at ${saved?.path}`].join('; '),
    ...(saved && { saved }),
  }
}
