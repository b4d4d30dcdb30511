import { existsSync } from 'node:fs'
import path from 'node:path'
import { type ClientName, CLIENT_TITLES, IMPORT_CLIENTS, type ImportClient } from './formats/clients.ts'
import { tryClientFile } from './formats/client-file.ts'
import { canForward, GATEWAY_NAME, isGatewayEntry, launchIn } from './formats/gateway-entry.ts'
import { readClientServers } from './formats/read-servers.ts'
import { runsGateway } from '@mcpmoor/config/internal'
import type { Diagnostic } from '@mcpmoor/diagnostics'
import { stringify } from '@mcpmoor/raw-json'
import type { Plan } from '@mcpmoor/scopes'
import { readText } from '@mcpmoor/store'
import { fileToInstallIn } from './client-files.ts'
import { entriesOf, serverBehind, sourcesInUse, withoutCopies } from './client-entries.ts'
import { type UsedVariable, usedVariables } from './forwarded.ts'
import { readableRecords } from './install-records.ts'
import { listOf, servedBy } from './serve-words.ts'
import { clientSources } from './sources.ts'
import type { PlanOptions } from '@mcpmoor/loader'

function* staleInstall(client: ClientName, plan: Plan, options: PlanOptions): Generator<Diagnostic> {
  const file = fileToInstallIn(client, options)
  const { text = '' } = readText(file)
  const opened = text.includes(GATEWAY_NAME) ? tryClientFile(client, text) : undefined
  const entries = (opened?.names ?? [])
    .map((name) => ({ name, entry: opened?.entry(name) }))
    .filter(({ name, entry }) => servedBy(entry) ?? (name === GATEWAY_NAME && isGatewayEntry(entry)))
  if (entries.length === 0) return
  const advice = { hint: 'install the gateway again', remedy: { action: 'install', client }, file } as const
  const paths = entries
    .map(({ entry }) => launchIn(entry))
    .flatMap((words) => words.filter((word, at) => path.isAbsolute(word) && (at < 2 || words[at - 1] === '--project')))
  const gone = paths.find((word) => !existsSync(word))
  if (gone)
    yield {
      severity: 'error',
      code: 'stale-install',
      message: `the gateway cannot start, because ${gone} is gone`,
      ...advice,
    }

  const gateway = entries.find(({ name }) => name === GATEWAY_NAME)
  const entryOf = (server: string) => (entries.find(({ entry }) => servedBy(entry) === server) ?? gateway)?.entry
  const isPassed = ({ server, name }: UsedVariable) =>
    stringify(entryOf(server) ?? name)
      .match(/\w+/g)
      ?.includes(name)
  const lacking = new Set(usedVariables(plan).flatMap((used) => (isPassed(used) ? [] : used.name)))
  if (canForward(client) && lacking.size > 0) {
    const message = `${CLIENT_TITLES[client]} is not told to pass ${[...lacking].join(', ')} on to the gateway`
    yield { severity: 'warning', code: 'not-forwarded', message, ...advice }
  }

  if (gateway || client === 'claude-code') return
  const held = sourcesInUse(client, options)
    .flatMap((source) => entriesOf(source, plan, options))
    .map(serverBehind)
  const chosen = listOf(readableRecords(plan.folders.state)[file]?.setup?.serveArgs ?? [], 'servers')
  const missing = withoutCopies(plan.servers, new Set(held))
    .filter(({ name, verdict, entry }) => verdict.kind === 'ready' && !runsGateway(entry) && !held.includes(name))
    .flatMap(({ name }) => ((chosen?.includes(name) ?? true) ? name : []))
  if (missing.length > 0) {
    const message = `${CLIENT_TITLES[client]} has no entry for ${missing.join(', ')}`
    yield { severity: 'warning', code: 'not-installed', message, ...advice }
  }
}

/** A gateway entry that has gone stale in another client, and servers that a project keeps only for one. */
export function clientFindings(plan: Plan, options: PlanOptions): Diagnostic[] {
  const known = new Set([GATEWAY_NAME, ...plan.servers.map(({ name }) => name)])
  const holdsOthers = (text = '', client?: ImportClient) =>
    readClientServers(text, { client }).servers.some(({ name, entry }) => entry && !known.has(name))
  const notImported = IMPORT_CLIENTS.flatMap((client) => clientSources(client, options).sources)
    .filter(
      ({ kind, text, client }) => (kind === 'repository' || plan.servers.length === 0) && holdsOthers(text, client),
    )
    .map(({ client, file }): Diagnostic => {
      const message = `servers are not loaded from this file of ${CLIENT_TITLES[client]}`
      const remedy = { action: 'import', client } as const
      return { severity: 'warning', code: 'not-imported', message, hint: 'import them', remedy, file }
    })
  // Other commands say nothing of this file, since it may be kept for --mcp-config.
  const undotted = path.join(plan.folders.top, 'mcp.json')
  if (holdsOthers(readText(undotted).text)) {
    const [message, hint] = ['servers are not loaded from this file', 'rename it to .mcp.json']
    notImported.push({ severity: 'warning', code: 'misplaced-servers', message, hint, file: undotted })
  }
  const clients = Object.keys(CLIENT_TITLES) as ClientName[]
  return [...clients.flatMap((client) => [...staleInstall(client, plan, options)]), ...notImported]
}
