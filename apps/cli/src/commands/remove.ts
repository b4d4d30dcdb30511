import { removeServer, type WritableScope } from '@mcpmoor/host/plan'
import type { Invocation } from '../frame/context.ts'
import { planOptions } from '../servers/plan-options.ts'

export async function run(cli: Invocation): Promise<void> {
  const request = { name: cli.args[0] ?? '', scope: cli.value('scope') as WritableScope | undefined }
  const { name, scope, file } = await cli.out.progress.during(
    'Waiting for the configuration file',
    removeServer(planOptions(cli), request),
  )
  cli.out.result({ name, scope, file }, [`Removed "${name}" from the ${scope} scope`, `File changed: ${file}`])
}
