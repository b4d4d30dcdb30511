import type { ServerCapabilities } from '@mcpmoor/protocol'
import type { InboundRequest } from '../session/inbound-request.ts'

export function capabilitiesFor({ session: { tenant }, modern }: InboundRequest): ServerCapabilities {
  return {
    tools: { listChanged: true },
    prompts: { listChanged: true },
    resources: { listChanged: true, subscribe: true },
    completions: {},
    logging: {},
    ...(!modern && { tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } } }),
    ...(!modern && tenant.host.options.channels?.length && { experimental: { 'claude/channel': {} } }),
  }
}
