import { McpmoorError } from '@mcpmoor/diagnostics'
import type { CallToolResult, Params } from '@mcpmoor/protocol'
import { withAbortSignal } from '@mcpmoor/protocol/internal'
import { isObject, isTrue, RawJson } from '@mcpmoor/raw-json'
import { toolAccess } from '@mcpmoor/scopes'
import type { RequestOptions } from './api.ts'
import { observe, type Observer } from './observer.ts'
import type { Middleware, Operation, OperationContext, Trace } from './operation.ts'
import type { ServerPool } from './pool.ts'
import { countCall } from './rate-limits.ts'
import { moment } from './shown-schemas.ts'

/** One operation on its way through the chain, with what the built-in steps have to know about it. */
export interface Dispatch {
  readonly pool: ServerPool
  readonly options: RequestOptions
  /** The operation as it entered, and the members of its `params`, which saves reading them again. */
  readonly entered: Operation
  readonly members: Params
  /** Carries the operation out, at the end of the chain. */
  readonly perform: (operation: Operation, dispatch: Dispatch) => Promise<RawJson>
  /** Its place among the changes of schemas. */
  readonly began: number
  /** Why the operation cannot be carried out as it entered. */
  refusal: Error | undefined
  /** The call that a person said yes to. */
  confirmed: string | undefined
  /** Set when an attempt failed that the server certainly did not run. */
  unsent: boolean
  resent: boolean
}

type Next = (operation: Operation, dispatch: Dispatch) => Promise<RawJson>
type Step = (operation: Operation, dispatch: Dispatch, next: Next) => Promise<RawJson>

/** Reports each call to the host's listeners and its log. */
const logging: Step = async (operation, dispatch, next) => {
  if (operation.method !== 'tools/call') return next(operation, dispatch)
  const { runtime } = dispatch.pool
  const began = runtime.clock.now()
  let outcome: 'ok' | 'tool-error' | McpmoorError | undefined
  try {
    const result = await next(operation, dispatch)
    outcome = isTrue((result.value as CallToolResult).isError) ? 'tool-error' : 'ok'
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
const credentials: Step = (operation, dispatch, next) => {
  const { pool } = dispatch
  const check = pool.runtime.principal && pool.entries.get(operation.server)?.lifecycle.checkCredentials()
  return check ? check.then(() => next(operation, dispatch)) : next(operation, dispatch)
}

/** Lists a server's tools again before a call, once their `ttlMs` has passed. */
const expiry: Step = (operation, dispatch, next) => {
  const entry = operation.method === 'tools/call' ? dispatch.pool.entries.get(operation.server) : undefined
  const renewal = entry?.server.catalog.hints.tools && entry.lifecycle.expiry.renewTools('call')
  return renewal ? renewal.then(() => next(operation, dispatch)) : next(operation, dispatch)
}

/** Lets a call through only for a tool that the rules allow, as the connected server lists it now. */
const rules: Step = (operation, dispatch, next) => {
  const { pool, options, refusal, entered } = dispatch
  const { method, name = '' } = operation
  if (refusal && operation.server === entered.server && operation.name === entered.name) throw refusal
  const prompting = method === 'prompts/get' ? pool.entries.get(operation.server)?.server : undefined
  if (prompting?.planned?.lock) return prompting.checkPrompt(name, options.signal).then(() => next(operation, dispatch))
  if (method !== 'tools/call') return next(operation, dispatch)
  // While this call waited, another token of the same user may have brought other groups.
  if (options.principal) pool.runtime.follow(options.principal.claims)
  const { server } = pool.get(operation.server)
  const row = server.connection.client && pool.toolsOf(server).rows.get(name)
  if (!row) return server.lookUp(name, options.signal, pool).then(() => rules(operation, dispatch, next))
  const changedAt = server.schemaChanges.get(name)
  if (options.checkTool) options.checkTool(row.listed)
  else if (changedAt) server.shownSchemas?.check(row.listed, changedAt, dispatch.began)
  return next(operation, dispatch)
}

/** Counts a call against the rate limits of its user, once. */
const rateLimits: Step = (operation, dispatch, next) => {
  const { runtime } = dispatch.pool
  if (!runtime.plan.rateLimits || operation.method !== 'tools/call' || dispatch.resent) return next(operation, dispatch)
  // The rules or the tool may have changed while the store was asked.
  return countCall(runtime, operation.server, operation.name ?? '').then(() => rules(operation, dispatch, next))
}

/** Asks a person before a call that needs a yes. */
const confirmation: Step = (operation, dispatch, next) => {
  if (operation.method !== 'tools/call') return next(operation, dispatch)
  const { server, name: tool = '' } = operation
  const { options, pool } = dispatch
  const reason = pool.toolsOf(pool.get(server).server).rows.get(tool)?.confirmation
  const call = reason && JSON.stringify([server, tool, operation.params.text])
  if (!reason || dispatch.confirmed === call) return next(operation, dispatch)

  const audience = options.audience ?? pool.runtime.audience
  const refuse = (why: string) => new McpmoorError('denied', `"${tool}" of "${server}" was not run: ${why}`, { server })
  if (!audience?.confirm) throw refuse(`${reason}, and there is nobody to ask`)
  const question = { server, tool, arguments: operation.params.get('arguments') ?? RawJson.from({}), reason }
  const answered = withAbortSignal(options.signal, audience.confirm.bind(audience, question))
  options.onQuestion?.(answered)
  return answered.then((yes) => {
    if (!yes) throw refuse('it was not approved')
    dispatch.confirmed = call
    // The rules or the tool may have changed while the person was thinking.
    return rules(operation, dispatch, next)
  })
}

const chainOf = (...steps: Step[]) =>
  steps.reduceRight<Next>(
    (next, step) => (operation, dispatch) => step(operation, dispatch, next),
    (operation, dispatch) => dispatch.perform(operation, dispatch),
  )

const allSteps = chainOf(logging, credentials, expiry, rules, rateLimits, confirmation)
/** For one user with no rate limits, the other steps would only pass the operation on. */
const usualSteps = chainOf(logging, expiry, rules, confirmation)

const builtIn: Next = (operation, dispatch) => {
  const { principal, plan } = dispatch.pool.runtime
  return (principal || plan.rateLimits ? allSteps : usualSteps)(operation, dispatch)
}

function traceOf({ options, members }: Dispatch): Trace {
  const given = ['traceparent', 'tracestate', 'baggage'].flatMap((key) => {
    const { value } = RawJson.from(members._meta?.[key])
    return typeof value === 'string' ? [[key, value] as const] : []
  })
  return given.length > 0 ? Object.fromEntries(given) : (options.trace ?? {})
}

/** Passes a program's own middleware, and then the built-in steps. */
async function withMiddleware(middleware: Middleware[], dispatch: Dispatch): Promise<RawJson> {
  const { options, pool } = dispatch
  const { principal, identity } = pool.runtime
  let controller: AbortController | undefined
  const abort = () => controller?.abort()
  const context: OperationContext = {
    principal: options.principal ?? principal,
    client: options.client ?? { id: 'host', ...identity },
    trace: traceOf(dispatch),
    // On Node 20, making one costs as much as relaying a call.
    get signal() {
      controller ??= new AbortController()
      if (options.signal?.aborted) abort()
      return controller.signal
    },
  }
  const pass = async (index: number, operation: Operation): Promise<RawJson<Record<string, unknown>>> => {
    const step = middleware[index]
    const pending: unknown = step
      ? step(operation, context, (next) => pass(index + 1, { ...next, params: RawJson.from(next.params) }))
      : builtIn(operation, dispatch)
    const result = await pending
    if (isObject(result)) return RawJson.from(result)
    throw new McpmoorError('internal', `a middleware gave no result for ${operation.method}`)
  }
  options.signal?.addEventListener('abort', abort)
  try {
    const { method, server, name, params } = dispatch.entered
    return await pass(0, { method, server, name, params })
  } finally {
    options.signal?.removeEventListener('abort', abort)
  }
}

/** The one way of every operation. One that the server certainly did not run passes the whole chain once more. */
export async function runChain<T>(dispatch: Dispatch): Promise<RawJson<T>> {
  const { middleware } = dispatch.pool.runtime.options
  for (;;) {
    try {
      return (await (middleware?.length
        ? withMiddleware(middleware, dispatch)
        : builtIn(dispatch.entered, dispatch))) as RawJson<T>
    } catch (error) {
      if (!dispatch.unsent || dispatch.resent) throw error
      dispatch.resent = true
    }
  }
}

/** Runs the chain for an operation that the host's observers are told of. */
export async function runObserved<T>(observers: Observer[], dispatch: Dispatch): Promise<RawJson<T>> {
  const { pool, options, members, refusal } = dispatch
  const { method, server, name } = dispatch.entered
  const upstream = pool.entries.get(server)?.server
  const entry = upstream?.planned?.entry
  const ruledOut = refusal && !upstream && pool.runtime.plan.deniedServers?.find((one) => name?.startsWith(`${one}__`))
  const observation = observe(observers, {
    direction: 'outbound',
    method,
    server: ruledOut || server,
    name: ruledOut ? name?.slice(`${ruledOut}__`.length) : name,
    get params() {
      return RawJson.from<Record<string, unknown>>(members)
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
  if (observation.trace) members._meta = { ...members._meta, ...observation.trace }
  try {
    const result = await runChain<T>(dispatch)
    observation.end({ result })
    return result
  } catch (error) {
    // A model is not told that a denied tool exists, but whoever observes is.
    const isDenied =
      error === refusal &&
      (ruledOut || (upstream && toolAccess(pool.runtime.plan, { name: server }, name ?? '') === 'deny'))
    observation.end({
      error: isDenied ? new McpmoorError('denied', 'a permission rule denies the tool', { server }) : error,
    })
    throw error
  }
}

/** Its `params` are written out only if somebody looks at them. */
class EnteredOperation implements Operation {
  readonly method: string
  readonly server: string
  readonly name: string | undefined
  readonly #members: Params
  #params: Operation['params'] | undefined

  constructor(method: string, server: string, name: string | undefined, members: Params) {
    this.method = method
    this.server = server
    this.name = name
    this.#members = members
  }

  get params(): Operation['params'] {
    return (this.#params ??= RawJson.from(this.#members))
  }
}

/** Makes an operation ready for the chain. `own` are the members of its `params`, and win over `options.params`. */
export function dispatchOf(
  pool: ServerPool,
  method: string,
  server: string,
  name: string | undefined,
  own: Params,
  options: RequestOptions,
  perform: Dispatch['perform'],
): Dispatch {
  const members = options.params ? { ...membersOf(options.params), ...own } : own
  const entered = new EnteredOperation(method, server, name, members)
  return {
    pool,
    options,
    entered,
    members,
    perform,
    began: moment(),
    refusal: undefined,
    confirmed: undefined,
    unsent: false,
    resent: false,
  }
}

/** The members of `params` as they were written. `_meta` is taken apart too, since the protocol adds to it. */
export function membersOf(params: RawJson): Params {
  const meta = params.get('_meta')
  return { ...Object.fromEntries(params.entries()), _meta: meta && Object.fromEntries(meta.entries()) }
}
