import { PRODUCT } from '@mcpmoor/host'
import type { Implementation } from '@mcpmoor/protocol'
import type { InboundRequest } from '../session/inbound-request.ts'

/** What `initialize` and `server/discover` say of the gateway. */
export async function greeting(
  request: InboundRequest,
): Promise<{ serverInfo: Implementation; instructions?: string }> {
  const { conversation } = request.session.state
  // `initialize` has told the session who its client is only after this request was made.
  const client = request.modern ? request.client : request.session.details
  const { principal, trace, signal } = request
  const { serverInfo = PRODUCT, instructions } = await conversation.greet({ principal, client, trace, signal })
  return { serverInfo, instructions: instructions || undefined }
}
