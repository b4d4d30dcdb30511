import type { IncomingMessage, ServerResponse } from 'node:http'
import type { CallToolResult, Message } from '@mcpmoor/protocol'
import { isSessionRevision, MODERN_REVISION } from '@mcpmoor/protocol/internal'
import { RawJson, scalarText } from '@mcpmoor/raw-json'
import { isModern } from '../protocol-versions.ts'
import { receive } from '../methods/methods.ts'
import type { Sender } from '../session/inbound-request.ts'
import { ClientSession } from '../session/client-session.ts'
import { idOf, isRequest, parseMessages, readText } from './body.ts'
import { type HttpCallers, NO_REPLY, type HttpSession } from './callers.ts'
import { HttpError } from './http-error.ts'
import { checkMirroredHeaders, checkRequiredFields } from './stateless-checks.ts'

/** What is known of a request once it is authenticated. */
export interface Routed extends Pick<Sender, 'principal'> {
  /** Its name in `ROUTES`. */
  route: string
  /** As the client wrote it, with the part under which a program has mounted the gateway. */
  path: string
  query: string
}

export interface HttpContext extends Sender, Omit<Routed, 'route'> {
  request: IncomingMessage
  response: ServerResponse
  clients: HttpCallers
}

/** Clients of earlier revisions fail on an event that holds no message. */
const FIRST_PRIMED_REVISION = '2025-11-25'

const isNewWork = (message: RawJson<Message>) => isRequest(message) && message.value.params?.requestState === undefined

/** Revision 2026-07-28: each request stands alone, and hanging up cancels it. */
function postAlone(context: HttpContext, message: RawJson<Message>): void {
  const { request, response, principal, clients } = context
  if (!isRequest(message)) return void response.writeHead(202).end()
  checkRequiredFields(message)
  const { tenant, state, streams } = clients.stateless(principal)
  checkMirroredHeaders(request, message, tenant.view, state.shownHeaders)
  streams.checkKeepingUp()
  const mcp = new ClientSession(tenant, state, NO_REPLY)
  response.on('close', () => mcp.close())
  receive(mcp, message, streams.add(response, { requests: [idOf(message)], modern: true }), context)
}

/** A client that got no event id cannot resume, so the result of its tool call becomes a background task. */
function keepResult({ state }: HttpSession, messages: RawJson<Message>[], text: string): void {
  const answer = RawJson.parse<Message>(text)
  const call = messages.find(({ value }) => value.method === 'tools/call' && value.id === answer.value.id)
  const [params, result] = [call?.get('params'), answer.get<CallToolResult>('result')]
  if (!params || !result) return
  const name = scalarText(params.get('name')?.value)
  const inner = /^call_(readonly_)?tool$/.test(name) ? params.get('arguments')?.get('name') : undefined
  state.conversation.keep(inner ? scalarText(inner.value) : name, result)
}

async function post(context: HttpContext): Promise<void> {
  const { request, response, principal, clients } = context
  const { messages, batch } = parseMessages(await readText(request, clients.bodies))
  const [first] = messages as [RawJson<Message>]
  if (messages.some(isNewWork)) clients.checkAccepting()
  const revision = request.headers['mcp-protocol-version']
  const opens = first.value.method === 'initialize' && !batch
  if (!batch && !opens && (isModern(first.value) || revision === MODERN_REVISION)) return postAlone(context, first)
  if (!opens && revision !== undefined && !isSessionRevision(revision))
    throw new HttpError(400, 'the MCP-Protocol-Version is not supported')

  const primed = opens && scalarText(first.value.params?.protocolVersion) >= FIRST_PRIMED_REVISION
  const session = opens
    ? clients.openSession(principal, { resumable: true, primed })
    : clients.session(request.headers['mcp-session-id'], principal)
  if (opens && clients.keeper) await clients.keeper.opened(session, first)
  if (opens) response.setHeader('mcp-session-id', session.id)
  const requests = messages.filter(isRequest).map(idOf)
  if (requests.length > 0) session.streams.checkKeepingUp()
  const onMissedAnswer = (text: string) => keepResult(session, messages, text)
  // A client whose `initialize` breaks simply begins again. Adding members after a spread would be many times slower.
  const options = opens ? { requests } : Object.assign({ requests, onMissedAnswer }, session.streamOptions)
  const stream = requests.length > 0 ? session.streams.add(response, options) : undefined
  if (!stream) response.writeHead(202).end()
  else if (batch) stream.keepAlive()
  for (const message of messages) receive(session.mcp, message, stream ?? NO_REPLY, context)
  clients.keeper?.received(session, messages)
}

/** What the gateway answers, by method and path. `/sse` and `/messages` are the transport of revision 2024-11-05. */
export const ROUTES: Record<string, (context: HttpContext) => unknown> = {
  'POST /mcp': post,

  'GET /mcp'({ request, response, principal, clients }) {
    const id = request.headers['mcp-session-id']
    if (id === undefined)
      throw new HttpError(405, 'begin with a POST; an SSE client connects to /sse', { headers: { allow: 'POST' } })
    const session = clients.session(id, principal)
    const eventId = request.headers['last-event-id']
    if (eventId) clients.resume(session, String(eventId), response)
    else clients.listen(session, response)
  },

  async 'DELETE /mcp'({ request, response, principal, clients }) {
    const session = clients.session(request.headers['mcp-session-id'], principal)
    await clients.keeper?.ended(session)
    clients.end(session)
    response.writeHead(200).end()
  },

  'GET /sse'({ response, path, principal, clients }) {
    const session = clients.openSession(principal)
    response.on('close', () => clients.end(session))
    clients
      .listen(session, response)
      .write(`event: endpoint\ndata: ${path.replace(/sse\/?$/, 'messages')}?session=${session.id}\n\n`)
  },

  async 'POST /messages'(context) {
    const { request, response, query, principal, clients } = context
    const session = clients.session(new URLSearchParams(query).get('session'), principal)
    const { messages } = parseMessages(await readText(request, clients.bodies))
    if (messages.some(isNewWork)) clients.checkAccepting()
    if (messages.some(isRequest)) session.streams.checkKeepingUp()
    clients.keeper?.announce(session, messages)
    response.writeHead(202).end()
    for (const message of messages) receive(session.mcp, message, session.listener ?? NO_REPLY, context)
  },
}
