import { McpmoorError } from '@mcpmoor/diagnostics'
import { loadPlan, type PlannedServer } from '@mcpmoor/host/plan'
import { bringUp, notUp, printChanges, startable } from '../daemon/bring-up.ts'
import type { Report } from '../daemon/kept-servers.ts'
import { reachOwnVersion } from '../daemon/reach.ts'
import { recordPath } from '../daemon/record-path.ts'
import type { Invocation } from '../frame/context.ts'
import { planOptions } from '../servers/plan-options.ts'

export async function run(cli: Invocation): Promise<number> {
  const plan = await loadPlan(planOptions(cli))
  const daemon = await reachOwnVersion(cli, recordPath(plan))
  if (!daemon) throw new McpmoorError('usage', 'no server is up in this project', { hint: 'run: mcpmoor up' })
  const kept = daemon.greeting.servers
  const names = cli.args.length > 0 ? [...new Set(cli.args)] : kept

  const ours: PlannedServer[] = []
  const asTheyWere: string[] = []
  for (const name of names) {
    if (!kept.includes(name)) throw notUp(name, kept)
    const server = plan.servers.find((server) => server.name === name)
    if (!server) asTheyWere.push(name)
    else if (server.verdict.kind === 'ready' || cli.args.length > 0) ours.push(await startable(cli, plan, name))
    else cli.out.warn(`"${name}" was not restarted: ${server.verdict.reason}`)
  }
  const reports = await bringUp(cli, daemon, plan, ours, true)
  for (const server of asTheyWere) {
    const asking = daemon.ask<Report>('reconnect', { server }, { signal: cli.signal })
    reports.push((await cli.out.progress.during('Starting', asking)).value)
  }
  return printChanges(cli, daemon, reports)
}
