import { McpmoorError } from '@mcpmoor/diagnostics'
import { limitResult, type Page, type TextLimit, textWithin } from '@mcpmoor/output-limits'
import { RawJson } from '@mcpmoor/raw-json'
import { countArgument, textArgument } from './arguments.ts'
import type { CalledTool, ConversationState } from './conversation-state.ts'
import { jsonResult, type Result } from './results.ts'

/** A page costs no more than a result may before it draws a warning. */
const PAGE_TOKENS = 10_000

/** Holds a result to the size that the model and its agent can take. What is cut is saved for this conversation. */
export function limited(
  { registry, owner }: ConversationState,
  result: Result,
  tool?: CalledTool,
  { maxText } = registry.settings as { maxText: TextLimit | undefined },
): Result | Promise<Result> {
  const { settings, results: store, options, profile, metaPrefix: toolPrefix } = registry
  const { maxTokens, saveImages } = settings
  const maxChars = tool?.maxChars
  const outcome = limitResult(result, { maxTokens, maxChars, maxText, store, owner, saveImages, profile, toolPrefix })
  if (outcome instanceof RawJson) return outcome
  return outcome.then(({ result, warning }) => {
    if (warning) options.warn?.(`${tool?.name ?? 'a task'}: ${warning}`)
    return result
  })
}

function unknownId(): never {
  throw new McpmoorError('invalid-arguments', 'there is no saved result with that id; it may have expired')
}

/** The start of a page, as far as the agent shows it. */
function shortened(page: Page, maxText: TextLimit): Page {
  let text = textWithin(page.text, maxText, 'start')
  if (text === page.text) return page
  if (page.encoding === 'base64') text = text.slice(0, text.length - (text.length % 4))
  return { ...page, text, nextOffset: page.offset + Buffer.byteLength(text, page.encoding) }
}

/** The page comes first and alone, so that pages joined in order are the whole text. */
export async function readResult({ registry, owner }: ConversationState, args: RawJson): Promise<Result> {
  const { maxTokens, maxText } = registry.settings
  const part = {
    offset: countArgument(args, 'offset'),
    limit: countArgument(args, 'limit'),
    maxTokens: Math.min(maxTokens, PAGE_TOKENS),
  }
  const page = (await registry.results.read(owner, textArgument(args, 'id'), part)) ?? unknownId()
  const { text, ...place } = maxText ? shortened(page, maxText) : page
  // Claude's API refuses a block that is empty or only white space.
  const texts = /\S/.test(text) ? [text, JSON.stringify(place)] : [JSON.stringify({ ...place, text })]
  return RawJson.from({ content: texts.map((text) => ({ type: 'text', text })) })
}

export async function searchResult({ registry, owner }: ConversationState, args: RawJson): Promise<Result> {
  const from = { offset: countArgument(args, 'offset') }
  const matches = await registry.results.search(owner, textArgument(args, 'id'), textArgument(args, 'query'), from)
  return jsonResult(matches ?? unknownId())
}
