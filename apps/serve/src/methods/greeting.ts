import { PRODUCT } from '@mcpmoor/host'
import type { Implementation, ServerCapabilities } from '@mcpmoor/protocol'
import { extensionOf, EXTENSIONS } from '@mcpmoor/protocol/internal'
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

/** What the gateway can do. It promises that for all servers, since one may connect or be added later. */
export function capabilitiesFor({ session: { tenant }, modern, capabilities }: InboundRequest): ServerCapabilities {
  return {
    tools: { listChanged: true },
    prompts: { listChanged: true },
    resources: { listChanged: true, subscribe: true },
    completions: {},
    logging: {},
    ...(!modern && { tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } } }),
    ...(!modern && tenant.host.options.channels?.length && { experimental: { 'claude/channel': {} } }),
    extensions: {
      ...(extensionOf(capabilities, 'apps') && { [EXTENSIONS.apps]: {} }),
      [EXTENSIONS.skills]: { directoryRead: true },
      ...(modern && { [EXTENSIONS.tasks]: {}, [EXTENSIONS.events]: {} }),
    },
  }
}
