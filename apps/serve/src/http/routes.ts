import type { IncomingMessage, ServerResponse } from 'node:http'
import { isSessionRevision, type Message, MODERN_REVISION } from '@mcpmoor/protocol'
import { type RawJson, scalarText } from '@mcpmoor/raw-json'
import { isModern } from '../eras.ts'
import type { Gateway } from '../gateway.ts'
import { Peer } from '../peer.ts'
import type { BodyQueue } from './body-queue.ts'
import { isRequest, readMessages } from './body.ts'
import { type Clients, NO_REPLY } from './clients.ts'
import { Refusal } from './refusal.ts'
import { checkMirroredHeaders, checkRequiredFields } from './stateless-checks.ts'

export interface Visit {
  request: IncomingMessage
  response: ServerResponse
  query: string
  principal: string
  gateway: Gateway
  clients: Clients
  bodies: BodyQueue
}

/** Clients of earlier revisions fail on an event that holds no message. */
const FIRST_PRIMED_REVISION = '2025-11-25'

const idText = (request: RawJson<Message>): string => request.get('id')?.text ?? 'null'

/** Revision 2026-07-28: each request stands alone, and hanging up cancels it. */
function postAlone({ request, response, principal, gateway, clients }: Visit, message: RawJson<Message>): void {
  if (!isRequest(message)) return void response.writeHead(202).end()
  checkRequiredFields(message)
  checkMirroredHeaders(request, message, gateway.view)
  const { account, streams } = clients.stateless(principal)
  streams.checkKeepingUp()
  const peer = new Peer(gateway, account, NO_REPLY)
  response.on('close', () => peer.close())
  peer.receive(message, streams.add(response, { requests: [idText(message)], modern: true }))
}

async function post(visit: Visit): Promise<void> {
  const { request, response, principal, clients, bodies } = visit
  const { messages, batch } = await readMessages(request, bodies)
  const [first] = messages as [RawJson<Message>]
  const revision = request.headers['mcp-protocol-version']
  const opens = first.value.method === 'initialize' && !batch
  if (!batch && !opens && (isModern(first.value) || revision === MODERN_REVISION)) return postAlone(visit, first)
  if (!opens && revision !== undefined && !isSessionRevision(revision))
    throw new Refusal(400, 'the MCP-Protocol-Version is not supported')

  const primed = opens && scalarText(first.value.params?.protocolVersion) >= FIRST_PRIMED_REVISION
  const session = opens
    ? clients.openSession(principal, { resumable: true, primed })
    : clients.session(request.headers['mcp-session-id'], principal)
  if (opens) response.setHeader('mcp-session-id', session.id)
  const requests = messages.filter(isRequest).map(idText)
  if (requests.length > 0) session.streams.checkKeepingUp()
  // A client whose `initialize` breaks simply begins again.
  const options = opens ? { requests } : { ...session.streamOptions, requests }
  const stream = requests.length > 0 ? session.streams.add(response, options) : undefined
  if (!stream) response.writeHead(202).end()
  else if (batch) stream.keepAlive()
  for (const message of messages) session.peer.receive(message, stream ?? NO_REPLY)
}

/** What the gateway answers, by method and path. `/sse` and `/messages` are the transport of revision 2024-11-05. */
export const ROUTES: Record<string, (visit: Visit) => unknown> = {
  'POST /mcp': post,

  'GET /mcp'({ request, response, principal, clients }) {
    const id = request.headers['mcp-session-id']
    if (id === undefined)
      throw new Refusal(405, 'begin with a POST; an SSE client connects to /sse', { headers: { allow: 'POST' } })
    const session = clients.session(id, principal)
    const eventId = request.headers['last-event-id']
    if (eventId) clients.resume(session, String(eventId), response)
    else clients.listen(session, response)
  },

  'DELETE /mcp'({ request, response, principal, clients }) {
    clients.end(clients.session(request.headers['mcp-session-id'], principal))
    response.writeHead(200).end()
  },

  'GET /sse'({ response, principal, clients }) {
    const session = clients.openSession(principal)
    response.on('close', () => clients.end(session))
    clients.listen(session, response).write(`event: endpoint\ndata: /messages?session=${session.id}\n\n`)
  },

  async 'POST /messages'({ request, response, query, principal, clients, bodies }) {
    const session = clients.session(new URLSearchParams(query).get('session'), principal)
    const { messages } = await readMessages(request, bodies)
    if (messages.some(isRequest)) session.streams.checkKeepingUp()
    response.writeHead(202).end()
    for (const message of messages) session.peer.receive(message, session.listener ?? NO_REPLY)
  },
}
