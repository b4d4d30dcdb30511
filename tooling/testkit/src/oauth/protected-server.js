import { startRemoteServer } from '../server/remote.js'

export const sendJson = (res, status, value, headers) =>
  res.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value))

/**
 * The test server behind a bearer check. `verify(token)` gives `{ account, scopes }` or nothing.
 * `whoami` answers with the account, and `write` needs the scope `notes:write`.
 * `metadata`, `challenge` and `guards(req)` can be changed afterwards.
 */
export async function startProtectedServer({ issuer, verify, ...options }) {
  const named = (name) => ({ name, inputSchema: { type: 'object' } })
  const server = await startRemoteServer({ ...options, tools: [named('whoami'), named('write')], intercept })
  const metadataPath = `/.well-known/oauth-protected-resource${new URL(server.url).pathname}`

  async function intercept(req, res) {
    if (req.url === server.metadataPath && server.metadata) return sendJson(res, 200, server.metadata)
    if (req.url.startsWith('/.well-known/')) return res.writeHead(404).end()
    if (!server.guards(req)) return
    const grant = await verify(/^Bearer (.+)$/.exec(req.headers.authorization ?? '')?.[1] ?? '')
    if (!grant) return sendJson(res, 401, { error: 'invalid_token' }, { 'www-authenticate': server.challenge })
    const tool = req.message?.method === 'tools/call' && req.message.params.name
    if (tool === 'write' && !grant.scopes.includes('notes:write')) {
      const challenge = 'Bearer error="insufficient_scope", scope="notes:write"'
      return sendJson(res, 403, { error: 'insufficient_scope' }, { 'www-authenticate': challenge })
    }
    if (tool === 'whoami' && options.type !== 'sse') {
      const result = { content: [{ type: 'text', text: grant.account }] }
      sendJson(res, 200, { jsonrpc: '2.0', id: req.message.id, result })
    }
  }

  return Object.assign(server, {
    metadataPath,
    metadata: { resource: server.url, authorization_servers: [issuer], scopes_supported: ['notes:read'] },
    challenge: `Bearer resource_metadata="${server.origin}${metadataPath}"`,
    guards: () => true,
  })
}
