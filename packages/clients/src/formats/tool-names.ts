// What a client's rules call the tools of a server.
import { CLIENT_TRAITS, type ClientName } from '../traits.ts'

const GEMINI_TOOLS =
  /^(run_shell_command|read_(many_)?files?|write_(file|todos)|replace|glob|grep_search|search_file_content|list_directory|web_fetch|google_web_search|save_memory|ask_user|activate_skill|invoke_agent|(enter|exit)_plan_mode|[A-Z]\w+Tool)$/

/** Gemini CLI keeps this many characters at each end of a name that is too long. */
const KEPT = 30

/** Hooks and lists that name one of these are about Gemini CLI's own tool, unless a server is known to have it too. */
export const isGeminiBuiltIn = (name: string): boolean => GEMINI_TOOLS.test(name)

/** Clients differ in which characters of a name they replace. */
const spellings = (name: string) => [name, name.replace(/[^\w.:-]/g, '_'), name.replace(/[^\w-]/g, '_')]

function wholePrefixes(client: ClientName, server: string): string[] {
  const prefixes = spellings(server).map((name) => CLIENT_TRAITS[client].toolPrefix.replace('SERVER', () => name))
  // Gemini CLI does not put `mcp_` before a name that starts with it.
  const once = client === 'gemini' ? prefixes.map((prefix) => prefix.replace(/^mcp_(?=mcp_)/, '')) : []
  return [...new Set([...prefixes, ...once])]
}

/** What the name of any tool of this entry can start with. */
export const prefixesOf = (client: ClientName, server: string): string[] =>
  wholePrefixes(client, server).flatMap((prefix) =>
    client === 'gemini' && prefix.length > KEPT ? [prefix, `${prefix.slice(0, KEPT)}...`] : prefix,
  )

/** Every name by which a rule can mean this tool. */
export function toolNamesOf(client: ClientName, server: string, tool: string): string[] {
  const names = wholePrefixes(client, server).flatMap((prefix) => spellings(tool).map((name) => prefix + name))
  if (client === 'cursor') return [...names, tool, `MCP:${tool}`]
  const long = client === 'gemini' ? names.filter(({ length }) => length >= CLIENT_TRAITS.gemini.maxNameLength) : []
  return [...names, ...long.map((name) => `${name.slice(0, KEPT)}...${name.slice(-KEPT)}`)]
}
