import { type Entry, literalSecrets } from '@mcpmoor/config'
import { type Added, addServer, shownServer, type WritableScope } from '@mcpmoor/host/plan'
import { reportDiagnostics } from '../display/diagnostics.ts'
import { definitionJson } from '../display/entry.ts'
import { canAsk, type Invocation } from '../frame/context.ts'
import { planOptions } from './plan-options.ts'

/** Adds an entry as `--scope`, `--replace` and `--allow-secrets` say, and tells where it went. */
export async function saveServer(cli: Invocation, name: string, entry: Entry): Promise<Added> {
  const scope = cli.value('scope') as WritableScope | undefined
  const allowSecrets = cli.flag('allow-secrets') || (scope === 'project' && (await agreesToShare(cli, entry)))
  const request = { name, entry, scope, allowSecrets, replace: cli.flag('replace') }
  const added = await cli.out.progress.during(
    'Waiting for the configuration file',
    addServer(planOptions(cli), request),
  )

  const { file, replaced, hiddenBy, verdict, warnings } = added
  const shown = shownServer(added)
  cli.out.result({ ...definitionJson(added), entry: shown.entry, replaced, hiddenBy, diagnostics: warnings }, [
    `${replaced ? 'Replaced' : 'Added'} ${entry.type} server "${name}" in the ${added.scope} scope: ${shown.endpoint}`,
    `File changed: ${file}`,
  ])
  reportDiagnostics(cli, warnings)
  if (hiddenBy) cli.out.warn(`the ${hiddenBy} scope also has a "${name}", which is used in its place here`)
  else if (verdict.kind !== 'ready')
    cli.out.warn(`it will not start yet: ${verdict.reason}${verdict.hint ? `; ${verdict.hint}` : ''}`)
  else if (!cli.flag('json')) cli.out.note(`Next: mcpmoor tools ${name}`)
  return added
}

async function agreesToShare(cli: Invocation, entry: Entry): Promise<boolean> {
  const fields = literalSecrets(entry)
  if (fields.length === 0 || !canAsk(cli)) return false
  const { questions } = await import('../terminal/questions.ts')
  return questions(cli).confirm(`${fields.join(', ')} looks like a secret. Write it to the shared .mcp.json anyway?`)
}
