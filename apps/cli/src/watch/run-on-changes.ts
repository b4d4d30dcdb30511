import { McpmoorError } from '@mcpmoor/diagnostics'
import { once } from 'node:events'
import path from 'node:path'
import { type Invocation, withOwn } from '../framework/context.ts'
import { EXIT, reportFailure } from '../framework/failure.ts'
import { localTime, styled } from '../framework/text.ts'
import { findServer } from '../servers/use-server.ts'
import { FileChanges } from './file-changes.ts'
import { MAX_ENTRIES, serverFiles } from './server-files.ts'

/** The time, and then words such as `server.js changed`, or `a.js and 2 more changed`. */
export function changeWords(cli: Invocation, [first = '', ...others]: string[]): string {
  const more = others.length > 0 ? ` and ${others.length} more` : ''
  return `${localTime(Date.now()).slice(11, 19)} ${path.relative(cli.cwd, first)}${more} changed`
}

/** Runs `job` now, and with a new server after each edit of its files, until the command is interrupted. */
export async function runOnChanges(
  cli: Invocation,
  target: string,
  job: (cli: Invocation) => Promise<number>,
): Promise<number> {
  const { plan, server } = await findServer(cli, target)
  const files = serverFiles(plan, server)
  const changes = new FileChanges(files)
  if (!changes.isWhole) cli.out.warn(`only the nearest ${MAX_ENTRIES} files are watched`)
  let edited = new AbortController()
  let running: Promise<void> | undefined
  cli.onExit(() => running)
  cli.onExit(
    changes.watch((files) => {
      if (edited.signal.aborted) return
      edited.abort(new McpmoorError('cancelled', 'the server was edited'))
      cli.out.note('', styled('bold', changeWords(cli, files)))
    }),
  )

  for (; !cli.signal.aborted; edited = new AbortController()) {
    const signal = AbortSignal.any([cli.signal, edited.signal])
    changes.enter('running')
    await (running = runOnce(cli, signal, job))
    // A remote server goes on running.
    changes.enter(server.entry.type === 'stdio' ? 'stopped' : 'serving')
    if (signal.aborted) continue
    cli.out.note(styled('dim', `Watching ${files.folders.join(', ')}. Ctrl-C stops.`))
    await once(signal, 'abort')
  }
  return EXIT.done
}

/** A run that fails is told of, and the watch goes on. It resolves once the run's server has ended. */
async function runOnce(cli: Invocation, signal: AbortSignal, job: (cli: Invocation) => Promise<number>) {
  const cleanUps: (() => unknown)[] = []
  const onExit = (step: () => unknown) => void cleanUps.push(step)
  try {
    await job(withOwn(cli, { signal, onExit }))
  } catch (error) {
    if (!signal.aborted) reportFailure(error, cli.out)
  } finally {
    for (const step of cleanUps.toReversed()) await step()
  }
}
