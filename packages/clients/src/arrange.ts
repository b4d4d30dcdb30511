// Makes the entries in one client's file match the servers.
import path from 'node:path'
import { runsGateway } from '@mcpmoor/config/internal'
import { loadPlan, type PlanOptions } from '@mcpmoor/loader'
import type { Plan, PlannedServer } from '@mcpmoor/scopes'
import { placeStandIns, refusedStandIns } from './claude-code-entries.ts'
import { editClient, type Target } from './edit-client.ts'
import { canForward, GATEWAY_NAME, gatewayEntry, type GatewayLaunch } from './formats/gateway-entry.ts'
import { ownSettings, placeVariables, usedVariables } from './forwarded.ts'
import type { Setup } from './install-records.ts'
import { lastingPath } from './lasting-command.ts'
import { placeOwnEntries } from './own-entries.ts'
import type { Arrangement, Placement } from './placement.ts'
import { hasOption, listOf, loadingOptions, withoutOptions } from './serve-words.ts'
import { CLIENT_TRAITS } from './traits.ts'

const BUILT_INS = ['workspace', 'shell']
/** These choose servers that Claude Code does not find in its own files. */
const MORE_SERVERS = ['mcp-config', 'strict-mcp-config', 'plugin-dir', 'agent', 'agents']
/** The gateway reads the client's files too, and these say where they are. */
const CLIENT_HOMES: Record<string, string | undefined> = { codex: 'CODEX_HOME', gemini: 'GEMINI_CLI_HOME' }

export interface Choices {
  /** The servers that have just changed. Absent for `install`, which is about all of them. */
  changed?: string[]
  /** Servers that get their own entry, whether or not a guard is found. */
  ownEntries?: string[]
  /** The tools that a server is known to have. They show whether a guard on a tool's name is about it. */
  knownTools?: (plan: Plan, server: PlannedServer) => Promise<string[]>
}

export interface Arranged {
  changed: boolean
  /** Whether there is an entry `mcpmoor`. A client that has an entry for each server needs it only for what has none. */
  hasGateway: boolean
  /** How the gateway is started. A server's own entry adds `--servers NAME --no-prefix`. */
  launch: GatewayLaunch
  servers: Placement[]
}

export async function unfilledByServer(plan: Plan): Promise<Map<string, string[]>> {
  const { unfilledVariables } = await import('@mcpmoor/credentials')
  const pairs = plan.servers.map(async (server) => [server.name, await unfilledVariables(plan, server)] as const)
  return new Map(await Promise.all(pairs))
}

function launcher({ client }: Target, { command, script }: Setup, options: PlanOptions) {
  const { env, cwd } = options
  const home = CLIENT_HOMES[client]
  const places = { ...placeVariables(options), ...(home && env[home] && { [home]: path.resolve(cwd, env[home]) }) }
  return (words: string[], servers: PlannedServer[]): GatewayLaunch => {
    const names = new Set([...usedVariables({ servers }).map(({ name }) => name), ...ownSettings(env)])
    return {
      command,
      args: [script, 'serve', '--client', client, ...words],
      // An app that was started from the Dock or the Start menu would not find `npx` or `uvx`.
      env: client === 'claude-desktop' ? { PATH: lastingPath(env.PATH).join(path.delimiter), ...places } : places,
      forward: canForward(client) ? [...names].filter((name) => !(name in places)).sort() : [],
    }
  }
}

async function guardFinder(target: Target, { options, plan, servers }: Arrangement, choices: Choices, here: string) {
  const { Guards } = await import('./guards/read-guards.ts')
  const { found } = new Guards(target.client, options, [here])
  const known =
    found.length > 0 ? servers.map(async (server) => [server, await choices.knownTools?.(plan, server)] as const) : []
  const tools = new Map(await Promise.all(known))
  return (server: PlannedServer, entry: string) => {
    if (choices.ownEntries?.includes(server.name)) return 'you asked for it'
    const guard = found.find(({ covers }) => covers(entry) || tools.get(server)?.some((tool) => covers(entry, tool)))
    return guard && `a rule in ${guard.place} could match it`
  }
}

export async function arrange(given: PlanOptions, target: Target, setup: Setup, choices: Choices) {
  const { client } = target
  const { project, serveArgs } = setup
  const isClaudeCode = client === 'claude-code'
  const tie = project ? ['--project', project] : []
  const common = withoutOptions(serveArgs, 'servers', 'no-prefix', ...BUILT_INS, ...(isClaudeCode ? MORE_SERVERS : []))
  const pinned = project !== undefined && path.isAbsolute(project)
  const options = loadingOptions({ ...given, cwd: pinned ? project : given.cwd }, common)
  const plan = await loadPlan(options)
  const wanted = listOf(serveArgs, 'servers')
  const servers = plan.servers.filter(({ name, entry }) => (wanted?.includes(name) ?? true) && !runsGateway(entry))

  const launchWith = launcher(target, setup, given)
  const shared = [...(isClaudeCode ? [] : tie), ...common]
  const launchFor = (name: string) => {
    // The entry is for every project, also those in which the server is not switched off.
    const own = servers
      .filter((server) => server.name === name)
      .map((server) => ({ ...server, verdict: { kind: 'ready' as const } }))
    const choice = name.startsWith('-') ? [`--servers=${name}`] : ['--servers', name]
    return launchWith([...shared, ...choice, '--no-prefix'], own)
  }
  const { changed: names } = choices
  const adopts = (name: string) => names?.includes(name) ?? true
  const arrangement = { options, plan, servers, explicit: !names, adopts, launchFor }

  const forAll = CLIENT_TRAITS[client].searchesTools || hasOption(serveArgs, 'no-prefix')
  const hasMore =
    hasOption(serveArgs, ...BUILT_INS, ...(isClaudeCode ? MORE_SERVERS : [])) ||
    plan.enabledBuiltIns?.includes('workspace')
  const omit = isClaudeCode ? ['--claude-code-servers', 'omit'] : []
  const launch = launchWith([...tie, ...omit, ...withoutOptions(serveArgs, 'no-prefix')], servers)

  const refused = isClaudeCode ? await refusedStandIns(arrangement) : []
  const guardOn = forAll ? () => undefined : await guardFinder(target, arrangement, choices, given.cwd)
  const unfilled = isClaudeCode ? new Map<string, string[]>() : await unfilledByServer(plan)
  let [placements, hasGateway]: [Placement[], boolean] = [[], false]
  const changed = await editClient(target, (file, earlier) => {
    const old = file.entry(GATEWAY_NAME)
    const switchedOffByHand = old !== undefined && !earlier?.setup
    const rules = { ...arrangement, file: target.file, forAll, pinned, guardOn, unfilled, switchedOffByHand }
    const placed = isClaudeCode
      ? { placements: placeStandIns(file, arrangement, refused), entries: {} }
      : placeOwnEntries(file, earlier?.entries ?? {}, { ...rules, client })
    placements = placed.placements
    // Only `install` takes the entry out, since another project may have switched the built-in tools on.
    hasGateway = !forAll || Boolean(hasMore) || (names !== undefined && old !== undefined)
    file.set(GATEWAY_NAME, hasGateway ? gatewayEntry(client, launch, old) : undefined)
    return { setup, entries: placed.entries, hasGateway }
  })
  const shown = hasGateway ? launch : launchWith(shared, servers)
  const arranged: Arranged = { changed, launch: shown, hasGateway, servers: placements }
  return { plan, arranged }
}
