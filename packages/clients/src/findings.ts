import { existsSync } from 'node:fs'
import path from 'node:path'
import { canForward } from './formats/forwarding.ts'
import { type ClientName, CLIENT_TITLES, IMPORT_CLIENTS, type ImportClient } from './formats/clients.ts'
import { launchIn } from './formats/gateway-entry.ts'
import { readClientServers } from './formats/read-servers.ts'
import type { Diagnostic } from '@mcpmoor/diagnostics'
import { stringify } from '@mcpmoor/raw-json'
import type { Plan } from '@mcpmoor/scopes'
import { readText } from '@mcpmoor/store'
import { fileToInstallIn } from './client-files.ts'
import { GATEWAY_NAME } from './edit-client.ts'
import { usedVariables } from './forwarded.ts'
import { installedIn } from './installed-entry.ts'
import { clientSources } from './sources.ts'
import type { PlanOptions } from '@mcpmoor/loader'

function* staleInstall(client: ClientName, plan: Plan, options: PlanOptions): Generator<Diagnostic> {
  const file = fileToInstallIn(client, options)
  const entry = installedIn(client, file)
  if (!entry) return
  const [words, hint] = [launchIn(entry), `run "mcpmoor install ${client}"`]
  const paths = words.filter((word, at) => path.isAbsolute(word) && (at < 2 || words[at - 1] === '--project'))
  const gone = paths.find((word) => !existsSync(word))
  if (gone)
    yield {
      severity: 'error',
      code: 'stale-install',
      message: `the gateway cannot start, because ${gone} is gone`,
      hint,
      file,
    }
  const written = new Set(stringify(entry).match(/\w+/g))
  const lacking = new Set(usedVariables(plan).flatMap(({ name }) => (written.has(name) ? [] : name)))
  if (canForward(client) && lacking.size > 0) {
    const message = `${CLIENT_TITLES[client]} is not told to pass ${[...lacking].join(', ')} on to the gateway`
    yield { severity: 'warning', code: 'not-forwarded', message, hint, file }
  }
}

/** A gateway entry that has gone stale in another client, and servers that a project keeps only for one. */
export function clientFindings(plan: Plan, options: PlanOptions): Diagnostic[] {
  const known = new Set([GATEWAY_NAME, ...plan.servers.map(({ name }) => name)])
  const holdsOthers = (text = '', client?: ImportClient) =>
    readClientServers(text, { client }).servers.some(({ name, entry }) => entry && !known.has(name))
  const notImported = IMPORT_CLIENTS.flatMap((client) =>
    clientSources(client, options).sources.flatMap(({ kind, file, text }): Diagnostic[] => {
      if (kind !== 'repository' && plan.servers.length > 0) return []
      if (!holdsOthers(text, client)) return []
      const message = `servers are not loaded from this file of ${CLIENT_TITLES[client]}`
      return [{ severity: 'warning', code: 'not-imported', message, hint: `run "mcpmoor import ${client}"`, file }]
    }),
  )
  // Other commands say nothing of this file, since it may be kept for --mcp-config.
  const undotted = path.join(plan.folders.top, 'mcp.json')
  if (holdsOthers(readText(undotted).text)) {
    const [message, hint] = ['servers are not loaded from this file', 'rename it to .mcp.json']
    notImported.push({ severity: 'warning', code: 'misplaced-servers', message, hint, file: undotted })
  }
  const clients = Object.keys(CLIENT_TITLES) as ClientName[]
  return [...clients.flatMap((client) => [...staleInstall(client, plan, options)]), ...notImported]
}
