// Both ends of revision 2026-07-28, for what the SDKs cannot be made to send.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { requestHeaders } from '@mcpmoor/protocol'
import { closeAfterTest } from '@mcpmoor/testkit'

export const CAPABILITIES = 'io.modelcontextprotocol/clientCapabilities'
export const envelope = (capabilities = {}) => ({
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  [CAPABILITIES]: capabilities,
})

export const send = ({ url, token }, method, params = {}, headers = {}) =>
  fetch(url, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...requestHeaders(method, params),
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { _meta: envelope(), ...params } }),
  })

export async function post(...request) {
  const response = await send(...request)
  return { status: response.status, body: await response.json() }
}

/** `answer(message, notify)` gives a result, `{ error }`, or nothing for an unknown method. */
export async function scriptedModernServer(capabilities, answer) {
  const server = createServer(async (request, response) => {
    const message = await json(request)
    const { id } = message
    const write = (body) => response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', ...body })}\n\n`)
    const notify = (method, params) =>
      write({ method, params: { ...params, _meta: { 'io.modelcontextprotocol/subscriptionId': id } } })
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const result =
      message.method === 'server/discover'
        ? { supportedVersions: ['2026-07-28'], capabilities }
        : await answer(message, notify)
    const error = result ? result.error : { code: -32601, message: 'Method not found' }
    write(error ? { id, error } : { id, result })
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  closeAfterTest({ close: () => server.close().closeAllConnections() })
  return { entry: { type: 'http', url: `http://127.0.0.1:${server.address().port}/mcp` } }
}
