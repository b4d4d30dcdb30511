import { isObject } from '@mcpmoor/raw-json'
import type { Entry } from '@mcpmoor/config'
import { parseJsoncObject, valueAt } from '@mcpmoor/config/internal'
import { isGeminiBuiltIn, prefixesOf } from './tool-names.ts'
import { parseToml } from './toml.ts'

/** The texts of a client's other files that switch servers or tools off. */
export interface OuterFiles {
  /** The user's settings, which also hold for the servers of a repository. */
  settings?: string[]
  /** Gemini CLI's `mcp-server-enablement.json`. */
  switches?: string
  /** Gemini CLI's policies. */
  policies?: string[]
}

/** Gemini CLI compares names without regard to case, and an empty allow list allows all. */
function isSwitchedOff(name: string, file: unknown, switches = ''): boolean {
  const id = name.trim().toLowerCase()
  const listAt = (...paths: string[][]) =>
    paths.flatMap((path) => valueAt(file, path) ?? []).map((item) => JSON.stringify(item).toLowerCase())
  const allowed = listAt(['mcp', 'allowed'], ['allowMCPServers'])
  return (
    (allowed.length > 0 && !allowed.includes(JSON.stringify(id))) ||
    listAt(['mcp', 'excluded'], ['excludeMCPServers']).includes(JSON.stringify(id)) ||
    valueAt(parseJsoncObject(switches).document?.value, [id, 'enabled']) === false
  )
}

/** opencode calls a tool `SERVER_TOOL`. These are what one of its patterns asks of the names of this server's tools. */
function toolPatterns(pattern: string, server: string): string[] {
  const whole = pattern.replace(/\*+/g, '*')
  let rests = [whole]
  for (const letter of `${server.replace(/[^\w-]/g, '_')}_`) {
    const starred = rests.filter((rest) => rest.startsWith('*'))
    const matching = rests.map((rest) => rest.replace(/^\*/, '')).filter(([first]) => first === letter || first === '?')
    rests = [...new Set([...starred, ...matching.map((rest) => rest.slice(1))])]
  }
  return rests.includes('*') ? ['*'] : rests.filter(Boolean)
}

/** Of opencode's rules, the last that matches wins. */
function hiddenInOpencode(name: string, file: unknown, note: (message: string) => void): string[] {
  const [switches, permission] = ['tools', 'permission'].map((key) => valueAt(file, [key]))
  const tables = [switches, typeof permission === 'string' ? { '*': permission } : permission].filter(isObject)
  const rules = tables
    .flatMap((table) => Object.entries(table))
    .flatMap(([pattern, rule]) =>
      toolPatterns(pattern, name).map((tools) => ({ pattern, tools, rule: isObject(rule) ? rule['*'] : rule })),
    )
  const lastForAll = rules.findLastIndex(({ tools }) => tools === '*')
  const hidden = new Set<string>()
  for (const { pattern, tools, rule } of rules.slice(Math.max(0, lastForAll))) {
    if (rule === false || rule === 'deny') hidden.add(tools)
    else hidden.delete(tools)
    if (rule === 'ask') note(`the rule to ask before ${JSON.stringify(pattern)} was not carried; see "permissions.ask"`)
  }
  return [...hidden]
}

const stringsOf = (value: unknown) => [value].flat().filter((item) => typeof item === 'string')

/** Those of `tools.exclude`, and those that a policy denies whatever the mode and the arguments. */
function hiddenInGemini(name: string, file: unknown, policies: string[]): string[] {
  const ownPart = (tool: string, isBare: boolean) => {
    const prefix = prefixesOf('gemini', name).find((one) => tool.startsWith(one))
    if (prefix) return tool.slice(prefix.length)
    return tool === 'mcp_*' ? '*' : isBare && !tool.startsWith('mcp_') ? tool : []
  }
  const excluded = [['tools', 'exclude'], ['excludeTools']].flatMap((path) => stringsOf(valueAt(file, path)))
  const denials = policies
    .flatMap((text) => valueAt(parseToml(text).document?.value, ['rule']))
    .filter(isObject)
    .filter(({ decision, mcpName = '*' }) => decision === 'deny' && (mcpName === '*' || mcpName === name))
    .filter((rule) =>
      Object.keys(rule).every((key) => /^(decision|priority|mcpName|toolName|deny_?message)$/i.test(key)),
    )
  return [
    ...excluded.flatMap((tool) => ownPart(tool, /^[\w.:-]+$/.test(tool) && !isGeminiBuiltIn(tool))),
    ...denials.flatMap(({ mcpName, toolName = '*' }) =>
      stringsOf(toolName).flatMap((tool) => ownPart(tool, mcpName !== undefined || tool === '*')),
    ),
  ]
}

/** The tools of the entry `name` that rules outside it hide, as patterns for `excludeTools`. */
export const hiddenTools = (
  name: string,
  file: unknown,
  policies: string[] = [],
  note: (message: string) => void = () => {},
): string[] => [...hiddenInOpencode(name, file, note), ...hiddenInGemini(name, file, policies)]

/** Gemini CLI switches servers off outside the entries, and both it and opencode their tools. */
export function withOuterRules(
  entry: Entry,
  { name, file, settings = [], switches, policies }: OuterFiles & { name: string; file: unknown },
  note: (message: string) => void,
): Entry {
  const files = [file, ...settings.map((text) => parseJsoncObject(text).document?.value)]
  const hidden = files.flatMap((one) => hiddenTools(name, one, policies, note))
  if (hidden.includes('*')) note('a rule there hides its tools, so "excludeTools" hides all of them here')
  return {
    ...entry,
    ...(files.some((one) => isSwitchedOff(name, one, switches)) && { disabled: true }),
    ...(hidden.length > 0 && { excludeTools: [...new Set([...(entry.excludeTools ?? []), ...hidden])] }),
  }
}
