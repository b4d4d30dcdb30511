import { createHash } from 'node:crypto'
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { discoverJwksUrl } from '@mcpmoor/oauth'
import { isLoopback } from '@mcpmoor/protocol/internal'
import { scalarText } from '@mcpmoor/raw-json'
import {
  createRemoteJWKSet,
  customFetch,
  errors,
  type JWTPayload,
  jwtVerify,
  type JWTVerifyGetKey,
  type JWTVerifyOptions,
} from 'jose'
import { type VerifiedJwt, withToken } from './auth.ts'
import { HttpError } from './http-error.ts'

const CLOCK_SKEW_SECONDS = 5
/** A signature takes longer to check than a call takes to relay, so a good token is remembered for a while. */
const [REMEMBERED_MS, MAX_REMEMBERED] = [60_000, 10_000]

export interface JwtOptions {
  issuer: string
  /** What `aud` must hold. By default, the gateway's own URL. */
  audience?: string
  /** Where the issuer's keys are. By default, its metadata says. */
  jwksUrl?: string
  /** The scopes that a token must have, all of them. Clients are told to ask for these. */
  scopes?: string[]
}

function trusted(url: string, what: string): URL {
  const parsed = URL.canParse(url) ? new URL(url) : undefined
  if (parsed?.protocol === 'https:' || (parsed?.protocol === 'http:' && isLoopback(parsed.hostname))) return parsed
  throw new McpmoorError('usage', `${what} must be an https URL, or one on loopback`)
}

/** A token with no `kid` may match several of the issuer's keys, as while one replaces another. */
async function verify(token: string, getKey: JWTVerifyGetKey, options: JWTVerifyOptions) {
  try {
    return await jwtVerify(token, getKey, options)
  } catch (error) {
    if (!(error instanceof errors.JWKSMultipleMatchingKeys)) throw error
    for await (const key of error) {
      try {
        return await jwtVerify(token, key, options)
      } catch (second) {
        if (!(second instanceof errors.JWSSignatureVerificationFailed)) throw second
      }
    }
    throw error
  }
}

/** Entra and Okta call the claim `scp`. Entra is asked for `api://app/name`, and writes only `name` there. */
export function hasScope({ scope, scp }: JWTPayload, wanted: string): boolean {
  const granted = [scope, scp].flat().flatMap((names) => (typeof names === 'string' ? names.split(' ') : []))
  const short = scp !== undefined && /^[a-z]+:\/\/.+\/([^/]+)$/.exec(wanted)?.[1]
  return granted.some((name) => name === wanted || name === short)
}

/** Gives a function that says whom a JWT stands for, or `undefined` when it is not good here. */
export function jwtVerifier(
  { issuer, jwksUrl, scopes = [] }: JwtOptions,
  audience: string[],
  get: typeof fetch,
  warn: (message: string) => void,
) {
  trusted(issuer, 'the issuer')
  if (jwksUrl) trusted(jwksUrl, "the URL of the issuer's keys")
  // These are the characters of RFC 6749, section 3.3, and the only ones that are safe in a challenge.
  const odd = scopes.find((scope) => !/^[!#-[\]-~]+$/.test(scope))
  if (odd !== undefined) throw new McpmoorError('usage', `${JSON.stringify(odd)} is not a scope`)
  let keys: Promise<ReturnType<typeof createRemoteJWKSet>> | undefined
  let told: string | undefined
  /** The oldest come first. */
  const remembered = new Map<string, { until: number; verified: VerifiedJwt }>()

  const getKey: JWTVerifyGetKey = async (header, token) => {
    keys ??= Promise.resolve(jwksUrl ?? discoverJwksUrl(issuer, { fetch: get })).then((url) =>
      createRemoteJWKSet(trusted(url, "the URL of the issuer's keys"), { [customFetch]: get }),
    )
    keys.catch(() => (keys = undefined))
    return (await keys)(header, token)
  }

  /** An unknown `kid` makes `jose` fetch the keys again. Without one, a new key shows only as a wrong signature. */
  async function verifyWithLatestKeys(token: string, options: JWTVerifyOptions) {
    try {
      return await verify(token, getKey, options)
    } catch (error) {
      const noKeyFits =
        error instanceof errors.JWSSignatureVerificationFailed || error instanceof errors.JWKSMultipleMatchingKeys
      const known = noKeyFits ? await keys : undefined
      if (!known || known.coolingDown) throw error
      await known.reload()
      return verify(token, getKey, options)
    }
  }

  function remember(token: string, verified: VerifiedJwt, expiry = 0): VerifiedJwt {
    const now = Date.now()
    remembered.delete(token)
    for (const [oldest, { until }] of remembered) {
      if (until > now && remembered.size < MAX_REMEMBERED) break
      remembered.delete(oldest)
    }
    remembered.set(token, { until: Math.min(now + REMEMBERED_MS, expiry * 1000), verified })
    return verified
  }

  return async (token: string): Promise<VerifiedJwt | undefined> => {
    const known = remembered.get(token)
    if (known && known.until > Date.now()) return known.verified
    try {
      const { payload } = await verifyWithLatestKeys(token, {
        issuer,
        audience,
        requiredClaims: ['exp'],
        clockTolerance: CLOCK_SKEW_SECONDS,
      })
      // Tokens that name nobody may be anybody's, so each stands for a user of its own.
      const id =
        scalarText(payload.sub ?? payload.client_id ?? payload.azp) || createHash('sha256').update(token).digest('hex')
      const missingScopes = scopes.filter((scope) => !hasScope(payload, scope))
      return remember(token, { principal: withToken({ id, claims: payload }, token), missingScopes }, payload.exp)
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
