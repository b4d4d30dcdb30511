import type { RawJson } from '@mcpmoor/raw-json'
import type { ClientDetails, Operation, Principal, Trace } from './operation.ts'

/** What is known of an operation as it begins. */
export interface Observed extends Operation {
  /** `inbound` is a client's request to a gateway, which has no `server`. It leads to any number of operations. */
  direction: 'inbound' | 'outbound'
  principal: Principal | undefined
  client: ClientDetails | undefined
  /** For an operation of a gateway, the very object that an observer gave for the inbound request. */
  trace: Trace | undefined
  /** What `trace` was before an earlier observer gave this operation one of its own. */
  parentTrace?: Trace
  /** The JSON-RPC id of an inbound request. */
  id?: string
  /** The other side, as far as it is known. A URL is as the entry has it, and may hold a secret. */
  peer: { transport?: 'stdio' | 'http' | 'sse' | 'ws'; revision?: string; url?: string; address?: string }
}

export type Outcome = { result: RawJson } | { error: unknown }

export interface Observation {
  /** Stands in for the trace from here on, and is sent to the server. */
  trace?: Trace
  end(outcome: Outcome): void
}

/**
 * Is told of each operation but a list, before any middleware. It sees the outcome and cannot change it, so unlike
 * middleware it costs lists nothing. If it throws, the operation is refused.
 */
export type Observer = (observed: Observed) => Observation | undefined

/** Tells each observer in turn, and gives their observations as one. An observer that gives a trace should come first. */
export function observe(observers: Observer[], observed: Observed): Observation {
  const observations: Observation[] = []
  let trace: Trace | undefined
  const end = (outcome: Outcome) => observations.splice(0).forEach((observation) => observation.end(outcome))
  try {
    for (const observer of observers) {
      const observation = observer(observed)
      if (observation) observations.push(observation)
      if (!observation?.trace) continue
      observed.parentTrace ??= observed.trace
      observed.trace = trace = observation.trace
    }
  } catch (error) {
    end({ error })
    throw error
  }
  return { trace, end }
}
