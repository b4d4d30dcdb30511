import type { Lookup } from './expand.ts'

/** mcpmoor's own secrets, which no child process inherits. */
export const OWN_SECRETS: readonly string[] = [
  'MCPMOOR_SERVE_TOKEN',
  'MCP_CLIENT_SECRET',
  'MCPMOOR_LOGIN_CLIENT_SECRET',
  'MCPMOOR_STORE_KEY',
  'MCPMOOR_STORE_PASSWORD',
]

// A token that people make for one service, such as GITHUB_TOKEN, is meant for that service's server and is not here.
const HOST_CREDENTIALS = [
  /^(ANTHROPIC|CLAUDE)_(\w+_)?(KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE|CREDENTIALS?|CUSTOM_HEADERS)$/,
  /^AWS_(BEARER_TOKEN_\w+|ACCESS_KEY_ID|SECRET_ACCESS_KEY|(SESSION|SECURITY|CONTAINER_AUTHORIZATION)_TOKEN)$/,
  /^(GOOGLE_APPLICATION_CREDENTIALS|GOOGLE_OAUTH_ACCESS_TOKEN|CLOUDSDK_AUTH_ACCESS_TOKEN)$/,
  /^AZURE_(CLIENT_SECRET|CLIENT_CERTIFICATE_PASSWORD|PASSWORD)$/,
  /^(NPM_CONFIG_)?(HTTPS?_|ALL_)?PROXY$/,
  /^(NPM_TOKEN|NPM_AUTH_TOKEN|NODE_AUTH_TOKEN|YARN_NPM_AUTH_(TOKEN|IDENT)|NPM_CONFIG_\w*_(AUTH|AUTHTOKEN|PASSWORD))$/,
  /^(CARGO_REGISTRY_TOKEN|TWINE_PASSWORD|PYPI_TOKEN|UV_PUBLISH_TOKEN|GEM_HOST_API_KEY)$/,
  /^(ACTIONS_(RUNTIME|ID_TOKEN_REQUEST)_TOKEN|CI_JOB_TOKEN|OTEL_EXPORTER_OTLP_(\w+_)?HEADERS)$/,
]
const PROVIDER_URL = /^ANTHROPIC_(\w+_)?BASE_URL$/
const CREDENTIAL_IN_URL = /^(\w+:\/\/)?[^/?#]*@|[?&][^=&]{0,40}(key|token|secret|sig|auth|password)[^=&]{0,40}=/i

/** Whether a variable is a credential of the host, its cloud provider, its proxy or its package registry. */
export function isHostCredential(name: string, value = ''): boolean {
  const upper = name.toUpperCase()
  if (PROVIDER_URL.test(upper)) return CREDENTIAL_IN_URL.test(value)
  return OWN_SECRETS.includes(upper) || HOST_CREDENTIALS.some((pattern) => pattern.test(upper))
}

/**
 * The lookup for text that goes to a remote server. The host's own credentials read as empty, set or not, so a default
 * is ignored too. `onWithheld` hears of each one that is set.
 */
export function towardRemote(lookup: Lookup, onWithheld?: (name: string) => void): Lookup {
  return (name) => {
    const value = lookup(name)
    if (!isHostCredential(name, value)) return value
    if (value !== undefined) onWithheld?.(name)
    return ''
  }
}

const CREDENTIAL_NAMES = [
  /TOKEN|SECRET|PASSW(OR)?D|KEY|AUTH|WEBHOOK|MNEMONIC|CONN(ECTION)?_?STR/,
  /(^|_)((PG|SSH|DB)?PASS|PASS(PHRASE|CODE)|PW|COOKIES?|PAT|DSN|CREDS|CREDENTIALS?|JWT|BEARER|SAS|SEED_PHRASE)\d*($|_)|_PWD($|_)/,
  /(?<!^|^OLD)PWD$|(?<!BY|COM|SUR|TRES)PASS$|(^|_)PIN$/,
  /^((ANTHROPIC_CUSTOM|OTEL_EXPORTER_OTLP(_\w+)?)_HEADERS|(IDENTITY|MSI)_HEADER|(BW|OP)_SESSION(_\w+)?)$/,
  // The way to a program or a file that signs in for whoever asks.
  /ASKPASS|^(GPG_AGENT_INFO|KRB5CCNAME|VSCODE_GIT_IPC_HANDLE|PGPASSFILE)$/,
]

/** Whether a variable's name suggests a credential. It errs toward yes. */
export function isCredentialLike(name: string): boolean {
  const upper = name.toUpperCase()
  return !/^GIT_CONFIG_KEY_\d+$/.test(upper) && CREDENTIAL_NAMES.some((pattern) => pattern.test(upper))
}
