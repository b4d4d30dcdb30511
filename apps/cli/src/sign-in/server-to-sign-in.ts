import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { findServer } from '../servers/use-server.ts'

/** The server that `login` or `logout` names. One that was used by URL is shown under a name that no plan holds. */
export async function serverToSignIn(cli: Invocation, command: string): ReturnType<typeof findServer> {
  const [target = ''] = cli.args
  if (target.startsWith('url:'))
    throw usage(`"${target}" stands for a URL that is not saved`, `give the whole URL: mcpmoor ${command} URL`)
  return findServer(cli, target)
}
