import { isObject } from '@mcpmoor/raw-json'
import type { Entry } from '@mcpmoor/config'
import { parseJsoncObject, valueAt } from '@mcpmoor/config/internal'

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

/** opencode calls a tool `SERVER_TOOL`. This is the part of one of its patterns that is about this server's tools. */
function toolPattern(pattern: string, server: string): string | undefined {
  const prefix = `${server}_`
  if (pattern.startsWith(prefix)) return pattern.slice(prefix.length)
  return pattern.endsWith('*') && prefix.startsWith(pattern.slice(0, -1)) ? '*' : undefined
}

/** Of opencode's rules, the last that matches wins. */
function hiddenTools(name: string, file: unknown, note: (message: string) => void): string[] {
  const tables = ['tools', 'permission'].map((key) => valueAt(file, [key])).filter(isObject)
  const rules = tables
    .flatMap((table) => Object.entries(table))
    .flatMap(([pattern, rule]) => {
      const tools = toolPattern(pattern, name)
      return tools === undefined ? [] : { pattern, tools, rule }
    })
  const lastForAll = rules.findLastIndex(({ tools }) => tools === '*')
  const hidden = new Set<string>()
  for (const { pattern, tools, rule } of rules.slice(Math.max(0, lastForAll))) {
    if (rule === false || rule === 'deny') hidden.add(tools)
    else hidden.delete(tools)
    if (rule === 'ask') note(`the rule to ask before ${JSON.stringify(pattern)} was not carried; see "permissions.ask"`)
  }
  if (hidden.has('*')) note('a rule there hides its tools, so "excludeTools" hides all of them here')
  return [...hidden]
}

/** Gemini CLI switches servers off, and opencode their tools, outside the entries. */
export function withOuterRules(
  entry: Entry,
  { name, file, switches }: { name: string; file: unknown; switches?: string },
  note: (message: string) => void,
): Entry {
  const hidden = hiddenTools(name, file, note)
  return {
    ...entry,
    ...(isSwitchedOff(name, file, switches) && { disabled: true }),
    ...(hidden.length > 0 && { excludeTools: [...(entry.excludeTools ?? []), ...hidden] }),
  }
}
