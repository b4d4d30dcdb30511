import { messageOf } from '@mcpmoor/diagnostics'
import { type RawJson, wellFormed } from '@mcpmoor/raw-json'
import { estimateTokens, excerpt, MAX_CHARACTERS_PER_TOKEN, MAX_TOKENS_PER_CHARACTER } from './estimate-tokens.ts'
import { limitMedia, type MediaOptions } from './limit-media.ts'
import { type Limits, shareOfLimit, type Measure, measure, repeatsBlocks, WARNING_TOKENS } from './measure-result.ts'
import { mendPrompt, mendToolResult } from './mend-result.ts'
import { isPlainResult } from './plain-result.ts'
import { mayHoldImage, mustChange, type Part, partOf, partsOf, sumTokens } from './result-parts.ts'
import type { SavedResult } from './result-store.ts'
import { shareOfTextLimit, type TextLimit, textWithin } from './text-limit.ts'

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
  /** Where the client would cut the text. It holds beside the other limits. */
  maxText?: TextLimit | undefined
}

export interface LimitedResult<T> {
  result: RawJson<T>
  /** For the user, not the model. It completes "server/tool: …". */
  warning?: string
  /** Where the text is, if it was cut. */
  saved?: SavedResult
}

/**
 * Mends a tool's result, and keeps it within a model's limits. One that needs neither a change nor a warning comes back
 * at once, as the same object; any other as a promise, which does not reject when a file cannot be saved.
 */
export function limitResult<T>(given: RawJson<T>, options: LimitOptions): RawJson<T> | Promise<LimitedResult<T>> {
  const { maxTokens = DEFAULT_MAX_OUTPUT_TOKENS, maxChars: declared, maxText } = options
  const maxChars = typeof declared === 'number' && declared >= 1 ? Math.min(declared, MAX_RESULT_SIZE_CHARS) : undefined
  const surelyFits = Math.min(Math.min(maxTokens, WARNING_TOKENS) / MAX_TOKENS_PER_CHARACTER, maxChars ?? Infinity)
  const isSmall = given.text.length <= surelyFits && !(maxText && given.text.length > surelyShown(maxText))
  if (isSmall && isPlainResult(given.value) && wellFormed(given) === given) return given
  const result = mendToolResult(given) as RawJson<T>
  // A few bytes can hold an image of any size.
  if (result === given && isSmall && !mayHoldImage(given)) return given

  const limits = { maxTokens, maxChars, maxText }
  const measured = measure(result, partsOf(result, options.profile), limits)
  const { parts, structured, uncopied, textTokens, mediaTokens } = measured
  const tokens = textTokens + mediaTokens
  const warning = `the result has about ${tokens} tokens`
  const unfit = parts.some((part) => part.kind === 'image' && mustChange(part))
  if (
    unfit ||
    mediaTokens > maxTokens ||
    clientCuts(parts, structured, maxText) ||
    shareOfLimit(parts, uncopied, limits) > 1
  ) {
    if (!repeatsBlocks(result.value as Record<string, unknown>))
      return reduce(result, measured, limits, options, warning)
    const single = limitResult(result.with({ structuredContent: undefined }), options)
    return single instanceof Promise ? single : Promise.resolve({ result: single })
  }
  if (tokens > WARNING_TOKENS) return Promise.resolve({ result, warning })
  return result === given ? given : Promise.resolve({ result })
}

/** The longest JSON that cannot be over the limit: a character takes three bytes at most, and a line end two characters. */
const surelyShown = ({ characters = Infinity, bytes = Infinity, lines = Infinity }: TextLimit) =>
  Math.min(characters, bytes / 3, lines)

/** A client shows a model the text blocks, with an empty line between them, or else the structured content. */
function clientCuts(parts: Part[], structured: Measure['structured'], limit: TextLimit | undefined): boolean {
  if (!limit) return false
  const blocks = parts.flatMap((part) => (part.kind === 'text' ? part.text : [])).join('\n\n')
  return [blocks, structured?.text ?? ''].some((text) => shareOfTextLimit(text, limit) > 1)
}

/** Mends the result of `prompts/get`, and treats its images as those of a tool's result. Its text is never cut. */
export async function limitPrompt<T>(given: RawJson<T>, options: MediaOptions): Promise<RawJson<T>> {
  const result = mendPrompt(given) as RawJson<T>
  const messages: RawJson[] = []
  let changed = false
  for (const message of result.get('messages')?.items() ?? []) {
    const content = message.get('content') as RawJson
    const part = partOf(content.value, () => content, options.profile)
    if (part.kind === 'image' && mustChange(part)) {
      const { parts } = await limitMedia([part], Infinity, options)
      messages.push(...parts.map(({ block }) => message.with({ content: block() })))
      changed = true
    } else messages.push(message)
  }
  return changed ? result.with({ messages }) : result
}

async function reduce<T>(
  result: RawJson<T>,
  { parts, structured, uncopied, textTokens, mediaTokens }: Measure,
  limits: Limits,
  options: LimitOptions,
  size: string,
): Promise<LimitedResult<T>> {
  const { maxTokens, maxChars, maxText } = limits
  const notes = parts.filter(({ kind }) => kind !== 'text').length * NOTE_TOKENS
  const reserved = maxChars === undefined ? Math.min(textTokens + notes, maxTokens / 2) : 0
  const media = await limitMedia(parts, maxTokens - reserved, options)

  // The escapes of JSON can put a copy over the client's limit when the text itself is under it.
  const isStructuredCut = clientCuts([], structured, maxText)

  if (!clientCuts(media.parts, uncopied, maxText) && shareOfLimit(media.parts, uncopied, limits) <= 1) {
    const warns = media.problems.length > 0 || textTokens + mediaTokens > WARNING_TOKENS
    const content = media.parts.map((part) => part.block())
    return {
      result: result.with({ content, ...(isStructuredCut && { structuredContent: undefined }) }),
      ...(warns && { warning: [size, ...media.problems].join('; ') }),
    }
  }

  const kept = media.parts.filter(({ kind }) => kind !== 'text')
  const sections = media.parts.flatMap((part) => (part.kind === 'text' ? part.text : []))
  if (uncopied) sections.push(`${sections.length > 0 ? '--- structuredContent ---\n' : ''}${uncopied.text}`)
  const keepsStructured = !isStructuredCut && shareOfLimit([], structured, limits) <= STRUCTURED_SHARE
  const used = sumTokens(kept) + (keepsStructured ? (structured?.tokens ?? 0) : 0)
  const room = Math.min(maxTokens - used, (maxChars ?? Infinity) / MAX_CHARACTERS_PER_TOKEN)
  const { text, saved, problem } = await saveAndPreview(sections.join('\n\n'), room, options)
  return {
    result: result.with({
      content: [{ type: 'text', text }, ...kept.map((part) => part.block())],
      ...(!keepsStructured && { structuredContent: undefined }),
    }),
    warning: [
      size,
      ...media.problems,
      problem ?? `it is over the limit, and was saved${saved?.path && ` at ${saved.path}`}`,
    ].join('; '),
    ...(saved && { saved }),
  }
}

const PREVIEW_TOKENS = 1500

/** Of a preview, the part taken from the end, where a log has its error and a list its total. */
const END_SHARE = 0.2

interface Preview {
  /** What the model is given in place of the text. */
  text: string
  saved?: SavedResult
  problem?: string
}

/** Saves `text`, and describes it in about `room` tokens at most. The notice itself is never cut. */
async function saveAndPreview(text: string, room: number, options: LimitOptions): Promise<Preview> {
  const { store, owner, toolPrefix = '', maxText = {} } = options
  const size = `${text.length} characters, about ${estimateTokens(text)} tokens`
  try {
    const saved = await store.save(owner, text)
    const notice =
      `[This result is too large to show whole (${size}). All of it is saved${saved.path ? ` at ${saved.path}` : '.'}\n` +
      `Page through it with ${toolPrefix}read_result {"id":"${saved.id}"}, or find text in it with ` +
      `${toolPrefix}search_result {"id":"${saved.id}","query":"…"}. Its start and end follow.]`
    return { text: withEnds(notice, text, Math.min(PREVIEW_TOKENS, room - estimateTokens(notice)), maxText), saved }
  } catch (error) {
    const notice =
      `[The tool ran, but its result is too large to show whole (${size}) and could NOT be saved: ` +
      `${messageOf(error)}. Only its start and end follow, and the rest is lost. If the tool is safe to repeat, ` +
      'ask it for less.]'
    // This is all that the model will ever see, so it gets all the room there is.
    const problem = `the result was cut, and the rest was not saved: ${messageOf(error)}`
    return { text: withEnds(notice, text, room - estimateTokens(notice), maxText), problem }
  }
}

/** The marker between the two ends, and the error of the estimate. */
const SLACK = { tokens: 20, share: 0.9 }

function withEnds(notice: string, text: string, room: number, maxText: TextLimit): string {
  const tokens = Math.max(0, room - SLACK.tokens) * SLACK.share
  const part = (from: string, side: 'start' | 'end', share: number) =>
    textWithin(excerpt(from, tokens * share, side), maxText, side, share * SLACK.share)
  const start = part(text, 'start', 1 - END_SHARE)
  const end = part(text.slice(start.length), 'end', END_SHARE)
  const gap = start.length + end.length < text.length ? `\n[… cut at offset ${Buffer.byteLength(start)} …]\n` : ''
  return `${notice}\n\n${start}${gap}${end}`
}
