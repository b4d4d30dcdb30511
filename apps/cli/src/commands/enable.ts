import { setEnabled } from '@mcpmoor/loader'
import type { Invocation } from '../framework/context.ts'
import { updateAgents } from '../servers/keep-in-step.ts'
import { planOptions } from '../servers/plan-options.ts'

export const run = (cli: Invocation): Promise<void> => switchServer(cli, true)

/** Turns the named server on or off for this project, and says so. */
export async function switchServer(cli: Invocation, enabled: boolean): Promise<void> {
  const result = await cli.out.progress.during(
    'Waiting for the configuration file',
    setEnabled(planOptions(cli), cli.args[0] ?? '', enabled),
  )
  const { name, file, changed } = result
  const agents = await updateAgents(cli, [name])
  cli.out.result(result, [
    `"${name}" ${changed ? 'is now' : 'was already'} ${enabled ? 'enabled' : 'disabled'} in this project`,
    ...(changed ? [`File changed: ${file}`] : []),
    ...agents,
  ])
}
