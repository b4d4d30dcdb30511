import type { Entry } from '@mcpmoor/config'
import { type Added, addServer, shownServer, type WritableScope } from '@mcpmoor/loader'
import type { RawJson } from '@mcpmoor/raw-json'
import { reportDiagnostics } from '../display/diagnostics.ts'
import { definitionJson } from '../display/entry.ts'
import { diagnosticJson, withHint } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import type { Text } from '../framework/text.ts'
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

  await reportAdded(cli, added, await storeSecrets(cli, added, extracted))
  return added
}

/** Clears away what a saved entry has replaced, and tells of it. `variables` are those that a stored secret fills. */
export async function reportAdded(
  cli: Invocation,
  added: Added,
  { variables, lines, json }: { variables: string[]; lines: Text[]; json?: object },
): Promise<void> {
  const { name, entry, previous } = added
  const forgotten = previous && (await forgetEntry(cli, { ...added, entry: previous }))
  const deleted = previous?.addedFrom
    ? await (await import('../registry/installed-bundles.ts')).deleteBundle(cli, previous)
    : []
  const agents = await updateAgents(cli, [name])

  const { file, replaced, hiddenBy, verdict } = added
  const warnings = added.warnings.filter(
    ({ message }) => !variables.some((one) => message.includes(` variable ${one},`)),
  )
  const shown = shownServer(added)
  cli.out.result(
    {
      ...definitionJson(added),
      entry: shown.entry,
      replaced,
      hiddenBy,
      diagnostics: warnings.map(diagnosticJson),
      ...json,
    },
    [
      `${replaced ? 'Replaced' : 'Added'} ${entry.type} server "${name}" in the ${added.scope} scope: ${shown.endpoint}`,
      `File changed: ${file}`,
      ...lines,
      ...(forgotten?.credentials === 'deleted' ? forgotten.lines : []),
      ...deleted,
      ...agents,
      ...(added.standIn
        ? ['Claude Code would ignore its sandbox, so it gets it only through the gateway (mcpmoor install claude-code)']
        : []),
    ],
  )
  reportDiagnostics(cli, warnings)
  if (hiddenBy) cli.out.warn(`the ${hiddenBy} scope also has a "${name}", which is used in its place here`)
  else if (verdict.kind !== 'ready') cli.out.warn(withHint(`it will not start yet: ${verdict.reason}`, verdict))
  else cli.out.tip(`Next: mcpmoor tools ${name}`)
}
