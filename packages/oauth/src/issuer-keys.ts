import type { Fetch } from './account.ts'
import { memoryStorage } from './record.ts'

/**
 * The `jwks_uri` in an issuer's metadata, for a server that checks that issuer's tokens. The metadata has to spell the
 * issuer exactly as given, since a token's `iss` is compared with it.
 *
 * @example const url = await discoverJwksUrl('https://login.example.com')
 */
export async function discoverJwksUrl(issuer: string, { fetch }: { fetch?: Fetch } = {}): Promise<string> {
  const { findJwksUrl } = await import('./provider-metadata.ts')
  return findJwksUrl({ name: issuer, url: issuer, storage: memoryStorage(), fetch })
}
