import { createInterface } from 'node:readline'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { canAsk, type Invocation } from '../framework/context.ts'

const PROMPT = 'Redirect address: '

/** Reads stdin a line at a time, from the first `next()` on. A wait that is called off loses no line. */
export function pastedLines(cli: Invocation) {
  const terminal = canAsk(cli)
  let reader: ReturnType<typeof open> | undefined
  let pending: Promise<IteratorResult<string>> | undefined

  function open() {
    // A terminal's own line editing cuts a long address short, so readline takes over.
    const lines = createInterface({
      input: cli.stdin,
      output: terminal ? cli.stderr : undefined,
      terminal,
      prompt: PROMPT,
    })
    const interrupted = new Promise<never>((_, reject) => {
      lines.on('SIGINT', () => reject(new McpmoorError('cancelled', 'The sign-in was cancelled')))
    })
    interrupted.catch(() => {})
    const state = { lines, interrupted, closed: false, iterator: lines[Symbol.asyncIterator]() }
    lines.on('close', () => (state.closed = true))
    cli.onExit(() => lines.close())
    return state
  }

  return async function next(signal: AbortSignal): Promise<string | undefined> {
    const { lines, iterator, interrupted, closed } = (reader ??= open())
    const prompts = terminal && !closed
    const endPrompt = () => prompts && cli.stderr.write('\r\x1b[K')
    if (prompts) lines.prompt()
    signal.addEventListener('abort', endPrompt)
    const line = await Promise.race([(pending ??= iterator.next()), interrupted])
    signal.removeEventListener('abort', endPrompt)
    if (signal.aborted) return undefined
    pending = undefined
    return line.done ? undefined : line.value
  }
}
