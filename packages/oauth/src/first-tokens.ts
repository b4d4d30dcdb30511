import type { Account } from './account.ts'
import type { Discovery } from './discovery.ts'
import { isRefusal } from './failure.ts'
import type { Client, ClientAuthMethod, Route, Tokens } from './record.ts'
import { type Exchange, requestTokens } from './token-request.ts'

const OTHER_WAY: Partial<Record<ClientAuthMethod, ClientAuthMethod>> = {
  client_secret_basic: 'client_secret_post',
  client_secret_post: 'client_secret_basic',
}

/**
 * The first tokens of a session, with the route that got them. A provider may list two ways to send a secret, and
 * take only the one that the client was registered with by hand.
 */
export async function firstTokens(
  account: Account,
  { provider, resource }: Discovery,
  { client, ...exchange }: Omit<Exchange, 'route'> & { client: Client },
  scopes: string[],
): Promise<Route & Tokens> {
  const { issuer, tokenEndpoint, revocationEndpoint, signingAlgorithms, authMethods } = provider
  async function ask(method: ClientAuthMethod) {
    const route = {
      issuer,
      tokenEndpoint,
      revocationEndpoint,
      signingAlgorithms,
      resource,
      client: { ...client, method },
    }
    return { ...route, ...(await requestTokens(account, { ...exchange, route }, scopes)) }
  }
  try {
    return await ask(client.method)
  } catch (error) {
    const other = client.source === 'configured' ? OTHER_WAY[client.method] : undefined
    if (!other || !authMethods?.includes(other) || !isRefusal(error, 'invalid_client', 'unauthorized_client'))
      throw error
    return ask(other)
  }
}
