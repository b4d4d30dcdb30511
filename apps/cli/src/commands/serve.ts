import type { ClientName } from '@mcpmoor/clients/traits'
import { withoutUnset } from '@mcpmoor/env/internal'
import { formatDiagnostic, messageOf } from '@mcpmoor/diagnostics'
import { changePlan, loadPlan, type Plan, watchPlan } from '@mcpmoor/loader'
import { type GatewayOptions, serveStdio, type StdioOptions } from '@mcpmoor/serve'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { durationOf } from '../arguments/duration.ts'
import { reportDiagnostics } from '../display/diagnostics.ts'
import { describeRemedy } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { pathOf } from '../framework/path-of.ts'
import { setV8Flags } from '../framework/v8-flags.ts'
import { planOptions } from '../servers/plan-options.ts'
import { upServers } from '../servers/up-servers.ts'

/** Optimize about six times sooner, and inline less, so that the compiler's own work does not hold up a burst. */
const EARLY_FLAGS = '--interrupt-budget=10000 --max-inlined-bytecode-size-cumulative=200'

function gatewayOptions(cli: Invocation): GatewayOptions {
  const names = (option: string) =>
    cli.values(option).flatMap((list) =>
      list
        .split(',')
        .map((name) => name.trim())
        .filter(Boolean),
    )
  return {
    servers: cli.values('servers').length > 0 ? names('servers') : undefined,
    client: cli.value('client') as GatewayOptions['client'],
    profile: cli.value('schema-profile') as GatewayOptions['profile'],
    bareNames: cli.flag('no-prefix'),
    workspace: cli.flag('workspace') || undefined,
    shell: cli.flag('shell'),
    channels: names('channels'),
    idleStopMs: durationOf(cli, 'idle-stop'),
    saveImages: !cli.flag('no-session-persistence'),
    logs: true,
    // What a person has signed in to by hand is not for a team.
    attach: cli.flag('jwt-issuer') ? undefined : upServers(cli),
    describeRemedy,
    warn: cli.out.warn,
  }
}

function overStdio(cli: Invocation, plan: Plan, options: GatewayOptions) {
  if (cli.stdin.isTTY)
    cli.out.note('Waiting for an MCP client on stdin. To add this gateway to an agent: mcpmoor install CLIENT')
  const claudeCodeServers = cli.value('claude-code-servers') as StdioOptions['claudeCodeServers']
  return serveStdio(plan, { claudeCodeServers, ...options, input: cli.stdin, output: cli.stdout })
}

export async function run(cli: Invocation): Promise<void> {
  const [given, address] = [gatewayOptions(cli), cli.value('http')]
  const sources = { ...planOptions(cli), env: withoutUnset(cli.env) }
  const client = cli.value('client') as ClientName | undefined
  // The client has no other way to the user's servers, so they must outlast a project that was moved.
  if (client && !existsSync(sources.cwd)) {
    const mend = describeRemedy({ action: 'install', client })
    cli.out.warn(
      `the project folder ${sources.cwd} does not exist, so its servers are left out; in its new place, ${mend}`,
    )
    sources.cwd = homedir()
  }
  if (address !== undefined && cli.flag('claude-code-servers'))
    throw usage('--claude-code-servers does not go with --http, whose clients share their servers')
  let told = new Set<string>()
  const team = cli.value('jwt-issuer') ? await import('../servers/team-options.ts') : undefined
  team?.keepHeapSmall()
  const report = (plan: Plan) => {
    // The store may hold such a variable as a secret. If it does not, connecting says so.
    const diagnostics = (team?.operatorsDiagnostics(plan) ?? plan.diagnostics).filter(
      ({ code }) => code !== 'missing-variable' || !cli.flag('store'),
    )
    reportDiagnostics(
      cli,
      diagnostics.filter((diagnostic) => !told.has(formatDiagnostic(diagnostic))),
    )
    told = new Set(diagnostics.map(formatDiagnostic))
  }
  const whole = await loadPlan(sources)
  report(whole)
  const forClient =
    client &&
    (await (await import('../servers/client-gateway.ts')).clientGateway(client, sources, given, whole, cli.cwd))
  const audit = cli.value('audit')
  const served = (whole: Plan) => {
    const plan = forClient?.served(whole) ?? whole
    return audit === undefined ? plan : changePlan(plan, { privateFiles: [pathOf(cli, audit)] })
  }
  const isObserved =
    cli.flag('audit') || cli.flag('audit-payloads') || Object.keys(cli.env).some((name) => name.startsWith('OTEL_'))
  const observed = isObserved && (await (await import('../servers/observers.ts')).observersOf(cli))
  const [plan, options] = [served(whole), { ...given, ...observed, ...forClient?.options }]

  const gateway =
    address === undefined
      ? overStdio(cli, plan, options)
      : await (await import('../servers/http-gateway.ts')).overHttp(cli, plan, options, address)
  if ('closed' in gateway) cli.onExit(() => gateway.close())
  if (cli.out.debugging) {
    const { tell } = await import('../servers/command-host.ts')
    // The gateway reports warnings itself.
    void Promise.resolve(gateway.host).then((host) =>
      host.on((event) => event.type === 'warning' || tell(cli, event), { messages: cli.out.tracing }),
    )
  }
  const watcher = watchPlan(sources, (next) => (report(next), gateway.apply(served(next))), {
    onError: (error) => cli.out.warn(`a change to the configuration was not applied: ${messageOf(error)}`),
  })
  cli.onExit(() => watcher.close())
  optimizeEarly()

  cli.signal.throwIfAborted()
  const interrupted = new Promise((resolve) => cli.signal.addEventListener('abort', resolve))
  await ('closed' in gateway ? Promise.race([gateway.closed, interrupted]) : interrupted)
}

/**
 * Node 20 has no middle tier in its compiler, so a call's path runs at half speed for its first 2,000 calls. Later
 * versions have that tier, and other flags.
 */
function optimizeEarly(): void {
  if (process.versions.v8.startsWith('11.')) setV8Flags(EARLY_FLAGS)
}
