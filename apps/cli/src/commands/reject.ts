import { oneLine } from '@mcpmoor/diagnostics'
import { reject } from '@mcpmoor/host/plan'
import { definitionJson } from '../display/entry.ts'
import type { Invocation } from '../frame/context.ts'
import { planOptions } from '../servers/plan-options.ts'

export async function run(cli: Invocation): Promise<void> {
  const { servers, file } = await reject(planOptions(cli), cli.args)
  cli.out.result({ rejected: servers.map(definitionJson), file }, [
    oneLine(`Rejected ${servers.map(({ name }) => `"${name}"`).join(', ')}`),
    `File changed: ${file}`,
  ])
}
