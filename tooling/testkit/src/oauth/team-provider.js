import { createHash, generateKeyPairSync, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { browse } from './browse.js'
import { consentPage } from './oidc-consent.js'
import { adapterOver } from './oidc-storage.js'

const HOUR = 3600
const SCOPE = 'mcp:use'
const EXCHANGE = 'urn:ietf:params:oauth:grant-type:token-exchange'
const LOGIN = { clientId: 'gateway', clientSecret: 'gateway-secret-7e41c9' }
const AGENT = { client_id: 'agent', redirect_uri: 'http://127.0.0.1/callback' }

let signingKey

function configuration(kit, rows, errors) {
  signingKey ??= generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })
  const lifetimes = ['IdToken', 'RefreshToken', 'Grant', 'Session', 'Interaction'].map((model) => [model, HOUR])
  const agent = { application_type: 'native', token_endpoint_auth_method: 'none', redirect_uris: [AGENT.redirect_uri] }
  return {
    adapter: adapterOver(rows),
    jwks: { keys: [signingKey] },
    // Cookies ignore ports, and a server's provider runs on the same address.
    cookies: { keys: ['only-for-tests'], names: { session: 'team', interaction: 'team_visit', resume: 'team_resume' } },
    clients: [{ ...agent, client_id: AGENT.client_id }],
    scopes: ['openid', 'offline_access', SCOPE],
    claims: { openid: ['sub'], email: ['email'], groups: ['groups'] },
    findAccount(_, sub) {
      const claims = () => ({ sub, email: `${sub}@example.com`, groups: kit.groups[sub] })
      return kit.removed.has(sub) ? undefined : { accountId: sub, claims }
    },
    extraTokenClaims: (_, token) => ({ groups: kit.groups[token.accountId] }),
    issueRefreshToken: (_, client) => kit.refreshTokens && client.grantTypeAllowed('refresh_token'),
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    ttl: { ...Object.fromEntries(lifetimes), AccessToken: () => kit.tokenSeconds },
    renderError: (ctx, out) => void (ctx.body = out),
    features: {
      devInteractions: { enabled: false },
      resourceIndicators: {
        getResourceServerInfo(_, resource, client) {
          if (!kit.takesResource && client.clientId === LOGIN.clientId) throw new errors.InvalidTarget()
          return { scope: kit.grantedScope, audience: resource, accessTokenFormat: 'jwt' }
        },
      },
    },
  }
}

/** `oidc-provider` has no token exchange of its own. This one takes the JWTs that it has issued, for opaque tokens. */
function addTokenExchange(provider, kit, errors) {
  const subjects = new Map()
  provider.on('grant.success', ({ oidc, body }) => subjects.set(body.access_token, oidc.entities.Account?.accountId))
  const exchange = (ctx) => {
    const { subject_token: token, audience, resource, scope } = ctx.oidc.params
    const account = subjects.get(token)
    if (!account || kit.removed.has(account)) throw new errors.InvalidGrant('the subject token is not good')
    const issued = randomBytes(16).toString('hex')
    kit.exchanged.set(issued, { account, audience, resource, scopes: scope?.split(' ') ?? [] })
    const issued_token_type = 'urn:ietf:params:oauth:token-type:access_token'
    ctx.body = { access_token: issued, issued_token_type, token_type: 'Bearer', expires_in: HOUR }
  }
  provider.registerGrantType(EXCHANGE, exchange, [
    'subject_token',
    'subject_token_type',
    'audience',
    'resource',
    'scope',
  ])
}

/** A team's real OpenID provider on loopback. It issues JWTs for any resource, with the user's `groups`. */
export async function startTeamProvider(options) {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const issuer = `http://127.0.0.1:${server.address().port}`
  const rows = new Map()
  const usual = { groups: {}, refreshTokens: false, takesResource: true, tokenSeconds: HOUR, grantedScope: SCOPE }
  const kit = { ...usual, ...options, issuer, scope: SCOPE, login: LOGIN, removed: new Set(), exchanged: new Map() }
  const { Provider, errors } = await import('oidc-provider')
  const provider = new Provider(issuer, configuration(kit, rows, errors))
  addTokenExchange(provider, kit, errors)
  // It grants `offline_access` only with `prompt=consent`, where most providers need no such thing.
  const asksConsent = (url) => (kit.refreshTokens && /^\/auth\?(?!.*prompt=)/.test(url) ? `${url}&prompt=consent` : url)
  const handle = provider.callback()
  server.on('request', (req, res) => {
    req.url = asksConsent(req.url)
    if (!req.url.startsWith('/interaction/')) return void handle(req, res)
    consentPage(provider, req, res, 'The person said no').catch((error) => res.writeHead(500).end(String(error)))
  })

  return Object.assign(kit, {
    /** Registers the client of a gateway's account page. */
    addGateway(accountUrl) {
      rows.set(`Client:${LOGIN.clientId}`, {
        client_id: LOGIN.clientId,
        client_secret: LOGIN.clientSecret,
        redirect_uris: [`${accountUrl}/callback`],
        grant_types: ['authorization_code', 'refresh_token', EXCHANGE],
      })
    },
    /** Signs an agent in as `account`, and gives its access token for `resource`. */
    async tokenFor(account, resource) {
      const verifier = randomBytes(32).toString('base64url')
      const challenge = createHash('sha256').update(verifier).digest('base64url')
      const asked = { response_type: 'code', scope: SCOPE, code_challenge: challenge, code_challenge_method: 'S256' }
      const query = new URLSearchParams({ ...AGENT, ...asked, resource })
      const { url } = await browse(`${issuer}/auth?${query}`, { account, stopAtCallback: true })
      const code = new URL(url).searchParams.get('code')
      const body = new URLSearchParams({ ...AGENT, grant_type: 'authorization_code', code, code_verifier: verifier })
      return (await (await fetch(`${issuer}/token`, { method: 'POST', body })).json()).access_token
    },
    close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      return closed
    },
  })
}
