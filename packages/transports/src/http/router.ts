import { setMaxListeners } from 'node:events'
import { readFileSync } from 'node:fs'
import { createSecureContext, type SecureContext } from 'node:tls'
import { type Dispatcher, Pool, ProxyAgent } from 'undici'
import { basicAuthorization, type Environment, proxyFor } from './proxy.ts'

/** undici would end a quiet call or stream after 300 s. Callers keep their own time limits. */
const NO_TIMERS = { headersTimeout: 0, bodyTimeout: 0 }
/** Node's 250 ms gives up on a far server's working address, only to try one that has no route. */
const ADDRESS_ATTEMPT_MS = 1000

export interface Router {
  dispatch: Dispatcher['dispatch']
  destroy(): Promise<void>
}

function withExtraCertificates(file: string | undefined): SecureContext | undefined {
  if (!file) return undefined
  try {
    const pem = readFileSync(file)
    const secureContext = createSecureContext()
    // The `ca` option would replace the system's authorities instead of adding to them.
    ;(secureContext.context as { addCACert(pem: Buffer): void }).addCACert(pem)
    return secureContext
  } catch {
    // As in Node itself, an unreadable file stops only the servers that need it; their error names the variable.
    return undefined
  }
}

/** Sends each request directly or through its proxy, over connections that are kept for the next. */
export function createRouter(env: Environment): Router {
  const life = new AbortController()
  setMaxListeners(0, life.signal)
  // The signal reaches the sockets that undici's own destroy() does not: those still connecting, and upgraded ones.
  const connect = {
    signal: life.signal,
    secureContext: withExtraCertificates(env.NODE_EXTRA_CA_CERTS),
    autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
  }
  const dispatchers = new Map<string, Dispatcher>()

  function kept(key: string, create: () => Dispatcher): Dispatcher {
    const dispatcher = dispatchers.get(key) ?? create()
    dispatchers.set(key, dispatcher)
    return dispatcher
  }
  const poolOf = ({ origin }: URL) => kept(origin, () => new Pool(origin, { connect }))

  return {
    dispatch(request, handler) {
      life.signal.throwIfAborted()
      const options = { ...request, ...NO_TIMERS }
      const url = new URL(options.origin ?? '')
      const proxy = proxyFor(url, env)
      if (!proxy) return poolOf(url).dispatch(options, handler)
      const token = basicAuthorization(proxy)
      if (url.protocol === 'https:' || options.upgrade) {
        const create = () => new ProxyAgent({ uri: proxy.origin, token, requestTls: connect, proxyTls: connect })
        return kept(`tunnel ${proxy.href}`, create).dispatch(options, handler)
      }
      // Proxies commonly allow CONNECT only to port 443, so plain HTTP is handed to them whole.
      const headers = { host: url.host, ...(options.headers as object), 'proxy-authorization': token }
      const forwarded = { origin: proxy.origin, servername: proxy.hostname, path: url.origin + options.path, headers }
      return poolOf(proxy).dispatch({ ...options, ...forwarded }, handler)
    },
    async destroy() {
      const destroyed = [...dispatchers.values()].map((dispatcher) => dispatcher.destroy())
      life.abort()
      await Promise.allSettled(destroyed)
    },
  }
}
