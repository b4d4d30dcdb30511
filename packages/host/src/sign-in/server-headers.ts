import type { RemoteLaunch } from '@mcpmoor/scopes'
import type { HttpClient } from '@mcpmoor/transports/remote'

/** One login or refresh takes several requests, and a helper may be slow or ask for a fingerprint. */
const HELPER_REUSE_MS = 30_000

/** The headers that a connection would send: the entry's, overridden by its helper's, whose values join `secrets`. */
export function serverHeaders(launch: RemoteLaunch, http: HttpClient, secrets: string[]) {
  const fixed = Object.entries(launch.headers).map(([name, value]) => [name.trim().toLowerCase(), value] as const)
  const given = secrets.length
  let last = { at: -Infinity, headers: {} }
  return async (): Promise<Record<string, string>> => {
    if (Date.now() - last.at > HELPER_REUSE_MS) {
      const headers = await http.helperHeaders(launch)
      secrets.splice(given, Infinity, ...Object.values(headers))
      last = { at: Date.now(), headers }
    }
    return { ...Object.fromEntries(fixed), ...last.headers }
  }
}
