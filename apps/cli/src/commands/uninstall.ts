import { type ClientName, CLIENT_TITLES, uninstall } from '@mcpmoor/clients'
import { diagnosticLine } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { commandPlan, planOptions } from '../servers/plan-options.ts'

export async function run(cli: Invocation): Promise<void> {
  const [client, dryRun] = [cli.args[0] as ClientName, cli.flag('dry-run')]
  const files = await uninstall(planOptions(cli), client, { dryRun })
  const [title, changed] = [CLIENT_TITLES[client], files.length > 0]
  cli.out.result({ client, changed, files, dryRun }, [
    changed
      ? `${dryRun ? 'Would remove' : 'Removed'} the gateway from ${title}, which has its own entries back`
      : `${title} does not have the gateway`,
    ...files.map((file) => `File ${dryRun ? 'to change' : 'changed'}: ${file}`),
  ])
  if (client !== 'claude-code' || !changed) return
  const { diagnostics } = await commandPlan(cli)
  for (const note of diagnostics) if (note.code === 'claude-code-direct') cli.out.warn(diagnosticLine(note))
}
