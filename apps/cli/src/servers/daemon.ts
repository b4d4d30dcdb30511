import { recordPath } from '@mcpmoor/daemon/internal'
import { McpmoorError, oneLine, shellWord } from '@mcpmoor/diagnostics'
import type { HostOptions, ServerState } from '@mcpmoor/host'
import { spawn } from 'node:child_process'
import { parse } from 'node:path'
import {
  connectToDaemon,
  type DaemonClient,
  errorOf,
  type Failure,
  type ServerReport,
  viaDaemon,
} from '@mcpmoor/daemon'
import type { Plan } from '@mcpmoor/loader'
import { hintOf } from '../display/remedy.ts'
import { issueOf, statusText } from '../display/status.ts'
import type { Invocation } from '../framework/context.ts'
import { EXIT, EXIT_CODES } from '../framework/failure.ts'
import { styled, type Text } from '../framework/text.ts'
import { type Health, healthJson } from './health.ts'
import { tell } from './command-host.ts'

/** A daemon that a racing command started may stop again before this one has reached it. */
const START_TRIES = 3
const MAX_DIFFERENCES_SHOWN = 8

/** The project's daemon, if there is one. The connection ends with the command. */
export async function findDaemon(cli: Invocation, plan: Plan): Promise<DaemonClient | undefined> {
  const options = { version: cli.version, signal: cli.signal, warn: cli.out.warn }
  const daemon = await cli.out.progress.during('Waiting for the daemon', connectToDaemon(recordPath(plan), options))
  cli.onExit(() => daemon?.close())
  return daemon
}

/** The project's daemon, started now if there is none. */
export async function startDaemon(cli: Invocation, plan: Plan): Promise<DaemonClient> {
  for (let tries = 0; ; tries++) {
    const daemon = await findDaemon(cli, plan)
    if (daemon) return daemon
    if (tries === START_TRIES) throw new McpmoorError('connection-failed', 'the daemon did not start')
    await spawnDaemon(cli, recordPath(plan))
  }
}

/** It shares no stream, session or folder with this command, so `$(mcpmoor up)` returns and the terminal can close. */
async function spawnDaemon({ self: [program, script], env }: Invocation, file: string): Promise<void> {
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

/** Uses the servers that are up, and warns of each that it has to pass over. */
export function daemonServers(cli: Invocation): NonNullable<HostOptions['attach']> {
  return viaDaemon({
    version: cli.version,
    warn: cli.out.warn,
    debug: cli.out.debugging,
    onHandshake: cli.out.tracing ? (event) => tell(cli, event) : undefined,
    onPassedOver(name, why, plan) {
      const warn = (reason: string, hint?: string) =>
        cli.out.warn(`the "${name}" that is up was not used, since ${reason}${hint ? `; ${hint}` : ''}`)
      if (why instanceof Error) return warn(why.message, why instanceof McpmoorError ? hintOf(why) : undefined)
      const { differs, startedIn, onlyLacks } = why
      const shown = differs.slice(0, MAX_DIFFERENCES_SHOWN).join(', ')
      const more = differs.length - MAX_DIFFERENCES_SHOWN
      const isElsewhere =
        startedIn !== plan.folders.launch && differs.every((part) => /^its (folder|roots)$/.test(part))
      warn(
        `this command differs from it in ${shown}${more > 0 ? ` and ${more} more` : ''}`,
        isElsewhere
          ? `to use it, add: --project ${shellWord(startedIn)}`
          : onlyLacks
            ? `to use it, run this where those are set: mcpmoor up --share ${shellWord(name)}`
            : `to replace it, run: mcpmoor restart ${shellWord(name)}`,
      )
    },
  })
}

function healthOf({ name, planned, state, toolCount, failure }: ServerReport): Health {
  const error = failure && !('reason' in state) && { error: errorOf(failure) }
  return { name, planned, toolCount, state: { ...state, ...error } as ServerState }
}

export const reportJson = (report: ServerReport) => ({ ...healthJson(healthOf(report)), change: report.change })

export function reportLine(report: ServerReport): Text {
  const { name, change, failure } = report
  const health = healthOf(report)
  const { issue } = issueOf(health.state)
  const done = change && !failure ? ` (${change === 'unchanged' ? 'already up' : change})` : ''
  return [styled('bold', oneLine(name)), ': ', statusText(health), done, issue ? ` — ${oneLine(issue)}` : '']
}

/** Prints what became of each server, and returns the exit code of the first that is not up. */
export function printChanges(cli: Invocation, { record }: DaemonClient, reports: ServerReport[]): number {
  cli.out.result({ pid: record.pid, servers: reports.map(reportJson) }, reports.map(reportLine))
  for (const { name, state } of reports.map(healthOf)) {
    const { hint } = issueOf(state)
    if (hint) cli.out.hint(oneLine(`${name}: ${hint}`))
  }
  const failure = reports.find(({ failure }) => failure)?.failure
  return failure ? EXIT_CODES[failure.code] : EXIT.done
}

/** The error for a name that the daemon does not keep. */
export function notUp(name: string, kept: string[]): McpmoorError {
  const hint = kept.length > 0 ? `these are up: ${kept.join(', ')}` : 'run: mcpmoor up'
  return new McpmoorError('unknown-server', `"${name}" is not up`, { hint, server: name })
}
