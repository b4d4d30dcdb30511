import type { Account } from './account.ts'
import type { Challenge } from './challenge.ts'
import { knownClient } from './clients.ts'
import { discover, routeTo } from './discovery.ts'
import { failure, loginCommand } from './failure.ts'
import type { Session, SignInRecord } from './record.ts'
import { requestTokens } from './token-request.ts'

/** Signs in with no person, by the client's own credentials (RFC 6749, section 4.4). */
export async function machineSession(
  account: Account,
  record: SignInRecord,
  { heard, signal }: { heard?: Challenge; signal?: AbortSignal } = {},
): Promise<Session> {
  const discovery = await discover(account, { demand: record.demand, heard, signal })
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
  const route = routeTo(discovery, client)
  const scopes = discovery.scopes.filter((scope) => scope !== 'offline_access')
  const params = { grant_type: 'client_credentials', scope: scopes.join(' ') }
  const tokens = await requestTokens(account, { route, record, params, signal }, scopes)
  return { ...route, ...tokens, grant: 'client_credentials' }
}
