import { type Observation, observe, type Observed, type Observer } from '@mcpmoor/host'
import { META } from '@mcpmoor/protocol/internal'
import { RawJson, scalarText } from '@mcpmoor/raw-json'
import { clientIn } from '../protocol-versions.ts'
import type { ClientSession } from '../session/client-session.ts'
import type { InboundRequest, Sender } from '../session/inbound-request.ts'

/** Tells the observers of a client's request. The request gets a trace of its own, which its operations then carry. */
export function observeRequest(observers: Observer[], request: InboundRequest): Observation | undefined {
  const { method, asked, session } = request
  if (method === 'ping') return undefined
  const { name, uri, taskId, _meta } = asked.value ?? {}
  const trace = { ...request.trace }
  const observation = observe(observers, {
    direction: 'inbound',
    method,
    server: '',
    name: scalarText(name ?? uri ?? taskId) || undefined,
    params: asked as RawJson<Record<string, unknown>>,
    principal: request.principal,
    client: method === 'initialize' ? clientIn({ params: asked.value }, session.state) : request.client,
    trace,
    id: scalarText(request.id.value),
    peer: {
      transport: session.tenant.sole ? 'stdio' : 'http',
      revision: scalarText(_meta?.[META.revision]) || undefined,
    },
  })
  request.trace = observation.trace ?? trace
  return observation
}

/** Tells the observers of a request that was refused for its form, or for a `requestState` that is not its client's. */
export function observeRefusal(
  { tenant, details }: ClientSession,
  method: unknown,
  sender: Sender,
  error: unknown,
): void {
  const peer = { transport: tenant.sole ? 'stdio' : 'http' } as const
  const known = { method: scalarText(method), principal: sender.principal, client: details, trace: undefined, peer }
  reportRefusal(tenant.host.options.observers, known, error)
}

/** Tells the observers of an inbound request that has been refused, whatever they make of it. */
export function reportRefusal(
  observers: Observer[] | undefined,
  known: Pick<Observed, 'method' | 'principal' | 'client' | 'trace' | 'peer'>,
  error: unknown,
): void {
  if (!observers) return
  try {
    observe(observers, { ...known, direction: 'inbound', server: '', params: RawJson.from({}) }).end({ error })
  } catch {
    // It is refused already.
  }
}
