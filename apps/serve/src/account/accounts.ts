import type { IncomingMessage, ServerResponse } from 'node:http'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Principal, UserOptions } from '@mcpmoor/host'
import { dateOf, isLoopback } from '@mcpmoor/protocol/internal'
import { scalarText } from '@mcpmoor/raw-json'
import type { Gateway, GatewayOptions } from '../gateway.ts'
import type { AuthOptions } from '../http/auth.ts'
import type { JwtOptions } from '../http/jwt.ts'
import { accountAddresses, type Addresses } from '../http/protected-resource.ts'
import { KEY_PREFIX, linkTo } from './links.ts'
import type { AccountContext, LoginOptions } from './options.ts'
import type { AccountPage } from './routes.ts'

export interface Accounts {
  pageUrl: string
  /** What the host needs to send users to the page, and to exchange their tokens. */
  users: UserOptions
  /** Answers a request, if it is for the page. `path` has no prefix. */
  handle(request: IncomingMessage, response: ServerResponse, path: string, query: string): Promise<void> | undefined
  /** Whom a bearer token stands for, if it is a personal key. */
  verifyKey(this: void, token: string): Promise<Principal | undefined> | undefined
}

/** The account page and the personal keys of a gateway. Their code is loaded on first use. */
export function openAccounts(
  options: GatewayOptions & { login?: LoginOptions; jwt?: JwtOptions },
  addresses: Addresses,
  { verifyJwt }: AuthOptions,
  get: typeof fetch | undefined,
  gateway: () => Gateway,
): Accounts | undefined {
  const { login, jwt } = options
  if (!login) return undefined
  if (!jwt || !verifyJwt || !get) throw new McpmoorError('usage', 'the account page needs `jwt`')
  const context: AccountContext = {
    ...accountAddresses(addresses, jwt),
    login,
    issuer: jwt.issuer,
    requiredScopes: jwt.scopes ?? [],
    store: options.stores?.credentials,
    observers: options.observers ?? [],
    fetch: get,
    verifyJwt,
    plan: () => gateway().host.plan,
    now: () => dateOf(gateway().host.clock),
    changed: (principal, server) => gateway().knownTenant(principal.id)?.signIns.follow(server),
    warn: (message) => options.warn?.(message),
  }
  const { pageUrl, issuer } = context
  const { protocol, hostname } = new URL(pageUrl)
  if (protocol !== 'https:' && !isLoopback(hostname)) {
    throw new McpmoorError('usage', `the account page would be at ${pageUrl}, which is neither https nor loopback`, {
      hint: 'give the https address of your proxy as the public URL',
    })
  }
  let loading: Promise<AccountPage> | undefined
  const page = () => (loading ??= import('./routes.ts').then(({ AccountPage }) => new AccountPage(context)))
  return {
    pageUrl,
    users: {
      connectUrl: (user, server) => linkTo(pageUrl, user, server),
      async subjectToken(principal) {
        const isOurs = scalarText(principal.claims.iss) === issuer
        const token = isOurs && (principal.token?.() ?? (await (await page()).keys.accessToken(principal)))
        return token ? { token, issuer, client: { id: login.clientId, secret: login.clientSecret } } : undefined
      },
    },
    handle(request, response, path, query) {
      const route = /\/account(\/callback(?:\/[^/]+)?)?\/?$/.exec(path)
      return route ? page().then((loaded) => loaded.answer(request, response, route[1] ?? '', query)) : undefined
    },
    verifyKey: (token) => (token.startsWith(KEY_PREFIX) ? page().then(({ keys }) => keys.verify(token)) : undefined),
  }
}
