import { messageOf } from '@mcpmoor/diagnostics'
import { estimateTokens } from './estimate-tokens.ts'
import { excerpt } from './excerpt.ts'
import type { ResultStore, SavedResult } from './result-store.ts'

const PREVIEW_TOKENS = 1500

/** Of a preview, the part taken from the end, where a log has its error and a list its total. */
const END_SHARE = 0.2

export interface Preview {
  /** What the model is given in place of the text. */
  text: string
  saved?: SavedResult
  problem?: string
}

/** Saves `text`, and describes it in about `room` tokens at most. The notice itself is never cut. */
export async function saveAndPreview(text: string, room: number, store: ResultStore, owner: string): Promise<Preview> {
  const size = `${text.length} characters, about ${estimateTokens(text)} tokens`
  try {
    const saved = await store.save(owner, text)
    const notice =
      `[This result is too large to show whole (${size}). All of it is saved at ${saved.path}\n` +
      `Page through it with read_result {"id":"${saved.id}"}, or find text in it with ` +
      `search_result {"id":"${saved.id}","query":"…"}. Its start and end follow.]`
    return { text: withEnds(notice, text, Math.min(PREVIEW_TOKENS, room - estimateTokens(notice))), saved }
  } catch (error) {
    const notice =
      `[The tool ran, but its result is too large to show whole (${size}) and could NOT be saved: ` +
      `${messageOf(error)}. Only its start and end follow, and the rest is lost. If the tool is safe to repeat, ` +
      'ask it for less.]'
    // This is all that the model will ever see, so it gets all the room there is.
    const problem = `the result was cut, and the rest was not saved: ${messageOf(error)}`
    return { text: withEnds(notice, text, room - estimateTokens(notice)), problem }
  }
}

/** The marker between the two ends, and the error of the estimate. */
const SLACK = { tokens: 20, share: 0.9 }

function withEnds(notice: string, text: string, room: number): string {
  const tokens = Math.max(0, room - SLACK.tokens) * SLACK.share
  const start = excerpt(text, tokens * (1 - END_SHARE), 'start')
  const end = excerpt(text.slice(start.length), tokens * END_SHARE, 'end')
  const gap = start.length + end.length < text.length ? `\n[… cut at offset ${Buffer.byteLength(start)} …]\n` : ''
  return `${notice}\n\n${start}${gap}${end}`
}
