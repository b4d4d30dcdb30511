import type { Added } from '@mcpmoor/loader'
import { existsSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { entryFromOptions } from '../servers/entry-from-options.ts'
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

/** Tells of a path that was typed from the working folder, when the server will run in another. */
function relativePathWarning({ entry, folders: { launch, base } }: Added): string | undefined {
  if (entry.type !== 'stdio' || base === launch) return undefined
  // For a server of every project, `.` is how to say "this project".
  const isPath = (word: string) => /[./\\]/.test(word) && !isAbsolute(word) && (base !== undefined || word !== '.')
  const at = [entry.command, ...(entry.args ?? [])].findIndex((word) => isPath(word) && existsSync(join(launch, word)))
  if (at < 0) return undefined
  const [field, place] = [at === 0 ? 'the command' : `args[${at - 1}]`, base ?? 'whichever folder you work in']
  return `${field} is a path from this folder, but the server runs in ${place}; give the full path, with --replace`
}
