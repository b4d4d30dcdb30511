import { createPrivateKey, type JsonWebKey, type KeyObject, randomUUID } from 'node:crypto'
import { SignJWT } from 'jose'
import { type Account, timeOf } from './account.ts'
import { failure } from './failure.ts'
import type { TokenEndpoint } from './record.ts'

const LIFETIME_SECONDS = 300
/** By curve or kind of key, the most widely taken first. */
const ALGORITHMS: Record<string, string[]> = {
  rsa: ['RS256', 'PS256', 'RS384', 'PS384', 'RS512', 'PS512'],
  prime256v1: ['ES256'],
  secp384r1: ['ES384'],
  secp521r1: ['ES512'],
  ed25519: ['EdDSA', 'Ed25519'],
}

/** The JWT of `private_key_jwt` (RFC 7523). Its only audience is the issuer, so no other provider can replay it. */
export async function clientAssertion(
  account: Account,
  { issuer, client, signingAlgorithms }: TokenEndpoint,
): Promise<string> {
  const text = ((await account.privateKey?.()) ?? '').trim()
  const now = Math.floor(timeOf(account) / 1000)
  try {
    const jwk = text.startsWith('{') ? (JSON.parse(text) as JsonWebKey & { kid?: string; alg?: string }) : undefined
    const key: KeyObject = createPrivateKey(jwk ? { key: jwk, format: 'jwk' } : text)
    const fitting = ALGORITHMS[key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType ?? ''] ?? []
    const alg = jwk?.alg ?? fitting.find((one) => signingAlgorithms?.includes(one)) ?? fitting[0] ?? ''
    const claims = { iss: client.id, sub: client.id, aud: issuer, jti: randomUUID() }
    return await new SignJWT({ ...claims, iat: now, exp: now + LIFETIME_SECONDS })
      .setProtectedHeader({ alg, kid: jwk?.kid })
      .sign(key)
  } catch {
    // A parser's own message may quote the key.
    throw failure(
      account,
      `The private key of "${account.name}" cannot be used`,
      'give an RSA (2048 bits or more), EC or Ed25519 private key, as PEM with no passphrase or as a JWK',
      'invalid-config',
    )
  }
}
