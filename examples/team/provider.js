// @ts-check
// Stands in for your team's OpenID provider. It lets anybody in under any name, so it is for loopback only.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { exportJWK, generateKeyPair, SignJWT } from 'jose'
import Provider, { errors } from 'oidc-provider'

const DAY = 24 * 60 * 60
const ALGORITHM = 'RS256'
const FORM = `<!doctype html><meta name="viewport" content="width=device-width"><title>Sign in</title>
<h1>Example provider</h1><p>Use any name. One that begins with "admin" is in the group admins.</p>
<form method="post"><label>Name <input name="account" required autofocus></label> <button>Sign in</button></form>`

/** @param {string} account */
const groupsOf = (account) => (account.startsWith('admin') ? ['admins'] : [])

/**
 * One page for login and consent.
 * @param {Provider} provider
 * @param {import('node:http').IncomingMessage} request
 * @param {import('node:http').ServerResponse} response
 */
async function signIn(provider, request, response) {
  const { params, session } = await provider.interactionDetails(request, response)
  const known = String(params.prompt).includes('login') ? undefined : session?.accountId
  const accountId = new URLSearchParams(await text(request)).get('account') || known
  if (!accountId) return void response.writeHead(200, { 'content-type': 'text/html' }).end(FORM)
  const grant = new provider.Grant({ accountId, clientId: String(params.client_id) })
  const scope = String(params.scope ?? '')
  grant.addOIDCScope(scope)
  if (params.resource) grant.addResourceScope(String(params.resource), scope)
  await provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  })
}

/**
 * Issues JWTs for the gateway and for whatever is added to `resources`. Agents register themselves.
 * @param {string} gateway The gateway's public URL.
 */
export async function startProvider(gateway) {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const issuer = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`
  const { privateKey } = await generateKeyPair(ALGORITHM, { extractable: true })
  const client = { id: 'mcpmoor', secret: randomUUID() }
  /** The scope of each. */
  const resources = new Map([[gateway, 'mcp:use']])

  const provider = new Provider(issuer, {
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: [randomUUID()] },
    clients: [
      {
        client_id: client.id,
        client_secret: client.secret,
        redirect_uris: [new URL('account/callback', gateway).href],
        grant_types: ['authorization_code', 'refresh_token'],
      },
    ],
    scopes: ['openid', 'offline_access', 'mcp:use', 'notes'],
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    extraTokenClaims: (_, token) => ({ groups: 'accountId' in token ? groupsOf(token.accountId) : [] }),
    issueRefreshToken: (_, asking) => asking.grantTypeAllowed('refresh_token'),
    expiresWithSession: () => false,
    ttl: { AccessToken: 600, IdToken: 600, Interaction: 600, RefreshToken: DAY, Grant: DAY, Session: DAY },
    renderError: (context, error) => void (context.body = error),
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      revocation: { enabled: true, allowedPolicy: (_, asking, token) => token.clientId === asking.clientId },
      resourceIndicators: {
        getResourceServerInfo(_, audience) {
          const scope = resources.get(audience)
          if (!scope) throw new errors.InvalidTarget()
          return { scope, audience, accessTokenFormat: 'jwt' }
        },
      },
    },
  })
  const handle = provider.callback()
  server.on('request', (request, response) => {
    if (!request.url?.startsWith('/interaction/')) return void handle(request, response)
    signIn(provider, request, response).catch((error) => response.writeHead(400).end(String(error)))
  })

  return {
    issuer,
    client,
    resources,
    /** A token for the gateway, as an agent would get by signing in. @param {string} account */
    tokenFor: (account) =>
      new SignJWT({ iss: issuer, aud: gateway, sub: account, scope: 'mcp:use', groups: groupsOf(account) })
        .setProtectedHeader({ alg: ALGORITHM })
        .setExpirationTime('1d')
        .sign(privateKey),
    close: () => server.close().closeAllConnections(),
  }
}
