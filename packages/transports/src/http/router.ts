import { readFileSync } from 'node:fs'
import type { Socket } from 'node:net'
import { createSecureContext, type SecureContext } from 'node:tls'
import { buildConnector, type Dispatcher, Pool, ProxyAgent } from 'undici'
import type { Environment } from '../targets.ts'
import { basicAuthorization, proxyFor } from './proxy.ts'

/** undici would end a quiet call or stream after 300 s. Callers keep their own time limits. */
const NO_TIMERS = { headersTimeout: 0, bodyTimeout: 0 }
/** Node's 250 ms gives up on a far server's working address, only to try one that has no route. */
const ADDRESS_ATTEMPT_MS = 1000

export interface Router {
  dispatch: Dispatcher['dispatch']
  isProxied(url: URL): boolean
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
  const secureContext = withExtraCertificates(env.NODE_EXTRA_CA_CERTS)
  const dial = buildConnector({ secureContext, autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS })
  const sockets = new Set<Socket>()
  let destroyed = false
  const dispatchers = new Map<string, Dispatcher>()

  // undici's own destroy() misses sockets that are still connecting. A `signal` option would reach them, but Node 20
  // then holds on to every socket for as long as the signal lives.
  const connect: buildConnector.connector = (options, done) => {
    // The certificate must be for the host that is dialled. undici would go by the Host header, even toward a proxy.
    const socket = dial({ ...options, servername: undefined }, done) as unknown as Socket
    sockets.add(socket.once('close', () => sockets.delete(socket)))
  }

  function kept(key: string, create: () => Dispatcher): Dispatcher {
    const dispatcher = dispatchers.get(key) ?? create()
    dispatchers.set(key, dispatcher)
    return dispatcher
  }
  const poolOf = ({ origin }: URL) => kept(origin, () => new Pool(origin, { connect }))

  function tunnel(proxy: URL): Dispatcher {
    const token = basicAuthorization(proxy)
    return new ProxyAgent({
      uri: proxy.origin,
      token,
      requestTls: { secureContext },
      clientFactory: () => poolOf(proxy),
    })
  }

  return {
    dispatch(request, handler) {
      if (destroyed) throw new Error('the HTTP client is closed')
      const options = { ...request, ...NO_TIMERS }
      const url = new URL(options.origin ?? '')
      const proxy = proxyFor(url, env)
      if (!proxy) return poolOf(url).dispatch(options, handler)
      if (url.protocol === 'https:' || options.upgrade) {
        return kept(`tunnel ${proxy.href}`, () => tunnel(proxy)).dispatch(options, handler)
      }
      // Proxies commonly allow CONNECT only to port 443, so plain HTTP is handed to them whole.
      const headers = {
        host: url.host,
        ...(options.headers as object),
        'proxy-authorization': basicAuthorization(proxy),
      }
      return poolOf(proxy).dispatch(
        { ...options, origin: proxy.origin, path: url.origin + options.path, headers },
        handler,
      )
    },
    isProxied: (url) => proxyFor(url, env) !== undefined,
    async destroy() {
      destroyed = true
      const ending = [...dispatchers.values()].map((dispatcher) => dispatcher.destroy())
      for (const socket of sockets) socket.destroy(new Error('the HTTP client is closed'))
      await Promise.allSettled(ending)
    },
  }
}
