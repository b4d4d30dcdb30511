import { McpmoorError } from '@mcpmoor/diagnostics'
import type { ResultStore } from '@mcpmoor/output-limits'
import { RawJson } from '@mcpmoor/raw-json'
import { countArgument, textArgument } from './arguments.ts'
import { jsonResult, type Result } from './results.ts'

/** A page costs no more than a result may before it draws a warning. */
const PAGE_TOKENS = 10_000

function unknownId(): never {
  throw new McpmoorError('invalid-arguments', 'there is no saved result with that id; it may have expired')
}

/** The page comes first and alone, so that pages joined in order are the whole text. */
export async function readResult(store: ResultStore, owner: string, args: RawJson, maxTokens: number): Promise<Result> {
  const part = {
    offset: countArgument(args, 'offset'),
    limit: countArgument(args, 'limit'),
    maxTokens: Math.min(maxTokens, PAGE_TOKENS),
  }
  const { text, ...place } = (await store.read(owner, textArgument(args, 'id'), part)) ?? unknownId()
  // Claude's API refuses a block that is empty or only white space.
  const texts = /\S/.test(text) ? [text, JSON.stringify(place)] : [JSON.stringify({ ...place, text })]
  return RawJson.from({ content: texts.map((text) => ({ type: 'text', text })) })
}

export async function searchResult(store: ResultStore, owner: string, args: RawJson): Promise<Result> {
  const from = { offset: countArgument(args, 'offset') }
  return jsonResult(
    (await store.search(owner, textArgument(args, 'id'), textArgument(args, 'query'), from)) ?? unknownId(),
  )
}
