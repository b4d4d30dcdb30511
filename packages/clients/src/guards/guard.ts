// A guard is a rule in a client's files about a server's tools: a hook, a policy, a permission or a list of tools.
import { attempt } from '@mcpmoor/diagnostics'
import { glob } from '@mcpmoor/scopes/internal'
import { GATEWAY_NAME } from '../formats/gateway-entry.ts'
import { isGeminiBuiltIn, prefixesOf, toolNamesOf } from '../formats/tool-names.ts'
import type { ClientName } from '../traits.ts'

/** Whether a rule applies to this tool of the entry `server`. Without `tool`: whether it could apply to any. */
export type Covers = (server: string, tool?: string) => boolean

export interface Guard {
  covers: Covers
  /** Whether a call through the gateway would escape it. That is not so for a rule that allows, or is about all tools. */
  restricts: boolean
  /** Whether it forbids its tools outright. Another rule may be an exception to such a one. */
  forbids?: boolean
  /** Whether it switches the server off, with its resources and prompts. */
  switchesOff?: boolean
}

const escaped = (text: string) => text.replace(/[^\w\s]/g, '\\$&')
const overlap = (head: string, prefix: string) => head.startsWith(prefix) || prefix.startsWith(head)

export const everything: Covers = () => true

export const wildcard = (pattern: string): ((text: string) => boolean) => glob(pattern, { anyCharacter: true })

/** Whether a pattern takes the gateway's own tools in with all others. */
export const isBlanket = (client: ClientName, pattern: string): boolean =>
  /\*$/.test(pattern) && prefixesOf(client, GATEWAY_NAME).some(wildcard(pattern))

/** A text that has the server's name as a word of its own. */
export const mentioning =
  (text: string): Covers =>
  (server) =>
    [server, server.replace(/[^\w-]/g, '_'), server.replace(/\W/g, '_')].some((name) =>
      new RegExp(`(?<![a-z\\d])${escaped(name)}(?![a-z\\d])`, 'i').test(text),
    )

/** A tool's whole name in the client, with `*` and `?`. With `bare`, the server's own name for the tool matches too. */
export function matchingName(client: ClientName, written: string, { bare = false } = {}): Covers {
  const pattern = written.trim().replace(/\(.*/s, '')
  const [head = '', ...rest] = pattern.split(/[*?]/)
  const matches = wildcard(pattern)
  const mayBeBare = bare && !pattern.startsWith('mcp_')
  return (server, tool) => {
    if (tool !== undefined)
      return [...toolNamesOf(client, server, tool), ...(mayBeBare ? [tool, `${server}__${tool}`] : [])].some(matches)
    if (mayBeBare) return !isGeminiBuiltIn(pattern)
    return prefixesOf(client, server).some((prefix) =>
      rest.length > 0 ? overlap(head, prefix) : head.startsWith(prefix),
    )
  }
}

/** The `matcher` of a hook: a regular expression that may match any part of a tool's name. */
export function matchingExpression(client: ClientName, matcher: unknown): Covers {
  if (typeof matcher !== 'string' || /^\s*\*?\s*$/.test(matcher)) return everything
  const expression = attempt(() => new RegExp(matcher.trim()))
  if (!expression) return mentioning(matcher)
  const choices = matcher.replace(/\(\?:|[\s()^$]/g, '').split('|')
  const couldMatch = (choice: string, prefix: string) => {
    const head = /^([\w-](?![*?{]))*/.exec(choice)?.[0] ?? ''
    // The letters of a group that may be left out say nothing about where a match starts.
    if (head.startsWith('mcp_') && !/\)[*?{]/.test(matcher)) return overlap(head, prefix)
    return !isGeminiBuiltIn(choice)
  }
  return (server, tool) =>
    tool === undefined
      ? choices.some((choice) => prefixesOf(client, server).some((prefix) => couldMatch(choice, prefix)))
      : toolNamesOf(client, server, tool).some((name) => expression.test(name))
}
