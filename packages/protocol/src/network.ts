/** Whether a host is certainly this machine. Use it to allow something, such as plain HTTP. */
export const isLoopback = (hostname: string): boolean => /^(localhost|127(\.\d{1,3}){3}|\[::1\]|::1)$/i.test(hostname)

/** Whether a URL's host may lead to this machine, by any spelling. Use it to rule something out, such as a redirect. */
export const mayBeLocal = (hostname: string): boolean =>
  isLoopback(hostname) || /^(?:(?:.+\.)?localhost\.?|0\.0\.0\.0|\[::\]|\[::ffff:7f..:[\da-f]+\])$/.test(hostname)

/** A 403 with a web page and no challenge. Some gateways pass a challenge on under a prefixed name. */
export function isFirewall({
  status,
  headers,
}: {
  status: number
  headers: Iterable<[string, string]> | Record<string, unknown>
}): boolean {
  if (status !== 403) return false
  const fields = Symbol.iterator in headers ? Object.fromEntries(headers) : headers
  const isChallenge = (name: string) => /(^|-)www-authenticate$/.test(name)
  return /html/i.test(String(fields['content-type'])) && !Object.keys(fields).some(isChallenge)
}
