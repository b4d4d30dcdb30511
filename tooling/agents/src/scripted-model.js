// @ts-check
/** @import { AddressInfo } from 'node:net' */
/** @import { ModelApi, ModelRequest, ToolCall } from './model-apis.js' */
import { EventEmitter, once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

/** @typedef {{ request: ModelRequest, reply(call?: ToolCall): void }} Exchange */

/** @param {ModelRequest} request */
const offersTools = ({ tools = [], input = [] }) => tools.length > 0 || input.some((item) => item.tools)

/**
 * A model on loopback. Each request waits until its `reply` is called.
 * @param {ModelApi} api
 */
export async function startModel(api) {
  const exchanges = new EventEmitter()
  let count = 0
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => '')
    const [path = ''] = (incoming.url ?? '').split('?')
    // Claude Code has the API count a large result, before it decides whether to cut it.
    if (path.endsWith('/count_tokens')) {
      response.setHeader('content-type', 'application/json')
      return response.end(JSON.stringify({ input_tokens: Math.ceil(body.length / 4) }))
    }
    if (!body || !api.path.test(path)) return response.writeHead(404).end()

    /** @type {Exchange} */
    const exchange = {
      request: JSON.parse(body),
      reply: (call) =>
        response.writeHead(200, { 'content-type': 'text/event-stream' }).end(api.stream(call, `call_${++count}`)),
    }
    // A request with no tools is beside the conversation, such as one for its title.
    if (!offersTools(exchange.request) || !exchanges.emit('exchange', exchange)) exchange.reply()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}`,
    /** @type {(signal: AbortSignal) => Promise<Exchange>} */
    next: async (signal) => (await once(exchanges, 'exchange', { signal }))[0],
    close() {
      server.close()
      server.closeAllConnections()
    },
  }
}
