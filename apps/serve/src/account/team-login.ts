// Signing in to the page, at the team's OpenID provider.
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { userKey } from '@mcpmoor/host'
import { scalarText } from '@mcpmoor/raw-json'
import * as oidc from 'openid-client'
import { HttpError } from '../http/http-error.ts'
import { hasScope } from '../http/jwt.ts'
import type { Identity } from './account-store.ts'
import type { AccountContext } from './options.ts'

const TIMEOUT_SECONDS = 10
const USUAL_SCOPES = ['profile', 'email', 'groups', 'offline_access']
/** These describe one token, and not its user. */
const TOKEN_CLAIMS = /^(aud|azp|client_id|exp|iat|nbf|jti|nonce|sid|cnf|(at|c|s)_hash)$/

/** One visit to the provider. */
export interface Visit {
  state: string
  nonce: string
  verifier: string
  /** Whether it asks for a refresh token that outlasts the user's session at the provider. */
  isOffline: boolean
  /** Set once the provider has refused the gateway's address as a resource, or one of the usual scopes. */
  plain?: ('invalid_target' | 'invalid_scope')[]
}

type Tokens = oidc.TokenEndpointResponse & oidc.TokenEndpointResponseHelpers

/** The OAuth error code with which the provider said no. */
const refusalIn = (error: unknown) =>
  error instanceof oidc.AuthorizationResponseError || (error instanceof oidc.ResponseBodyError && error.status < 500)
    ? error
    : undefined

export class TeamLogin {
  readonly #context: AccountContext
  #configuration: Promise<oidc.Configuration> | undefined

  constructor(context: AccountContext) {
    this.#context = context
  }

  /** With `again`, the provider asks who is there even if it remembers somebody. */
  async begin({ again = false, plain = [] as Visit['plain'] }): Promise<{ url: string; visit: Visit }> {
    const { login, requiredScopes, pageUrl } = this.#context
    const configuration = await this.#configured()
    const offered = plain?.includes('invalid_scope') ? [] : configuration.serverMetadata().scopes_supported
    const more = login.scopes ?? USUAL_SCOPES.filter((scope) => offered?.includes(scope))
    const visit = {
      state: oidc.randomState(),
      nonce: oidc.randomNonce(),
      verifier: oidc.randomPKCECodeVerifier(),
      isOffline: more.includes('offline_access'),
      plain,
    }
    const url = oidc.buildAuthorizationUrl(configuration, {
      redirect_uri: `${pageUrl}/callback`,
      scope: [...new Set(['openid', ...requiredScopes, ...more])].join(' '),
      state: visit.state,
      nonce: visit.nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(visit.verifier),
      code_challenge_method: 'S256',
      ...this.#resource(visit),
      ...(again && { prompt: 'login' }),
    })
    return { url: url.href, visit }
  }

  /** What to leave out of another visit, if this one failed for something that the page can do without. */
  plainer({ plain = [] }: Visit, query: URLSearchParams): Visit['plain'] {
    const error = query.get('error')
    const isOptional = error === 'invalid_target' || (error === 'invalid_scope' && !this.#context.login.scopes)
    return isOptional && !plain.includes(error) ? [...plain, error] : undefined
  }

  async finish(visit: Visit, query: string): Promise<Identity> {
    const configuration = await this.#configured()
    const checks = { expectedState: visit.state, expectedNonce: visit.nonce, pkceCodeVerifier: visit.verifier }
    const redirect = new URL(`${this.#context.pageUrl}/callback?${query}`)
    const tokens = await oidc
      .authorizationCodeGrant(configuration, redirect, checks, this.#resource(visit))
      .catch((error: unknown) => {
        const refusal = refusalIn(error)
        if (!refusal) throw this.#outage(error)
        const words = [refusal.error, refusal.error_description].filter(Boolean).join(': ').slice(0, 400)
        throw new McpmoorError('denied', `Your team's provider refused the sign-in: ${words}`)
      })
    // Any other refresh token ends with the user's session at the provider, which says nothing about the user.
    const identity = (await this.#identityIn(tokens)) as Identity
    return { ...identity, refreshToken: visit.isOffline ? tokens.refresh_token : undefined }
  }

  /** What the provider says of a user now. `identity` is absent if it said nothing of use, and the whole if it refused. */
  async renew(known: Identity, token: string): Promise<{ identity?: Identity; refreshToken: string } | undefined> {
    let tokens: Tokens
    try {
      const resource = known.accessToken ? this.#resource({}) : {}
      tokens = await oidc.refreshTokenGrant(await this.#configured(), token, resource)
    } catch (error) {
      if (refusalIn(error)?.error === 'invalid_grant') return undefined
      this.#outage(error)
      return { refreshToken: token }
    }
    // From here on, the old refresh token may be spent.
    const refreshToken = tokens.refresh_token ?? token
    try {
      const identity = await this.#identityIn(tokens)
      return !identity || userKey(identity) === userKey(known) ? { identity, refreshToken } : undefined
    } catch (error) {
      return error instanceof McpmoorError && error.code === 'denied' ? undefined : { refreshToken }
    }
  }

  /** The user as the gateway would see them in this access token. Where it is none of the gateway's, the ID token counts. */
  async #identityIn(tokens: Tokens): Promise<Identity | undefined> {
    const { requiredScopes } = this.#context
    const [verified, signedIn] = [await this.#context.verifyJwt(tokens.access_token), tokens.claims()]
    const { scope = requiredScopes.join(' ') } = tokens
    const missing = verified?.missingScopes ?? requiredScopes.filter((wanted) => !hasScope({ scp: scope }, wanted))
    if (missing.length > 0)
      throw new McpmoorError('denied', `You may not use this gateway: you lack the scope ${missing.join(' ')}`)
    const user = verified?.principal ?? (signedIn && (await this.#userIn(signedIn, tokens)))
    if (!user) return undefined

    const claims = Object.fromEntries(Object.entries(user.claims).filter(([name]) => !TOKEN_CLAIMS.test(name)))
    const told: Record<string, unknown> = { ...claims, ...signedIn }
    const groupClaims = this.#context.plan().groups?.map(({ claim }) => claim) ?? []
    return {
      id: user.id,
      claims,
      name: scalarText(told.email ?? told.preferred_username ?? told.name) || user.id,
      isComplete:
        Boolean(verified) || groupClaims.every((claim) => claim in claims || claim.replace(/\..*/, '') in claims),
      accessToken: verified && { token: tokens.access_token, expiresAt: Number(user.claims.exp) * 1000 },
    }
  }

  async #userIn(idToken: oidc.IDToken, tokens: Tokens) {
    // Some providers tell the groups only here.
    const more = await oidc.fetchUserInfo(await this.#configured(), tokens.access_token, idToken.sub).catch(() => ({}))
    return { id: idToken.sub, claims: { ...more, ...idToken } }
  }

  #resource({ plain = [] }: Pick<Visit, 'plain'>): Record<string, string> {
    return plain.includes('invalid_target') ? {} : { resource: this.#context.resource }
  }

  #outage(error: unknown): HttpError {
    if (error instanceof HttpError) return error
    const cause = error instanceof Error && error.cause instanceof Error ? `: ${error.cause.message}` : ''
    const isClient = error instanceof oidc.WWWAuthenticateChallengeError
    const why = isClient ? 'it refused the login client or its secret' : messageOf(error) + cause
    this.#context.warn(`signing in at ${this.#context.issuer} failed: ${why}`)
    return new HttpError(503, "your team's provider gave no usable answer; the gateway's log says more")
  }

  #configured(): Promise<oidc.Configuration> {
    return (this.#configuration ??= this.#discover().catch((error: unknown) => {
      this.#configuration = undefined
      throw this.#outage(error)
    }))
  }

  async #discover(): Promise<oidc.Configuration> {
    const { issuer, login, fetch } = this.#context
    const { clientId, clientSecret: secret } = login
    // Basic is the default of OpenID Connect.
    const authenticate: oidc.ClientAuth = (server, ...rest) => {
      const takesBasic = server.token_endpoint_auth_methods_supported?.includes('client_secret_basic') ?? true
      const method = secret ? (takesBasic ? oidc.ClientSecretBasic : oidc.ClientSecretPost)(secret) : oidc.None()
      return method(server, ...rest)
    }
    return oidc.discovery(new URL(issuer), clientId, undefined, authenticate, {
      [oidc.customFetch]: (url, init) => fetch(url, init),
      timeout: TIMEOUT_SECONDS,
      // The gateway takes an http issuer only on loopback.
      execute: issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : [],
    })
  }
}
