import { randomBytes } from 'node:crypto'
import { chmodSync, existsSync, readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import type { Plan } from '@mcpmoor/loader'
import { type GatewayOptions, type HttpGateway, type JwtOptions, serveHttp } from '@mcpmoor/serve'
import { withLock, writeAtomic } from '@mcpmoor/store'
import { parseDuration } from '../arguments/duration.ts'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { teamOptions } from './team-options.ts'
import { keepTokenStored, replicaOptions, replicaToken } from './replica.ts'

const MAX_PORT = 65_535
/** Kubernetes kills a process 30 s after SIGTERM, and the servers need a few of those to end. */
const DRAIN_TIME = '25s'

function parseAddress(address: string): { host: string | undefined; port: number } {
  const [, bracketed, plain, port] = /^(?:(?:\[(.+)\]|([^:]*)):)?(\d+)$/.exec(address) ?? []
  if (Number(port) <= MAX_PORT) return { host: bracketed ?? (plain || undefined), port: Number(port) }
  throw usage(`--http takes a port, or HOST:PORT, not "${address}"`, 'such as --http 8808')
}

function jwtOptions(cli: Invocation): JwtOptions | undefined {
  const [issuer, audience, jwksUrl] = ['issuer', 'audience', 'jwks'].map((part) => cli.value(`jwt-${part}`))
  const scopes = cli.values('jwt-scope').flatMap((list) => list.trim().split(/\s+/))
  if (issuer !== undefined) return { issuer, audience, jwksUrl, scopes }
  if (audience ?? jwksUrl ?? scopes[0]) throw usage('--jwt-audience, --jwt-jwks and --jwt-scope go with --jwt-issuer')
  return undefined
}

/** The file holds the bare token, so that a client's configuration can `cat` it. */
function readToken(file: string): string | undefined {
  if (!existsSync(file)) return undefined
  if (statSync(file).mode & 0o077) chmodSync(file, 0o600)
  return readFileSync(file, 'utf8').trim() || undefined
}

/** The token in `file`, which the first gateway makes. It is not printed, since a service's output often lands in a log. */
async function keptToken(file: string): Promise<string> {
  const make = async () => {
    const token = randomBytes(32).toString('base64url')
    await writeAtomic(file, token)
    return token
  }
  let token: string
  try {
    token = readToken(file) ?? (await withLock(file, () => readToken(file) ?? make()))
  } catch (cause) {
    const reason = cause instanceof McpmoorError ? cause.message : `${file}: ${messageOf(cause)}`
    throw new McpmoorError('not-saved', `the bearer token cannot be kept: ${reason}`, {
      hint: 'set MCPMOOR_HOME to a folder that can be written to, or give your own token in MCPMOOR_SERVE_TOKEN',
      cause,
    })
  }
  if (/^[\x21-\x7e]+$/.test(token)) return token
  throw new McpmoorError('damaged-state', `${file} holds no bearer token`, { hint: 'delete it to get a new one' })
}

/** Starts the HTTP gateway, and says how to reach it. */
export async function overHttp(
  cli: Invocation,
  plan: Plan,
  options: GatewayOptions,
  address: string,
): Promise<HttpGateway> {
  const given = cli.env.MCPMOOR_SERVE_TOKEN?.trim()
  const [{ host, port }, jwt] = [parseAddress(address), jwtOptions(cli)]
  const drainMs = parseDuration(cli.value('drain-timeout') ?? DRAIN_TIME, '--drain-timeout')
  const replica = await replicaOptions(cli)
  const ownFile = given || jwt ? undefined : path.join(plan.folders.state, `gateway-${port}.token`)
  const { token, tokenFile } =
    ownFile && replica
      ? await replicaToken(replica.store.stores.credentials, plan.folders.state, readToken(ownFile))
      : { token: ownFile ? await keptToken(ownFile) : given, tokenFile: ownFile }
  if (replica && tokenFile && token) keepTokenStored(replica.store, token)
  const gateway = await serveHttp(plan, {
    ...options,
    host,
    port,
    token,
    ...replica,
    jwt,
    ...teamOptions(cli),
    publicUrl: cli.value('public-url'),
    allowedHosts: cli.values('allow-host'),
    allowedOrigins: cli.values('allow-origin'),
  })
  cli.onExit(() => gateway.close())
  cli.onExit(
    () => (cli.signal.reason as Error | undefined)?.cause === 'SIGTERM' && gateway.drain(AbortSignal.timeout(drainMs)),
  )
  const { url, accountUrl } = gateway
  cli.out.result({ url, accountUrl, tokenFile }, [
    `Serving on ${url}`,
    ...(accountUrl ? [`Users connect their accounts at ${accountUrl}`] : []),
    ...(tokenFile ? [`The bearer token is in ${tokenFile}`] : []),
  ])
  return gateway
}
