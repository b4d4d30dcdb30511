import path from 'node:path'
import { entryStrings, runsGateway } from '@mcpmoor/config/internal'
import type { Plan, PlannedServer } from '@mcpmoor/scopes'
import type { PlanOptions } from '@mcpmoor/loader'

/** Every client passes these on, the gateway sets them itself, or they are never set. */
const ALWAYS_THERE =
  /^(HOME|PATH|USER|LOGNAME|SHELL|TERM|PWD|USERPROFILE|USERNAME|(LOCAL)?APPDATA|CLAUDE_(PROJECT_DIR|PLUGIN_\w+)|MCPMOOR_DOLLAR)$/
/** These say where our own files are. They hold no secret, so their values are written. */
const PLACES =
  /^(CLAUDE_CONFIG_DIR|CLAUDE_CODE_PLUGIN_CACHE_DIR|MCPMOOR_(HOME|POLICY_DIR|KEYCHAIN)|XDG_(STATE|CACHE)_HOME)$/
/** What the gateway itself reads: its limits, the way to the network, and the way to the keychain. */
const OWN_SETTINGS =
  /^(MCP_(?!CLIENT_SECRET)\w+|MAX_MCP_OUTPUT_TOKENS|ENABLE_TOOL_SEARCH|CLAUDE_CODE_(MAX_)?MCP_\w+|(HTTPS?|ALL|NO)_PROXY|(https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|DBUS_SESSION_BUS_ADDRESS)$/

type Env = Readonly<Record<string, string | undefined>>

export interface UsedVariable {
  server: string
  name: string
}

/** Whether a server may run, here or in a project that has not switched it off. */
export const isUsable = ({ verdict }: Pick<PlannedServer, 'verdict'>): boolean =>
  ['ready', 'disabled'].includes(verdict.kind)

/** The variables that the entries refer to. A project's entry asks for none before it is approved. */
export function usedVariables({ servers }: Pick<Plan, 'servers'>): UsedVariable[] {
  const wanted = servers.filter(({ verdict, entry }) => !runsGateway(entry) && verdict.kind === 'ready')
  return wanted.flatMap(({ name: server, entry }) => {
    const names = entryStrings(entry).flatMap(([, text]) => text.match(/(?<=\$\{)[A-Za-z_]\w*(?=\}|:-)/g) ?? [])
    return [...new Set(names)].filter((name) => !ALWAYS_THERE.test(name)).map((name) => ({ server, name }))
  })
}

const matching = (env: Env, pattern: RegExp) =>
  Object.entries(env).filter((pair): pair is [string, string] => pattern.test(pair[0]) && Boolean(pair[1]))

export function placeVariables({ env, cwd }: PlanOptions): Record<string, string> {
  const isPath = (name: string, value: string) => !/^XDG_|KEYCHAIN$/.test(name) && !value.startsWith('~')
  return Object.fromEntries(
    matching(env, PLACES).map(([name, value]) => [name, isPath(name, value) ? path.resolve(cwd, value) : value]),
  )
}

export const ownSettings = (env: Env): string[] => matching(env, OWN_SETTINGS).map(([name]) => name)
