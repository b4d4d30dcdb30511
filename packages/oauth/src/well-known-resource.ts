const WELL_KNOWN = '/.well-known/oauth-protected-resource'

/** Where a server's metadata is when it names no other address (RFC 9728). */
export function wellKnownResource(serverUrl: string): string[] {
  const { origin, pathname } = new URL(serverUrl)
  return [origin + WELL_KNOWN + pathname.replace(/\/$/, ''), origin + WELL_KNOWN]
}
