// A URI, a task id or an event's name stays as its server wrote it, unless two servers use the same one.

const PREFIXED = /^mcpmoor:([^:]+):(.+)$/s
const NESTED = /^([a-z][a-z\d+.-]*:\/\/)mcpmoor~([^/]+)\/(.*)$/is

/** A URI, id or name with its server before it. */
export const prefixed = (server: string, own: string): string => `mcpmoor:${encodeURIComponent(server)}:${own}`

/** A URI with its server as the authority. A page has to keep its scheme, and a skill's files their relative paths. */
export const nested = (server: string, uri: string): string =>
  uri.includes('://') ? uri.replace('://', `://mcpmoor~${encodeURIComponent(server)}/`) : prefixed(server, uri)

/** Whether it would lead to a server by its form alone. One server must not be able to list what leads to another. */
export const isQualified = (text: string): boolean => PREFIXED.test(text) || NESTED.test(text) || text.startsWith('@')

/** Undoes `prefixed` and `nested`. */
export function unqualified(text: string, servers: string[]): { server: string; own: string } | undefined {
  const [, scheme = '', authority, path] = NESTED.exec(text) ?? []
  const [, encoded = authority, own = scheme + path] = PREFIXED.exec(text) ?? []
  const server = servers.find((name) => encodeURIComponent(name) === encoded)
  return server === undefined ? undefined : { server, own }
}
