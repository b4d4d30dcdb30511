import { McpmoorError } from '@mcpmoor/diagnostics'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import { type Dispatch, type HostOperation, membersOf, nameKey, type Next } from './dispatch.ts'
import type { Operation, OperationContext, Trace } from './operation.ts'

function traceOf({ params }: HostOperation, { options }: Dispatch): Trace {
  const given = ['traceparent', 'tracestate', 'baggage'].flatMap((key) => {
    const { value } = RawJson.from(params._meta?.[key])
    return typeof value === 'string' ? [[key, value] as const] : []
  })
  return given.length > 0 ? Object.fromEntries(given) : (options.trace ?? {})
}

/** Passes a program's own middleware, and then `steps`. */
export const withMiddleware =
  (steps: Next): Next =>
  async (entered, dispatch) => {
    const { options, pool } = dispatch
    const { principal, identity } = pool.runtime
    let controller: AbortController | undefined
    const abort = () => controller?.abort()
    const context: OperationContext = {
      principal: options.principal ?? principal,
      client: options.client ?? { id: 'host', ...identity },
      trace: traceOf(entered, dispatch),
      // On Node 20, making one costs as much as relaying a call.
      get signal() {
        controller ??= new AbortController()
        if (options.signal?.aborted) abort()
        return controller.signal
      },
    }
    const first: Operation = {
      method: entered.method,
      server: entered.server,
      name: entered.name,
      params: RawJson.from(entered.params),
    }
    function forSteps({ method, server, name, params }: Operation): HostOperation {
      const refusal = server === entered.server && name === entered.name ? entered.refusal : undefined
      if (params === first.params && name === entered.name)
        return { method, server, name, params: entered.params, refusal }
      // The rules judge `name`, so that is what has to be sent.
      const key = nameKey(method)
      return { method, server, name, params: { ...membersOf(params), ...(key && { [key]: name }) }, refusal }
    }
    const pass = async (index: number, operation: Operation): Promise<RawJson<Record<string, unknown>>> => {
      const step = pool.runtime.options.middleware?.[index]
      const pending: unknown = step
        ? step(operation, context, (next) => pass(index + 1, { ...next, params: RawJson.from(next.params) }))
        : steps(forSteps(operation), dispatch)
      const result = await pending
      if (isObject(result)) return RawJson.from(result)
      throw new McpmoorError('internal', `a middleware gave no result for ${operation.method}`)
    }
    options.signal?.addEventListener('abort', abort)
    try {
      return await pass(0, { ...first })
    } finally {
      options.signal?.removeEventListener('abort', abort)
    }
  }
