import { contextOf, type ContextOptions } from '@mcpmoor/host'
import { mendCompletion, mendResource } from '@mcpmoor/output-limits'
import { type CallToolResult, RPC, RpcError, type Message, errorText } from '@mcpmoor/protocol'
import { isSessionRevision, LOG_LEVELS, META, SESSION_REVISIONS } from '@mcpmoor/protocol/internal'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import { checkEnvelope, clientIn, isModern, REVISIONS } from '../protocol-versions.ts'
import type { ClientSession, Reply } from '../session/client-session.ts'
import { InboundRequest, type Sender } from '../session/inbound-request.ts'
import type { Tenant } from '../session/tenant.ts'
import { capabilitiesFor } from './capabilities.ts'
import { greeting } from './greeting.ts'
import { listen, MAX_URIS, subscribe } from './listen.ts'
import { FIRST_WITH_LINKS } from '../downgrade-content.ts'
import { distinguished } from './resources.ts'

const MAX_IN_FLIGHT = 10_000
/**
 * Both SDKs close a stdio connection on a message of over 10 MB. Pages are as large as that allows, since some clients
 * read only the first, and SDK 2 no more than 64.
 */
const MAX_PAGE_BYTES = 8 * 1024 * 1024

/** The result of a list request: the page of `items` at `cursor`, under `key`. */
function pageOf(key: string, items: RawJson[], cursor: unknown): object {
  const given = cursor ?? ''
  if (typeof given !== 'string' || !/^\d*$/.test(given)) throw new RpcError(RPC.invalidParams, 'the cursor is unknown')
  const start = Number(given)
  let end = start
  let bytes = 0
  for (const { text } of items.slice(start)) {
    bytes += Buffer.byteLength(text) + 1
    if (bytes > MAX_PAGE_BYTES && end > start) break
    end++
  }
  return { [key]: items.slice(start, end), nextCursor: end < items.length ? String(end) : undefined }
}

type Method = (request: InboundRequest) => unknown

function text(params: RawJson | undefined, key: string): string {
  const value = isObject(params?.value) ? params.value[key] : undefined
  if (typeof value !== 'string') throw new RpcError(RPC.invalidParams, `"${key}" must be a string`)
  return value
}

const argumentsOf = ({ asked }: InboundRequest) =>
  asked.value?.arguments === null ? undefined : asked.get('arguments')

/** Goes on with what `finding` finds. What no server has is refused by way of the chain, so that middleware sees it. */
function whenFound<Found, Result>(
  request: InboundRequest,
  name: string,
  finding: Promise<Found>,
  use: (found: Found) => Promise<RawJson<Result>>,
) {
  const { method, asked, session } = request
  return finding.then(use, (error: Error) =>
    session.tenant.host.refuse<Result>({ method, server: '', name }, asked, error, request),
  )
}

const findPrompt = (request: InboundRequest, name: string) =>
  request.session.tenant.prompts.find(name, contextOf(request))

const findResource = (request: InboundRequest, uri: string) =>
  request.session.tenant.locate(uri, request.session.state.links.get(uri), contextOf(request))

const lister =
  (
    key: string,
    list: (tenant: Tenant, context: ContextOptions, request: InboundRequest) => Promise<RawJson[]>,
  ): Method =>
  async (request) =>
    pageOf(key, await list(request.session.tenant, contextOf(request), request), request.asked.value?.cursor)

async function relayTask(
  request: InboundRequest,
  method: 'tasks/get' | 'tasks/result' | 'tasks/cancel',
  id = text(request.asked, 'taskId'),
) {
  const { tenant, state } = request.session
  const task = state.tasks.get(id)
  if (!task) {
    const error = new RpcError(RPC.invalidParams, 'there is no task with that id')
    return tenant.host.refuse({ method, server: '', name: id }, request.asked, error, request)
  }
  const { tool, taskId } = task
  const answer = state.tasks.relabel(tool.server, await tenant.host.task(tool.server, method, taskId, request))
  if (method !== 'tasks/result') return answer
  return state.conversation.limit(state.noteResult(tool, answer as RawJson<CallToolResult>), tool)
}

const BOTH_ERAS: Record<string, Method> = {
  'tools/call': (request) =>
    request.session.state.conversation.call(text(request.asked, 'name'), argumentsOf(request), request),
  'tools/list': lister('tools', (_, context, { session }) => session.state.conversation.tools(context)),
  'prompts/list': lister('prompts', ({ prompts }, context) => prompts.list(context)),
  'resources/list': lister('resources', async ({ host }, context) =>
    distinguished(await host.resources(undefined, context), 'uri'),
  ),
  'resources/templates/list': lister('resourceTemplates', async ({ host }, context) =>
    distinguished(await host.resourceTemplates(undefined, context), 'uriTemplate'),
  ),

  'prompts/get'(request) {
    const asked = text(request.asked, 'name')
    return whenFound(request, asked, findPrompt(request, asked), async ({ server, name }) => {
      const { tenant, state } = request.session
      return state.conversation.limitPrompt(await tenant.host.getPrompt(server, name, argumentsOf(request), request))
    })
  },

  'resources/read'(request) {
    const asked = text(request.asked, 'uri')
    return whenFound(request, asked, findResource(request, asked), async ({ server, uri }) => {
      const result = mendResource(await request.session.tenant.host.readResource(server, uri, request), uri)
      if (uri === asked) return result
      const parts = result.get('contents')?.items()
      return result.with({
        contents: parts?.map((part) => (part.get('uri')?.value === uri ? part.with({ uri: asked }) : part)),
      })
    })
  },

  async 'completion/complete'(request) {
    const ref = request.asked.get('ref') ?? RawJson.from({})
    const isPrompt = text(ref, 'type') === 'ref/prompt'
    const asked = text(ref, isPrompt ? 'name' : 'uri')
    const finding: Promise<{ server: string }> = (isPrompt ? findPrompt : findResource)(request, asked)
    return whenFound(request, asked, finding, ({ server, ...own }) =>
      request.session.tenant.host.complete(server, { ref: ref.with(own) }, request).then(mendCompletion),
    ).catch((error: unknown) => {
      // We promise completions for all servers, so one that has none gives an empty list.
      if (error instanceof RpcError && error.rpcCode === RPC.methodNotFound) return { completion: { values: [] } }
      throw error
    })
  },
}

const SESSION_ERA: Record<string, Method> = {
  ...BOTH_ERAS,
  ping: () => ({}),

  async initialize(request) {
    const { value: params } = request.asked
    request.session.details = clientIn({ params }, request.session.state)
    const protocolVersion = isSessionRevision(params?.protocolVersion) ? params.protocolVersion : SESSION_REVISIONS[0]
    request.session.olderRevision = protocolVersion < FIRST_WITH_LINKS ? protocolVersion : undefined
    return { protocolVersion, capabilities: capabilitiesFor(request), ...(await greeting(request)) }
  },

  'logging/setLevel'({ session, asked }) {
    const level = text(asked, 'level')
    if (!LOG_LEVELS.includes(level))
      throw new RpcError(RPC.invalidParams, `"level" must be one of ${LOG_LEVELS.join(', ')}`)
    session.logLevel = level
    session.tenant.updateLogLevel()
    return {}
  },

  async 'resources/subscribe'(request) {
    const { session } = request
    const uri = text(request.asked, 'uri')
    if (session.subscriptions.size >= MAX_URIS && !session.subscriptions.has(uri))
      throw new RpcError(RPC.internalError, `${MAX_URIS} resources are subscribed to already`)
    const subscription =
      session.subscriptions.get(uri) ??
      subscribe(request, uri, (params) => session.tell('notifications/resources/updated', params))
    session.subscriptions.set(uri, subscription)
    await subscription.catch((error: unknown) => {
      session.subscriptions.delete(uri)
      throw error
    })
    return {}
  },

  async 'resources/unsubscribe'({ session, asked }) {
    const uri = text(asked, 'uri')
    const subscription = session.subscriptions.get(uri)
    session.subscriptions.delete(uri)
    await (
      await subscription
    )?.()
    return {}
  },

  'tasks/get': (request) => relayTask(request, 'tasks/get'),
  'tasks/cancel': (request) => relayTask(request, 'tasks/cancel'),
  'tasks/result': (request) => relayTask(request, 'tasks/result'),
  async 'tasks/list'(request) {
    const found = await Promise.allSettled(
      [...request.session.state.tasks.keys()].map((id) => relayTask(request, 'tasks/get', id)),
    )
    return { tasks: found.flatMap((task) => (task.status === 'fulfilled' ? [task.value] : [])) }
  },
}

const MODERN_ERA: Record<string, Method> = {
  ...BOTH_ERAS,
  'server/discover': async (request) => {
    const { serverInfo, ...told } = await greeting(request)
    const _meta = { [META.serverInfo]: serverInfo }
    return { supportedVersions: REVISIONS, capabilities: capabilitiesFor(request), ...told, _meta }
  },
  'subscriptions/listen': listen,
}

async function carryOut(request: InboundRequest): Promise<void> {
  const methods = request.modern ? MODERN_ERA : SESSION_ERA
  try {
    if (!Object.hasOwn(methods, request.method)) throw new RpcError(RPC.methodNotFound, 'Method not found')
    request.finish({ result: await methods[request.method]?.(request) })
  } catch (error) {
    request.session.state.noteError(error)
    request.finish({ error })
  }
}

/** Takes one message of a client. `reply` is ended exactly once if that is a request, and not touched otherwise. */
export function receive(session: ClientSession, message: RawJson<Message>, reply: Reply, sender: Sender): void {
  const { id, method, params } = message.value
  if (method === undefined || id === undefined) return session.take(message)
  const rawId = message.get('id') as RawJson
  const { requests, state } = session
  try {
    const wellFormed =
      typeof method === 'string' && (typeof id === 'string' || typeof id === 'number') && isObject(params ?? {})
    if (!wellFormed) throw new RpcError(RPC.invalidRequest, 'Invalid request')
    if (requests.get(rawId.text)) throw new RpcError(RPC.invalidRequest, 'a request with this id is in flight')
    if (requests.size >= MAX_IN_FLIGHT) throw new RpcError(RPC.internalError, `${MAX_IN_FLIGHT} requests are in flight`)
    if (isModern(message.value)) checkEnvelope(message.value)
    if (params?.requestState !== undefined) {
      const parked = state.parked.get(params.requestState as string)
      if (parked instanceof InboundRequest && parked.resume(session, message, rawId, reply)) return
      throw new RpcError(RPC.invalidParams, 'the requestState is unknown or has expired')
    }
  } catch (error) {
    return reply.end(errorText(rawId.text, error), (error as RpcError).rpcCode)
  }
  void carryOut(new InboundRequest(session, message, rawId, reply, sender))
}
