import type { Invocation } from '../framework/context.ts'
import { EXIT } from '../framework/failure.ts'
import { findDaemon, reportJson, reportLine } from '../servers/daemon.ts'
import { commandPlan } from '../servers/plan-options.ts'

export async function run(cli: Invocation): Promise<number> {
  const plan = await commandPlan(cli)
  const project = plan.folders.top
  const daemon = await findDaemon(cli, plan)
  const reports = (await daemon?.status()) ?? []
  if (daemon) {
    const { pid, address: socket } = daemon.record
    const since = new Date(daemon.greeting.since)
    cli.out.result({ running: true, project, pid, socket, since, servers: reports.map(reportJson) }, [
      `Up in ${project} since ${since.toLocaleString('sv')} (process ${pid})`,
      ...reports.map((report) => ['  ', reportLine(report)]),
    ])
  } else cli.out.result({ running: false, project, servers: [] }, [`No server is up in ${project}`])
  const isHealthy = reports.length > 0 && reports.every(({ failure }) => !failure)
  return cli.flag('exit-code') && !isHealthy ? EXIT.failed : EXIT.done
}
