import { glob } from './glob.ts'

const DEFAULT_PORTS: Record<string, string> = { http: '80', ws: '80', https: '443', wss: '443' }

const parseUrl = (text: string) => (URL.canParse(text) ? new URL(text) : undefined)
const withoutFinalDot = (host: string) => host.replace(/\.$/, '')

/** `%61` and `a` name the same resource (RFC 3986, section 6.2.2). */
const unescaped = (text: string) =>
  text.replace(/%[\da-f]{2}/gi, (escape) => {
    const character = String.fromCharCode(parseInt(escape.slice(1), 16))
    return /[\w.~-]/.test(character) ? character : escape.toUpperCase()
  })

/**
 * Whether a URL matches a `serverUrl` pattern. Scheme, host and path are matched apart, so the `*` of
 * `https://*.example.com` cannot be met by `https://evil.test/.example.com`.
 */
export function matchesUrl(pattern: string, address: string, { denies = false } = {}): boolean {
  const url = parseUrl(address)
  // A denial may reach too far but never fall short, so it also holds as a pattern for the whole text.
  if (denies && glob(pattern)(url?.href ?? address)) return true
  if (!url) return false
  const parts = /^(?:([^/]*):\/\/)?(?:[^/?]*@)?(\[[^\]]*\]|[^/?:]*)(?::([^/?]*))?([^?]*)(\?.*)?$/s.exec(pattern.trim())
  if (!parts) return false
  const [, scheme = '*', host = '', port, path = '', query] = parts

  const urlScheme = url.protocol.slice(0, -1)
  const usualPort = DEFAULT_PORTS[urlScheme] ?? ''
  const hostPattern = (!host.includes('*') && parseUrl(`http://${host}`)?.hostname) || host.toLowerCase()
  const portPattern = port ?? (host.endsWith('*') ? '*' : usualPort)
  if (!glob(scheme.toLowerCase())(urlScheme) || !glob(portPattern)(url.port || usualPort)) return false
  if (!glob(withoutFinalDot(hostPattern))(withoutFinalDot(url.hostname))) return false
  if (query !== undefined && !glob(query)(url.search)) return false
  if (path === '' || (denies && path === '/')) return true

  const matchesPath = glob(unescaped(new URL(`http://host${path}`).pathname))
  const bare = unescaped(url.pathname).replace(/\/$/, '')
  return matchesPath(bare) || matchesPath(`${bare}/`)
}

/** One spelling of a URL: the case of scheme and host, a default port and a final slash make no difference. */
export function canonicalUrl(address: string): string {
  const url = parseUrl(address)
  if (!url) return address
  return `${url.protocol}//${url.username}:${url.password}@${url.host}${url.pathname.replace(/\/$/, '')}${url.search}`
}
