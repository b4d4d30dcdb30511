// Claude Code's entries are mcpmoor's configuration too, so each is replaced by a stand-in that still holds it.
import {
  definitionIn,
  needsGateway,
  readStandIn,
  type StandIn,
  tableAt,
  valueAt,
  writeStandIn,
} from '@mcpmoor/config/internal'
import { loadPlan } from '@mcpmoor/loader'
import { isObject } from '@mcpmoor/raw-json'
import type { PlannedServer } from '@mcpmoor/scopes'
import { projectKeys } from '@mcpmoor/store/internal'
import { withoutCopies } from './client-entries.ts'
import { type ClientFile, entryChanges } from './formats/client-file.ts'
import { withoutEmpty } from './formats/fields.ts'
import { gatewayEntry } from './formats/gateway-entry.ts'
import { isUsable } from './forwarded.ts'
import { type Arrangement, mayNeedSignIn, type Placement } from './placement.ts'

type Fields = Record<string, unknown>

const keysAt = (file: ClientFile, path: string[]) => Object.keys(tableAt(file.value, path))
const localTable = (project: string) => ['projects', project, 'mcpServers']

/** The user's entries, and the local ones of every project. */
function entriesIn(file: ClientFile) {
  return [undefined, ...keysAt(file, ['projects'])].flatMap((project) => {
    const table = project === undefined ? ['mcpServers'] : localTable(project)
    return keysAt(file, table).map((name) => {
      const written = valueAt(file.value, [...table, name])
      return { name, project, path: [...table, name], written, standIn: readStandIn(written) }
    })
  })
}

/** What is written when Claude Code does not use the gateway. */
const withoutGateway = ({ definition, hidden }: StandIn) =>
  definition && hidden && needsGateway(definition) ? writeStandIn({ definition, hidden }) : definition

export function removeStandIns(file: ClientFile): void {
  const changes = entriesIn(file).flatMap(({ path, written, standIn }) =>
    standIn ? entryChanges(path, written, withoutGateway(standIn)) : [],
  )
  file.change(changes)
}

/** Gives Claude Code a hidden server that it can now run itself, as after `enable`. */
export function revealEntries(file: ClientFile, names: string[]): void {
  const changes = entriesIn(file).flatMap(({ name, path, written, standIn }) =>
    standIn && !standIn.launch && names.includes(name) ? entryChanges(path, written, withoutGateway(standIn)) : [],
  )
  file.change(changes)
}

/** The servers whose stand-ins Claude Code would refuse, since an allow or deny list goes by the command. */
export async function refusedStandIns({ options, servers, launchFor }: Arrangement): Promise<string[]> {
  const entries = servers.map((server) => {
    const { command, args } = launchFor(server.name)
    return [server.name, { type: 'stdio', command, args }] as const
  })
  const plan = await loadPlan({ ...options, servers: Object.fromEntries(entries) })
  return plan.servers.filter(({ verdict }) => verdict.kind === 'blocked').map(({ name }) => name)
}

function whyDirect(server: PlannedServer, refused: string[]): string | undefined {
  if (!['user', 'local', 'project'].includes(server.scope)) return `Claude Code loads ${server.scope} servers itself`
  if (server.verdict.kind !== 'ready' && !isUsable(server)) return server.verdict.reason
  return refused.includes(server.name) ? 'the list of allowed servers would not let it start the gateway' : undefined
}

export function placeStandIns(file: ClientFile, arrangement: Arrangement, refused: string[]): Placement[] {
  const { plan, adopts, launchFor } = arrangement
  // A hidden import of a server that Claude Code has already would give it the same tools again.
  const shown = entriesIn(file).filter(({ standIn }) => !standIn?.hidden || standIn.launch)
  const held = [...shown, ...arrangement.servers.filter(({ entry }) => !needsGateway(entry))].map(({ name }) => name)
  const servers = withoutCopies(arrangement.servers, new Set(held))
  const here = projectKeys(keysAt(file, ['projects']), plan.folders.root)
  const routed = new Map(servers.filter((server) => !whyDirect(server, refused)).map((server) => [server.name, server]))
  const launchOf = (name: string, earlier?: Fields) => gatewayEntry('claude-code', launchFor(name), earlier)
  // A local entry outranks the shared .mcp.json, which so stays as the team has it.
  const overShared = (server: PlannedServer, earlier?: Fields) => {
    const { timeout, alwaysLoad } = server.entry
    return writeStandIn({
      launch: { ...launchOf(server.name, earlier), ...withoutEmpty({ timeout, alwaysLoad }) },
      hidden: false,
    })
  }
  const [placed, replaced] = [new Set<string>(), new Set<string>()]

  const changes = entriesIn(file).flatMap(({ name, project, path, written, standIn }) => {
    const server = routed.get(name)
    if (project !== undefined && !here.includes(project)) {
      // Another project's stand-in follows the program to its new place.
      if (!standIn?.launch) return []
      const launch = launchOf(name, standIn.launch)
      return entryChanges(path, written, { ...(written as Fields), ...launch })
    }
    const definition = definitionIn(written)
    const isShared = server?.scope === 'project'
    if (standIn && !definition) {
      if (isShared) placed.add(name)
      return entryChanges(path, written, isShared ? overShared(server, standIn.launch) : undefined)
    }
    if (!server || !isObject(definition) || !(standIn || adopts(name))) return []
    if (!isShared) placed.add(name)
    if (!standIn) replaced.add(name)
    const isOff = definition.disabled === true || definition.enabled === false
    const launch = isOff ? undefined : launchOf(name, standIn?.launch)
    return entryChanges(path, written, writeStandIn({ definition, hidden: standIn?.hidden ?? false, launch }))
  })
  for (const server of routed.values()) {
    const { name, scope, entry } = server
    const path = [...localTable(here[0]), name]
    if (scope !== 'project' || entry.disabled || !adopts(name) || valueAt(file.value, path) !== undefined) continue
    changes.push({ path, value: overShared(server) })
    placed.add(name)
    replaced.add(name)
  }
  file.change(changes)

  return servers.map((server): Placement => {
    const { name } = server
    if (!placed.has(name)) return { server: name, route: 'direct', reason: whyDirect(server, refused) }
    const isNew = replaced.has(name)
    return {
      server: name,
      route: 'own-entry',
      entry: name,
      replaced: isNew,
      mayNeedSignIn: isNew && mayNeedSignIn(server),
    }
  })
}
