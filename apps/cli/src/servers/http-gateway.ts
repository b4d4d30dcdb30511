import { mkdir, rm, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Plan } from '@mcpmoor/host/plan'
import { type GatewayOptions, type HttpGateway, type JwtOptions, serveHttp } from '@mcpmoor/serve'
import type { Invocation } from '../frame/context.ts'

const MAX_PORT = 65_535

function parseAddress(address: string): { host: string | undefined; port: number } {
  const [, bracketed, plain, port] = /^(?:(?:\[(.+)\]|([^:]*)):)?(\d+)$/.exec(address) ?? []
  if (Number(port) <= MAX_PORT) return { host: bracketed ?? (plain || undefined), port: Number(port) }
  throw new McpmoorError('usage', `--http takes a port, or HOST:PORT, not "${address}"`, {
    hint: 'such as --http 8808',
  })
}

function jwtOptions(cli: Invocation): JwtOptions | undefined {
  const [issuer, audience, jwksUrl] = ['issuer', 'audience', 'jwks'].map((part) => cli.value(`jwt-${part}`))
  if (issuer !== undefined) return { issuer, audience, jwksUrl }
  if (audience ?? jwksUrl) throw new McpmoorError('usage', '--jwt-audience and --jwt-jwks go with --jwt-issuer')
  return undefined
}

/** A token that was made for this run goes to an owner-only file, since a service's output often lands in a log. */
async function saveToken(cli: Invocation, plan: Plan, { url }: HttpGateway, token: string): Promise<string> {
  const file = path.join(plan.folders.state, `gateway-${new URL(url).port}.token`)
  await mkdir(plan.folders.state, { recursive: true, mode: 0o700 })
  await rm(file, { force: true })
  await writeFile(file, token, { mode: 0o600, flag: 'wx' })
  cli.onExit(() => rm(file, { force: true }))
  return file
}

/** Starts the HTTP gateway, and says how to reach it. */
export async function overHttp(
  cli: Invocation,
  plan: Plan,
  options: GatewayOptions,
  address: string,
): Promise<HttpGateway> {
  const given = cli.env.MCPMOOR_SERVE_TOKEN?.trim()
  const gateway = await serveHttp(plan, {
    ...options,
    ...parseAddress(address),
    token: given,
    jwt: jwtOptions(cli),
    allowedHosts: cli.values('allow-host'),
    allowedOrigins: cli.values('allow-origin'),
  })
  cli.onExit(() => gateway.close())
  const { url, token } = gateway
  const tokenFile = token && !given ? await saveToken(cli, plan, gateway, token) : undefined
  cli.out.result({ url, tokenFile }, [
    `Serving on ${url}`,
    ...(tokenFile ? [`The bearer token is in ${tokenFile}`] : []),
  ])
  return gateway
}
