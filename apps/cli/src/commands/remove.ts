import { removeServer, type WritableScope } from '@mcpmoor/loader'
import type { Invocation } from '../framework/context.ts'
import { forgetLock } from '../lock/forget-lock.ts'
import { updateAgents } from '../servers/keep-in-step.ts'
import { planOptions } from '../servers/plan-options.ts'
import { forgetEntry } from '../sign-in/deleted-credentials.ts'

export async function run(cli: Invocation): Promise<void> {
  const request = { name: cli.args[0] ?? '', scope: cli.value('scope') as WritableScope | undefined }
  const { name, scope, file, entry } = await cli.out.progress.during(
    'Waiting for the configuration file',
    removeServer(planOptions(cli), request),
  )
  const { credentials, lines = [] } = entry ? await forgetEntry(cli, { name, scope, file, entry }) : {}
  if (entry?.addedFrom) {
    const { removeInstalled } = await import('../registry/remove-installed.ts')
    lines.push(...(await removeInstalled(cli, { name, scope, file, entry })))
  } else await forgetLock(cli, { name, scope, file })
  const agents = await updateAgents(cli, [name])
  cli.out.result({ name, scope, file, credentials: credentials === 'nothing-stored' ? undefined : credentials }, [
    `Removed "${name}" from the ${scope} scope`,
    `File changed: ${file}`,
    ...lines,
    ...agents,
  ])
}
