import { existsSync } from 'node:fs'
import path from 'node:path'
import { canForward } from './formats/forwarding.ts'
import { type ClientName } from './formats/clients.ts'
import { gatewayEntry, type GatewayLaunch } from './formats/gateway-entry.ts'
import type { Plan } from '@mcpmoor/scopes'
import { readText } from '@mcpmoor/store'
import { fileToInstallIn, userFilesOf } from './client-files.ts'
import { loadPlan, type PlanOptions } from '@mcpmoor/loader'
import { findPlaces } from '@mcpmoor/loader/internal'
import { GATEWAY_NAME, putGateway, takeGateway } from './edit-client.ts'
import { ownSettings, placeVariables, type UsedVariable, usedVariables } from './forwarded.ts'
import { installRecords } from './install-records.ts'
import { choicesIn, installedIn } from './installed-entry.ts'
import { lastingCommand, lastingPath, type Program } from './lasting-command.ts'

/** These start a server of the user's in a folder that has nothing to do with the project. */
const WITHOUT_FOLDER: ClientName[] = ['claude-desktop', 'cursor', 'windsurf']

export interface InstallRequest {
  client: ClientName
  program: Program
  /** More words for `serve`. With none, those of an earlier install stay. */
  serveArgs?: string[]
  /** Ties the gateway to `options.cwd`, whichever client starts it. */
  pinProject?: boolean
  dryRun?: boolean
}

export interface Installed {
  client: ClientName
  file: string
  changed: boolean
  launch: GatewayLaunch
  /** The folder that the gateway is tied to. */
  project?: string
  /** Where the program was copied, because it ran from a cache. */
  copy?: string
  /** Variables that this client cannot pass on, and that nothing else supplies. */
  unreachable: UsedVariable[]
  /** For Claude Code: a file for `--mcp-config` whose gateway serves every server. */
  soleConfig?: string
}

const soleConfigIn = (state: string) => path.join(state, 'claude-code.json')

/** What the gateway would miss with only the variables that say where its files are. */
async function unreachableIn(options: PlanOptions, plan: Plan): Promise<UsedVariable[]> {
  const { HOME, USERPROFILE, LOCALAPPDATA } = options.env
  const bare = await loadPlan({ ...options, env: { HOME, USERPROFILE, LOCALAPPDATA, ...placeVariables(options) } })
  const { unfilledVariables } = await import('@mcpmoor/credentials')
  const lacking = await Promise.all(
    bare.servers.map(async (server) => [server.name, await unfilledVariables(bare, server)] as const),
  )
  const byServer = new Map(lacking)
  return usedVariables(plan).filter(({ server, name }) => byServer.get(server)?.includes(name))
}

/** Puts the gateway in a client's file for all projects, or brings its entry up to date. */
export async function install(options: PlanOptions, request: InstallRequest): Promise<Installed> {
  const { client, program, pinProject, dryRun } = request
  const { cwd, env } = options
  const plan = await loadPlan(options)
  const { launch: here, home = here, state } = plan.folders
  const file = fileToInstallIn(client, { cwd, env })
  const chosen = choicesIn(client, installedIn(client, file))
  const serveArgs = request.serveArgs?.length ? request.serveArgs : chosen.serveArgs
  // A project that is no absolute path is the client's to fill in, as `${workspaceFolder}` is.
  const isGone = chosen.project !== undefined && path.isAbsolute(chosen.project) && !existsSync(chosen.project)
  const tiedTo = isGone ? undefined : chosen.project
  const hasOwnServers = plan.servers.some(({ scope }) => scope === 'local' || scope === 'project')
  const needsFolder = WITHOUT_FOLDER.includes(client)
  const project = pinProject || (needsFolder && hasOwnServers) ? here : (tiedTo ?? (needsFolder ? home : undefined))
  const { command, script, copy, keep } = lastingCommand(program, env.PATH, state)

  const places = placeVariables(options)
  const names = new Set([...usedVariables(plan).map(({ name }) => name), ...ownSettings(env)])
  const launchWith = (...more: string[]): GatewayLaunch => ({
    command,
    args: [script, 'serve', ...(project ? ['--project', project] : []), ...more, ...serveArgs],
    // An app that was started from the Dock or the Start menu would not find `npx` or `uvx`.
    env: client === 'claude-desktop' ? { PATH: lastingPath(env.PATH).join(path.delimiter), ...places } : places,
    forward: canForward(client) ? [...names].filter((name) => !(name in places)).sort() : [],
  })
  const put = (file: string, launch: GatewayLaunch) =>
    putGateway({ client, file, state, dryRun }, (earlier) => gatewayEntry(client, launch, earlier))

  const soleConfig = client === 'claude-code' ? soleConfigIn(state) : undefined
  const launch = soleConfig ? launchWith('--claude-code-servers', 'omit') : launchWith()
  const unreachable = client === 'claude-desktop' ? await unreachableIn(options, plan) : []
  if (!dryRun) keep()
  const changed = await put(file, launch)
  if (soleConfig) await put(soleConfig, launchWith('--claude-code-servers', 'include'))
  return { client, file, changed, launch, project, copy, unreachable, soleConfig }
}

/** Takes the gateway out of a client's files, and gives those that held it. */
export async function uninstall(options: PlanOptions, client: ClientName, { dryRun = false } = {}): Promise<string[]> {
  const { state } = findPlaces(options).folders
  const recorded = Object.entries(installRecords(state).read().files).filter(([, record]) => record.client === client)
  // A fault in a file that never held the gateway is no reason to stop.
  const mentioning = [
    ...userFilesOf(client, options),
    ...(client === 'claude-code' ? [soleConfigIn(state)] : []),
  ].filter((file) => readText(file).text?.includes(GATEWAY_NAME))
  const changed: string[] = []
  for (const file of new Set([...recorded.map(([file]) => file), ...mentioning])) {
    if (await takeGateway({ client, file, state, dryRun })) changed.push(file)
  }
  return changed
}
