import type { Entry } from '@mcpmoor/config'
import { type Added, addServer, shownServer, type WritableScope } from '@mcpmoor/loader'
import type { RawJson } from '@mcpmoor/raw-json'
import { reportDiagnostics } from '../display/diagnostics.ts'
import { definitionJson } from '../display/entry.ts'
import { diagnosticJson, withHint } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { forgetEntry } from '../sign-in/deleted-credentials.ts'
import { extractSecrets, storeSecrets } from '../sign-in/entry-secrets.ts'
import { updateAgents } from './keep-in-step.ts'
import { planOptions } from './plan-options.ts'

/** Adds an entry as `--scope`, `--replace` and the flags for secrets say, and tells where it went. */
export async function saveServer(cli: Invocation, name: string, entry: Entry, source?: RawJson): Promise<Added> {
  const scope = cli.value('scope') as WritableScope | undefined
  const asked = { name, entry, source, scope, replace: cli.flag('replace') }
  const extracted = await extractSecrets(cli, asked)
  const request = { ...asked, entry: extracted.entry, allowSecrets: extracted.allowSecrets }
  const added = await cli.out.progress.during(
    'Waiting for the configuration file',
    addServer(planOptions(cli), request),
  )

  const stored = await storeSecrets(cli, added, extracted)
  const forgotten = added.previous && (await forgetEntry(cli, { ...added, entry: added.previous }))
  const agents = await updateAgents(cli, [name])

  const { file, replaced, hiddenBy, verdict } = added
  const warnings = added.warnings.filter(
    ({ message }) => !stored.variables.some((one) => message.includes(` variable ${one},`)),
  )
  const shown = shownServer(added)
  cli.out.result(
    { ...definitionJson(added), entry: shown.entry, replaced, hiddenBy, diagnostics: warnings.map(diagnosticJson) },
    [
      `${replaced ? 'Replaced' : 'Added'} ${entry.type} server "${name}" in the ${added.scope} scope: ${shown.endpoint}`,
      `File changed: ${file}`,
      ...stored.lines,
      ...(forgotten?.credentials === 'deleted' ? forgotten.lines : []),
      ...agents,
    ],
  )
  reportDiagnostics(cli, warnings)
  if (hiddenBy) cli.out.warn(`the ${hiddenBy} scope also has a "${name}", which is used in its place here`)
  else if (verdict.kind !== 'ready') cli.out.warn(withHint(`it will not start yet: ${verdict.reason}`, verdict))
  else if (!cli.flag('json')) cli.out.note(`Next: mcpmoor tools ${name}`)
  return added
}
