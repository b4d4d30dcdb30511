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

/** What is known of a request that never became an `InboundRequest`. */
export type Inbound = Pick<Observed, 'method' | 'principal' | 'peer'> & Partial<Observed>

export function observeInbound(observers: Observer[], known: Inbound): Observation {
  const unknown = { server: '', params: RawJson.from<Record<string, unknown>>({}), client: undefined, trace: undefined }
  return observe(observers, { direction: 'inbound', ...unknown, ...known })
}

/** Tells the observers of a request that has failed, whatever they make of it. */
export function observeFailure(observers: Observer[] | undefined, known: Inbound, error: unknown): void {
  try {
    if (observers) observeInbound(observers, known).end({ error })
  } catch {
    // It has failed already.
  }
}

/** Tells the observers of a request that was refused for its form, or for a `requestState` that is not its client's. */
export function observeRefusal(session: ClientSession, method: unknown, { principal }: Sender, error: unknown): void {
  const { host, sole } = session.tenant
  const peer = { transport: sole ? 'stdio' : 'http' } as const
  const known = { method: scalarText(method), principal, client: session.details, peer }
  observeFailure(host.options.observers, known, error)
}
