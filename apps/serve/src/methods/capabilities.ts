import type { ServerCapabilities } from '@mcpmoor/protocol'
import { extensionOf, EXTENSIONS } from '@mcpmoor/protocol/internal'
import type { InboundRequest } from '../session/inbound-request.ts'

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
