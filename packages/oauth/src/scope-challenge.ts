import { type Account, changeRecord } from './account.ts'
import type { Challenge } from './challenge.ts'
import type { ScopeChallenge, SignInRecord } from './record.ts'

/** Bounds what a server can make us store. */
const MAX_SCOPES = 200

function merged(
  { url }: Account,
  demand: ScopeChallenge = {},
  { error, scopes, resourceMetadata }: Challenge,
): ScopeChallenge {
  const field = error === 'insufficient_scope' ? 'missingScopes' : 'scopes'
  // A login looks at the well-known address anyway, and that one repeats the server's path, which may be secret.
  const unusual =
    resourceMetadata !== undefined && !wellKnownResource(url).includes(resourceMetadata.replace(/\/?(\?.*)?$/, ''))
  return {
    ...demand,
    ...(unusual && { resourceMetadata }),
    ...(scopes.length > 0 && { [field]: [...new Set([...(demand[field] ?? []), ...scopes])].slice(-MAX_SCOPES) }),
  }
}

/** Keeps what a refusal asked for. A server that guards only its calls tells nobody else, not even a login. */
export async function noteChallenge(
  account: Account,
  known: ScopeChallenge | undefined,
  challenge: Challenge,
): Promise<void> {
  if (JSON.stringify(merged(account, known, challenge)) === JSON.stringify(known ?? {})) return
  await changeRecord(account, (record) => ({ ...record, demand: merged(account, record.demand, challenge) }))
}

/** A scope that the server once asked for and the provider does not know would fail every later login too. */
export async function forgetChallenge(account: Account, { demand }: SignInRecord): Promise<void> {
  if (demand) await changeRecord(account, (record) => ({ ...record, demand: undefined }))
}

const WELL_KNOWN = '/.well-known/oauth-protected-resource'

/** Where a server's metadata is when it names no other address (RFC 9728). */
export function wellKnownResource(serverUrl: string): string[] {
  const { origin, pathname } = new URL(serverUrl)
  return [origin + WELL_KNOWN + pathname.replace(/\/$/, ''), origin + WELL_KNOWN]
}
