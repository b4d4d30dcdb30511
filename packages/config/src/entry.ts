interface CommonFields {
  timeout?: number
  alwaysLoad?: boolean
  disabled?: boolean
  includeTools?: string[]
  excludeTools?: string[]
  /** The folders that `roots/list` answers with, in place of those that would be chosen for it. */
  roots?: string[]
  /** All users of a gateway use one connection, and so share what the server holds. */
  shared?: boolean
}

export interface StdioEntry extends CommonFields {
  type: 'stdio'
  command: string
  args?: string[]
  env?: Record<string, string>
  cwd?: string
  envFile?: string
  inheritEnv?: boolean
}

export interface OAuthSettings {
  clientId?: string
  callbackPort?: number
  callbackHost?: string
  authServerMetadataUrl?: string
  scopes?: string
  resource?: string | false
  issuer?: string
  authorizeParams?: Record<string, string>
  /** Where this client's own metadata document is published; the URL is then its client ID. */
  clientMetadataUrl?: string
  /** `client_credentials` signs in with no person. */
  grant?: 'authorization_code' | 'client_credentials'
  /** A PEM or JWK file, for `private_key_jwt`. */
  privateKeyFile?: string
}

export interface RemoteEntry extends CommonFields {
  type: 'http' | 'sse' | 'ws'
  url: string
  headers?: Record<string, string>
  headersHelper?: string
  oauth?: OAuthSettings
}

/** A server as written: its references are not expanded. */
export type Entry = StdioEntry | RemoteEntry
