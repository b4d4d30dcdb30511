import type { Environment } from './proxy.ts'
import type { Route, Router } from './router.ts'

/** Any other header may be a credential. */
const PUBLIC_HEADERS = new Set(['accept', 'user-agent', 'mcp-protocol-version'])

export interface HttpClient {
  readonly userAgent: string
  /** The standard `fetch`, except that a request with a body or headers of its own gets a redirect as its response. */
  fetch: typeof fetch
  /** The low-level way in. It loads undici on first use. */
  dispatcher(): Promise<Route>
  /** Ends every connection, and every request still on one. */
  close(): Promise<void>
}

/** One HTTP client for MCP and sign-in alike, with the proxies and extra certificate authorities that `env` names. */
export function createHttpClient(env: Environment, { userAgent = 'mcpmoor' }: { userAgent?: string } = {}): HttpClient {
  let router: Promise<Router> | undefined
  let closed = false

  function dispatcher(): Promise<Router> {
    if (closed) return Promise.reject(new Error('the HTTP client is closed'))
    return (router ??= import('./router.ts').then(({ createRouter }) => createRouter(env)))
  }

  return {
    userAgent,
    dispatcher,
    async fetch(input, init = {}) {
      const request = input instanceof Request ? input : undefined
      const headers = new Headers(init.headers ?? request?.headers)
      if (!headers.has('user-agent')) headers.set('user-agent', userAgent)
      // Across origins fetch drops Authorization and cookies, but keeps other headers and the body.
      const guarded = (init.body ?? request?.body) || [...headers.keys()].some((name) => !PUBLIC_HEADERS.has(name))
      const wanted = init.redirect ?? request?.redirect ?? 'follow'
      const redirect = guarded && wanted === 'follow' ? 'manual' : wanted
      return fetch(input, { ...init, headers, redirect, dispatcher: await dispatcher() } as unknown as RequestInit)
    },
    async close() {
      closed = true
      await (await router)?.destroy()
    },
  }
}
