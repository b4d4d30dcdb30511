import {
  isPersonal,
  type Launch,
  type Plan,
  type PlannedServer,
  resolveLaunch,
  type StdioLaunch,
} from '@mcpmoor/scopes'
import type { TokenSource } from '@mcpmoor/transports/remote'
import { openStdio } from '@mcpmoor/transports/stdio'
import type { HostStores } from '../api.ts'
import type { Timeouts } from '../timeouts.ts'
import { personalLaunch, subjectTokenOf } from '../users.ts'
import type { TransportFactory } from './connect.ts'
import type { Runtime } from '../runtime.ts'

/** How many of the latest tokens, headers and cookies of a connection are masked in its error text. */
const MASKED_LATEST = 64
const CLIENT_CREDENTIALS = 'io.modelcontextprotocol/oauth-client-credentials'

export async function credentialsOf(plan: Plan, server: PlannedServer, stores: HostStores | undefined) {
  const { credentialsFor } = await import('@mcpmoor/credentials')
  return credentialsFor(plan, server, stores?.credentials)
}

/** The entry expanded, with stored secrets in place of the variables that the environment lacks. */
export async function launchOf(plan: Plan, server: PlannedServer, stores: HostStores | undefined): Promise<Launch> {
  const stored = async (names: string[]) => (await credentialsOf(plan, server, stores)).secrets(names)
  if (isPersonal(plan, server)) return personalLaunch(plan, server, stored)
  const launch = resolveLaunch(plan, server)
  if (launch.missing.length === 0) return launch
  return resolveLaunch(plan, server, await stored(launch.missing))
}

/** For a configured server. Each secret that its transports use is added to `secrets`. */
export async function transportFactory(
  server: PlannedServer,
  runtime: Runtime,
  timeouts: Timeouts,
  secrets: Set<string>,
  lock?: { pin(launch: Launch): Promise<Launch> },
): Promise<TransportFactory> {
  const { plan, options, clock } = runtime
  const expanded = await launchOf(plan, server, options.stores)
  for (const secret of expanded.secrets) secrets.add(secret)
  const launch = lock ? await lock.pin(expanded) : expanded
  if (launch.type === 'stdio') {
    const factory = await programFactory(server, { ...launch, env: { ...launch.env, ...options.childEnv } }, runtime)
    return server.entry.shared && options.users
      ? (await import('./shared-output.ts')).withoutLastOutput(factory)
      : factory
  }
  const [{ openRemote }, http, credentials] = await Promise.all([
    import('@mcpmoor/transports/remote'),
    runtime.http(),
    credentialsOf(plan, server, options.stores),
  ])
  const onSecret = rememberIn(secrets)
  const subject = () => subjectTokenOf(runtime.principal, options)
  const tokens = launch.type === 'ws' ? undefined : masking(credentials.tokens(launch, http, subject), onSecret)
  const remote = { tokens, onSecret, firstByteMs: timeouts.firstByteMs, clock }
  return {
    open: (events) => openRemote(launch, http, events, remote),
    fallback:
      launch.type === 'http' ? (events) => openRemote({ ...launch, type: 'sse' }, http, events, remote) : undefined,
    retries: launch.type !== 'ws',
    extensions: tokens && (await credentials.isMachine(launch)) ? { [CLIENT_CREDENTIALS]: {} } : undefined,
  }
}

async function programFactory(server: PlannedServer, launch: StdioLaunch, runtime: Runtime): Promise<TransportFactory> {
  if (launch.sandbox) return (await import('./sandboxed.ts')).sandboxedFactory(server, launch, runtime)
  const { entry } = server
  const hides = isPersonal(runtime.plan, server) && entry.type === 'stdio' && entry.sandbox !== false
  const target = hides ? await (await import('./hidden-files.ts')).withFilesHidden(server, launch, runtime) : launch
  return { open: (events) => openStdio(target, events), retries: false }
}

function rememberIn(secrets: Set<string>): (secret: string) => void {
  const latest: string[] = []
  return (secret) => {
    if (secrets.has(secret)) return
    secrets.add(secret)
    if (latest.push(secret) > MASKED_LATEST) secrets.delete(latest.shift() ?? '')
  }
}

function masking(source: TokenSource, remember: (secret: string) => void): TokenSource {
  return {
    refused: (refusal, signal) => source.refused(refusal, signal),
    async token(signal) {
      const token = await source.token(signal)
      if (token !== undefined) remember(token)
      return token
    },
  }
}
