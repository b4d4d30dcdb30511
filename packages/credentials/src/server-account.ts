import { McpmoorError } from '@mcpmoor/diagnostics'
import { type Account, accountKey } from '@mcpmoor/oauth'
import { type Plan, type RemoteLaunch, variablesOf } from '@mcpmoor/scopes'
import { readText } from '@mcpmoor/store'
import { hashKey } from '@mcpmoor/store/credentials'
import type { HttpClient } from '@mcpmoor/transports/remote'
import manifest from '../package.json' with { type: 'json' }
import type { ServerStore } from './server-store.ts'
import { SIGN_IN_PREFIX, signInStorage } from './sign-in-storage.ts'

const MAX_KEY_BYTES = 1024 * 1024

function readKey(name: string, file: string): Promise<string> {
  const { text, problem } = readText(file, { maxBytes: MAX_KEY_BYTES })
  if (text !== undefined) return Promise.resolve(text)
  const message = `The "oauth.privateKeyFile" of "${name}" ${problem?.message ?? 'does not exist'}`
  return Promise.reject(new McpmoorError('invalid-config', message, { server: name }))
}

/** The account of a server at the URL that is really contacted. */
export function accountOf(name: string, stored: ServerStore, launch: RemoteLaunch, http?: HttpClient) {
  const { url, oauth: settings } = launch
  const secrets = [...launch.secrets]
  const headers = http && serverHeaders(launch, http, secrets)
  const keyFile = settings?.privateKeyFile
  const storage = signInStorage(name, stored, SIGN_IN_PREFIX + hashKey(accountKey({ name, url })))
  const privateKey = keyFile ? () => readKey(name, keyFile) : undefined
  return { name, url, settings, headers, secrets, fetch: http?.fetch, storage, privateKey } satisfies Account
}

/** One login or refresh takes several requests, and a helper may be slow or ask for a fingerprint. */
const HELPER_REUSE_MS = 30_000

/** The headers that a connection would send: the entry's, overridden by its helper's, whose values join `secrets`. */
function serverHeaders(launch: RemoteLaunch, http: HttpClient, secrets: string[]) {
  const fixed = Object.entries(launch.headers).map(([name, value]) => [name.trim().toLowerCase(), value] as const)
  const given = secrets.length
  let last = { at: -Infinity, headers: {} }
  return async (): Promise<Record<string, string>> => {
    if (performance.now() - last.at > HELPER_REUSE_MS) {
      const headers = await http.helperHeaders(launch)
      secrets.splice(given, Infinity, ...Object.values(headers))
      last = { at: performance.now(), headers }
    }
    return { ...Object.fromEntries(fixed), ...last.headers }
  }
}

/** A client with the proxies, certificate authorities and `User-Agent` of the host's own. */
export async function openHttpClient(plan: Plan): Promise<HttpClient> {
  const { createHttpClient } = await import('@mcpmoor/transports/remote')
  return createHttpClient(variablesOf(plan), { userAgent: `mcpmoor/${manifest.version}` })
}
