import { McpmoorError } from '@mcpmoor/diagnostics'
import type { CallToolResult } from '@mcpmoor/protocol'
import { withAbortSignal } from '@mcpmoor/protocol/internal'
import { isTrue, RawJson } from '@mcpmoor/raw-json'
import type { Dispatch, HostOperation, Next } from './dispatch.ts'
import { withMiddleware } from './middleware.ts'
import { observe, type Observer } from './observer.ts'
import { countCall } from './rate-limits.ts'

type Step = (next: Next) => Next

/** Reports each call to the host's listeners and its log. */
const logging: Step = (next) => async (operation, dispatch) => {
  if (operation.method !== 'tools/call') return next(operation, dispatch)
  const { runtime } = dispatch.pool
  const began = runtime.clock.now()
  let outcome: 'ok' | 'tool-error' | McpmoorError | undefined
  try {
    const result = await next(operation, dispatch)
    const { isError } = result.value as CallToolResult
    outcome = isError && isTrue(isError) ? 'tool-error' : 'ok'
    return result
  } catch (error) {
    // A name that no server has would let a client fill the disk with logs.
    const logged = dispatch.pool.entries.has(operation.server) && (dispatch.resent || !dispatch.unsent)
    if (logged && error instanceof McpmoorError) outcome = error
    throw error
  } finally {
    const { server, name: tool = '' } = operation
    if (outcome) runtime.emit({ type: 'call', server, tool, ms: runtime.clock.now() - began, outcome })
  }
}

/** Ends a user's connection whose credentials they have since changed or withdrawn, perhaps in another process. */
const credentials: Step = (next) => (operation, dispatch) => {
  const { pool } = dispatch
  const check = pool.runtime.principal && pool.entries.get(operation.server)?.lifecycle.checkCredentials()
  return check ? check.then(() => next(operation, dispatch)) : next(operation, dispatch)
}

/** Lists a server's tools again before a call, once their `ttlMs` has passed. */
const expiry: Step = (next) => (operation, dispatch) => {
  const entry = operation.method === 'tools/call' ? dispatch.pool.entries.get(operation.server) : undefined
  const renewal = entry?.server.catalog.hints.tools && entry.lifecycle.expiry.renewTools('call')
  return renewal ? renewal.then(() => next(operation, dispatch)) : next(operation, dispatch)
}

/** Lets a call through only for a tool that the rules allow, as the connected server lists it now. */
const rules: Step = (next) => (operation, dispatch) => {
  const { pool, options } = dispatch
  const { method, name = '', refusal } = operation
  if (refusal) throw refusal
  const prompting = method === 'prompts/get' ? pool.entries.get(operation.server)?.server : undefined
  if (prompting?.planned?.lock) return prompting.checkPrompt(name, options.signal).then(() => next(operation, dispatch))
  if (method !== 'tools/call') return next(operation, dispatch)
  // While this call waited, another token of the same user may have brought other groups.
  if (options.principal) pool.runtime.follow(options.principal.claims)
  const { server } = pool.get(operation.server)
  const tool = server.connection.client && pool.toolsOf(server).rows.get(name)
  if (!tool) return server.lookUp(name, options.signal, pool).then(() => rules(next)(operation, dispatch))
  const changedAt = server.schemaChanges.get(name)
  if (options.checkTool) options.checkTool(tool.listed, changedAt)
  else if (changedAt) server.shownSchemas?.check(tool.listed, changedAt, dispatch.began)
  operation.tool = tool
  return next(operation, dispatch)
}

/** Counts a call against the rate limits of its user, once. */
const rateLimits: Step = (next) => (operation, dispatch) => {
  const { runtime } = dispatch.pool
  if (!runtime.plan.rateLimits || !operation.tool || dispatch.resent) return next(operation, dispatch)
  // The rules or the tool may have changed while the store was asked.
  return countCall(runtime, operation.server, operation.name ?? '').then(() => rules(next)(operation, dispatch))
}

/** Asks a person before a call that needs a yes. */
const confirmation: Step = (next) => (operation, dispatch) => {
  const reason = operation.tool?.confirmation
  if (!reason) return next(operation, dispatch)
  const { server, name: tool = '' } = operation
  const params = RawJson.from(operation.params)
  const call = JSON.stringify([server, tool, params.text])
  if (dispatch.confirmed === call) return next(operation, dispatch)

  const { options, pool } = dispatch
  const audience = options.audience ?? pool.runtime.audience
  const refuse = (why: string) => new McpmoorError('denied', `"${tool}" of "${server}" was not run: ${why}`, { server })
  if (!audience?.confirm) throw refuse(`${reason}, and there is nobody to ask`)
  const question = { server, tool, arguments: params.get('arguments') ?? RawJson.from({}), reason }
  const answered = withAbortSignal(options.signal, audience.confirm.bind(audience, question))
  options.onQuestion?.(answered)
  return answered.then((yes) => {
    if (!yes) throw refuse('it was not approved')
    dispatch.confirmed = call
    // The rules or the tool may have changed while the person was thinking.
    return rules(next)(operation, dispatch)
  })
}

const perform: Next = (operation, dispatch) => dispatch.perform(operation, dispatch)

const allSteps = logging(credentials(expiry(rules(rateLimits(confirmation(perform))))))
const middlewareSteps = withMiddleware(allSteps)
/** For one user with no rate limits, the other steps would only pass the operation on. */
const usualSteps = logging(expiry(rules(confirmation(perform))))

/** The one way of every operation. One that the server certainly did not run passes the whole chain once more. */
export async function runChain<T>(operation: HostOperation, dispatch: Dispatch): Promise<RawJson<T>> {
  const { options, principal, plan } = dispatch.pool.runtime
  const steps = options.middleware?.length ? middlewareSteps : principal || plan.rateLimits ? allSteps : usualSteps
  for (;;) {
    try {
      return (await steps(operation, dispatch)) as RawJson<T>
    } catch (error) {
      if (!dispatch.unsent || dispatch.resent) throw error
      dispatch.resent = true
    }
  }
}

/** Runs the chain for an operation that the host's observers are told of. */
export async function runObserved<T>(
  observers: Observer[],
  operation: HostOperation,
  dispatch: Dispatch,
): Promise<RawJson<T>> {
  const { pool, options } = dispatch
  const { method, server, name, params } = operation
  const upstream = pool.entries.get(server)?.server
  const entry = upstream?.planned?.entry
  const observation = observe(observers, {
    direction: 'outbound',
    method,
    server,
    name,
    get params() {
      return RawJson.from<Record<string, unknown>>(params)
    },
    principal: options.principal ?? pool.runtime.principal,
    client: options.client,
    trace: options.trace,
    peer: {
      transport: entry?.type,
      revision: upstream?.details?.revision,
      url: entry?.type === 'stdio' ? undefined : entry?.url,
    },
  })
  if (observation.trace) params._meta = { ...params._meta, ...observation.trace }
  try {
    const result = await runChain<T>(operation, dispatch)
    observation.end({ result })
    return result
  } catch (error) {
    observation.end({ error })
    throw error
  }
}
