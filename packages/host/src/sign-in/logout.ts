import * as oauth from '@mcpmoor/oauth'
import { type Definition, type Plan, resolveLaunch } from '@mcpmoor/scopes'
import { withLock } from '@mcpmoor/store'
import type { Shelf } from '@mcpmoor/store/credentials'
import { openHttpClient } from './http-client.ts'
import { itemStorage, SIGN_IN_PREFIX } from './item-storage.ts'
import { accountOf } from './server-account.ts'
import { isDamage, shelfOf } from './server-shelf.ts'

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
export async function logout(
  plan: Plan,
  server: Definition,
  options: { signal?: AbortSignal } = {},
): Promise<LogoutResult> {
  const shelf = shelfOf(plan, server)
  const result: LogoutResult = {
    signedOut: false,
    revoked: false,
    clientSecretDeleted: false,
    secrets: [],
    warnings: [],
  }
  const warn = (text?: string) => void (text && result.warnings.push(text))
  for (const id of shelf.ids()) {
    try {
      if (id.startsWith(SIGN_IN_PREFIX)) {
        const ended = await endSignIn(plan, server, shelf, id, warn, options.signal)
        if (ended?.signedOut) result.revoked = ended.revoked && (result.revoked || !result.signedOut)
        result.signedOut ||= ended?.signedOut ?? false
        result.clientSecretDeleted ||= ended?.clientSecretDeleted ?? false
        continue
      }
      result.secrets.push(String(shelf.label(id)?.name))
    } catch (error) {
      if (!isDamage(error)) throw error
      warn(`${error.message}; it was deleted, and nothing in it was revoked`)
    }
    warn(await withLock(shelf.fileOf(id), () => shelf.remove(id)))
  }
  return { ...result, secrets: [...new Set(result.secrets)].sort() }
}

async function endSignIn(
  plan: Plan,
  server: Definition,
  shelf: Shelf,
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
    const account = accountOf(server.name, shelf, { ...launch, helper: undefined }, http)
    const headers = launch.missing.length === 0 && URL.canParse(launch.url) ? account.headers : undefined
    const ended = await oauth.logout(
      { ...account, headers, storage: itemStorage(server.name, shelf, id, warn) },
      { signal },
    )
    if (ended.revocationError) warn(`The tokens were deleted here, but not revoked: ${ended.revocationError}`)
    return ended
  } finally {
    await http.close()
  }
}
