import type { PlannedServer } from '@mcpmoor/loader'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { findDaemon, notUp, printChanges } from '../servers/daemon.ts'
import { commandPlan, planOptions } from '../servers/plan-options.ts'
import { startable } from '../servers/use-server.ts'

export async function run(cli: Invocation): Promise<number> {
  const plan = await commandPlan(cli)
  const daemon = await findDaemon(cli, plan)
  if (!daemon) throw usage('no server is up in this project', 'run: mcpmoor up')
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
  const { progress } = cli.out
  const reports = await progress.during('Starting', daemon.up(planOptions(cli), plan, ours, { afresh: true }))
  for (const name of asTheyWere) reports.push(await progress.during('Starting', daemon.reconnect(name)))
  return printChanges(cli, daemon, reports)
}
