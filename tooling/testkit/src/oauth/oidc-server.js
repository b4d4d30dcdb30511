import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { consentPage } from './oidc-consent.js'
import { adapterOver } from './oidc-storage.js'
import { startProtectedServer } from './protected-server.js'

const keyPair = () => generateKeyPairSync('ec', { namedCurve: 'P-256' })
const clientKey = keyPair()
const SCOPES = ['notes:read', 'notes:write']
const HOUR = 3600

/** The clients that are registered beforehand. */
export const CLIENTS = {
  app: { id: 'notes-app', secret: 'app-secret-5c1f0e' },
  machine: { id: 'notes-machine', secret: 'machine-secret-9d27b4' },
  keyed: { id: 'notes-keyed', privateKey: clientKey.privateKey.export({ type: 'pkcs8', format: 'pem' }) },
}
/** A client ID metadata document. The provider is handed it in memory; this address is never contacted. */
export const METADATA_URL = 'https://client.example/mcpmoor.json'

const NATIVE = {
  application_type: 'native',
  redirect_uris: ['http://localhost/callback', 'http://127.0.0.1/callback'],
  grant_types: ['authorization_code', 'refresh_token'],
}
const MACHINE = { grant_types: ['client_credentials'], response_types: [], redirect_uris: [] }
const DOCUMENT = { ...NATIVE, client_id: METADATA_URL, client_name: 'mcpmoor', token_endpoint_auth_method: 'none' }

function configuration(kit, rows, errors) {
  const { app, machine, keyed } = CLIENTS
  const keys = [clientKey.publicKey.export({ format: 'jwk' })]
  const lifetime = () => kit.tokenSeconds
  return {
    adapter: adapterOver(rows),
    jwks: { keys: [keyPair().privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['only-for-tests'] },
    clientDefaults: { id_token_signed_response_alg: 'ES256' },
    clients: [
      { ...NATIVE, client_id: app.id, client_secret: app.secret },
      { ...MACHINE, client_id: machine.id, client_secret: machine.secret },
      { ...MACHINE, client_id: keyed.id, token_endpoint_auth_method: 'private_key_jwt', jwks: { keys } },
    ],
    scopes: ['openid', 'offline_access', ...SCOPES],
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    // By itself it gives one only with `prompt=consent`. Using one twice revokes the whole grant.
    issueRefreshToken: (_, client) => client.grantTypeAllowed('refresh_token'),
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    ttl: {
      AccessToken: lifetime,
      ClientCredentials: lifetime,
      RefreshToken: HOUR,
      Grant: HOUR,
      Session: HOUR,
      Interaction: HOUR,
    },
    renderError: (ctx, out) => void (ctx.body = out),
    fetch: async (url) => (String(url) === METADATA_URL ? Response.json(DOCUMENT) : new Response('', { status: 404 })),
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      revocation: { enabled: true, allowedPolicy: (_, client, token) => token.clientId === client.clientId },
      clientCredentials: { enabled: true },
      clientIdMetadataDocument: { enabled: true, ack: 'draft-03' },
      resourceIndicators: {
        getResourceServerInfo(_, resource) {
          if (resource !== kit.mcp.url) throw new errors.InvalidTarget()
          return { scope: SCOPES.join(' '), audience: resource, accessTokenFormat: 'opaque' }
        },
      },
    },
  }
}

/** A real authorization server on loopback, with rotating refresh tokens, and an MCP server that it protects. */
export async function startOidcServer({ type = 'http', tokenSeconds = HOUR } = {}) {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const issuer = `http://127.0.0.1:${server.address().port}`
  const rows = new Map()
  const rowsOf = (...models) => [...rows.keys()].filter((key) => models.includes(key.split(':')[0]))
  const forget = (...models) => rowsOf(...models).forEach((key) => rows.delete(key))
  const kit = { issuer, tokenSeconds, denial: 'The person said no', intercept: undefined, grants: [], issued: [] }
  // On Node 20 it warns on loading, and yet needs nothing newer than 20.18 (`URL.parse`).
  const { Provider, errors } = await import('oidc-provider')
  const provider = new Provider(issuer, configuration(kit, rows, errors))

  provider.on('grant.success', ({ oidc, body }) => {
    kit.grants.push({ type: oidc.params.grant_type, client: oidc.client.clientId })
    kit.issued.push(...[body.access_token, body.refresh_token].filter(Boolean))
  })
  const handle = provider.callback()
  server.on('request', async (req, res) => {
    if ((await kit.intercept?.(req, res)) === true || res.headersSent) return
    if (!req.url.startsWith('/interaction/')) return handle(req, res)
    await consentPage(provider, req, res, kit.denial).catch((error) => res.writeHead(500).end(String(error)))
  })

  async function verify(value) {
    const token = (await provider.AccessToken.find(value)) ?? (await provider.ClientCredentials.find(value))
    if (!token || token.isExpired || token.aud !== mcp.url) return undefined
    return { account: token.accountId ?? token.clientId, scopes: [...token.scopes] }
  }
  const mcp = await startProtectedServer({ issuer, verify, type })

  return Object.assign(kit, {
    mcp,
    url: mcp.url,
    count: (model) => rowsOf(model).length,
    expireAccessTokens: () => forget('AccessToken', 'ClientCredentials'),
    revokeRefreshTokens: () => forget('RefreshToken'),
    deleteRegistrations: () => forget('Client'),
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await Promise.all([closed, mcp.close()])
    },
  })
}
