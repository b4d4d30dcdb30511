import type { Plan } from '@mcpmoor/scopes'
import type { HttpClient } from '@mcpmoor/transports/remote'
import { PRODUCT } from '../identity.ts'

/** A client with the proxies, certificate authorities and `User-Agent` of the host's own. */
export async function openHttpClient(plan: Plan): Promise<HttpClient> {
  const { createHttpClient } = await import('@mcpmoor/transports/remote')
  return createHttpClient(plan.variables, { userAgent: `${PRODUCT.name}/${PRODUCT.version}` })
}
