import * as oauth from '@mcpmoor/oauth'
import { type Definition, type Plan, resolveLaunch } from '@mcpmoor/scopes'
import type { CredentialStore } from '@mcpmoor/store/credentials'
import { accountOf, openHttpClient } from './server-account.ts'
import { isDamage, type ServerStore, serverStore } from './server-store.ts'
import { SIGN_IN_PREFIX, signInStorage } from './sign-in-storage.ts'

export interface LogoutOptions {
  signal?: AbortSignal
  /** By default, the user's files and keychain. */
  store?: CredentialStore
}

export interface LogoutResult {
  /** Whether there were tokens. */
  signedOut: boolean
  /** Whether the provider confirmed that they are void. */
  revoked: boolean
  clientSecretDeleted: boolean
  /** The names of the stored secrets that were deleted. */
  secrets: string[]
  warnings: string[]
}

/** Deletes all that is stored for a server, damaged or not, and asks the provider to revoke the tokens. */
export async function logout(plan: Plan, server: Definition, options: LogoutOptions = {}): Promise<LogoutResult> {
  const stored = serverStore(plan, server, options.store)
  const { store, group } = stored
  const result: LogoutResult = {
    signedOut: false,
    revoked: false,
    clientSecretDeleted: false,
    secrets: [],
    warnings: [],
  }
  const warn = (text?: string) => void (text && result.warnings.push(text))
  for (const id of await store.list(group)) {
    try {
      if (id.startsWith(SIGN_IN_PREFIX)) {
        const ended = await endSignIn(plan, server, stored, id, warn, options.signal)
        if (ended?.signedOut) result.revoked = ended.revoked && (result.revoked || !result.signedOut)
        result.signedOut ||= ended?.signedOut ?? false
        result.clientSecretDeleted ||= ended?.clientSecretDeleted ?? false
        continue
      }
      result.secrets.push(String((await store.get(group, id, { labelOnly: true }))?.label.name))
    } catch (error) {
      if (!isDamage(error)) throw error
      warn(`${error.message}; it was deleted, and nothing in it was revoked`)
    }
    warn(await store.withLock(group, id, () => store.delete(group, id)))
  }
  return { ...result, secrets: [...new Set(result.secrets)].sort() }
}

async function endSignIn(
  plan: Plan,
  server: Definition,
  stored: ServerStore,
  id: string,
  warn: (text: string) => void,
  signal?: AbortSignal,
) {
  const launch = resolveLaunch(plan, server)
  if (launch.type === 'stdio') return undefined
  const http = await openHttpClient(plan)
  try {
    // The item may be of an earlier expansion of the URL; it names its own provider.
    // Nor need the entry be approved, so its helper does not run.
    const account = accountOf(server.name, stored, { ...launch, helper: undefined }, http)
    const headers = launch.missing.length === 0 && URL.canParse(launch.url) ? account.headers : undefined
    const ended = await oauth.logout(
      { ...account, headers, storage: signInStorage(server.name, stored, id, warn) },
      { signal },
    )
    if (ended.revocationError) warn(`The tokens were deleted here, but not revoked: ${ended.revocationError}`)
    return ended
  } finally {
    await http.close()
  }
}
