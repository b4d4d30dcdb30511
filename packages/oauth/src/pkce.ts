import type { Account } from './account.ts'
import { failure } from './failure.ts'
import type { Provider } from './provider-metadata.ts'

/** Microsoft Entra and Amazon Cognito document S256, and leave it out of their metadata. */
const S256_HOSTS = [
  /^login\.(microsoftonline\.(com|us)|microsoft\.com|windows\.net|partner\.microsoftonline\.cn|chinacloudapi\.cn)$/,
  /^sts\.windows\.net$/,
  /^[a-z\d-]+\.(ciamlogin|b2clogin)\.com$/,
  // The region is spelt out, since anybody can name an S3 bucket `cognito-idp`.
  /^(issuer-)?cognito-idp(-fips)?\.[a-z]{2}(-[a-z]+)+-\d\.amazonaws\.com(\.cn)?$/,
  /^[a-z\d-]+\.auth(-fips)?\.[a-z]{2}(-[a-z]+)+-\d\.amazoncognito\.com$/,
]

const isKnown = (url: string | undefined) =>
  url !== undefined && S256_HOSTS.some((pattern) => pattern.test(new URL(url).host))

/**
 * Refuses a provider that may ignore PKCE, where a stolen code would be as good as a token. The issuer's name counts
 * for nothing here, since metadata can claim any.
 */
export function checkPkce(account: Account, provider: Provider): void {
  const { challengeMethods = [], metadataUrl, authorizationEndpoint, tokenEndpoint } = provider
  if (challengeMethods.includes('S256')) return
  if (challengeMethods.length > 0) {
    throw failure(account, `The provider of "${account.name}" does not support PKCE with S256`)
  }
  if (account.settings?.assumePkce) return
  if (isKnown(metadataUrl) || (isKnown(authorizationEndpoint) && isKnown(tokenEndpoint))) return
  throw failure(
    account,
    `The provider of "${account.name}" does not say that it supports PKCE`,
    'if its documentation says that it supports S256, set "oauth.assumePkce" to true in the entry',
  )
}
