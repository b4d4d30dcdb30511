import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Plan, PlannedServer } from '@mcpmoor/loader'
import { reportDiagnostics } from '../display/diagnostics.ts'
import { describeRemedy, withHint } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { printChanges, startDaemon } from '../servers/daemon.ts'
import { commandPlan, planOptions } from '../servers/plan-options.ts'
import { startable } from '../servers/use-server.ts'

export async function run(cli: Invocation): Promise<number | void> {
  const record = cli.value('daemon')
  if (record !== undefined) {
    const { runDaemon } = await import('@mcpmoor/daemon/server')
    return runDaemon(record, {
      version: cli.version,
      signal: cli.signal,
      describeRemedy,
      ready: () => cli.out.json({ ready: true }),
      onExit: (cleanUp) => cli.onExit(cleanUp),
    })
  }

  const plan = await commandPlan(cli)
  const servers = cli.args.length === 0 ? allThatMayStart(cli, plan) : []
  for (const name of new Set(cli.args)) servers.push(await startable(cli, plan, name))
  const daemon = await startDaemon(cli, plan)
  const reports = await cli.out.progress.during(
    'Starting',
    daemon.up(planOptions(cli), plan, servers, { handOver: cli.flag('share') }),
  )
  const code = printChanges(cli, daemon, reports)
  if (reports.some(({ failure }) => !failure))
    cli.out.tip('', 'Calls in this project now share these connections. End them: mcpmoor down')
  return code
}

function allThatMayStart(cli: Invocation, plan: Plan): PlannedServer[] {
  reportDiagnostics(cli, plan.diagnostics)
  for (const { name, verdict } of plan.servers) {
    if (verdict.kind === 'pending' || verdict.kind === 'blocked')
      cli.out.warn(withHint(`"${name}" was not started: ${verdict.reason}`, verdict))
  }
  const servers = plan.servers.filter(({ verdict }) => verdict.kind === 'ready')
  if (servers.length > 0) return servers
  if (plan.servers.some(({ verdict }) => verdict.kind === 'pending'))
    throw new McpmoorError('needs-approval', 'no server may start yet', { hint: 'run: mcpmoor approve' })
  throw new McpmoorError('not-configured', 'there is no server to start', { hint: 'see "mcpmoor list"' })
}
