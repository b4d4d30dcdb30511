// A guard is a rule in a client's files about a server's tools: a hook, a policy, a permission or a list of tools.
import { CLIENT_TRAITS, type ClientName } from '../traits.ts'

/** Whether a rule applies to this tool of the entry `server`. Without `tool`: whether it could apply to any. */
export type Covers = (server: string, tool?: string) => boolean

export interface Guard {
  covers: Covers
  /** Whether a call through the gateway would escape it. That is not so for a rule that allows, or is about all tools. */
  restricts: boolean
}

/** Hooks and lists that name one of these are about Gemini CLI's own tool, unless a server is known to have it too. */
const BUILT_IN =
  /^(run_shell_command|read_(many_)?files?|write_(file|todos)|replace|glob|grep_search|search_file_content|list_directory|web_fetch|google_web_search|save_memory|ask_user|activate_skill|invoke_agent|(enter|exit)_plan_mode|[A-Z]\w+Tool)$/

const plain = (name: string) => name.replace(/[^\w-]/g, '_')
const escaped = (text: string) => text.replace(/[^\w\s]/g, '\\$&')
const prefixOf = (client: ClientName, server: string) =>
  CLIENT_TRAITS[client].toolPrefix.replace('SERVER', plain(server))
const overlap = (head: string, prefix: string) => head.startsWith(prefix) || prefix.startsWith(head)

/** Clients differ in which characters of a tool's name they replace. */
const namesOf = (client: ClientName, server: string, tool: string) =>
  [tool, plain(tool)].map((name) => prefixOf(client, server) + name)

export const everything: Covers = () => true

export function wildcard(pattern: string): (text: string) => boolean {
  const source = escaped(pattern)
    .replace(/(\\\*)+/g, '.*')
    .replaceAll('\\?', '.')
  const expression = new RegExp(`^${source}$`, 's')
  return (text) => expression.test(text)
}

/** Whether a pattern takes the gateway's own tools in with all others. */
export const isBlanket = (pattern: string): boolean => /^(mcp_)?\*(_\*)?$/.test(pattern)

/** A text that has the server's name as a word of its own. */
export const mentioning =
  (text: string): Covers =>
  (server) =>
    [server, plain(server), server.replace(/\W/g, '_')].some((name) =>
      new RegExp(`(?<![a-z\\d])${escaped(name)}(?![a-z\\d])`, 'i').test(text),
    )

/** A tool's whole name in the client, with `*` and `?`. With `bare`, the server's own name for the tool matches too. */
export function matchingName(client: ClientName, written: string, { bare = false } = {}): Covers {
  const pattern = written.trim().replace(/\(.*/s, '')
  const [head = '', ...rest] = pattern.split(/[*?]/)
  const matches = wildcard(pattern)
  const mayBeBare = bare && !pattern.startsWith('mcp_')
  return (server, tool) => {
    const prefix = prefixOf(client, server)
    if (tool !== undefined)
      return [...namesOf(client, server, tool), ...(mayBeBare ? [tool, `${server}__${tool}`] : [])].some(matches)
    if (mayBeBare) return !BUILT_IN.test(pattern)
    return rest.length > 0 ? overlap(head, prefix) : head.startsWith(prefix)
  }
}

/** The `matcher` of a hook: a regular expression that may match any part of a tool's name. */
export function matchingExpression(client: ClientName, matcher: unknown): Covers {
  if (typeof matcher !== 'string' || /^\s*\*?\s*$/.test(matcher)) return everything
  let expression: RegExp
  try {
    expression = new RegExp(matcher.trim())
  } catch {
    return mentioning(matcher)
  }
  const choices = matcher.replace(/\(\?:|[\s()^$]/g, '').split('|')
  const couldMatch = (choice: string, prefix: string) => {
    const head = /^([\w-](?![*?{]))*/.exec(choice)?.[0] ?? ''
    // The letters of a group that may be left out say nothing about where a match starts.
    if (head.startsWith('mcp_') && !/\)[*?{]/.test(matcher)) return overlap(head, prefix)
    return !BUILT_IN.test(choice)
  }
  return (server, tool) =>
    tool === undefined
      ? choices.some((choice) => couldMatch(choice, prefixOf(client, server)))
      : namesOf(client, server, tool).some((name) => expression.test(name))
}
