import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import type { Command } from './framework/command.ts'
import type { Context, Invocation } from './framework/context.ts'
import { EXIT, reportFailure, usage } from './framework/failure.ts'
import { commandHelp, overview } from './framework/help.ts'
import { createOutput } from './framework/output.ts'
import { checkNeeds, parseInput, splitCommand } from './framework/parse.ts'
import { pathOf } from './framework/path-of.ts'
import { COMMANDS, GROUPS } from './specs/commands.ts'
import { GLOBAL_OPTIONS } from './specs/global-options.ts'

/** How long an interrupted command may take to wind down, such as to finish a write, before clean-up starts. */
const WIND_DOWN_MS = 2000

/** Runs one command line to its end, clean-up included, and returns the exit code. It never rejects. */
export async function main(argv: string[], context: Context): Promise<number> {
  const cleanUps: (() => unknown)[] = []
  // This stands until the line is understood, so that a usage error is JSON too.
  let out = createOutput(context, { json: argv.includes('--json'), debug: false })
  try {
    const { name, rest } = splitCommand(argv, GLOBAL_OPTIONS)
    if (name === 'help') return await main([...rest, '--help'], context)
    const command = name === undefined ? undefined : commandNamed(name)
    const input = parseInput(rest, GLOBAL_OPTIONS, command)
    const debugFile = input.value('debug-file')
    const log =
      debugFile === undefined
        ? undefined
        : (await import('./framework/debug-file.ts')).openDebugFile(pathOf(context, debugFile))
    const trace = input.flag('trace')
    // A command that fills the screen leaves no room there for other lines.
    const debug = (trace || input.flag('debug')) && !(command?.fillsScreen && context.stderr.isTTY)
    out = createOutput(context, { json: input.flag('json'), debug, trace, log })

    const columns = context.stdout.columns || undefined
    if (input.flag('version')) out.result({ version: context.version }, [context.version])
    else if (!command) out.print(...overview(GROUPS, GLOBAL_OPTIONS, columns))
    else if (input.flag('help') && !command.explains?.(input.args))
      out.print(...commandHelp(command, GLOBAL_OPTIONS, columns))
    else {
      checkNeeds(input, command)
      const own = { ...input, out, onExit: (cleanUp: () => unknown) => void cleanUps.push(cleanUp) }
      // Descriptors keep `stdin` unopened until a command asks for it.
      const cli = Object.defineProperties(own, Object.getOwnPropertyDescriptors(context)) as Invocation
      const { run } = await command.load()
      const code = await Promise.race([run(cli, COMMANDS), abandoned(context.signal)])
      context.signal.throwIfAborted()
      return code ?? EXIT.done
    }
    return EXIT.done
  } catch (error) {
    const cause: unknown = context.signal.aborted ? context.signal.reason : error
    const interrupted = context.signal.aborted && cause instanceof McpmoorError && cause.code === 'cancelled'
    return interrupted ? EXIT.done : reportFailure(cause, out)
  } finally {
    for (let cleanUp = cleanUps.pop(); cleanUp; cleanUp = cleanUps.pop()) {
      const done = Promise.resolve()
        .then(cleanUp)
        .catch((error: unknown) => out.debug(String(error)))
      // After a result, a spinner could erase the last line of it, which a pipe may have put on the same terminal.
      await (context.signal.aborted ? out.progress.during('Stopping', done) : done)
    }
  }
}

function commandNamed(name: string): Command {
  const command = COMMANDS.find((command) => command.name === name)
  if (command) return command
  const names = COMMANDS.map(({ name }) => name)
  throw usage(`unknown command "${name}"`, didYouMean(name, names) ?? 'see "mcpmoor --help"')
}

function abandoned(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) => {
    const wait = () => setTimeout(resolve, WIND_DOWN_MS, undefined)
    if (signal.aborted) wait()
    else signal.addEventListener('abort', wait)
  })
}
