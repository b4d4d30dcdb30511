import { randomBytes } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { setTimeout } from 'node:timers/promises'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { createHost, type Host, type Plan, type Principal } from '@mcpmoor/host'
import { createModelView } from '@mcpmoor/host/model'
import { variablesOf } from '@mcpmoor/loader'
import { lacksGroups } from '@mcpmoor/scopes'
import { type Accounts, openAccounts } from '../account/accounts.ts'
import type { LoginOptions } from '../account/options.ts'
import { checkOptions, Gateway, type GatewayOptions } from '../gateway.ts'
import type { ReplicaOptions } from '../replicas/replica.ts'
import { observeFailure } from '../methods/observe-request.ts'
import { HttpCallers } from './callers.ts'
import { asBrowsersSend, authenticate, checkAddressing, type AuthOptions, UserRefused } from './auth.ts'
import type { JwtOptions } from './jwt.ts'
import { HttpError, refuse, sendJson } from './http-error.ts'
import { addressesOf, audiencesOf, metadata, METADATA_PATH, metadataUrl, publicUrlOf } from './protected-resource.ts'
import { type Routed, ROUTES } from './routes.ts'

const SWEEP_MS = 15_000
const DRAIN_POLL_MS = 25

export interface HandlerOptions extends GatewayOptions, Partial<ReplicaOptions> {
  /** Where clients reach the gateway, such as `https://example.com/mcp`. Without it, only loopback is served. */
  url?: string
  /** The bearer token that clients must send. One is made when none of this, `jwt` and `authenticate` is given. */
  token?: string
  /** Says whom a request stands for, by the program's own sign-in. With `undefined`, the request gets 401. */
  authenticate?: AuthOptions['authenticate']
  jwt?: JwtOptions
  /** Turns on the page where the users of `jwt` connect their own accounts, and make personal keys. */
  login?: LoginOptions
  /** Names, other than loopback and the gateway's own, by which clients reach the gateway. */
  allowedHosts?: string[]
  /** Web origins that may call it, such as `https://app.example.com`. */
  allowedOrigins?: string[]
  /** While it says false, `/readyz` answers 503. */
  isReady?: () => boolean
}

export interface HttpHandler {
  /** A request listener for `node:http`, or for a framework that is built on it. */
  handle(this: void, request: IncomingMessage, response: ServerResponse): void
  host: Host
  token: string | undefined
  /** Where the account page is, if `login` is given. */
  accountUrl: string | undefined
  /** Moves to a later plan, keeping the connections that it leaves unchanged. */
  apply(plan: Plan): Promise<void>
  /** Takes no new requests, and resolves when those in flight have ended or `signal` aborts. Then call `close`. */
  drain(signal?: AbortSignal): Promise<void>
  close(): Promise<void>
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

const CAPABILITIES = {
  elicitation: { form: {}, url: {} },
  sampling: {},
  extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } },
  tasks: { requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } },
}

function traceIn({ headers: { traceparent, tracestate, baggage } }: IncomingMessage) {
  return traceparent === undefined ? undefined : ({ traceparent, tracestate, baggage } as Record<string, string>)
}

const MANY_GROUPS = "the token leaves out the user's groups, so their rules cannot be applied"

/**
 * Checks the options, and gives a function that makes the handler once it is known where it listens. One that does not
 * listen itself is mounted by a program, and answers under any path.
 */
export async function prepareHandler(plan: Plan, options: HandlerOptions) {
  checkOptions(plan, options)
  const { store, replicaAddress } = options
  const warn = (message: string) => options.warn?.(message)
  const replica = store && new (await import('../replicas/replica.ts')).Replica({ store, replicaAddress }, warn)
  if (replica)
    options = { ...options, stores: { ...store.stores, ...options.stores }, shareProgram: replica.shareProgram }
  const { jwt } = options
  const token = options.token || (jwt || options.authenticate ? undefined : randomBytes(32).toString('base64url'))
  if (token && !/^[\x21-\x7e]+$/.test(token))
    throw new McpmoorError('usage', 'the bearer token may hold only ASCII, and no spaces')
  const origins = options.allowedOrigins?.map(asBrowsersSend) ?? []
  const [jwts, remote] = jwt ? await Promise.all([import('./jwt.ts'), import('@mcpmoor/transports/remote')]) : []
  const given = options.url === undefined ? undefined : publicUrlOf(options.url)

  return (listening?: URL, stopListening?: () => void): HttpHandler & { joined?: Promise<void> } => {
    const addresses = addressesOf(listening, given, options.allowedHosts ?? [], jwt)
    const audiences = jwt ? audiencesOf(addresses, jwt) : []
    const { prefix } = addresses
    /** The path and query of a request, whether or not a proxy has taken its prefix off. */
    const targetOf = (request: IncomingMessage & { originalUrl?: string }) => {
      const [path = '', query = ''] = (request.originalUrl ?? request.url ?? '').split('?', 2)
      return { path: path.startsWith(`${prefix}/`) ? path.slice(prefix.length) : path, query }
    }
    const http = remote?.createHttpClient(variablesOf(plan))
    const auth: AuthOptions = {
      hosts: [listening?.hostname ?? '', given?.hostname ?? '', ...addresses.hosts]
        .filter(Boolean)
        .map((name) => name.replace(/:\d+$/, '').toLowerCase()),
      origins,
      token: token === undefined ? undefined : Buffer.from(token),
      authenticate: options.authenticate,
      verifyJwt: jwt && http && jwts?.jwtVerifier(jwt, audiences, http.fetch, warn),
      metadataUrl: jwt && ((request) => metadataUrl(addresses, request, targetOf(request).path)),
      scopes: jwt?.scopes,
    }
    const accounts: Accounts | undefined = openAccounts(options, addresses, auth, http?.fetch, () => gateway)
    auth.verifyKey = accounts?.verifyKey
    const users = { ...accounts?.users, ...options.users }
    const port = Number((listening ?? given)?.port) || undefined
    const gateway = new Gateway(plan, { ...options, users }, { capabilities: CAPABILITIES, sole: false, port })
    // With no token nobody uses the servers of the user who runs it. A view without any still finds a mistyped setting.
    if (token) gateway.tenant(undefined)
    else createModelView(createHost({ ...plan, servers: [] })).close()
    const clients = new HttpCallers(gateway)
    const sweeping = setInterval(() => (clients.sweep(), replica?.sweep()), SWEEP_MS).unref()
    let closed = false
    let draining = false

    async function route(
      request: IncomingMessage,
      response: ServerResponse,
      sender: { principal?: Principal },
    ): Promise<void> {
      const { path, query } = targetOf(request)
      // A probe comes with no token, and under the machine's own address.
      if (path === '/healthz' || path === '/readyz') {
        const ready =
          path === '/healthz' || (!draining && !closed && replica?.ready !== false && (options.isReady?.() ?? true))
        const body = JSON.stringify({ status: ready ? 'ok' : draining ? 'draining' : 'unavailable' })
        return sendJson(response, ready ? 200 : 503, body, { 'cache-control': 'no-store' })
      }
      // The page checks its own origin, and lets no other read it.
      const page = accounts?.handle(request, response, path, query)
      if (page) return page
      checkAddressing(request, auth)
      if (allowOrigin(request, response)) return
      if (jwt && path.startsWith(METADATA_PATH)) {
        const described = path.slice(METADATA_PATH.length).replace(/\/$/, '')
        return sendJson(response, 200, JSON.stringify(metadata(addresses, jwt, request, described)))
      }
      const principal = (sender.principal = await authenticate(request, auth))
      // A client may leave while its token is checked, and then no later event would end what is opened for it.
      if (request.socket.destroyed) return
      if (closed) throw new HttpError(503, 'the gateway is closed')
      if (principal && lacksGroups(gateway.host.plan, principal.claims)) throw new HttpError(403, MANY_GROUPS)
      const endpoint = listening ? path.replace(/\/$/, '') : (/\/(sse|messages)(?=\/?$)/.exec(path)?.[0] ?? '/mcp')
      const routed = { route: `${request.method} ${endpoint}`, path: prefix + path, query, principal }
      if (!ROUTES[routed.route])
        throw new HttpError(endpoint === '/mcp' ? 405 : 404, 'the endpoint is /mcp, and takes GET, POST and DELETE')
      await (replica ? replica.route(request, response, routed) : serve(request, response, routed))
    }

    /** With replicas, this runs on the one that owns the user. */
    function serve(request: IncomingMessage, response: ServerResponse, { route, path, query, principal }: Routed) {
      if (principal) gateway.noteClaims(principal)
      return ROUTES[route]?.({ request, response, path, query, principal, trace: traceIn(request), clients })
    }

    function turnAway(request: IncomingMessage, response: ServerResponse, error: unknown, principal?: Principal) {
      const user = error instanceof UserRefused ? error.principal : principal
      const peer = { transport: 'http', address: request.socket.remoteAddress } as const
      observeFailure(options.observers, { method: '', principal: user, trace: traceIn(request), peer }, error)
      refuse(response, error)
    }

    async function close() {
      closed = true
      clearInterval(sweeping)
      if (replica) await replica.close()
      clients.close()
      await Promise.all([gateway.close(), http?.close()])
    }

    return {
      joined: replica?.join({ gateway, clients, serve, turnAway }).catch(async (error: unknown) => {
        await close()
        throw error
      }),
      handle(request, response) {
        const sender: { principal?: Principal } = {}
        route(request, response, sender).catch((error: unknown) => turnAway(request, response, error, sender.principal))
      },
      host: gateway.host,
      token,
      accountUrl: accounts?.pageUrl,
      apply: (next) => gateway.apply(next),
      async drain(signal) {
        draining = true
        if (replica) await replica.drain(signal, stopListening)
        clients.drain()
        while ((clients.busy || gateway.host.busy) && !signal?.aborted) await setTimeout(DRAIN_POLL_MS)
      },
      close,
    }
  }
}
