import type { ServerResponse } from 'node:http'
import type { Account } from './account.ts'
import type { Authorization } from './authorization.ts'
import { listenForCallback, sendOnward, sendPage } from './callback-listener.ts'
import { failure, signInAdvice } from './failure.ts'

const DEFAULT_WAIT_MS = 10 * 60_000

/** How a login reaches the person who signs in. */
export interface LoginOptions {
  /** Opens or shows the provider's page. Only a machine's login can do without. */
  visit?(url: string): unknown
  /** Reads the address that the browser ended at, for a browser on another machine. Undefined: none will come. */
  pasted?(signal: AbortSignal): Promise<string | undefined>
  /** Something that the person should know, fit to print. */
  note?(text: string): void
  /** The secret of `settings.clientId`. It replaces one that a provider has accepted only if this login succeeds. */
  clientSecret?: string
  /** How long the person may take: ten minutes by default. */
  timeoutMs?: number
  signal?: AbortSignal
}

export interface BrowserVisit {
  redirectUri: string
  /** Sends the person to the provider, and gives the parameters that they come back with. */
  authorize(authorization: Authorization): Promise<URLSearchParams>
  /** Tells the waiting browser how it ended, and stops listening. */
  end(outcome: { ok: boolean; text: string }): Promise<void>
}

export async function openVisit(account: Account, options: LoginOptions, lastPort?: number): Promise<BrowserVisit> {
  let awaited: { state: string; resolve(params: URLSearchParams): void } | undefined
  /** The browser's request stays open until the code is redeemed, so that its page tells the truth. */
  let browser: ServerResponse | undefined

  const listener = await listenForCallback(account, lastPort, (params, response) => {
    if (awaited && params.get('state') === awaited.state) {
      browser = response
      awaited.resolve(params)
      awaited = undefined
      return
    }
    // Any page or program can reach this port, so a stray request must not end the login.
    if (awaited) options.note?.('Refused a redirect with the wrong "state"; still waiting for the right one.')
    sendPage(response, 400, 'Sign-in refused', 'This answer has the wrong "state": it belongs to another sign-in.')
  })

  async function authorize({ url, state }: Authorization): Promise<URLSearchParams> {
    const done = new AbortController()
    let timer: NodeJS.Timeout | undefined
    try {
      return await new Promise((resolve, reject) => {
        const cancel = () => reject(failure(account, 'The sign-in was cancelled', undefined, 'cancelled'))
        const late = () =>
          reject(failure(account, 'The sign-in was not finished in time', signInAdvice(account, 'sign in again')))
        if (options.signal?.aborted) return cancel()
        options.signal?.addEventListener('abort', cancel, { signal: done.signal })
        timer = setTimeout(late, options.timeoutMs ?? DEFAULT_WAIT_MS)
        awaited = { state, resolve }
        if (browser) {
          options.note?.(`The browser goes on to ${url}`)
          sendOnward(browser, url)
          browser = undefined
        } else Promise.resolve(options.visit?.(url)).catch(reject)
        pastedRedirect(options, done.signal).then((params) => params && resolve(params), reject)
      })
    } finally {
      awaited = undefined
      clearTimeout(timer)
      done.abort()
    }
  }

  return {
    redirectUri: listener.redirectUri,
    authorize,
    async end({ ok, text }) {
      if (browser) sendPage(browser, ok ? 200 : 400, ok ? 'Signed in' : 'Sign-in failed', text)
      await listener.close()
    },
  }
}

async function pastedRedirect(options: LoginOptions, signal: AbortSignal): Promise<URLSearchParams | undefined> {
  for (;;) {
    const text = await options.pasted?.(signal)
    if (text === undefined || signal.aborted) return undefined
    // Address bars leave out the scheme, and people add quotes.
    const params = new URLSearchParams(/\?([^\s#"'`>\p{Cc}]*)/u.exec(text)?.[1])
    if (params.has('code') || params.has('error')) return params
    if (text.trim()) options.note?.('That address holds no code. Paste the whole address that the browser ended at.')
  }
}
