import { McpmoorError } from '@mcpmoor/diagnostics'
import { spawn } from 'node:child_process'
import { parse } from 'node:path'
import type { Invocation } from '../frame/context.ts'
import { type Reached, reachOwnVersion } from './reach.ts'
import { errorOf, type Failure } from './wire.ts'

/** A daemon that a racing command started may stop again before this one has reached it. */
const TRIES = 3

/** The project's daemon, started now if there is none. */
export async function startDaemon(cli: Invocation, file: string): Promise<Reached<never>> {
  for (let tries = 0; ; tries++) {
    const daemon = await reachOwnVersion(cli, file)
    if (daemon) return daemon
    if (tries === TRIES) throw new McpmoorError('connection-failed', 'the daemon did not start')
    await launch(cli, file)
  }
}

/** It shares no stream, session or folder with this command, so `$(mcpmoor up)` returns and the terminal can close. */
async function launch({ self: [program, script], env }: Invocation, file: string): Promise<void> {
  const child = spawn(program, [script, 'up', '--json', '--daemon', file], {
    cwd: parse(file).root,
    env,
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  child.on('error', (error) => child.stdout.destroy(error)).unref()
  let said = ''
  for await (const text of child.stdout.setEncoding('utf8') as AsyncIterable<string>) {
    said += text
    if (!said.endsWith('\n')) continue
    const { error } = JSON.parse(said) as { error?: Failure }
    if (error) throw errorOf({ ...error, message: `the daemon did not start: ${error.message}` })
    return
  }
}
