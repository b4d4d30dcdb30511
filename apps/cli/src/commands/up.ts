import { McpmoorError } from '@mcpmoor/diagnostics'
import { loadPlan, type Plan, type PlannedServer } from '@mcpmoor/host/plan'
import { bringUp, printChanges, startable } from '../daemon/bring-up.ts'
import { recordPath } from '../daemon/record-path.ts'
import { startDaemon } from '../daemon/start-daemon.ts'
import { reportDiagnostics } from '../display/diagnostics.ts'
import type { Invocation } from '../frame/context.ts'
import { planOptions } from '../servers/plan-options.ts'

export async function run(cli: Invocation): Promise<number | void> {
  const record = cli.value('daemon')
  if (record !== undefined) return (await import('../daemon/run-daemon.ts')).runDaemon(cli, record)

  const plan = await loadPlan(planOptions(cli))
  const servers = cli.args.length === 0 ? allThatMayStart(cli, plan) : []
  for (const name of new Set(cli.args)) servers.push(await startable(cli, plan, name))
  const daemon = await startDaemon(cli, recordPath(plan))
  const reports = await bringUp(cli, daemon, plan, servers, false)
  const code = printChanges(cli, daemon, reports)
  if (!cli.flag('json') && reports.some(({ failure }) => !failure))
    cli.out.note('', 'Calls in this project now share these connections. End them: mcpmoor down')
  return code
}

function allThatMayStart(cli: Invocation, plan: Plan): PlannedServer[] {
  reportDiagnostics(cli, plan.diagnostics)
  for (const { name, verdict } of plan.servers) {
    if (verdict.kind === 'pending' || verdict.kind === 'blocked')
      cli.out.warn(`"${name}" was not started: ${verdict.reason}${verdict.hint ? `; ${verdict.hint}` : ''}`)
  }
  const servers = plan.servers.filter(({ verdict }) => verdict.kind === 'ready')
  if (servers.length > 0) return servers
  if (plan.servers.some(({ verdict }) => verdict.kind === 'pending'))
    throw new McpmoorError('needs-approval', 'no server may start yet', { hint: 'run: mcpmoor approve' })
  throw new McpmoorError('not-configured', 'there is no server to start', { hint: 'see "mcpmoor list"' })
}
