import { checkEntry } from '@mcpmoor/config'
import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import { loadPlan, type Plan, type PlannedServer } from '@mcpmoor/loader'
import { existsSync } from 'node:fs'
import type { ServerUse } from '@mcpmoor/daemon'
import { recordPath } from '@mcpmoor/daemon/internal'
import { reportDiagnostics } from '../display/diagnostics.ts'
import type { Invocation } from '../framework/context.ts'
import { isUrl } from '../specs/words.ts'
import { commandHost } from './command-host.ts'
import { planOptions } from './plan-options.ts'

const MAX_NAMES_IN_HINT = 10

export type { ServerUse }

/** The daemon's connection to this server, if `up` keeps it. With no daemon, the cost is one look at a path. */
export async function daemonHost(cli: Invocation, plan: Plan, server: PlannedServer): Promise<ServerUse | undefined> {
  const file = recordPath(plan)
  if (server.verdict.kind !== 'ready' || !existsSync(file)) return undefined
  return (await import('./daemon.ts')).useDaemon(cli, file, plan, server)
}

/** A host for the one server that `target` names, by name or URL. Nothing is connected yet. */
export async function useServer(
  cli: Invocation,
  target: string,
  known?: Plan,
): Promise<{ host: ServerUse; server: string; plan: Plan }> {
  const { plan, server } = await findServer(cli, target, known)
  return {
    host: (await daemonHost(cli, plan, server)) ?? commandHost(cli, plan, { cache: false }),
    server: server.name,
    plan,
  }
}

/** The configured server of this name. One that may not start is refused in the words of any other command. */
export async function startable(cli: Invocation, plan: Plan, name: string): Promise<PlannedServer> {
  if (isUrl(name))
    throw new McpmoorError('usage', 'only a configured server can be kept up', { hint: 'see "mcpmoor add"' })
  const { server } = await findServer(cli, name, plan)
  if (server.verdict.kind !== 'ready') await commandHost(cli, plan).tools(name)
  return server
}

/** The server that `target` names, and a plan that holds it. Tells of the diagnostics that concern it. */
export async function findServer(
  cli: Invocation,
  target: string,
  known?: Plan,
): Promise<{ plan: Plan; server: PlannedServer }> {
  const loaded = known ?? (await loadPlan(planOptions(cli)))
  const { plan, name } = isUrl(target) ? await withUrl(cli, loaded, target) : { plan: loaded, name: target }
  const server = plan.servers.find((server) => server.name === name)
  // A file that failed to load may be why this entry, and not another of its name, is used.
  const concerning = plan.diagnostics.filter((note) =>
    note.server === undefined ? !server || note.severity !== 'warning' : note.server === name,
  )
  reportDiagnostics(cli, concerning)
  if (server) return { plan, server }

  if (concerning.some((note) => note.server === name)) {
    throw new McpmoorError('invalid-config', `the entry of "${name}" did not load`, { server: name })
  }
  const [unreadable] = plan.unreadable
  if (unreadable) {
    throw new McpmoorError('invalid-config', `no server named "${name}" was loaded`, {
      hint: `mend ${unreadable}, which may hold it`,
    })
  }
  const names = plan.servers.map(({ name }) => name)
  const others = names.length > MAX_NAMES_IN_HINT ? 'see "mcpmoor list"' : `there are: ${names.join(', ')}`
  const hint =
    names.length === 0 ? 'add one with "mcpmoor add"' : (asTwoWords(name, names) ?? didYouMean(name, names) ?? others)
  throw new McpmoorError('unknown-server', `there is no server named "${name}"`, { hint })
}

/** Agents and other programs join a server's name to its tool's, as in `files.read` or `mcp__files__read`. */
function asTwoWords(word: string, names: string[]): string | undefined {
  const [, server = '', tool = ''] = /^(?:mcp__)?(.+?)(?:__|[./])(.+)$/.exec(word) ?? []
  return names.includes(server) ? `give the server and the tool as two words: ${server} ${tool}` : undefined
}

/** The URL of a configured server means that server, with its headers, sign-in and rules. Any other is used unsaved. */
async function withUrl(cli: Invocation, plan: Plan, url: string): Promise<{ plan: Plan; name: string }> {
  const entry = checkEntry({ type: /^ws/i.test(url) ? 'ws' : 'http', url })
  const plain = (text: string) => (URL.canParse(text) ? new URL(text).href.replace(/\/$/, '') : text)
  const same = plan.servers.filter(
    ({ entry, verdict }) => entry.type !== 'stdio' && verdict.kind !== 'pending' && plain(entry.url) === plain(url),
  )
  if (same.length > 1) {
    throw new McpmoorError('usage', 'several servers have this URL', {
      hint: `name one: ${same.map(({ name }) => name).join(', ')}`,
    })
  }
  if (same[0]) return { plan, name: same[0].name }

  // `add` gives no server such a name, and the host alone holds no secret.
  const name = `url:${URL.canParse(url) ? new URL(url).host : 'unsaved'}`
  return { plan: await loadPlan({ ...planOptions(cli), servers: { [name]: entry } }), name }
}
