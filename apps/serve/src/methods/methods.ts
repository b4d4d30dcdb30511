import { contextOf } from '@mcpmoor/host'
import { mendCompletion } from '@mcpmoor/output-limits'
import { errorText, type Message, RPC, RpcError } from '@mcpmoor/protocol'
import {
  extensionOf,
  isSessionRevision,
  LOG_LEVELS,
  META,
  SESSION_REVISIONS,
  withAbortSignal,
} from '@mcpmoor/protocol/internal'
import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'
import { FIRST_WITH_LINKS } from '../downgrade-content.ts'
import { channelsNeedSession, checkEnvelope, clientIn, isModern, REVISIONS } from '../protocol-versions.ts'
import type { ClientSession, Reply } from '../session/client-session.ts'
import { InboundRequest, type Sender, TAKING_INPUT } from '../session/inbound-request.ts'
import { observeRefusal, observeRequest } from './observe-request.ts'
import { callWithApps, toolsWithApps } from './apps.ts'
import { askToConnect } from './connect-account.ts'
import { EVENT_METHODS } from './events.ts'
import { capabilitiesFor, greeting } from './greeting.ts'
import { listen, MAX_URIS, subscribe } from './listen.ts'
import { argumentsOf, type Method, pageOf, text, whenFound } from './params.ts'
import { findResource, RESOURCE_METHODS } from './resource-methods.ts'
import { MODERN_TASK_METHODS, SESSION_TASK_METHODS } from './tasks.ts'
import { askToOpen, attributedError, declined, isUrlRequired } from './url-elicitation.ts'

const MAX_IN_FLIGHT = 10_000

const findPrompt = (request: InboundRequest, name: string) =>
  request.session.tenant.prompts.find(name, contextOf(request))

function callTool(request: InboundRequest): Promise<RawJson> {
  const { session, asked, client } = request
  const name = text(asked, 'name')
  // Some clients render apps without declaring it.
  const calling =
    session.state.apps.size > 0 || (client.capabilities.extensions && extensionOf(client.capabilities, 'apps'))
      ? callWithApps(request, name)
      : session.state.conversation.call(name, argumentsOf(request), request)
  if (asked.value?.task === undefined) return calling
  return calling.then((result) => {
    const task = session.state.tasks.get(scalarText(result.get('task')?.get('taskId')?.value))
    if (task) task.progressToken = asked.get('_meta')?.get('progressToken')
    return result
  })
}

async function listTools(request: InboundRequest): Promise<object> {
  const { state } = request.session
  const tools = await (extensionOf(request.capabilities, 'apps')
    ? toolsWithApps(request)
    : state.conversation.tools(contextOf(request)))
  if (request.modern)
    for (const tool of tools) if (tool.text.includes('x-mcp-header')) state.shownHeaders.add(tool.value.name)
  return pageOf(request, 'tools', tools)
}

const BOTH_ERAS: Record<string, Method> = {
  ...RESOURCE_METHODS,
  'tools/call': callTool,
  'tools/list': listTools,
  'prompts/list': async (request) =>
    pageOf(request, 'prompts', await request.session.tenant.prompts.list(contextOf(request))),

  'prompts/get'(request) {
    const asked = text(request.asked, 'name')
    return whenFound(request, asked, findPrompt(request, asked), async ({ server, name }) => {
      const { tenant, state } = request.session
      return state.conversation.limitPrompt(
        await tenant.host.getPrompt(server, name, argumentsOf(request), request),
        request,
      )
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
  ...SESSION_TASK_METHODS,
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
}

const MODERN_ERA: Record<string, Method> = {
  ...BOTH_ERAS,
  ...MODERN_TASK_METHODS,
  ...EVENT_METHODS,
  async 'server/discover'(request) {
    if (request.session.tenant.host.options.channels?.length) throw channelsNeedSession()
    const { serverInfo, ...told } = await greeting(request)
    const _meta = { [META.serverInfo]: serverInfo }
    return { supportedVersions: REVISIONS, capabilities: capabilitiesFor(request), ...told, _meta }
  },
  'subscriptions/listen': listen,
}

async function carryOut(request: InboundRequest): Promise<void> {
  const { modern, method } = request
  const methods = modern ? MODERN_ERA : SESSION_ERA
  const { observers } = request.session.tenant.host.options
  try {
    if (observers) request.observation ??= observeRequest(observers, request)
    if (!Object.hasOwn(methods, method)) throw new RpcError(RPC.methodNotFound, 'Method not found')
    if (modern && request.mayAskRoots) await askRootsFirst(request)
    request.finish({ result: await methods[method]?.(request) })
  } catch (error) {
    const link = TAKING_INPUT.includes(method) && request.session.tenant.signIns.linkToAsk(error, request)
    const again = (asking: Promise<void>) =>
      asking.then(
        () => carryOut(request),
        (refusal: unknown) => request.finish(declined(request, refusal)),
      )
    if (link) await again(askToConnect(request, link))
    else if (!isUrlRequired(error)) request.finish({ error })
    else if (!modern) request.finish({ error: attributedError(request, error) })
    else await again(askToOpen(request, error))
  }
}

/** Most servers read the roots once, outside any call, when such a client cannot be asked. So it is asked ahead. */
async function askRootsFirst(request: InboundRequest): Promise<void> {
  const { tenant } = request.session
  if (!tenant.rootsAreOld) return
  if (await withAbortSignal(request.signal, (signal) => request.askRoots(signal))) await tenant.host.rootsRead()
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
    observeRefusal(session, method, sender, error)
    return reply.end(errorText(rawId.text, error), (error as RpcError).rpcCode)
  }
  void carryOut(new InboundRequest(session, message, rawId, reply, sender))
}
