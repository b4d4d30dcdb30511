import type { Account } from './account.ts'
import { knownClient } from './clients.ts'
import type { Discovery } from './discovery.ts'
import { failure, loginCommand } from './failure.ts'
import { firstTokens } from './first-tokens.ts'
import type { Provider } from './provider-metadata.ts'
import type { Session, SignInRecord } from './record.ts'

/** The entry says so, or names a client at a provider where no person can sign in. */
export function isForMachines({ settings = {} }: Account, { authorizationEndpoint, grants }: Provider): boolean {
  if (settings.grant !== undefined) return settings.grant === 'client_credentials'
  const takesPeople = authorizationEndpoint !== undefined && grants?.includes('authorization_code') !== false
  return settings.clientId !== undefined && !takesPeople && grants?.includes('client_credentials') !== false
}

/** Signs in with no person, by the client's own credentials (RFC 6749, section 4.4). */
export async function machineSession(
  account: Account,
  record: SignInRecord,
  discovery: Discovery,
  signal?: AbortSignal,
): Promise<Session> {
  const client = knownClient(account, discovery.provider, record)
  if (!client) {
    const message = `"${account.name}" signs in with client credentials, but names no client`
    throw failure(account, message, 'set "oauth.clientId" in the entry', 'invalid-config')
  }
  if (client.method === 'none') {
    const message = `"${account.name}" signs in with client credentials, but has no secret or key`
    const hint = `run: ${loginCommand(account)} --client-secret, or set "oauth.privateKeyFile" in the entry`
    throw failure(account, message, hint, 'needs-auth')
  }
  const scopes = discovery.scopes.filter((scope) => scope !== 'offline_access')
  const params = { grant_type: 'client_credentials', scope: scopes.join(' ') }
  const tokens = await firstTokens(account, discovery, { client, record, params, signal }, scopes)
  // A machine renews by its credentials, so a refresh token would only outlive them.
  return { ...tokens, refreshToken: undefined, grant: 'client_credentials' }
}
