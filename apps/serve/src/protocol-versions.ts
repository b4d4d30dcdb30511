import { type DescribeRemedy, McpmoorError, withAdvice } from '@mcpmoor/diagnostics'
import { type ClientDetails, PRODUCT } from '@mcpmoor/host'
import { type Implementation, type Message, RPC, RpcError } from '@mcpmoor/protocol'
import { LOG_LEVELS, META, MODERN_REVISION, SESSION_REVISIONS } from '@mcpmoor/protocol/internal'
import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'

// What differs between a client of revision 2026-07-28 and an older one, whichever the server behind us is.

export const REVISIONS = [MODERN_REVISION, ...SESSION_REVISIONS]

const ABOUT_THE_ENVELOPE: number[] = [RPC.headerMismatch, RPC.unsupportedRevision]
const CACHEABLE = /^(server\/discover|resources\/read|.*\/list)$/
/** The members of a request that concern only the way from the client to us. */
const OWN_MEMBERS = [
  'name',
  'arguments',
  'uri',
  'ref',
  'taskId',
  'inputResponses',
  'requestState',
  'acceptsTask',
  '_meta',
]
/** Revision 2026-07-28 has a server ignore `task`. */
const OWN_MODERN_MEMBERS = [...OWN_MEMBERS, 'task']
const OWN_META: string[] = ['progressToken', META.revision, META.clientInfo, META.clientCapabilities]

export const isModern = ({ params }: Message): boolean => params?._meta?.[META.revision] !== undefined

export function checkEnvelope({ params }: Message): void {
  const requested = params?._meta?.[META.revision]
  if (requested !== MODERN_REVISION) {
    throw new RpcError(RPC.unsupportedRevision, 'Unsupported protocol version', {
      data: RawJson.from({ supported: REVISIONS, requested: scalarText(requested) }),
    })
  }
  if (!isObject(params?._meta?.[META.clientCapabilities]))
    throw new RpcError(RPC.invalidParams, `_meta lacks ${META.clientCapabilities}`)
  const level = params._meta[META.logLevel]
  if (level !== undefined && !LOG_LEVELS.includes(level as string))
    throw new RpcError(RPC.invalidParams, `${META.logLevel} must be one of ${LOG_LEVELS.join(', ')}`)
}

export const missingCapability = (requiredCapabilities: object, why = 'the request lacks a capability that it needs') =>
  new RpcError(RPC.missingCapability, why, { data: RawJson.from({ requiredCapabilities }) })

/** The answer to `server/discover` that makes a client go on with `initialize`. */
export const channelsNeedSession = () =>
  new RpcError(RPC.unsupportedRevision, `channels cannot be delivered in revision ${MODERN_REVISION}`, {
    data: RawJson.from({ supported: SESSION_REVISIONS, requested: MODERN_REVISION }),
  })

/** What a client says of itself in this request, in either era. Clients that share a state differ only by their names. */
export function clientIn({ params }: Message, state = { id: '', anonymous: false }): ClientDetails {
  const capabilities = params?._meta?.[META.clientCapabilities] ?? params?.capabilities
  const given = params?._meta?.[META.clientInfo] ?? params?.clientInfo
  const info = isObject(given) ? (given as Implementation) : undefined
  const id = state.anonymous ? `${state.id} ${scalarText(info?.name).slice(0, 100)}` : state.id
  return { id, info, capabilities: isObject(capabilities) ? capabilities : {} }
}

function hasOtherKeys(object: object, known: string[]): boolean {
  for (const key in object) if (!known.includes(key)) return true
  return false
}

/** What else a request holds, to be passed on as written; `undefined` when there is nothing, as is usual. */
export function passedOn(params: RawJson<Message['params']>, modern: boolean): RawJson | undefined {
  const own = modern ? OWN_MODERN_MEMBERS : OWN_MEMBERS
  const members = params.value ?? {}
  const { _meta } = members
  const moreMeta = isObject(_meta) && hasOtherKeys(_meta, OWN_META)
  if (!moreMeta && !hasOtherKeys(members, own)) return undefined
  const without = (keys: string[]) => Object.fromEntries(keys.map((key) => [key, undefined]))
  return params.with({
    ...without(own),
    _meta: moreMeta ? params.get('_meta')?.with(without(OWN_META)) : undefined,
  })
}

export function modernResult(method: string, result: RawJson): RawJson {
  const meta = result.get('_meta') ?? RawJson.from({})
  const isTask = method === 'tools/call' && (result.value as { resultType?: unknown }).resultType === 'task'
  return result.with({
    resultType: isTask ? 'task' : 'complete',
    ...(CACHEABLE.test(method) && { ttlMs: result.get('ttlMs') ?? 0, cacheScope: 'private' }),
    ...(method === 'tools/call' && { content: isTask ? undefined : (result.get('content') ?? []) }),
    _meta: method === 'server/discover' ? meta : meta.with({ [META.serverInfo]: PRODUCT }),
  })
}

/** Before revision 2026-07-28, `structuredContent` had to be an object, and clients refuse a result with any other. */
export function sessionResult(result: RawJson<Record<string, unknown>>): RawJson {
  const { structuredContent } = result.value
  if (structuredContent === undefined || isObject(structuredContent)) return result
  return result.with({
    structuredContent: structuredContent === null ? undefined : { result: result.get('structuredContent') },
  })
}

/** A failure as the JSON-RPC error that a client of that era expects. */
export function rpcErrorFor(error: unknown, modern: boolean, describe?: DescribeRemedy): unknown {
  const notFound = modern ? RPC.invalidParams : RPC.resourceNotFound
  if (error instanceof RpcError) {
    if (error.rpcCode === RPC.resourceNotFound) return new RpcError(notFound, error.serverMessage, { data: error.data })
    // A client would take a server's complaint about our request for one about its own, and try that again.
    const misleading = error.server !== undefined && ABOUT_THE_ENVELOPE.includes(error.rpcCode)
    if (!misleading) return error
  }
  if (!(error instanceof McpmoorError)) return error
  const mistake = error.code.startsWith('unknown-') || error.code === 'invalid-arguments'
  const code = error.code === 'unknown-resource' ? notFound : mistake ? RPC.invalidParams : RPC.internalError
  return new RpcError(code, withAdvice(error.message, error, describe))
}
