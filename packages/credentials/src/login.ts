import { McpmoorError } from '@mcpmoor/diagnostics'
import * as oauth from '@mcpmoor/oauth'
import { type Definition, type Plan, type PlannedServer, refusal, resolveLaunch, userVariables } from '@mcpmoor/scopes'
import type { CredentialStore } from '@mcpmoor/store/credentials'
import type { HttpClient } from '@mcpmoor/transports/remote'
import { readSecrets } from './secrets.ts'
import { accountOf, openHttpClient } from './server-account.ts'
import { serverStore } from './server-store.ts'

export interface LoginOptions extends oauth.LoginOptions {
  /** By default, the user's files and keychain. */
  store?: CredentialStore
}

async function signInAccount(plan: Plan, server: Definition, store?: CredentialStore, http?: HttpClient) {
  const { name } = server
  const stored = serverStore(plan, server, store)
  const open = new Set([...resolveLaunch(plan, server).missing, ...userVariables(plan, server).map(({ name }) => name)])
  const launch = resolveLaunch(plan, server, await readSecrets(plan, server, stored, [...open]))
  if (launch.type === 'stdio' || launch.type === 'ws') {
    throw new McpmoorError('usage', `"${name}" is a ${launch.type} server, which has no sign-in`, {
      server: name,
      hint: 'to keep a key for it, store it as a secret',
      remedy: { action: 'set-secret', server: name },
    })
  }
  // Other clients read a `clientSecret` in the entry; here it is only ever stored.
  const needed = JSON.stringify([launch.url, { ...launch.oauth, clientSecret: undefined }])
  const unset = launch.missing.filter((variable) => needed.includes(`\${${variable}}`))
  if (unset.length > 0 || !/^https?:/i.test(launch.url.trim()) || !URL.canParse(launch.url)) {
    const why = unset.length > 0 ? `needs ${unset.join(', ')} to be set` : 'has a "url" that is no http or https URL'
    throw new McpmoorError('invalid-config', `"${name}" ${why}`, { server: name })
  }
  return accountOf(name, stored, launch, http)
}

/** Keeps the secret of the entry's `oauth.clientId`. It contacts nobody. */
export async function setClientSecret(
  plan: Plan,
  server: Definition,
  secret: string,
  store?: CredentialStore,
): Promise<void> {
  await oauth.setClientSecret(await signInAccount(plan, server, store), secret)
}

/** Signs in to a server that may start. Every process that uses the server sees the result at once. */
export function login(plan: Plan, server: PlannedServer, options: LoginOptions = {}): Promise<oauth.LoginResult> {
  return withAccount(plan, server, options, (account) => oauth.login(account, options))
}

/** Whether a person could sign in to the server. It asks the server, and throws if that cannot be reached. */
export function offersSignIn(plan: Plan, server: PlannedServer, options: Pick<LoginOptions, 'store' | 'signal'> = {}) {
  return withAccount(plan, server, options, (account) => oauth.offersSignIn(account, options.signal)).catch(
    (error: unknown) => {
      if (error instanceof McpmoorError && error.code === 'usage') return false
      throw error
    },
  )
}

/** Begins a sign-in whose redirect comes to a web server. Keep the result, which is secret, for `finishLogin`. */
export function beginLogin(plan: Plan, server: PlannedServer, redirectUri: string, store?: CredentialStore) {
  return withAccount(plan, server, { store }, (account) => oauth.beginLogin(account, redirectUri))
}

/** Takes the query of the redirect, and stores the tokens. If the provider wants another visit, it gives that one. */
export function finishLogin(
  plan: Plan,
  server: PlannedServer,
  pending: oauth.PendingLogin,
  query: URLSearchParams,
  store?: CredentialStore,
) {
  return withAccount(plan, server, { store }, (account) => oauth.finishLogin(account, pending, query))
}

async function withAccount<T>(
  plan: Plan,
  server: PlannedServer,
  options: Pick<LoginOptions, 'store' | 'signal'>,
  work: (account: oauth.Account) => Promise<T>,
): Promise<T> {
  const { name, verdict } = server
  if (verdict.kind !== 'ready') throw refusal(name, server, [])
  const http = await openHttpClient(plan)
  // A helper heeds no signal but that of its client.
  const close = () => void http.close()
  options.signal?.addEventListener('abort', close)
  try {
    const account = await signInAccount(plan, server, options.store, http)
    const { username, password } = new URL(account.url)
    if (username || password || 'authorization' in ((await account.headers?.()) ?? {})) {
      throw new McpmoorError('usage', `"${name}" sets its own Authorization header, so a sign-in would not be used`, {
        server: name,
        hint: 'to sign in with OAuth, remove it from "headers" or the headersHelper, or the user from "url"',
      })
    }
    return await work(account)
  } finally {
    options.signal?.removeEventListener('abort', close)
    await http.close()
  }
}
