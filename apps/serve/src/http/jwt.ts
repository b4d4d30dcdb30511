import { createHash } from 'node:crypto'
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import type { Principal } from '@mcpmoor/host'
import { discoverJwksUrl } from '@mcpmoor/oauth'
import { isLoopback } from '@mcpmoor/protocol/internal'
import { scalarText } from '@mcpmoor/raw-json'
import { createRemoteJWKSet, customFetch, errors, jwtVerify, type JWTVerifyGetKey } from 'jose'
import { HttpError } from './http-error.ts'

const CLOCK_SKEW_SECONDS = 5

export interface JwtOptions {
  issuer: string
  /** What `aud` must hold. By default, the gateway's own URL. */
  audience?: string
  /** Where the issuer's keys are. By default, its metadata says. */
  jwksUrl?: string
}

function trusted(url: string, what: string): URL {
  const parsed = URL.canParse(url) ? new URL(url) : undefined
  if (parsed?.protocol === 'https:' || (parsed?.protocol === 'http:' && isLoopback(parsed.hostname))) return parsed
  throw new McpmoorError('usage', `${what} must be an https URL, or one on loopback`)
}

/** Gives a function that says whom a JWT stands for, or `undefined` when it is not good here. */
export function jwtVerifier(
  { issuer, jwksUrl }: JwtOptions,
  audience: string,
  get: typeof fetch,
  warn: (message: string) => void,
) {
  trusted(issuer, 'the issuer')
  if (jwksUrl) trusted(jwksUrl, "the URL of the issuer's keys")
  let keys: Promise<JWTVerifyGetKey> | undefined
  let told: string | undefined

  const getKey: JWTVerifyGetKey = async (header, token) => {
    keys ??= Promise.resolve(jwksUrl ?? discoverJwksUrl(issuer, { fetch: get })).then((url) =>
      createRemoteJWKSet(trusted(url, "the URL of the issuer's keys"), { [customFetch]: get }),
    )
    keys.catch(() => (keys = undefined))
    return (await keys)(header, token)
  }

  return async (token: string): Promise<Principal | undefined> => {
    try {
      const { payload } = await jwtVerify(token, getKey, {
        issuer,
        audience,
        requiredClaims: ['exp'],
        clockTolerance: CLOCK_SKEW_SECONDS,
      })
      // Tokens that name nobody may be anybody's, so each stands for a user of its own.
      const id =
        scalarText(payload.sub ?? payload.client_id ?? payload.azp) || createHash('sha256').update(token).digest('hex')
      return { id, claims: payload }
    } catch (error) {
      const ourTrouble =
        !(error instanceof errors.JOSEError) || error instanceof errors.JWKSTimeout || error.code === 'ERR_JOSE_GENERIC'
      if (!ourTrouble) return undefined
      const message = `the keys of ${issuer} could not be fetched: ${messageOf(error)}`
      if (message !== told) warn((told = message))
      throw new HttpError(503, "the issuer's keys could not be fetched")
    }
  }
}
