import type { CredentialStore, Observer, Plan, Principal } from '@mcpmoor/host'
import type { VerifiedJwt } from '../http/auth.ts'

/** The gateway's own client at the issuer of its JWTs, through which users sign in to their account page. */
export interface LoginOptions {
  clientId: string
  clientSecret?: string
  /** What to ask for beside `openid` and the gateway's own scopes. By default, those of the usual ones that the provider has. */
  scopes?: string[]
  /** How long personal keys work after the provider last confirmed their user. By default, 7 days. */
  keyMaxAgeMs?: number
}

/** What the account page needs of its gateway. */
export interface AccountContext {
  login: LoginOptions
  issuer: string
  /** The scopes that every user must have. */
  requiredScopes: string[]
  /** The address of the page, with no final slash. */
  pageUrl: string
  /** The address of the gateway, as its clients ask for tokens for it. */
  resource: string
  /** What the `aud` of its tokens holds. */
  audience: string
  store: CredentialStore | undefined
  observers: Observer[]
  plan(): Plan
  /** Milliseconds since 1970. */
  now(): number
  fetch: typeof fetch
  verifyJwt(token: string): Promise<VerifiedJwt | undefined>
  /** Is told when a user has changed the credentials of a server. */
  changed(principal: Principal, server: string): void
  warn(this: void, message: string): void
}
