import { oneLine } from '@mcpmoor/diagnostics'
import { acceptToolChanges } from '@mcpmoor/host'
import { describeRemedy } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { openStore } from '../servers/open-store.ts'
import { findServer } from '../servers/use-server.ts'

export async function run(cli: Invocation): Promise<void> {
  const [target = '', ...tools] = cli.args
  const { plan, server } = await findServer(cli, target)
  const stores = (await openStore(cli))?.stores
  const accepted = await acceptToolChanges(plan, server, { tools: tools.length > 0 ? tools : undefined, stores })
  const lines = accepted.map(({ tool, change }) => oneLine(`Accepted: "${tool}" ${change}`))
  const update = describeRemedy({ action: 'update-lock', server: server.name })
  const nothing = server.lock
    ? oneLine(`It is locked. To accept what its lock holds, ${update}`)
    : 'No change is waiting to be accepted'
  cli.out.result({ server: server.name, accepted }, lines.length > 0 ? lines : [nothing])
}
