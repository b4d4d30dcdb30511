export interface Challenge {
  error?: string
  scopes: string[]
  resourceMetadata?: string
}

/** A parameter with its value, or a bare word, which starts the next challenge (RFC 9110, section 11.6.1). */
const ITEM = /([\w!#$%&'*+.^`|~/-]+)(?:[ \t]*(=)[ \t]*(?:"((?:[^"\\]|\\.)*)"?|([^\s,]*)))?/g
/** RFC 6749, section 3.3. */
const SCOPE = /^[!#-[\]-~]+$/

export const splitScopes = (text = ''): string[] => [...new Set(text.split(/\s+/).filter((word) => SCOPE.test(word)))]

/** `WWW-Authenticate`, which some gateways pass on under a prefix, as in `x-amzn-remapped-www-authenticate`. */
export const challengeHeader = (headers: Headers): string | undefined =>
  headers.get('www-authenticate') ?? [...headers].find(([name]) => name.endsWith('-www-authenticate'))?.[1]

/** The `Bearer` challenge of a `WWW-Authenticate` header, which may hold those of other schemes too. */
export function parseChallenge(header = ''): Challenge {
  const params = new Map<string, string>()
  let bearer = false
  for (const [, word = '', equals, quoted, bare] of header.matchAll(ITEM)) {
    if (!equals) bearer = word.toLowerCase() === 'bearer'
    else if (bearer) params.set(word.toLowerCase(), quoted?.replace(/\\(.)/g, '$1') ?? bare ?? '')
  }
  return {
    error: params.get('error'),
    scopes: splitScopes(params.get('scope')),
    resourceMetadata: params.get('resource_metadata') || undefined,
  }
}
