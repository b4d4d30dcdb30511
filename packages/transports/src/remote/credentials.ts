import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { type Clock, TransportError, type TransportFailure } from '@mcpmoor/protocol'
import { basicAuthorization } from '../http/proxy.ts'
import type { RemoteTarget, TokenSource } from '../targets.ts'
import { runHelper } from './headers-helper.ts'
import { checkedHeaders } from './headers.ts'
import type { Secrets } from './secrets.ts'

const TOKEN_FAILURES: Record<string, TransportFailure> = {
  'needs-auth': 'unauthorized',
  'sign-in-failed': 'unauthorized',
  'connection-failed': 'unreachable',
  timeout: 'unreachable',
}

/** The headers of one request, and where they came from. */
export interface RequestCredentials {
  headers: Record<string, string>
  own?: 'entry' | 'helper'
  token?: string
  helperRun?: Promise<unknown>
}

interface Connection {
  url: URL
  secrets: Secrets
  clock: Clock
  life: AbortSignal
}

/** The entry's headers, overridden by its helper's, with a token when neither sets `Authorization`. */
export function credentials(target: RemoteTarget, tokens: TokenSource | undefined, connection: Connection) {
  const { url, secrets, clock, life } = connection
  const basic = basicAuthorization(url)
  const fixed = { ...(basic && { authorization: basic }), ...checkedHeaders(target.headers, 'the entry') }
  let helperRun: Promise<Record<string, string>> | undefined

  async function fromTokens<T>(answer: Promise<T> | undefined): Promise<T | undefined> {
    try {
      return await answer
    } catch (error) {
      const { code = '', hint, remedy } = error instanceof McpmoorError ? error : {}
      const failure = TOKEN_FAILURES[code] ?? 'unusable'
      throw new TransportError(failure, secrets.mask(messageOf(error)), { hint, remedy, unsent: true })
    }
  }

  async function current(signal: AbortSignal): Promise<RequestCredentials> {
    if (target.helper) {
      helperRun ??= runHelper(target.helper, secrets.all, clock, life).catch((error) => {
        helperRun = undefined
        throw error
      })
    }
    const run = helperRun
    const helped = await run
    const headers: Record<string, string> = { ...fixed, ...helped }
    const own = helped && 'authorization' in helped ? 'helper' : 'authorization' in fixed ? 'entry' : undefined
    const token = own ? undefined : await fromTokens(tokens?.token(signal))
    if (token) Object.assign(headers, checkedHeaders({ Authorization: `Bearer ${token}` }, 'the sign-in'))
    for (const value of Object.values(headers)) secrets.add(value)
    return { headers, own, token, helperRun: run }
  }

  /** Has the helper run again for the next request. */
  function forget(refused: RequestCredentials) {
    if (helperRun === refused.helperRun) helperRun = undefined
  }

  return {
    current,
    forget,
    /** After a 401 or 403: whether another try is worth it. Requests refused together share one run of the helper. */
    async renew(refused: RequestCredentials, status: number, challenge: string | undefined, signal: AbortSignal) {
      forget(refused)
      const { own, token } = refused
      const renewed = !own && (await fromTokens(tokens?.refused({ status, challenge, token }, signal)))
      return renewed || target.helper !== undefined
    },
    /** Settles when no helper is running. */
    idle: () => Promise.allSettled([helperRun]),
  }
}
