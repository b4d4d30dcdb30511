import { type Message, TransportError } from '@mcpmoor/protocol'
import type { Reply } from '../http/exchange.ts'
import { statusLine, wordsIn } from './refusal.ts'
import type { Secrets } from './secrets.ts'

/** Invalid params and internal error: a tool that ran may use these to speak of some session of its own. */
const HANDLER_CODES = [-32602, -32603]

/**
 * The error for a response that says our session is gone: a 404, or as many servers have it, a 400 about the session.
 * `answer` is the body, when that is an error addressed to our request.
 */
export function sessionExpiry(
  reply: Reply,
  body: string,
  secrets: Secrets,
  answer?: Message['error'],
): TransportError | undefined {
  const { status } = reply
  if (status !== 404 && status !== 400) return undefined
  const saysSo = /session|not initiali[sz]ed/i.test(wordsIn(body))
  const expired = answer ? saysSo && !HANDLER_CODES.includes(answer.code) : saysSo || status === 404
  if (!expired) return undefined
  return new TransportError('session-expired', statusLine(reply, body, secrets), { status, unsent: true })
}
