import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { entryFromOptions } from '../servers/entry-from-options.ts'
import { relativePathWarning } from '../servers/relative-paths.ts'
import { saveServer } from '../servers/save-server.ts'
import { FOR_OFFERED, isBundle } from '../specs/registry-options.ts'

const LATE_SCOPE = /(?<=^| )(?:-s |--scope[ =])(?:local|project|user)(?= |$)/
const LATE_VARIABLE = /(?<=^| )(?:-e |--env[ =])[A-Z][A-Z\d_]*(?==)/

export async function run(cli: Invocation): Promise<void> {
  if (cli.flag('web')) {
    throw usage(
      "--web adds a claude.ai connector, which only Anthropic's own programs can do",
      'leave it out, to connect to the URL from this machine',
    )
  }
  const target = cli.args[1]
  if (cli.flag('registry') || (isBundle(target) && !cli.flag('transport')))
    return (await import('../registry/add-offered.ts')).addOffered(cli)
  if (target === undefined) throw usage('COMMAND|URL is missing', 'give a command, a URL, a FILE.mcpb or --registry ID')
  const stray = FOR_OFFERED.find((option) => cli.flag(option.name))
  if (stray) throw usage(`--${stray.name} is for a server from a registry or a bundle`)

  const entry = entryFromOptions(cli)
  const misplaced = relativePathWarning(await saveServer(cli, cli.args[0] ?? '', entry))
  if (misplaced) cli.out.warn(misplaced)

  const words = entry.type === 'stdio' ? (entry.args ?? []).join(' ') : ''
  // A container's own command line takes `-e` too.
  const variable = /docker|podman|container|nerdctl/.test(cli.args.join(' ')) ? null : LATE_VARIABLE.exec(words)
  const [late] = LATE_SCOPE.exec(words) ?? variable ?? []
  if (late)
    cli.out.warn(`"${late}" came after the command, so it goes to the server; mcpmoor's own options go before it`)
}
