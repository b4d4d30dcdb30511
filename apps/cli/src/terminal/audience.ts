import type { Audience } from '@mcpmoor/host'
import type { Invocation } from '../framework/context.ts'

/** The person at the terminal, for a host's questions. They are asked one at a time. */
export function terminalAudience(cli: Invocation): Audience {
  let turn: Promise<unknown> = Promise.resolve()

  function inTurn<T>(
    signal: AbortSignal,
    ask: (dialogs: typeof import('./dialogs.ts'), signal: AbortSignal) => Promise<T>,
  ) {
    const answer = turn.then(async () => {
      const dialogs = await import('./dialogs.ts')
      signal.throwIfAborted()
      return cli.out.progress.pausedFor(() => ask(dialogs, AbortSignal.any([signal, cli.signal])))
    })
    turn = answer.catch(() => {})
    return answer
  }

  return {
    confirm: (call, signal) => inTurn(signal, (dialogs, signal) => dialogs.confirmCall(cli, call, signal)),
    elicit: ({ server, params }, signal) =>
      inTurn(signal, (dialogs, signal) => dialogs.answerServer(cli, server, params.value, signal)),
  }
}
