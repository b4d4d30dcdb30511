import type { Entry } from '@mcpmoor/config'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { canAsk, type Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'

export const secretAsArgument = (): McpmoorError =>
  usage('--client-secret takes no value', 'leave the secret out: it is asked for, or read from MCP_CLIENT_SECRET')

/** The secret that `--client-secret` promises. It is never an argument, which others on the machine could read. */
export async function readClientSecret(cli: Invocation, entry: Entry): Promise<string> {
  if (entry.type === 'stdio' || entry.type === 'ws' || entry.oauth?.clientId === undefined) {
    throw usage(
      '--client-secret needs an http or sse server with a client ID',
      'add the server with --client-id, or with "oauth.clientId" in its entry',
    )
  }
  let secret = cli.env.MCP_CLIENT_SECRET?.trim()
  if (!secret && canAsk(cli)) {
    const { questions } = await import('../terminal/questions.ts')
    secret = (await questions(cli).password('OAuth client secret')).trim()
  }
  // It would be saved as the server's name.
  if (secret && secret === cli.args[0]) throw secretAsArgument()
  if (secret) return secret
  throw usage('--client-secret got no secret', 'type it on a terminal, or set MCP_CLIENT_SECRET')
}
