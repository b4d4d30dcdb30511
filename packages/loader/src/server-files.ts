import path from 'node:path'
import { checkEntry, type NamedEntry } from '@mcpmoor/config'
import { parseMcpDocument } from '@mcpmoor/config/internal'
import type { Advice } from '@mcpmoor/diagnostics'
import { type Definition, type Folders, resolvePath, type Scope } from '@mcpmoor/scopes'
import type { Locations } from '@mcpmoor/store'
import { foldersUpward } from '@mcpmoor/store/internal'
import type { PlanOptions } from './options.ts'
import { fromJson, type Reading } from './reading.ts'
import { isInlineJson } from './settings-files.ts'

export const inScope = (scope: Scope, servers: readonly NamedEntry[] = []): Definition[] =>
  servers.map(({ name, ...rest }) => ({ name, scope, ...rest }))

export const serversParser = (options?: { wrapperOptional: boolean }) =>
  fromJson<NamedEntry[]>((document) => {
    const { servers, diagnostics } = parseMcpDocument(document, options)
    return { value: servers, diagnostics }
  })

/** Every place where a `.mcp.json` counts, the nearest first. */
export const projectFiles = ({ launch }: Folders): string[] =>
  foldersUpward(launch).map((folder) => path.join(folder, '.mcp.json'))

export function readProjectServers(reading: Reading, folders: Folders): Definition[] {
  const source = { kind: 'servers', parse: serversParser() }
  return projectFiles(folders).flatMap((file) => inScope('project', reading.read(file, source)))
}

/** The servers of `--mcp-config`, and those that the program gives. */
export function readFlagServers(
  reading: Reading,
  { cwd, mcpConfig = [], servers = {} }: PlanOptions,
  { home }: Locations,
): Definition[] {
  const parse = serversParser()
  const given = Object.entries(servers).map(([name, entry]) => ({ name, entry: checkEntry(entry, name) }))
  const named = mcpConfig.map((item) => {
    if (isInlineJson(item)) return reading.inline('--mcp-config', item, parse)
    return reading.read(resolvePath(cwd, item, home), { kind: 'named servers', parse, required: true }) ?? []
  })
  return inScope('flag', [...given, ...named.reverse().flat()])
}

export function connectorServers({ connectors = [] }: PlanOptions): Definition[] {
  return connectors.map(({ name, entry, tools }) => {
    return { name, scope: 'connector', entry: checkEntry(entry, name), toolControls: tools }
  })
}

/** Warns of files in the places where people expect servers to be read, and none are. */
export function noteMisplacedFiles(reading: Reading, { top }: Folders, { configDir }: Locations): void {
  const claude = path.join(top, '.claude')
  const hints = new Map<string, Advice>([
    [claude, { hint: `move it to ${path.join(top, '.mcp.json')}` }],
    [configDir, { hint: 'add its servers to the user scope', remedy: { action: 'add-user-server' } }],
  ])
  for (const [folder, advice] of hints) {
    for (const file of ['.mcp.json', 'mcp.json'].map((name) => path.join(folder, name))) {
      const message = 'servers are not loaded from this file'
      if (reading.look(file)) reading.warn({ code: 'misplaced-servers', message, ...advice, file })
    }
  }
}
