// @ts-check
// An MCP server with its own OAuth provider, which notes each call that runs and ends a sign-in whose token is used twice.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { setTimeout as delay } from 'node:timers/promises'

/** How long around a kill a refresh may have been on its way. */
const IN_FLIGHT_MS = 2000
const TOOL = { name: 'work', inputSchema: { type: 'object' } }

/** @typedef {{ account: string, revoked?: boolean }} Grant */
/** @typedef {{ grant: Grant, expiresAt: number, used?: boolean, spentAt?: number, next?: Tokens }} Tokens */
/** @typedef {[status: number, body?: object | string, headers?: Record<string, string>]} Answer */

/** @param {{ tokenSeconds: number }} options */
export async function serveWork({ tokenSeconds }) {
  const server = createServer({ keepAliveTimeout: 0 }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const issuer = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`
  /** By the id that is in both the access token and the refresh token. @type {Map<string, Tokens>} */
  const issued = new Map()
  const kit = {
    url: `${issuer}/mcp`,
    /** For each run of `work`, its token and the account that it ran as. @type {[string, string][]} */
    runs: [],
    refreshes: 0,
    /** The accounts whose refresh token was sent twice. @type {string[]} */
    revoked: [],
    /** When replicas were killed. @type {number[]} */
    kills: [],
    /** Refreshes whose answer died with its replica. No client can survive that, unless the provider lets it try again. */
    cutOff: 0,
    /** Awaited once, after a refresh token is spent and before the new one is given. @type {(() => unknown) | undefined} */
    duringRefresh: undefined,
  }

  /** @param {Grant} grant @param {Tokens} [before] @returns {Answer} */
  function issue(grant, before) {
    const [id, tokens] = [randomUUID(), { grant, expiresAt: Date.now() + tokenSeconds * 1000 }]
    issued.set(id, tokens)
    if (before) Object.assign(before, { next: tokens, spentAt: Date.now() })
    return [200, { token_type: 'Bearer', access_token: `a.${id}`, refresh_token: `r.${id}`, expires_in: tokenSeconds }]
  }

  /** @param {string} token @returns {Promise<Answer>} */
  async function refresh(token) {
    const tokens = issued.get(token.replace('r.', ''))
    if (!tokens || tokens.grant.revoked) return [400, { error: 'invalid_grant' }]
    const { spentAt, next, grant } = tokens
    tokens.used = true
    if (spentAt && (next?.used || !kit.kills.some((at) => Math.abs(at - spentAt) < IN_FLIGHT_MS))) {
      grant.revoked = true
      kit.revoked.push(grant.account)
      return [400, { error: 'invalid_grant' }]
    }
    if (spentAt) kit.cutOff++
    kit.refreshes++
    const [answer, fault] = [issue(grant, tokens), kit.duringRefresh]
    kit.duringRefresh = undefined
    await fault?.()
    return answer
  }

  /** @param {import('node:http').IncomingMessage} request @param {string} body @returns {Promise<Answer>} */
  async function mcp({ method: verb, headers }, body) {
    const tokens = issued.get(headers.authorization?.replace('Bearer a.', '') ?? '')
    if (!tokens || tokens.grant.revoked || tokens.expiresAt < Date.now())
      return [401, {}, { 'www-authenticate': 'Bearer error="invalid_token"' }]
    tokens.used = true
    if (verb !== 'POST') return [405]
    const { id, method, params } = JSON.parse(body)
    /** @param {object} result @returns {Answer} */
    const answer = (result) => [200, { jsonrpc: '2.0', id, result }]
    if (id === undefined) return [202]
    if (method === 'initialize')
      return answer({
        protocolVersion: '2025-11-25',
        capabilities: { tools: {} },
        serverInfo: { name: 'work', version: '1' },
      })
    if (method === 'tools/list') return answer({ tools: [TOOL] })
    if (method !== 'tools/call')
      return [200, { jsonrpc: '2.0', id, error: { code: -32601, message: 'Method not found' } }]
    const { token, ms } = params.arguments
    kit.runs.push([token, tokens.grant.account])
    if (ms) await delay(ms)
    return answer({ content: [{ type: 'text', text: `${token} as ${tokens.grant.account}` }] })
  }

  /** @param {import('node:http').IncomingMessage} request @returns {Promise<Answer>} */
  async function route(request) {
    const { pathname, searchParams: query } = new URL(request.url ?? '', issuer)
    const body = await text(request)
    if (pathname === '/mcp') return mcp(request, body)
    if (pathname.startsWith('/.well-known/oauth-protected-resource'))
      return [200, { resource: kit.url, authorization_servers: [issuer] }]
    if (pathname === '/.well-known/oauth-authorization-server') {
      const endpoints = ['authorization', 'token', 'registration'].map((name) => [
        `${name}_endpoint`,
        `${issuer}/${name}`,
      ])
      return [200, { issuer, ...Object.fromEntries(endpoints), code_challenge_methods_supported: ['S256'] }]
    }
    if (pathname === '/registration') return [201, { ...JSON.parse(body), client_id: randomUUID() }]
    const form = new URLSearchParams(body)
    if (pathname === '/authorization') {
      if (!form.has('account')) return [200, '<form method="post"><input name="account"></form>']
      const back = new URLSearchParams({ code: form.get('account') ?? '', state: query.get('state') ?? '' })
      return [302, {}, { location: `${query.get('redirect_uri')}?${back}` }]
    }
    if (pathname !== '/token') return [404]
    return form.has('code') ? issue({ account: form.get('code') ?? '' }) : refresh(form.get('refresh_token') ?? '')
  }

  server.on('request', (request, response) =>
    route(request).then(
      ([status, body, headers]) =>
        response
          .writeHead(status, { 'content-type': 'application/json', ...headers })
          .end(typeof body === 'object' ? JSON.stringify(body) : body),
      () => response.destroy(),
    ),
  )
  return kit
}
