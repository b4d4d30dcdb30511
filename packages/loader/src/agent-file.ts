import path from 'node:path'
import { type NamedEntry, parseServers } from '@mcpmoor/config'
import { documentOfValue, valueAt } from '@mcpmoor/config/internal'
import { isObject } from '@mcpmoor/raw-json'
import type { Definition, Folders } from '@mcpmoor/scopes'
import { findCheckout } from '@mcpmoor/store'
import { isInside, realPath } from '@mcpmoor/store/internal'
import type Yaml from 'yaml'
import { fromJson, type Parsed, type Reading } from './reading.ts'

export interface AgentSearch {
  folders: Folders
  configDir: string
  addDirs: string[]
  isTrusted: (folder: string) => boolean
}

const FRONT_MATTER = /^\ufeff?\s*---[ \t]*\r?\n(.*?)\r?\n---[ \t]*(\r?\n|$)/s

/** `mcpServers` lists names of servers that are configured elsewhere, and whole entries under their names. */
function parseAgent(yaml: typeof Yaml, text: string, file: string): Parsed<NamedEntry[]> {
  const refuse = (message: string, line?: number): Parsed<NamedEntry[]> => ({
    problem: { severity: 'error', code: 'invalid-agent-file', message, file, line },
  })
  const lines = FRONT_MATTER.exec(text)?.[1]?.split(/\r?\n/)
  if (!lines) return refuse('has no front matter between two lines of ---')
  // A description is often prose that is no valid YAML, so only our own key is parsed.
  const start = lines.findIndex((line) => /^["']?mcpServers["']?\s*:/.test(line))
  if (start < 0) return { value: [] }
  const end = lines.findIndex((line, index) => index > start && /^["'\w]/.test(line))
  const firstLine = text.slice(0, text.indexOf('---')).split('\n').length + start + 1
  let listed: unknown
  try {
    listed = valueAt(yaml.parse(lines.slice(start, end < 0 ? undefined : end).join('\n'), { logLevel: 'error' }), [
      'mcpServers',
    ])
  } catch (error) {
    if (!(error instanceof yaml.YAMLError || error instanceof ReferenceError)) throw error
    // The parser's message quotes the text, which may hold a secret.
    const { code = 'bad alias', linePos } = error as Partial<Yaml.YAMLError>
    return refuse(
      `"mcpServers" is not valid YAML (${code.toLowerCase().replaceAll('_', ' ')})`,
      firstLine + (linePos?.[0].line ?? 1) - 1,
    )
  }
  const document = {
    ...documentOfValue(inlineServers([listed]), file),
    positionOf: () => ({ line: firstLine, column: 1 }),
  }
  const { servers, diagnostics } = parseServers(document, ['mcpServers'])
  return { value: servers, diagnostics }
}

/** The whole entries in the `mcpServers` of some agents. A later one wins a name. */
function inlineServers(lists: unknown[]) {
  const entries = lists
    .flat()
    .filter(isObject)
    .flatMap((item) => Object.entries(item))
  return { mcpServers: Object.fromEntries(entries) }
}

/** The servers of `--agents`, which the user wrote. `picked` says that `name` is one of those agents, and so no file. */
export function readFlagAgents(reading: Reading, json: string, name: string | undefined) {
  const parse = fromJson(({ value }): Parsed<{ picked: boolean; definitions: Definition[] }> => {
    const agents = Object.entries(value as object)
    if (!agents.every(([, agent]) => isObject(agent)))
      return { problem: { severity: 'error', code: 'invalid-agent-file', message: 'each agent must be a JSON object' } }
    const named = agents.filter(([key]) => key === name)
    const lists = (named.length > 0 ? named : agents).map(([, agent]) => valueAt(agent, ['mcpServers']))
    const { servers, diagnostics } = parseServers(documentOfValue(inlineServers(lists)), ['mcpServers'])
    const definitions = servers.map((server): Definition => ({ ...server, scope: 'agent', agentIn: 'elsewhere' }))
    return { value: { picked: named.length > 0, definitions }, diagnostics }
  })
  return reading.inline('--agents', json, parse)
}

/** Where an agent file lies, and the folder that must be trusted for it. A link counts at both of its ends. */
function originOf(
  file: string,
  { folders, configDir, addDirs }: AgentSearch,
): { agentIn: Definition['agentIn']; folder?: string } {
  const places = [path.join(realPath(path.dirname(file)), path.basename(file)), realPath(file), file]
  const holds = (folder: string) => places.some((place) => isInside(realPath(folder), place))
  if (isInside(path.join(configDir, 'agents'), file)) return { agentIn: 'elsewhere' }
  if (holds(folders.top)) return { agentIn: 'project', folder: folders.root }
  const added = addDirs.find(holds)
  return added ? { agentIn: 'added-folder', folder: findCheckout(realPath(added)).root } : { agentIn: 'elsewhere' }
}

/** The servers that an agent file defines in place. One from a project or an added folder needs that folder trusted. */
export async function readAgentServers(reading: Reading, file: string, search: AgentSearch): Promise<Definition[]> {
  // The package is CommonJS, so a bundle gives it no named exports.
  const { default: yaml } = await import('yaml')
  const parse = (text: string) => parseAgent(yaml, text, file)
  const servers = reading.read(file, { kind: 'agent', parse, required: true }) ?? []
  const { agentIn, folder } = originOf(file, search)
  if (folder === undefined || search.isTrusted(folder) || servers.length === 0) {
    return servers.map((server) => ({ ...server, scope: 'agent', agentIn }))
  }
  const message = `its servers are not loaded, because ${folder} is not trusted`
  const remedy = { action: 'trust', folder } as const
  reading.warn({ code: 'untrusted-agent-file', message, hint: 'trust that folder', remedy, file })
  return []
}
