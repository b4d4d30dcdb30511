import { McpmoorError, oneLine } from '@mcpmoor/diagnostics'
import type { Plan, PlannedServer } from '@mcpmoor/host/plan'
import type { Invocation } from '../frame/context.ts'
import { EXIT, EXIT_CODES } from '../frame/failure.ts'
import { styled, type Text } from '../frame/text.ts'
import { openHost } from '../servers/open-host.ts'
import { planOptions } from '../servers/plan-options.ts'
import { findServer } from '../servers/use-server.ts'
import { isUrl } from '../table/words.ts'
import { identityOf } from './identity.ts'
import type { Report } from './kept-servers.ts'
import type { Reached } from './reach.ts'

/** The configured server of this name. One that may not start is refused in the words of any other command. */
export async function startable(cli: Invocation, plan: Plan, name: string): Promise<PlannedServer> {
  if (isUrl(name))
    throw new McpmoorError('usage', 'only a configured server can be kept up', { hint: 'see "mcpmoor add"' })
  const { server } = await findServer(cli, name, plan)
  if (server.verdict.kind !== 'ready') await openHost(cli, plan).tools(name)
  return server
}

/** Has the daemon run these servers as this command's flags and variables describe them. */
export async function bringUp(
  cli: Invocation,
  daemon: Reached<never>,
  plan: Plan,
  servers: PlannedServer[],
  afresh: boolean,
): Promise<Report[]> {
  const wanted = Object.fromEntries(servers.map((server) => [server.name, identityOf(plan, server)]))
  const asking = daemon.ask<Report[]>('up', { options: planOptions(cli), wanted, afresh }, { signal: cli.signal })
  return (await cli.out.progress.during('Starting', asking)).value
}

export function reportLine({ name, status, issue, change, failure }: Report): Text {
  const done = change && !failure ? ` (${change === 'unchanged' ? 'already up' : change})` : ''
  return [styled('bold', oneLine(name)), ': ', status, done, issue ? ` — ${oneLine(issue)}` : '']
}

/** Prints what became of each server, and returns the exit code of the first that is not up. */
export function printChanges(cli: Invocation, { record }: Reached<never>, reports: Report[]): number {
  cli.out.result(
    { pid: record.pid, servers: reports.map(({ json, change }) => ({ ...json, change })) },
    reports.map(reportLine),
  )
  for (const { name, hint } of reports) if (hint) cli.out.note([styled('cyan', 'hint: '), oneLine(`${name}: ${hint}`)])
  const failure = reports.find(({ failure }) => failure)?.failure
  return failure ? EXIT_CODES[failure.code] : EXIT.done
}

/** The error for a name that the daemon does not keep. */
export function notUp(name: string, kept: string[]): McpmoorError {
  const hint = kept.length > 0 ? `these are up: ${kept.join(', ')}` : 'run: mcpmoor up'
  return new McpmoorError('unknown-server', `"${name}" is not up`, { hint, server: name })
}
