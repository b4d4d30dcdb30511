import { shownEntry } from '@mcpmoor/config'
import { didYouMean, McpmoorError, oneLine, redact } from '@mcpmoor/diagnostics'
import type { Host, HostOptions } from '@mcpmoor/host'
import type { Plan, PlannedServer, PlanOptions } from '@mcpmoor/loader/internal'
import { faultLine, reportDiagnostics } from '../display/diagnostics.ts'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { clipped } from '../framework/text.ts'
import { isUrl, STDIO_TARGET } from '../specs/words.ts'
import { askForLogs, changesData, commandHost } from './command-host.ts'
import { commandPlan, planOptions } from './plan-options.ts'
import type { Target } from './unsaved-server.ts'
import { upServers } from './up-servers.ts'

const MAX_NAMES_IN_HINT = 10
const MAX_FAULT_LENGTH = 400

/** A host for the one server that `target` names, by name or URL. Nothing is connected yet. */
export async function useServer(
  cli: Invocation,
  target: string,
  known?: Plan,
): Promise<{ host: Host; server: string }> {
  const { plan, server } = await findServer(cli, target, known)
  const host = commandHost(cli, plan, { cache: false, attach: sharedServers(cli) })
  const isForAuthor = (cli.flag('stdio') || cli.flag('watch')) && !cli.out.debugging && !cli.flag('no-validate')
  const told = new Set<string>()
  host.on((event) => {
    // `check` calls no tool, and so never meets a tool's own `console.log`.
    if (event.type === 'fault' && isForAuthor && !changesData(event.fault) && !told.has(event.fault.code)) {
      told.add(event.fault.code)
      cli.out.warn(clipped(oneLine(faultLine(event.fault)), MAX_FAULT_LENGTH))
    }
  })
  askForLogs(cli, host)
  return { host, server: server.name }
}

/** The host option by which servers that are up are used. Under `--watch`, such a one would still run its old code. */
export const sharedServers = (cli: Invocation): HostOptions['attach'] =>
  cli.flag('watch') || cli.flag('stdio') ? undefined : upServers(cli)

/** The name that a target stands for, and a plan that holds it if anything does. */
export async function resolveTarget(cli: Invocation, target: string, known?: Plan): Promise<Target> {
  const plan = known ?? (await commandPlan(cli))
  const isUnsaved = target === STDIO_TARGET || isUrl(target) || cli.flag('header')
  if (isUnsaved) return (await import('./unsaved-server.ts')).unsavedServer(cli, plan, target)
  return { plan, name: target, options: planOptions(cli) }
}

/** The configured server of this name. One that may not start is refused in the words of any other command. */
export async function startable(cli: Invocation, plan: Plan, name: string): Promise<PlannedServer> {
  if (isUrl(name)) throw usage('only a configured server can be kept up', 'see "mcpmoor add"')
  const { server } = await findServer(cli, name, plan)
  if (server.verdict.kind !== 'ready') await commandHost(cli, plan).tools(name)
  return server
}

/** The server that `target` names, and a plan that holds it. Tells of the diagnostics that concern it. */
export async function findServer(
  cli: Invocation,
  target: string,
  known?: Plan,
): Promise<{ plan: Plan; server: PlannedServer; options: PlanOptions }> {
  const { plan, name, options } = await resolveTarget(cli, target, known)
  const server = plan.servers.find((server) => server.name === name)
  // A file that failed to load may be why this entry, and not another of its name, is used.
  const concerning = plan.diagnostics.filter((note) =>
    note.server === undefined ? !server || note.severity !== 'warning' : note.server === name,
  )
  reportDiagnostics(cli, concerning)
  if (server) return { plan, server, options }

  if (concerning.some((note) => note.server === name)) {
    throw new McpmoorError('invalid-config', `the entry of "${name}" did not load`, { server: name })
  }
  const [unreadable] = plan.unreadable
  if (unreadable) {
    throw new McpmoorError('invalid-config', `no server named "${name}" was loaded`, {
      hint: `mend ${unreadable}, which may hold it`,
    })
  }
  if (name.startsWith('stdio:') || /^\S+ .*[./]|\.([cm]?[jt]s|py)$/.test(name)) {
    const hint = 'to start a server that has no entry, write: --stdio "COMMAND"'
    throw new McpmoorError('unknown-server', 'there is no server of that name', { hint })
  }
  const names = plan.servers.map(({ name }) => name)
  const others = names.length > MAX_NAMES_IN_HINT ? 'see "mcpmoor list"' : `there are: ${names.join(', ')}`
  const hint =
    names.length === 0 ? 'add one with "mcpmoor add"' : (asTwoWords(name, names) ?? didYouMean(name, names) ?? others)
  throw new McpmoorError('unknown-server', `there is no server named "${name}"`, { hint })
}

/** The words by which a further command reaches the same server. */
export function targetWords(cli: Invocation, target: string): string[] {
  if (target === STDIO_TARGET) return ['--stdio', shownCommand(cli.value('stdio') ?? '')]
  return [isUrl(target) ? redact(target) : target, ...cli.values('header').flatMap(() => ['-H', 'HEADER'])]
}

/** A command line without its secrets, such as the word after `--token`. */
function shownCommand(line: string): string {
  const shown = shownEntry({ type: 'stdio', command: 'sh', args: ['-c', line] })
  return (shown.type === 'stdio' && shown.args?.[1]) || ''
}

/** Other programs join a server's name to its tool's, as in `files.read`. */
function asTwoWords(word: string, names: string[]): string | undefined {
  const [, server = '', tool = ''] = /^(?:mcp__)?(.+?)(?:__|[./])(.+)$/.exec(word) ?? []
  return names.includes(server) ? `give the server and the tool as two words: ${server} ${tool}` : undefined
}
