import { shownEndpoint } from '@mcpmoor/config'
import { type ClientName, CLIENT_TITLES, install } from '@mcpmoor/clients'
import { oneLine, shellWord } from '@mcpmoor/diagnostics'
import { resolve } from 'node:path'
import { field } from '../display/entry.ts'
import { placementLines, signInNotes } from '../display/placements.ts'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { checkNeeds, parseInput } from '../framework/parse.ts'
import { knownTools } from '../servers/keep-in-step.ts'
import { planOptions } from '../servers/plan-options.ts'
import { GLOBAL_OPTIONS } from '../specs/global-options.ts'
import { SERVE } from '../specs/serving.ts'

const NOT_FOR_THE_GATEWAY = ['json', 'project', 'debug', 'debug-file']

/** The words after `--`, and the options that say what to load, with paths that hold from any folder. */
function serveArgs(cli: Invocation): string[] {
  const given = cli.args.slice(1)
  const input = parseInput(given, [], SERVE)
  if (input.flag('http')) throw usage('a client starts the gateway on stdio, so --http cannot be installed')
  checkNeeds(input, SERVE)
  const { cwd } = planOptions(cli)
  const loading = GLOBAL_OPTIONS.filter(({ name }) => !NOT_FOR_THE_GATEWAY.includes(name)).flatMap((option) =>
    cli.values(option.name).flatMap((value) => {
      const isPath = option.complete && !/^\s*[{~]/.test(value)
      return [`--${option.name}`, ...(option.value ? [isPath ? resolve(cwd, value) : value] : [])]
    }),
  )
  return [...loading, ...given]
}

export async function run(cli: Invocation): Promise<void> {
  const [client, dryRun] = [cli.args[0] as ClientName, cli.flag('dry-run')]
  const program = { node: cli.self[0], script: cli.self[1], version: cli.version }
  const request = {
    client,
    program,
    serveArgs: serveArgs(cli),
    pinProject: cli.flag('project'),
    dryRun,
    ownEntries: cli.values('own-entry'),
    knownTools,
  }
  const { launch, ...installed } = await install(planOptions(cli), request)
  const { file, changed, project, copy, unreachable, servers, hasGateway, retired } = installed

  const title = CLIENT_TITLES[client]
  const command = shownEndpoint({ type: 'stdio', command: launch.command, args: launch.args })
  cli.out.result({ ...installed, dryRun, command, forwarded: launch.forward }, [
    changed
      ? `${dryRun ? 'Would install' : 'Installed'} the gateway in ${title}`
      : `The gateway is installed in ${title}, which needs no change`,
    field('Command', hasGateway ? command : `${command} --servers NAME --no-prefix`),
    ...(project ? [field('Project', `${project} (choose another with --project)`)] : []),
    ...(launch.forward.length > 0 ? [field('Variables passed on', launch.forward.join(', '))] : []),
    ...(copy ? [field('Program', `copied to ${copy}, since this one runs from a cache`)] : []),
    ...(servers.length > 0 ? ['Servers:', ...placementLines(servers)] : []),
    `File ${changed ? (dryRun ? 'to change' : 'changed') : 'unchanged'}: ${file}`,
  ])
  for (const { server, name } of unreachable) {
    cli.out.warn(
      oneLine(
        `${title} passes no variables on, and "${server}" needs ${name}; run "mcpmoor secret set ${shellWord(server)} ${name}"`,
      ),
    )
  }
  if (retired)
    cli.out.warn(oneLine(`${retired} is no longer used; start claude without --strict-mcp-config and that file`))
  cli.out.tip(...signInNotes(servers), ...(changed && !dryRun ? [`Next: restart ${title}`] : []))
}
