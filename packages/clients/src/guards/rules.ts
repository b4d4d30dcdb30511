// The guards in one parsed file of each kind.
import { valueAt } from '@mcpmoor/config/internal'
import { isObject, stringify } from '@mcpmoor/raw-json'
import type { ClientName } from '../traits.ts'
import { GATEWAY_NAME } from '../formats/gateway-entry.ts'
import { everything, type Guard, isBlanket, matchingExpression, matchingName, mentioning, wildcard } from './guard.ts'

export type Rules = (value: unknown, client: ClientName) => Guard[]

const TOOL_EVENT = /^(Before|After)Tool$|^(pre|post)ToolUse|^PermissionRequest$|mcp/i

const listOf = (value: unknown): unknown[] => [value ?? []].flat()
const stringsOf = (value: unknown) => listOf(value).filter((item) => typeof item === 'string')
const pairsOf = (value: unknown) => Object.entries(isObject(value) ? value : {})
const at = (value: unknown, ...paths: string[]) => paths.map((path) => valueAt(value, path.split('.')))
const mentions = (value: unknown): Guard[] =>
  value === undefined ? [] : [{ covers: mentioning(stringify(value)), restricts: true }]

/** Any word in these parts of the file. */
export const mentionsIn =
  (keys: RegExp): Rules =>
  (value) =>
    pairsOf(value).flatMap(([key, part]) => (keys.test(key) ? mentions(part) : []))

/** A hook for all tools restricts too, since its script can tell tools apart only by their names. */
export const hooks: Rules = (value, client) =>
  pairsOf(valueAt(value, ['hooks']))
    .filter(([event]) => TOOL_EVENT.test(event))
    .flatMap(([, groups]) => listOf(groups))
    .map((group) => ({ covers: matchingExpression(client, valueAt(group, ['matcher'])), restricts: true }))

const named = (client: ClientName, patterns: unknown, restricts: boolean, bare = false): Guard[] =>
  stringsOf(patterns).map((pattern) => ({
    covers: matchingName(client, pattern, { bare }),
    restricts: restricts && !isBlanket(client, pattern),
  }))

/** Gemini CLI compares names without regard to case. */
const switchedOff = (name: string): Guard => ({
  covers: (server) => server.trim().toLowerCase() === name.trim().toLowerCase(),
  restricts: true,
  switchesOff: true,
})

export const geminiSettings: Rules = (value, client) => {
  const limiting = at(value, 'tools.exclude', 'tools.confirmationRequired', 'excludeTools')
  const allowing = at(value, 'tools.allowed', 'tools.core', 'allowedTools', 'coreTools')
  const allowed = at(value, 'mcp.allowed', 'allowMCPServers').flatMap(stringsOf)
  // The gateway does not start under such a list, so only a server's own entry can.
  const barsGateway = allowed.length > 0 && !allowed.includes(GATEWAY_NAME)
  return [
    ...hooks(value, client),
    ...limiting.flatMap((list) => named(client, list, true, true)).map((guard) => ({ ...guard, forbids: true })),
    ...allowing.flatMap((list) => named(client, list, false, true)),
    ...at(value, 'mcp.excluded', 'excludeMCPServers').flatMap(stringsOf).map(switchedOff),
    ...at(value, 'agents.overrides').flatMap(mentions),
    { covers: barsGateway ? everything : mentioning(allowed.join(' ')), restricts: false },
  ]
}

export const geminiSwitches: Rules = (value) =>
  pairsOf(value).flatMap(([name, state]) => (valueAt(state, ['enabled']) === false ? switchedOff(name) : []))

export const geminiPolicy: Rules = (value, client) =>
  at(value, 'rule', 'safety_checker')
    .flatMap(listOf)
    .filter(isObject)
    .flatMap((rule) => {
      const { mcpName, toolName = rule.commandPrefix || rule.commandRegex ? [] : '*' } = rule
      // The gateway's tools have other arguments and annotations than the ones that they call.
      const looksInside = Boolean(rule.argsPattern ?? rule.toolAnnotations ?? rule.checker)
      const isOfServer = typeof mcpName === 'string' ? wildcard(mcpName) : undefined
      return stringsOf(toolName).map((pattern): Guard => {
        const byName = matchingName(client, pattern, { bare: isOfServer !== undefined })
        const isForAll = isBlanket(client, pattern) && (mcpName ?? '*') === '*' && !looksInside
        return {
          covers: (server, tool) =>
            isOfServer ? isOfServer(server) && (tool === undefined || byName(server, tool)) : byName(server, tool),
          restricts: rule.decision !== 'allow' && !isForAll,
          forbids: rule.decision === 'deny',
        }
      })
    })

/** Cursor's `Mcp(SERVER:TOOL)` and `SERVER:TOOL`, in which either part may have a wildcard. */
export const cursorPatterns: Rules = (value) =>
  ['permissions.deny', 'permissions.allow', 'mcpAllowlist'].flatMap((list) =>
    stringsOf(at(value, list)[0]).flatMap((rule): Guard[] => {
      const inner = list === 'mcpAllowlist' ? rule : /^\s*mcp\((.*)\)\s*$/is.exec(rule)?.[1]
      if (inner === undefined) return []
      const [ofServer = '', ofTool = '*'] = inner
        .toLowerCase()
        .split(':')
        .map((part) => part.trim())
      const matches = (pattern: string, name?: string) => name === undefined || wildcard(pattern)(name.toLowerCase())
      const restricts = list === 'permissions.deny' && (ofServer !== '*' || ofTool !== '*')
      return [{ covers: (server, tool) => matches(ofServer, server) && matches(ofTool, tool), restricts }]
    }),
  )

/** An agent has only the tools that it lists. */
export const geminiAgent: Rules = (value, client) => named(client, valueAt(value, ['tools']), false, true)

/** The same keys stand at the top of the configuration, in each agent and mode, and in an agent's front matter. */
export const opencodeRules: Rules = (value, client) => {
  const [tools, permission, listed] = at(value, 'tools', 'permission', 'permissions')
  const rules = [
    ...pairsOf(tools),
    ...pairsOf(typeof permission === 'string' ? { '*': permission } : permission),
    ...listOf(listed).map((rule) => at(rule, 'action', 'effect')),
  ]
  const agents = at(value, 'agent', 'agents', 'mode').flatMap(pairsOf)
  // A plugin from a package cannot be read here, and most have nothing to do with tools.
  const plugins = at(value, 'plugin', 'plugins').flatMap(listOf)
  return [
    ...rules.flatMap(([pattern, effect]) => {
      const allows = effect === true || effect === 'allow'
      if (allows && pattern === '*') return []
      const forbids = [effect, valueAt(effect, ['*'])].some((one) => one === false || one === 'deny')
      return named(client, pattern, !allows).map((guard) => ({ ...guard, forbids }))
    }),
    ...agents.flatMap(([, agent]) => opencodeRules(agent, client)),
    ...(plugins.length > 0 ? [{ covers: everything, restricts: false }] : []),
  ]
}

/** A plugin that shows no hook on tools may take one from another file. */
export function opencodePlugin(source: string): Guard[] {
  const restricts = /tool\.execute\.|permission\.ask|execute\.(before|after)/.test(source)
  const loadsMore = /^\s*(export\b[^\n]*\bfrom|import(?!\s+type)\b)|\b(import|require)\(/m.test(source)
  return restricts || loadsMore ? [{ covers: everything, restricts }] : []
}
