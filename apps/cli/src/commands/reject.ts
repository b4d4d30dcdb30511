import { oneLine } from '@mcpmoor/diagnostics'
import { reject } from '@mcpmoor/loader'
import { definitionJson } from '../display/entry.ts'
import type { Invocation } from '../framework/context.ts'
import { planOptions } from '../servers/plan-options.ts'

export async function run(cli: Invocation): Promise<void> {
  const env = cli.values('env')
  const { servers, file } = await reject(planOptions(cli), cli.args, { env })
  const names = servers.map(({ name }) => `"${name}"`).join(', ')
  const shown = servers.map(definitionJson)
  cli.out.result(env.length > 0 ? { revoked: env, servers: shown, file } : { rejected: shown, file }, [
    oneLine(env.length > 0 ? `Took ${env.join(', ')} back from ${names}` : `Rejected ${names}`),
    `File changed: ${file}`,
  ])
}
