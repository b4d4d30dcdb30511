// @ts-check
// The least that a remote MCP server with sessions can be. Each session holds a stream open, as most servers' do.
import { randomUUID } from 'node:crypto'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { answer } from '../answer.js'

const TOOLS = ['echo', 'big', ...Array.from({ length: 18 }, (_, at) => `tool_${at}`)].map((name) => ({
  name,
  description: `Says the text again, as the tool ${name} of a server with twenty tools does.`,
  inputSchema: { type: 'object', properties: { text: { type: 'string', description: 'What to say.' } } },
}))

/** @param {{ arguments: { text: string } }} params */
const echo = (params) => params.arguments.text

const server = createServer((request, response) => {
  if (request.method === 'GET') return response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders()
  if (request.method !== 'POST') return void response.end()
  void json(request).then((message) => {
    const reply = answer(/** @type {never} */ (message), TOOLS, echo)
    const session = request.headers['mcp-session-id'] ?? randomUUID()
    response.writeHead(reply ? 200 : 202, { 'content-type': 'application/json', 'mcp-session-id': session }).end(reply)
  })
}).listen(0, '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
  console.log(`listening http://127.0.0.1:${port}/mcp`)
})
