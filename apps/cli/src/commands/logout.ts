import { logout } from '@mcpmoor/credentials'
import type { Invocation } from '../framework/context.ts'
import { openStore } from '../servers/open-store.ts'
import { deletionLines } from '../sign-in/deleted-credentials.ts'
import { serverToSignIn } from '../sign-in/server-to-sign-in.ts'

export async function run(cli: Invocation): Promise<void> {
  const { plan, server } = await serverToSignIn(cli, 'logout')
  const { name } = server
  const store = (await openStore(cli))?.stores.credentials
  const result = await cli.out.progress.during('Signing out', logout(plan, server, { signal: cli.signal, store }))
  const lines = deletionLines(name, result)
  cli.out.result({ name, ...result }, lines.length > 0 ? lines : [`Not signed in to "${name}"`])
  for (const warning of result.warnings) cli.out.warn(warning)
}
