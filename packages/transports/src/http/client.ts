import { systemCode } from '@mcpmoor/diagnostics'
import { systemClock, TransportError } from '@mcpmoor/protocol'
import { runHelper } from '../remote/headers-helper.ts'
import type { Environment, RemoteTarget } from '../targets.ts'
import { networkFailure } from './network-failure.ts'
import type { Router } from './router.ts'

/** Any other header may be a credential. */
const PUBLIC_HEADERS = new Set(['accept', 'user-agent', 'mcp-protocol-version'])

export interface HttpClient {
  readonly userAgent: string
  /**
   * The standard `fetch`, except that a request with a body or headers of its own gets a redirect as its response.
   * The `cause` of a network error is a `TransportError`, with the words and hint that a connection gives.
   */
  fetch: typeof fetch
  /** What a target's `headersHelper` prints, for requests made with `fetch`. Closing the client ends the helper. */
  helperHeaders(target: RemoteTarget): Promise<Record<string, string>>
  /** The low-level way in. It loads undici on first use. */
  dispatcher(): Promise<Router>
  /** Ends every connection, and every request still on one. */
  close(): Promise<void>
}

/** fetch wraps a socket's error once, and a proxy's refusal twice. */
function codedCause({ cause }: Error): Error | undefined {
  if (!(cause instanceof Error)) return undefined
  return systemCode(cause) === undefined ? codedCause(cause) : cause
}

/** One HTTP client for MCP and sign-in alike, with the proxies and extra certificate authorities that `env` names. */
export function createHttpClient(env: Environment, { userAgent = 'mcpmoor' }: { userAgent?: string } = {}): HttpClient {
  let router: Promise<Router> | undefined
  const life = new AbortController()

  function dispatcher(): Promise<Router> {
    if (life.signal.aborted) return Promise.reject(new Error('the HTTP client is closed'))
    return (router ??= import('./router.ts').then(({ createRouter }) => createRouter(env)))
  }

  return {
    userAgent,
    dispatcher,
    helperHeaders: async ({ helper, secrets = [] }) =>
      helper ? runHelper(helper, secrets, systemClock, life.signal) : {},
    async fetch(input, init = {}) {
      const request = input instanceof Request ? input : undefined
      const headers = new Headers(init.headers ?? request?.headers)
      if (!headers.has('user-agent')) headers.set('user-agent', userAgent)
      // Across origins fetch drops Authorization and cookies, but keeps other headers and the body.
      const guarded = (init.body ?? request?.body) || [...headers.keys()].some((name) => !PUBLIC_HEADERS.has(name))
      const wanted = init.redirect ?? request?.redirect ?? 'follow'
      const redirect = guarded && wanted === 'follow' ? 'manual' : wanted
      const route = await dispatcher()
      try {
        return await fetch(input, { ...init, headers, redirect, dispatcher: route } as unknown as RequestInit)
      } catch (error) {
        const cause = error instanceof TypeError ? codedCause(error) : undefined
        if (!cause) throw error
        const url = new URL(input instanceof Request ? input.url : input)
        // An unusable proxy variable is explained already, and asking about the proxy would throw again.
        const proxied = !(cause instanceof TransportError) && route.isProxied(url)
        throw Object.assign(error as TypeError, { cause: networkFailure(cause, false, proxied) })
      }
    },
    async close() {
      life.abort()
      await (await router)?.destroy()
    },
  }
}
