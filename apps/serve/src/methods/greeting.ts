import { PRODUCT } from '@mcpmoor/host'
import type { Implementation } from '@mcpmoor/protocol'
import type { InboundRequest } from '../session/inbound-request.ts'

/** The greeting carries the servers' instructions, so it waits a moment for them; clients give up on a slow one. */
const GREETING_WAIT_MS = 1500

/** What `initialize` and `server/discover` say of the gateway. */
export async function greeting(
  request: InboundRequest,
): Promise<{ serverInfo: Implementation; instructions?: string }> {
  const { tenant, state } = request.session
  await tenant.host.settled({ timeoutMs: GREETING_WAIT_MS })
  return { serverInfo: PRODUCT, instructions: state.conversation.instructions() || undefined }
}
