import { TransportError } from '@mcpmoor/protocol'

/** These describe the connection and the encoding, which are the HTTP client's own business. */
const MANAGED = /^(?:connection|keep-alive|upgrade|expect|transfer-encoding|content-length|accept-encoding)$/

/** Headers with lower-case names and trimmed values. An error never quotes a value, or a name that may hold one. */
export function checkedHeaders(headers: Readonly<Record<string, string>>, source: string): Record<string, string> {
  const refuse = (message: string) => new TransportError('unusable', message, { unsent: true })
  const entries = Object.entries(headers).map(([name, value]) => [name.trim(), value.trim()] as const)
  for (const [name, value] of entries) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
      throw refuse(`a header name from ${source} is empty, or holds a space, colon or other sign that HTTP forbids`)
    }
    if (/[^\t\x20-\x7e\xa0-\xff]/.test(value)) {
      throw refuse(`the header "${name}" from ${source} holds a line break or another character that HTTP cannot carry`)
    }
  }
  const lowered = entries.map(([name, value]) => [name.toLowerCase(), value] as const)
  return Object.fromEntries(lowered.filter(([name]) => !MANAGED.test(name)))
}
