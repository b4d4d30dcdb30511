import type { Account } from './account.ts'
import { challengeHeader, parseChallenge } from './challenge.ts'
import { failure, quoted } from './failure.ts'
import { tokenSource } from './token-source.ts'

/** A tool that has run may pass on the 401 of its own backend, in an answer to the call. */
async function answersCall(response: Response, sent: RequestInit['body']): Promise<boolean> {
  try {
    const { id, method } = JSON.parse(sent as string) as { id?: unknown; method?: unknown }
    return method === 'tools/call' && ((await response.clone().json()) as { id?: unknown }).id === id
  } catch {
    return false
  }
}

/**
 * A `fetch` for the HTTP transports of either MCP SDK. It adds the account's token to requests for the server's
 * origin, renews it and tries once more on a 401, and throws `needs-auth` when only `login()` can help.
 */
export function authorizedFetch(account: Account): (url: string | URL, init?: RequestInit) => Promise<Response> {
  const tokens = tokenSource(account)
  const send = account.fetch ?? fetch
  const { origin } = new URL(account.url)
  return async (url, init = {}) => {
    if (new URL(url).origin !== origin) return send(String(url), init)
    const signal = init.signal ?? undefined
    for (let retried = false; ; retried = true) {
      const token = await tokens.token(signal)
      const headers = new Headers(init.headers)
      if (token !== undefined) headers.set('authorization', `Bearer ${token}`)
      // On a redirect to another origin, fetch itself drops this header.
      const response = await send(String(url), { ...init, headers })
      const { status } = response
      const challenge = challengeHeader(response.headers)
      if (status !== 401 && !(status === 403 && challenge)) return response
      if (!challenge && (await answersCall(response, init.body))) {
        // The new token serves the next call.
        if (await tokens.refused({ status, token }, signal)) return response
        retried = true
      }
      void response.body?.cancel().catch(() => {})
      if (!retried && (await tokens.refused({ status, challenge, token }, signal))) continue
      const { error, scopes } = parseChallenge(challenge)
      const need =
        error === 'insufficient_scope' ? `more permissions: ${quoted(account, scopes.join(' '))}` : 'a sign-in'
      throw failure(account, `"${account.name}" needs ${need}`, 'call login(), then try again', 'needs-auth')
    }
  }
}
