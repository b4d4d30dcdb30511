// @ts-check
// Stands in for a service at which each user has an account: an MCP server behind OAuth.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { toNodeHandler } from '@modelcontextprotocol/node'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { createRemoteJWKSet, jwtVerify } from 'jose'
import { z } from 'zod'

const METADATA_PATH = '/.well-known/oauth-protected-resource/mcp'

/** @param {string} text */
const say = (text) => ({ content: [{ type: /** @type {const} */ ('text'), text }] })

/** @param {string} account */
function accountHandler(account) {
  /** @type {string[]} */
  const notes = []
  const build = () => {
    const server = new McpServer({ name: 'notes', version: '1.0.0' })
    const inputSchema = z.object({ text: z.string() })
    server.registerTool('add', { description: 'Adds a note', inputSchema }, ({ text }) =>
      say(`Note ${notes.push(text)} is saved`),
    )
    server.registerTool('list', { description: 'Lists your notes' }, () =>
      say([`The notes of ${account}:`, ...notes].join('\n')),
    )
    server.registerTool('erase', { description: 'Erases all your notes' }, () =>
      say(`Erased ${notes.splice(0).length}`),
    )
    return server
  }
  return toNodeHandler(createMcpHandler(build))
}

/** @param {string} issuer */
export async function startNotesServer(issuer) {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const url = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}/mcp`
  const keys = createRemoteJWKSet(new URL('/jwks', issuer))
  /** @type {Map<string, ReturnType<typeof accountHandler>>} */
  const accounts = new Map()

  server.on('request', async (request, response) => {
    if (request.url === METADATA_PATH) {
      const metadata = { resource: url, authorization_servers: [issuer], scopes_supported: ['notes'] }
      return void response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(metadata))
    }
    const token = request.headers.authorization?.replace('Bearer ', '') ?? ''
    const account = (await jwtVerify(token, keys, { issuer, audience: url }).catch(() => {}))?.payload.sub
    const challenge = `Bearer resource_metadata="${new URL(METADATA_PATH, url)}"`
    if (!account) return void response.writeHead(401, { 'www-authenticate': challenge }).end()
    const handle = accounts.get(account) ?? accountHandler(account)
    accounts.set(account, handle)
    await handle(request, response)
  })
  return { url, close: () => server.close().closeAllConnections() }
}
