import { loadPlan } from '@mcpmoor/host/plan'
import { reportLine } from '../daemon/bring-up.ts'
import type { Report } from '../daemon/kept-servers.ts'
import { reachOwnVersion } from '../daemon/reach.ts'
import { recordPath } from '../daemon/record-path.ts'
import type { Invocation } from '../frame/context.ts'
import { EXIT } from '../frame/failure.ts'
import { planOptions } from '../servers/plan-options.ts'

export async function run(cli: Invocation): Promise<number> {
  const plan = await loadPlan(planOptions(cli))
  const project = plan.folders.top
  const daemon = await reachOwnVersion(cli, recordPath(plan))
  const reports = (await daemon?.ask<Report[]>('status', {}, { signal: cli.signal }))?.value ?? []
  if (daemon) {
    const { pid, address: socket } = daemon.record
    const since = new Date(daemon.greeting.since)
    cli.out.result({ running: true, project, pid, socket, since, servers: reports.map(({ json }) => json) }, [
      `Up in ${project} since ${since.toLocaleString('sv')} (process ${pid})`,
      ...reports.map((report) => ['  ', reportLine(report)]),
    ])
  } else cli.out.result({ running: false, project, servers: [] }, [`No server is up in ${project}`])
  const isHealthy = reports.length > 0 && reports.every(({ failure }) => !failure)
  return cli.flag('exit-code') && !isHealthy ? EXIT.failed : EXIT.done
}
