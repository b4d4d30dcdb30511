export type ClientAuthMethod = 'none' | 'client_secret_basic' | 'client_secret_post' | 'private_key_jwt'

export interface OAuthClient {
  id: string
  source: 'configured' | 'document' | 'registered'
  method: ClientAuthMethod
  /** Of a client that registered itself. That of a configured one is the record's `clientSecret`. */
  secret?: string
}

/** All that a token request needs. It is fixed at sign-in, so a server cannot steer a refresh token elsewhere later. */
export interface TokenEndpoint {
  issuer: string
  tokenEndpoint: string
  revocationEndpoint?: string
  signingAlgorithms?: string[]
  resource?: string
  client: OAuthClient
}

export interface Tokens {
  accessToken: string
  refreshToken?: string
  scopes: string[]
  /** When the access token expires, and the slightly earlier time to renew it. Absent if the provider did not say. */
  lifetime?: { renewAt: number; expiresAt: number }
}

export interface SignIn extends TokenEndpoint, Tokens {
  /** Names one `login`, and outlasts its refreshes. It is no secret. */
  loginId?: string
  grant: 'authorization_code' | 'client_credentials'
}

export interface Registration {
  provider: string
  redirectUri: string
  scopes: string[]
  client: OAuthClient
  expiresAt?: number
}

/** What the server asked for when it refused a request, kept for the next login. It holds no secret. */
export interface ScopeChallenge {
  resourceMetadata?: string
  scopes?: string[]
  /** From `insufficient_scope`, with those that the refused token had: wanted on top of the others. */
  missingScopes?: string[]
}

/** Plain JSON data. Everything but `demand` is secret. */
export interface SignInRecord {
  session?: SignIn
  /** Present only while the last login that used it was finished. */
  registration?: Registration
  /** `provider` is the one that first accepted it; it goes to no other. */
  clientSecret?: { clientId: string; secret: string; provider?: string }
  /** The entry's client, with the provider that last accepted it. It outlasts the tokens. */
  configuredClient?: { id: string; provider: string }
  demand?: ScopeChallenge
}

/** Names a provider. The issuer alone is not enough: metadata that an entry points at may claim any. */
export const providerOf = ({ issuer, tokenEndpoint }: Pick<TokenEndpoint, 'issuer' | 'tokenEndpoint'>): string =>
  `${issuer} (tokens from ${new URL(tokenEndpoint).origin})`

/** Where sign-ins are kept. A key holds the server's URL, which may itself hold a secret. */
export interface SignInStorage {
  /** `{}` when nothing is stored. It is called for every request, and has to see what other processes wrote. */
  read(key: string): Promise<SignInRecord>
  write(key: string, record: SignInRecord): Promise<void>
  /** Makes sure that the next `write` has room, or rejects. A refresh token is not spent before it resolves. */
  reserve?(key: string): Promise<void>
  /**
   * Runs `task` while nobody else, in any process that shares the storage, runs one for this key and purpose.
   * A `change` is short and is waited for. A `login` lasts as long as a person takes, so a second may be refused.
   */
  exclusive<T>(key: string, purpose: 'change' | 'login', task: () => Promise<T>): Promise<T>
}

/** The case of scheme and host, a default port, a final slash and a fragment make no other endpoint. */
export function accountKey({ name, url }: { name: string; url: string }): string {
  if (!URL.canParse(url)) return JSON.stringify([name, url])
  const endpoint = new URL(url)
  endpoint.hash = ''
  endpoint.pathname = endpoint.pathname.replace(/\/$/, '')
  return JSON.stringify([name, endpoint.href])
}

/** Keeps sign-ins for as long as this process lives. */
export function memoryStorage(): SignInStorage {
  const records = new Map<string, SignInRecord>()
  const queues = new Map<string, Promise<unknown>>()
  return {
    read: (key) => Promise.resolve(records.get(key) ?? {}),
    write: (key, record) => Promise.resolve(void records.set(key, record)),
    exclusive(key, purpose, task) {
      const turn = (queues.get(purpose + key) ?? Promise.resolve()).then(task, task)
      queues.set(purpose + key, turn)
      return turn
    },
  }
}
