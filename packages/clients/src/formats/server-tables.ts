import { isObject } from '@mcpmoor/raw-json'
import { tableAt, valueAt } from '@mcpmoor/config/internal'
import type { ClientName, ImportClient } from './clients.ts'

export const looksLikeEntry = (value: unknown): boolean =>
  isObject(value) &&
  ['command', 'url', 'serverUrl', 'httpUrl'].some(
    (key) => key in value && (!isObject(value[key]) || 'path' in value[key]),
  )

/** The keys under which clients keep servers, each with the client that it gives away. */
const TABLES: { path: string[]; client?: ImportClient }[] = [
  { path: ['mcpServers'] },
  { path: ['servers'], client: 'vscode' },
  { path: ['context_servers'], client: 'zed' },
  { path: ['mcp_servers'], client: 'codex' },
  // Version 2 of opencode, and VS Code's `settings.json`.
  { path: ['mcp', 'servers'] },
  { path: ['mcp'], client: 'opencode' },
]

export interface FoundEntry {
  name: string
  path: readonly string[]
  value: unknown
  client?: ImportClient
}

/** Every entry in a file of any client. A block with no wrapper counts only if `bare` is set. */
export function findEntries(value: unknown, bare: boolean): FoundEntry[] {
  const under = ({ path, client }: (typeof TABLES)[number]) => {
    const table = tableAt(value, path)
    return Object.entries(looksLikeEntry(table) ? {} : table)
      .filter(([, entry]) => (path.length > 0 && path.at(-1) !== 'mcp') || looksLikeEntry(entry))
      .map(([name, entry]) => {
        const isOpencode = path[0] === 'mcp' && /^(local|remote)$/.test(String(valueAt(entry, ['type'])))
        return { name, path: [...path, name], value: entry, client: isOpencode ? 'opencode' : client } as const
      })
  }
  const found = TABLES.flatMap(under)
  return found.length === 0 && bare && !faultyTable(value) ? under({ path: [] }) : found
}

/** A wrapper that holds something other than named servers. */
export const faultyTable = (value: unknown): string | undefined =>
  TABLES.map(({ path }) => path.join('.')).find((key) => {
    const table = valueAt(value, [key]) ?? {}
    return !isObject(table) || looksLikeEntry(table)
  })

/** Where a client reads its servers. Version 2 of opencode also reads the layout of version 1. */
export function tableOf(client: ClientName, value: unknown): string[] {
  if (client !== 'opencode') return TABLES.find((table) => table.client === client)?.path ?? ['mcpServers']
  const servers = valueAt(value, ['mcp', 'servers'])
  return isObject(servers) && !looksLikeEntry(servers) ? ['mcp', 'servers'] : ['mcp']
}
