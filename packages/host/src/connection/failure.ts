import { attempt, McpmoorError, messageOf, redact } from '@mcpmoor/diagnostics'
import { RPC, RpcError, TransportError } from '@mcpmoor/protocol'
import { RawJson, scalarText } from '@mcpmoor/raw-json'

const MAX_WORDS = 4000
/** A server's own error passes to a model uncounted, so it is held to about what a result may cost. */
const MAX_ANSWERED_WORDS = 40_000
const MAX_ERROR_DATA_LENGTH = 1024 * 1024
/** Text is masked this far past where it is cut, so that no half of a secret shows. */
const MASKED_AHEAD = 64 * 1024

function masked(text: string, secrets: Iterable<string>, maxLength: number): string {
  return redact(text.slice(0, maxLength + MASKED_AHEAD), secrets)
    .slice(0, maxLength)
    .toWellFormed()
}

/** Whether trying again soon may help. */
export function isTransient(error: unknown): boolean {
  if (!(error instanceof TransportError)) return false
  const { status = 0 } = error.details
  return error.failure === 'unreachable' || error.failure === 'dropped' || status === 429 || status >= 500
}

export const retryAfter = (error: unknown): number | undefined =>
  error instanceof TransportError ? error.details.retryAfterMs : undefined

/** The pause before another try: `usualMs`, or longer if the server asks. There is none if that would outlast `leftMs`. */
export function retryPause(error: unknown, usualMs: number | undefined, leftMs: number): number | undefined {
  const asked = retryAfter(error)
  if (usualMs === undefined || asked === undefined) return usualMs
  return asked < leftMs ? Math.max(asked, usualMs) : undefined
}

const wantsSignIn = (error: unknown): error is TransportError =>
  error instanceof TransportError && error.failure === 'unauthorized' && !error.details.ownAuthorization

function signInError(server: string, error: TransportError, message: string): McpmoorError {
  const { challenge = '' } = error.details
  const scope = challenge.includes('insufficient_scope') && /\bscope="([^"]{1,500})"/.exec(challenge)?.[1]
  return new McpmoorError('needs-auth', scope ? `${message} (it needs the scope "${scope}")` : message, {
    server,
    hint: error.hint ?? 'sign in to it',
    remedy: error.hint ? error.remedy : { action: 'sign-in', server },
  })
}

/** A helper's credential that opened the connection has since been refused, and so has a new one. No login mends that. */
export function helperRefusal(server: string, error: unknown, secrets: Iterable<string>): McpmoorError | undefined {
  if (!(error instanceof TransportError) || error.details.ownAuthorization !== 'helper') return undefined
  const hint = 'renew the credential that its "headersHelper" prints'
  return new McpmoorError('needs-auth', masked(error.message, secrets, MAX_WORDS), { server, hint })
}

/** Why a connection could not be made, without the server's name, which stands beside it in every status. */
export function connectFailure(server: string, error: unknown, secrets: Iterable<string>): McpmoorError {
  const message = masked(messageOf(error), secrets, MAX_WORDS)
  if (wantsSignIn(error)) return signInError(server, error, message)
  const known = error instanceof McpmoorError ? error : undefined
  const kept = ['needs-auth', 'sign-in-failed', 'invalid-config', 'damaged-state', 'blocked'].includes(
    known?.code ?? '',
  )
  return new McpmoorError(known && kept ? known.code : 'connection-failed', message, {
    server,
    hint: known?.hint,
    remedy: known?.remedy,
  })
}

/** The error for someone who wanted to use a server that could not be connected. */
export function unavailableError(server: string, { code, message, hint, remedy }: McpmoorError): McpmoorError {
  const what = code === 'needs-auth' ? 'needs authentication' : 'failed to connect'
  return new McpmoorError(code, `"${server}" ${what}: ${message}`, { server, hint, remedy })
}

/** Why a request failed: it names the server, and holds no secret. */
export function requestFailure(server: string, error: unknown, secrets: Iterable<string>): McpmoorError {
  if (error instanceof RpcError) {
    // The URLs that a person must open are the whole point of this error, and often hold a one-time code.
    const forPerson = error.rpcCode === RPC.urlElicitationRequired
    const data = error.data && error.data.text.length <= MAX_ERROR_DATA_LENGTH ? error.data : undefined
    const urls = forPerson ? data?.get('elicitations')?.items() : undefined
    return new RpcError(error.rpcCode, masked(error.serverMessage, secrets, MAX_ANSWERED_WORDS), {
      server,
      data: forPerson ? data : data && redactJson(data, secrets),
      hint: urls && `first open ${urls.map((item) => scalarText(item.get('url')?.value)).join(' and ')}`,
    })
  }
  // The process that keeps the connection has worded it.
  if (error instanceof McpmoorError && error.server === server && error.message.startsWith(`"${server}"`)) return error
  const refusal = wantsSignIn(error) ? connectFailure(server, error, secrets) : helperRefusal(server, error, secrets)
  if (refusal) return unavailableError(server, refusal)
  const message = `"${server}": ${masked(messageOf(error), secrets, MAX_WORDS)}`
  if (!(error instanceof McpmoorError)) return new McpmoorError('internal', message, { server })
  const details = { server, hint: error.hint, remedy: error.remedy }
  if (!(error instanceof TransportError)) return new McpmoorError(error.code, message, details)
  if (error.failure === 'too-large') return new McpmoorError('limit-exceeded', message, { server })
  const lost = error.failure === 'exited' || error.failure === 'dropped'
  if (lost && !error.details.unsent) details.hint = 'the request may have run, so it was not sent again'
  return new McpmoorError(lost ? 'connection-lost' : 'connection-failed', message, details)
}

function redactJson(data: RawJson, secrets: Iterable<string>): RawJson {
  const text = redact(data.text, secrets)
  // A mask may have fallen on a number or an escape.
  return attempt(() => RawJson.parse(text)) ?? RawJson.from(text)
}
