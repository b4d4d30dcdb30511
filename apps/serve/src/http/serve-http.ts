import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { McpmoorError, systemCode } from '@mcpmoor/diagnostics'
import type { Plan } from '@mcpmoor/host'
import { checkOptions, Gateway, type GatewayOptions } from '../gateway.ts'
import { bodyQueue } from './body.ts'
import { Clients } from './clients.ts'
import { asBrowsersSend, authenticate, checkAddressing, type Door } from './door.ts'
import type { JwtOptions } from './jwt.ts'
import { Refusal, refuse, sendJson } from './refusal.ts'
import { ROUTES } from './routes.ts'

const TEND_MS = 15_000
/** Longer than clients keep an idle connection, so that we never close one as a request sets out on it. */
const KEEP_ALIVE_MS = 10 * 60_000
/** Each call in flight has a connection. With Node's 511, a burst of them is reset before we see it. */
const BACKLOG = 10_000
const METADATA_PATH = '/.well-known/oauth-protected-resource'

export interface HttpOptions extends GatewayOptions {
  /** 0 takes a free one. */
  port: number
  /** The address to listen on; 127.0.0.1 by default. */
  host?: string
  /** The bearer token that clients must send. One is made when neither this nor `jwt` is given. */
  token?: string
  jwt?: JwtOptions
  /** Names, other than loopback and `host`, by which clients reach the gateway. */
  allowedHosts?: string[]
  /** Web origins that may call it, such as `https://app.example.com`. */
  allowedOrigins?: string[]
}

export interface HttpGateway {
  url: string
  token: string | undefined
  /** Moves to a later plan, keeping the connections that it leaves unchanged. */
  apply(plan: Plan): Promise<void>
  close(): Promise<void>
}

async function bind(port: number, host: string): Promise<Server> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }).listen(port, host, BACKLOG)
  await once(server, 'listening').catch((error: unknown) => {
    throw new McpmoorError('usage', `cannot listen on ${host}:${port}: ${systemCode(error) ?? 'unknown error'}`, {
      hint: 'choose another port or address',
    })
  })
  return server
}

/** Lets a page of an allowed origin read our answers. Says whether the request was only the browser's question about that. */
function allowOrigin({ headers, method }: IncomingMessage, response: ServerResponse): boolean {
  if (headers.origin === undefined) return false
  response.setHeader('access-control-allow-origin', headers.origin).setHeader('vary', 'origin')
  response.setHeader('access-control-expose-headers', 'mcp-session-id, www-authenticate')
  if (method !== 'OPTIONS') return false
  response.setHeader('access-control-allow-headers', headers['access-control-request-headers'] ?? '')
  response.writeHead(204, { 'access-control-allow-methods': 'GET, POST, DELETE' }).end()
  return true
}

export async function listen(plan: Plan, options: HttpOptions): Promise<HttpGateway> {
  checkOptions(plan, options)
  const { host = '127.0.0.1', jwt } = options
  const token = options.token || (jwt ? undefined : randomBytes(32).toString('base64url'))
  if (token && !/^[\x21-\x7e]+$/.test(token))
    throw new McpmoorError('usage', 'the bearer token may hold only ASCII, and no spaces')
  const origins = options.allowedOrigins?.map(asBrowsersSend) ?? []
  const verifying = jwt && (await Promise.all([import('./jwt.ts'), import('@mcpmoor/transports/remote')]))
  const http = verifying?.[1].createHttpClient(plan.variables)

  const server = await bind(options.port, host)
  const { port } = server.address() as AddressInfo
  const hostname = host.includes(':') ? `[${host}]` : host
  const url = `http://${hostname}:${port}/mcp`
  const resource = jwt?.audience && /^https?:/.test(jwt.audience) && URL.canParse(jwt.audience) ? jwt.audience : url
  const door: Door = {
    hosts: [hostname, ...(options.allowedHosts ?? [])].map((name) => name.replace(/:\d+$/, '').toLowerCase()),
    origins,
    token: token === undefined ? undefined : Buffer.from(token),
    metadataUrl: jwt && `${new URL(resource).origin}${METADATA_PATH}/mcp`,
  }
  let gateway: Gateway
  try {
    if (jwt && http)
      door.verifyJwt = verifying?.[0].jwtVerifier(jwt, jwt.audience ?? url, http.fetch, (message) =>
        options.warn?.(message),
      )
    const capabilities = {
      elicitation: { form: {}, url: {} },
      sampling: {},
      tasks: { requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } },
    }
    gateway = new Gateway(plan, options, { capabilities, sole: false, port })
  } catch (error) {
    server.close()
    throw error
  }
  const clients = new Clients(gateway)
  const bodies = bodyQueue()
  const tending = setInterval(() => clients.tend(), TEND_MS).unref()

  async function visit(request: IncomingMessage, response: ServerResponse): Promise<void> {
    checkAddressing(request, door)
    if (allowOrigin(request, response)) return
    const [path = '', query = ''] = (request.url ?? '').split('?', 2)
    if (jwt && path.startsWith(METADATA_PATH)) {
      return sendJson(response, 200, JSON.stringify({ resource, authorization_servers: [jwt.issuer] }))
    }
    const principal = await authenticate(request, door)
    // A client may leave while its token is checked, and then no later event would end what is opened for it.
    if (request.socket.destroyed) return
    const route = ROUTES[`${request.method} ${path.replace(/\/$/, '')}`]
    if (!route) throw new Refusal(path === '/mcp' ? 405 : 404, 'the endpoint is /mcp, and takes GET, POST and DELETE')
    await route({ request, response, query, principal, gateway, clients, bodies })
  }
  server.on('request', (request, response) => void visit(request, response).catch((error) => refuse(response, error)))

  return {
    url,
    token,
    apply: (next) => gateway.apply(next),
    async close() {
      clearInterval(tending)
      clients.close()
      server.close().closeAllConnections()
      await Promise.all([gateway.close(), http?.close()])
    },
  }
}
