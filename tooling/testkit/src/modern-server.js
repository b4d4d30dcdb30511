// A server built on SDK 2, which speaks revision 2026-07-28. Run as a program, it serves stdio.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { toNodeHandler } from '@modelcontextprotocol/node'
import { createMcpHandler, fromJsonSchema, inputRequired, McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'

const say = (text) => ({ content: [{ type: 'text', text }] })
const input = (properties) => ({ inputSchema: fromJsonSchema({ type: 'object', properties }) })

function build(seen) {
  const server = new McpServer(
    { name: 'modern', version: '1.0.0' },
    { capabilities: { resources: { subscribe: true } } },
  )
  server.registerTool('echo', input({ text: { type: 'string' } }), ({ text }) => say(text))
  server.registerTool('regional', input({ region: { type: 'string', 'x-mcp-header': 'Region' } }), ({ region }) =>
    say(region),
  )
  server.registerTool('list', {}, () => ({ ...say('[1,2]'), structuredContent: [1, 2] }))
  server.registerTool('greet', {}, ({ mcpReq }) => {
    const name = mcpReq.inputResponses?.who?.content?.name
    const who = inputRequired.elicit({
      message: 'Who?',
      requestedSchema: { type: 'object', properties: { name: { type: 'string' } } },
    })
    return name ? say(`Hello ${name}`) : inputRequired({ inputRequests: { who } })
  })
  server.registerTool('hang', {}, async ({ mcpReq }) => {
    seen.started++
    await once(mcpReq.signal, 'abort')
    seen.cancelled++
    return say('')
  })
  server.registerResource('note', 'modern://note', {}, ({ href }) => ({ contents: [{ uri: href, text: 'a note' }] }))
  for (const name of seen.extraTools) server.registerTool(name, {}, () => say(name))
  return server
}

const blank = () => ({ started: 0, cancelled: 0, extraTools: [] })

/** With `only`, a server refuses the earlier revisions. */
export const modernStdioServer = ({ only = false } = {}) => ({
  command: process.execPath,
  args: [import.meta.filename, ...(only ? ['--only'] : [])],
})
const eras = (only) => (only ? { legacy: 'reject' } : undefined)

/** Serves HTTP on loopback. `notify` is the SDK's own: `toolsChanged()`, `resourceUpdated(uri)` and the like. */
export async function modernHttpServer({ only = false, intercept } = {}) {
  const seen = { ...blank(), headers: [] }
  const handler = createMcpHandler(() => build(seen), eras(only))
  const handle = toNodeHandler(handler)
  const server = createServer((request, response) => {
    seen.headers.push(request.headers)
    if (!intercept?.(request, response)) handle(request, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    seen,
    notify: handler.notify,
    entry: { type: 'http', url: `http://127.0.0.1:${server.address().port}/mcp` },
    close: () => server.close().closeAllConnections(),
  }
}

if (process.argv[1] === import.meta.filename) serveStdio(() => build(blank()), eras(process.argv.includes('--only')))
