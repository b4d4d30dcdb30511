import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { sendJson, startProtectedServer } from './protected-server.js'

/**
 * A provider that says yes to everything until a test gives it a quirk, and an MCP server that it protects.
 * `on.authorize(params)` may return the redirect's parameters. `on.token`, `on.register` and `on.revoke` get
 * `(params, res)` and may answer, or return `[status, json]`. `seen` lists the parameters of each request.
 */
export async function startScriptedProvider({ metadata, on = {}, type } = {}) {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const issuer = `http://127.0.0.1:${server.address().port}`
  const valid = new Map()
  const seen = { authorize: [], token: [], register: [], revoke: [] }

  function issue(params) {
    const { length } = seen.token
    const scope = params.scope ?? seen.authorize.at(-1)?.scope
    valid.set(`access-${length}`, { account: 'alice', scopes: scope?.split(' ') ?? [] })
    return {
      access_token: `access-${length}`,
      refresh_token: `refresh-${length}`,
      token_type: 'Bearer',
      expires_in: 3600,
    }
  }
  const answers = {
    token: (params) => [200, issue(params)],
    register: (params) => [201, { ...params, client_id: `client-${seen.register.length}` }],
    revoke: () => [200, {}],
  }

  server.on('request', async (req, res) => {
    const { pathname, searchParams } = new URL(req.url, issuer)
    const step = pathname.slice(1)
    if (pathname === kit.metadataPath) return sendJson(res, 200, kit.metadata)
    if (!Object.hasOwn(seen, step)) return res.writeHead(404).end()
    const body = await text(req)
    const params =
      step === 'register' ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body || searchParams))
    if (req.headers.authorization) params.authorization = req.headers.authorization
    seen[step].push(params)
    const answer = await on[step]?.(params, res)
    if (res.headersSent || req.socket.destroyed) return
    if (step !== 'authorize') return sendJson(res, ...(answer ?? answers[step](params)))
    const query = new URLSearchParams({ state: params.state, ...(answer ?? { code: 'the-code-41' }) })
    res.writeHead(302, { location: `${params.redirect_uri}?${query}` }).end()
  })

  const mcp = await startProtectedServer({ issuer, verify: (token) => valid.get(token), type })
  const kit = {
    ...{ issuer, mcp, url: mcp.url, on, seen, issue },
    metadataPath: '/.well-known/oauth-authorization-server',
    metadata: {
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      registration_endpoint: `${issuer}/register`,
      revocation_endpoint: `${issuer}/revoke`,
      code_challenge_methods_supported: ['S256'],
      ...metadata,
    },
    expireAccessTokens: () => valid.clear(),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await Promise.all([closed, mcp.close()])
    },
  }
  return kit
}
