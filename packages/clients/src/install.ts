import { existsSync } from 'node:fs'
import path from 'node:path'
import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import { loadPlan, type PlanOptions } from '@mcpmoor/loader'
import { findPlaces } from '@mcpmoor/loader/internal'
import type { Plan } from '@mcpmoor/scopes'
import { editText, readText } from '@mcpmoor/store'
import { arrange, type Arranged, type Choices, unfilledByServer } from './arrange.ts'
import { revealEntries } from './claude-code-entries.ts'
import { fileToInstallIn, userFilesOf } from './client-files.ts'
import { restoreClient } from './edit-client.ts'
import { ClientFile, tryClientFile } from './formats/client-file.ts'
import type { ClientName } from './formats/clients.ts'
import { GATEWAY_NAME, isGatewayEntry } from './formats/gateway-entry.ts'
import { placeVariables, type UsedVariable, usedVariables } from './forwarded.ts'
import { installRecords, type Setup } from './install-records.ts'
import { lastingCommand, type Program } from './lasting-command.ts'
import type { Placement } from './placement.ts'
import { hasOption, serveWords, valuesOf, withoutOptions } from './serve-words.ts'

/** These start a server of the user's in a folder that has nothing to do with the project. */
const WITHOUT_FOLDER: ClientName[] = ['claude-desktop', 'cursor', 'windsurf']

export interface InstallRequest extends Omit<Choices, 'changed'> {
  client: ClientName
  program: Program
  /** More words for `serve`. With none, those of an earlier install stay. */
  serveArgs?: string[]
  /** Ties the gateway to `options.cwd`, whichever client starts it. */
  pinProject?: boolean
  dryRun?: boolean
}

export interface Installed extends Arranged {
  client: ClientName
  file: string
  /** The folder that the gateway is tied to. */
  project?: string
  /** Where the program was copied, because it ran from a cache. */
  copy?: string
  /** Variables that this client cannot pass on, and that nothing else supplies. */
  unreachable: UsedVariable[]
  /** A file for Claude Code's `--mcp-config` that an earlier release wrote, and that is now removed. */
  retired?: string
}

/** What became of one installed client after a change to the servers. */
export type Followed = { client: ClientName; file: string } & ({ servers: Placement[] } | { error: McpmoorError })

const retiredFileIn = (state: string) => path.join(state, 'claude-code.json')

/** What the gateway would miss with only the variables that say where its files are. */
async function unreachableIn(options: PlanOptions, plan: Plan): Promise<UsedVariable[]> {
  const { HOME, USERPROFILE, LOCALAPPDATA } = options.env
  const bare = await loadPlan({ ...options, env: { HOME, USERPROFILE, LOCALAPPDATA, ...placeVariables(options) } })
  const byServer = await unfilledByServer(bare)
  return usedVariables(plan).filter(({ server, name }) => byServer.get(server)?.includes(name))
}

/** What the user chose earlier. The gateway's entry goes before the record, since it may have been edited by hand. */
function earlierChoices(client: ClientName, file: string, setup?: Setup): Pick<Setup, 'project' | 'serveArgs'> {
  const { text = '' } = readText(file)
  const entry = text.includes(GATEWAY_NAME) ? tryClientFile(client, text)?.entry(GATEWAY_NAME) : undefined
  if (!isGatewayEntry(entry)) return { project: setup?.project, serveArgs: setup?.serveArgs ?? [] }
  const words = serveWords(entry)
  const ours = ['project', 'client', ...(client === 'claude-code' ? ['claude-code-servers'] : [])]
  const forAll = hasOption(setup?.serveArgs ?? [], 'no-prefix') ? ['--no-prefix'] : []
  return { project: valuesOf(words, 'project')[0], serveArgs: [...withoutOptions(words, ...ours), ...forAll] }
}

/** Has a client reach the servers through the gateway, in all projects, or brings its entries up to date. */
export async function install(options: PlanOptions, request: InstallRequest): Promise<Installed> {
  const { client, program, pinProject, dryRun, ownEntries, knownTools } = request
  const { cwd, env } = options
  const { servers: here, folders } = await loadPlan(options)
  const { launch: folder, home = folder, state } = folders
  const names = here.map(({ name }) => name)
  const unknown = ownEntries?.find((name) => !names.includes(name))
  if (unknown !== undefined)
    throw new McpmoorError('unknown-server', `no server is named "${unknown}"`, { hint: didYouMean(unknown, names) })

  const file = fileToInstallIn(client, { cwd, env })
  const records = installRecords(state).read().files
  const chosen = earlierChoices(client, file, records[file]?.setup)
  const serveArgs = request.serveArgs?.length ? withoutOptions(request.serveArgs, 'client') : chosen.serveArgs
  // A project that is no absolute path is the client's to fill in, as `${workspaceFolder}` is.
  const isGone = chosen.project !== undefined && path.isAbsolute(chosen.project) && !existsSync(chosen.project)
  const tiedTo = isGone ? undefined : chosen.project
  const hasOwnServers = here.some(({ scope }) => scope === 'local' || scope === 'project')
  const needsFolder = WITHOUT_FOLDER.includes(client)
  const project = pinProject || (needsFolder && hasOwnServers) ? folder : (tiedTo ?? (needsFolder ? home : undefined))
  const { command, script, copy, keep } = lastingCommand(program, env.PATH, state)

  if (!dryRun) keep()
  const target = { client, file, state, dryRun }
  const setup = { command, script, project, serveArgs }
  const { plan, arranged } = await arrange(options, target, setup, { ownEntries, knownTools })
  const unreachable = client === 'claude-desktop' ? await unreachableIn(options, plan) : []
  const old = retiredFileIn(state)
  const retired =
    client === 'claude-code' && records[old] && (await restoreClient({ ...target, file: old })) ? old : undefined
  return { client, file, ...arranged, project, copy, unreachable, retired }
}

/** Brings every installed client in step after the servers `changed` were added, removed or switched. */
export async function keepInStep(
  options: PlanOptions,
  choices: Pick<Choices, 'knownTools'> & { changed: string[] },
): Promise<Followed[]> {
  const { folders, locations } = findPlaces(options)
  const { state } = folders
  const records = installRecords(state).read().files
  const followed: Followed[] = []
  for (const [file, record] of Object.entries(records)) {
    const client = record.client as ClientName
    // Under another CLAUDE_CONFIG_DIR, that file belongs to other servers than these.
    if (!record.setup || (client === 'claude-code' && file !== locations.userFile)) continue
    const { text } = readText(file)
    // The user has deleted the client's file, or the gateway in it.
    if (text === undefined ? !record.created : record.hasGateway && !text.includes(GATEWAY_NAME)) continue
    try {
      const setup = { ...record.setup, ...earlierChoices(client, file, record.setup) }
      const { arranged } = await arrange(options, { client, file, state }, setup, choices)
      if (arranged.changed) followed.push({ client, file, servers: arranged.servers })
    } catch (error) {
      if (!(error instanceof McpmoorError)) throw error
      followed.push({ client, file, error })
    }
  }
  if (!records[locations.userFile]?.setup && readText(locations.userFile).text?.includes(`"${GATEWAY_NAME}"`)) {
    await editText(locations.userFile, (text = '') => {
      const file = new ClientFile('claude-code', text, locations.userFile)
      revealEntries(file, choices.changed)
      return file.text
    })
  }
  return followed
}

/** Gives a client its own entries back, and names the files that changed. */
export async function uninstall(options: PlanOptions, client: ClientName, { dryRun = false } = {}): Promise<string[]> {
  const { state } = findPlaces(options).folders
  const recorded = Object.entries(installRecords(state).read().files).filter(([, record]) => record.client === client)
  // A fault in a file that never held the gateway is no reason to stop.
  const mentioning = [
    ...userFilesOf(client, options),
    ...(client === 'claude-code' ? [retiredFileIn(state)] : []),
  ].filter((file) => readText(file).text?.includes(GATEWAY_NAME))
  const changed: string[] = []
  for (const file of new Set([...recorded.map(([file]) => file), ...mentioning])) {
    if (await restoreClient({ client, file, state, dryRun })) changed.push(file)
  }
  return changed
}
