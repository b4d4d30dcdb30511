import { messageOf, systemCode } from '@mcpmoor/diagnostics'
import { TransportError } from '@mcpmoor/protocol'

const WORDS: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was reset',
  ENOTFOUND: 'the host was not found',
  EAI_AGAIN: 'the host could not be looked up',
  EHOSTUNREACH: 'there is no route to the host',
  ENETUNREACH: 'the network is unreachable',
  ETIMEDOUT: 'the connection timed out',
  EPROXY: 'the proxy closed the connection',
}

const PLAIN_CODES: Record<string, string> = {
  UND_ERR_SOCKET: 'ECONNRESET',
  UND_ERR_CONNECT_TIMEOUT: 'ETIMEDOUT',
  UND_ERR_PRX_CONN: 'EPROXY',
  UND_ERR_PRX_TLS: 'ERR_TLS_CERT_ALTNAME_INVALID',
}

export const PROXY_LOGIN_HINT = 'put the user and password into the proxy variable: http://user:password@host:port'

/** A socket's error in our own words, as Node's name the host. `sent` is whether any of the request may have left. */
export function networkFailure(error: unknown, sent: boolean, proxied = false): TransportError {
  if (error instanceof TransportError) return error
  const given = systemCode(error) ?? 'EIO'
  const code = PLAIN_CODES[given] ?? given
  const unsent = !sent

  // undici gives the proxy's status only in its message.
  const refusal = /^Proxy response \((\d+)\)/.exec(messageOf(error))?.[1]
  if (refusal) {
    const failure = refusal.startsWith('5') ? 'unreachable' : 'unusable'
    const hint = refusal === '407' ? PROXY_LOGIN_HINT : 'check HTTPS_PROXY and NO_PROXY'
    return new TransportError(failure, `HTTP ${refusal} from the proxy, which opened no tunnel`, { hint, unsent })
  }
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    const hint = /SELF_SIGNED|UNABLE_TO/.test(code)
      ? 'set NODE_EXTRA_CA_CERTS to a readable PEM file that holds its certificate authority'
      : undefined
    return new TransportError('unusable', `${code}: the server's certificate is not valid here`, { hint, unsent })
  }
  if (code.startsWith('ERR_SSL') && unsent) {
    const hint = 'check that the server speaks TLS on this port'
    return new TransportError('unusable', `${code}: the TLS handshake failed`, { hint, unsent })
  }
  if (code === 'UND_ERR_INVALID_ARG' && unsent) {
    return new TransportError('unusable', `${code}: a header cannot be sent as it is written`, { unsent })
  }
  if (code === 'UND_ERR_HEADERS_OVERFLOW') {
    const hint = 'raise the limit with NODE_OPTIONS=--max-http-header-size=BYTES'
    return new TransportError('unusable', "the response's headers are larger than Node allows", { hint, unsent })
  }
  const words = WORDS[code] ?? (sent ? 'the connection broke' : 'no connection could be made')
  return new TransportError(
    sent ? 'dropped' : 'unreachable',
    `${code}: ${words}${proxied && code !== 'EPROXY' ? ' (through the proxy)' : ''}`,
    { unsent },
  )
}
