// What an HTTP error proves about a message. A tool that has run may pass on any status from its own backend.
import { type Message, type RequestId, RPC, TransportError } from '@mcpmoor/protocol'
import { isObject, type RawJson, scalarText } from '@mcpmoor/raw-json'
import { parse } from '../deliver.ts'
import type { HttpResponse } from '../http/exchange.ts'
import { deliverRepaired } from '../repair.ts'
import { challengeOf, httpStatus, refusalError, retryAfterMs, wordsIn } from './refusal.ts'
import type { Secrets } from './secrets.ts'

const WITHOUT_EFFECTS =
  /^(?:initialize|ping|server\/discover|.+\/list|resources\/(?:read|subscribe|unsubscribe)|prompts\/get|completion\/complete|logging\/setLevel|subscriptions\/listen|tasks\/(?:get|result))$/
/** Header mismatch, missing capability and unsupported version, which a server may send before it has read the id. */
const MODERN_REFUSALS = [-32020, -32021, -32022]
/** All that the SDKs and their examples say of a session that they do not have. */
const SESSION_UNKNOWN =
  /^(?:(?:bad request|not found): )?(?:no valid session id provided|server not initialized|session not found|session has been terminated|invalid or expired session id|could not find session)\.?$/i

/** It asks whether a session lives. Its answer is for nobody else. */
export const SESSION_CHECK = { jsonrpc: '2.0', id: 'mcpmoor-session-check', method: 'ping' }

/** Whether running this message twice could do harm. */
export function hasEffects(sent: string | undefined): boolean {
  const { id, method } = parse(sent ?? '')?.value ?? {}
  return id !== undefined && method !== undefined && !WITHOUT_EFFECTS.test(method)
}

/** The answer in the body of a failed response, when it is addressed to our request. */
export function answerIn(body: string, asked: RequestId | null | undefined): RawJson<Message> | undefined {
  let found: RawJson<Message> | undefined
  deliverRepaired(body, (message) => {
    const { id, method, result, error } = message.value
    if (asked === undefined || method !== undefined || !(result ?? error)) return
    if (id === undefined || id === null ? MODERN_REFUSALS.includes(error?.code ?? 0) : scalarText(id) === String(asked))
      found = message
  })
  return found
}

/** That answer under our own id, with no credential that its error may quote. */
export function maskedAnswer(answer: RawJson<Message>, id: RequestId | undefined, secrets: Secrets): RawJson<Message> {
  const { error } = answer.value
  if (!error) return answer.with({ id })
  const message = secrets.mask(scalarText(isObject(error) ? error.message : error))
  return answer.with({ id, error: isObject(error) ? answer.get('error')?.with({ message }) : message })
}

/** Whether a 401 or 403 may be the outcome of a call that ran, and not a refusal to run it. */
export function mayHaveRun(sent: string | undefined, reply: HttpResponse, body: string): boolean {
  const answer = hasEffects(sent) && answerIn(body, parse(sent ?? '')?.value.id)?.value
  if (!answer) return false
  const challenge = challengeOf(reply)
  const challenged = reply.status === 401 ? challenge !== undefined : challenge?.includes('insufficient_scope')
  return !challenged || !answer.error || answer.error.code === RPC.internalError
}

/** The error for a response that says our session is gone: a 404, or as many servers have it, a 400 about the session. */
export function sessionExpiry(
  reply: HttpResponse,
  body: string,
  secrets: Secrets,
  answered = false,
): TransportError | undefined {
  const { status } = reply
  if (status !== 404 && status !== 400) return undefined
  if (!/session|not initiali[sz]ed/i.test(wordsIn(body)) && (answered || status !== 404)) return undefined
  return new TransportError('session-expired', httpStatus(reply, body, secrets), { status, unsent: true })
}

export interface Refused {
  reply: HttpResponse
  body: string
}

/** Sends a message in the same session as the one that failed. */
type Post = (text: string) => Promise<Refused>

/** The answer that a failed response holds for the message that was sent. Without one, it throws the failure. */
export async function answerInFailure(
  { secrets, url }: { secrets: Secrets; url: URL },
  refused: Refused,
  { text, id, post }: { text: string; id: RequestId | undefined; post: Post | undefined },
): Promise<RawJson<Message>> {
  const { reply, body } = refused
  const answer = answerIn(body, id)
  const expiry = post && sessionExpiry(reply, body, secrets, answer !== undefined)
  if (expiry && (await provesUnsent(text, refused, answer?.value, post))) throw expiry
  if (!answer || retryAfterMs(reply) !== undefined) throw refusalError(reply, body, secrets, url)
  return maskedAnswer(answer, id, secrets)
}

/**
 * Whether what looks like an expired session proves that `sent` did not run. Words that no SDK uses count only if a
 * ping draws the same, since then they are not the tool's.
 */
async function provesUnsent(sent: string, { reply, body }: Refused, answer: Message | undefined, post: Post) {
  if (!hasEffects(sent)) return true
  const words = wordsIn(body).trim()
  if (answer?.result) return false
  // With our id, only the SDKs' own pairs of code and words are trusted: a tool's session may be "not found" too.
  const usualCode = !answer || answer.error?.code === (/^bad request/i.test(words) ? -32000 : -32001)
  if (body.trim() === '' || (usualCode && SESSION_UNKNOWN.test(words))) return true
  const check = await post(JSON.stringify(SESSION_CHECK)).catch(() => undefined)
  // Trace ids and times differ from one response to the next.
  const gist = (text: string) =>
    wordsIn(text)
      .replace(/[\w-]*\d[\w-]*/g, '')
      .trim()
  return check?.reply.status === reply.status && gist(check.body) === gist(body)
}
