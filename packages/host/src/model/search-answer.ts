// The answers of `search_tools`: a search, one server's tools, or the servers.
import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import { shareOfTextLimit } from '@mcpmoor/output-limits'
import type { RawJson } from '@mcpmoor/raw-json'
import { qualifiedName } from '@mcpmoor/tool-schema'
import type { RequestOptions, ServerStatus } from '../api.ts'
import { countArgument, optionalText } from './arguments.ts'
import type { ConversationState } from './conversation-state.ts'
import { untoldInstructions } from './greeting.ts'
import { mayStart, problems, wholeInstructions } from './instructions.ts'
import { serverNames } from './overview.ts'
import { pageOfLines, summaryLine } from './paging.ts'
import { jsonResult, type Result, textResult } from './results.ts'
import { limited } from './saved-results.ts'
import { fitting, found } from './search.ts'

const SEARCH_LIMIT = 5
const MAX_SEARCH_LIMIT = 50
/** How many candidates past the hits are named. */
const MORE = 25
const NAMES_IN_HINT_BYTES = 600
/** Of what the agent takes, the rest is for names and instructions. */
const HITS_SHARE = 0.7
const WAIT_FOR_SERVERS_MS = 45_000

const HOW_TO_BROWSE = 'List the tools of one with search_tools {"server":"NAME"}.'

const problemsOf = ({ registry }: ConversationState, servers: ServerStatus[]) =>
  problems(servers, [], registry.host.options.describeRemedy)

export async function answerSearch(state: ConversationState, args: RawJson, request: RequestOptions): Promise<Result> {
  const [query, asked] = [optionalText(args, 'query'), optionalText(args, 'server')]
  if (query && !asked) return search(state, query, undefined, args, request)
  state.lists = await state.search.ready(request)
  if (!asked) return limited(state, textResult(serverLines(state, args)))
  const server = serverNamed(state.registry.servers(state.lists), asked)
  if (query) return search(state, query, server.name, args, request)
  return limited(state, textResult(toolLines(state, server, args)))
}

/** A model may give the name as it stands in a tool's name. */
export function serverNamed(servers: ServerStatus[], asked: string): ServerStatus {
  const spelt = (name: string) => qualifiedName(name, '').toLowerCase()
  const server = servers.find(({ name }) => name === asked) ?? servers.find(({ name }) => spelt(name) === spelt(asked))
  if (!server) throw unknownServer(servers, asked)
  return server
}

export function unknownServer(servers: ServerStatus[], asked: string): McpmoorError {
  const names = servers.map(({ name }) => name)
  return new McpmoorError('unknown-server', `no server is named "${asked.slice(0, 200)}"`, {
    hint: didYouMean(asked, names) ?? `the servers are: ${serverNames(servers, NAMES_IN_HINT_BYTES) || 'none'}`,
  })
}

function serverLines(state: ConversationState, args: RawJson): string {
  const { registry, lists } = state
  const counts = new Map<string, number>()
  for (const { server } of registry.directory(lists).tools) counts.set(server, (counts.get(server) ?? 0) + 1)
  const servers = registry.servers(lists).filter((server) => mayStart(server) || problemsOf(state, [server]).length > 0)
  const lineOf = (server: ServerStatus) => {
    const count = counts.get(server.name)
    const about = wholeInstructions(registry.host, server)
    const [problem] = count ? [] : problemsOf(state, [server])
    return problem ?? summaryLine(`${server.name} (${count ?? 0} ${count === 1 ? 'tool' : 'tools'})`, about)
  }
  if (servers.length === 0) return 'There are no servers.'
  return `Servers. ${HOW_TO_BROWSE}\n${pageOfLines(servers, lineOf, args, { tool: 'search_tools', server: undefined })}`
}

function toolLines(state: ConversationState, server: ServerStatus, args: RawJson): string {
  const { name } = server
  const tools = state.registry.directory(state.lists).tools.filter((tool) => tool.server === name)
  if (tools.length === 0) return problemsOf(state, [server])[0] ?? `"${name}" has no tools.`
  const lines = pageOfLines(tools, (tool) => summaryLine(tool.name, tool.description || tool.title), args, {
    tool: 'search_tools',
    server: name,
  })
  const instructions = untoldInstructions(state, name)
  const before = instructions ? `Instructions of "${name}":\n${instructions}\n\n` : ''
  return `${before}Tools of "${name}". Search for a name to get its input schema.\n${lines}`
}

async function search(
  state: ConversationState,
  query: string,
  server: string | undefined,
  args: RawJson,
  request: RequestOptions,
): Promise<Result> {
  const { registry } = state
  const { maxTokens, maxText } = registry.settings
  const limit = Math.min(countArgument(args, 'limit') || SEARCH_LIMIT, MAX_SEARCH_LIMIT)
  const wanted = { server, more: MORE, offset: countArgument(args, 'offset') ?? 0 }
  const { hits, more, lists } = await state.search.find(query, limit, request, state.shownSchemas, wanted)
  state.lists = lists
  const maxBytes = HITS_SHARE * Math.min(maxText?.bytes ?? Infinity, maxText?.characters ?? Infinity)
  const { tools, omitted } = fitting(hits.map(found), maxTokens, maxBytes)
  const instructions = [...new Set(tools.map(({ server }) => server))].flatMap((server) => {
    const text = untoldInstructions(state, server)
    return text ? [[server, text] as const] : []
  })
  const servers = registry.servers(lists)
  // Something nearly always matches, so a missing server or tool that the query names is reported beside the hits.
  const asked = (name: string) => tools.length === 0 || query.toLowerCase().includes(name.toLowerCase())
  const unavailable = problems(
    servers.filter(
      ({ name, toolCount, state }) => state.status === 'needs-auth' || (toolCount === undefined && asked(name)),
    ),
    registry.directory(lists).leftOut.filter(({ name, server }) => asked(name.slice(server.length + 2))),
    registry.host.options.describeRemedy,
  )
  const answer = jsonResult({
    tools,
    ...(omitted.length > 0 && { omitted: `No room for ${omitted.join(', ')}. Search for one by its name.` }),
    ...(more.length > 0 && { more: more.map(({ name }) => name) }),
    ...(tools.length === 0 && { hint: missHint(servers) }),
    ...(instructions.length > 0 && { instructions: Object.fromEntries(instructions) }),
    ...(unavailable.length > 0 && { unavailable }),
  })
  // The best hit is given whatever its size. If the agent would cut it, it is better saved.
  const isCut = maxText && shareOfTextLimit(answer.get('structuredContent')?.text ?? '', maxText) > 1
  return isCut ? limited(state, answer) : answer
}

function missHint(servers: ServerStatus[]): string {
  const names = serverNames(servers, NAMES_IN_HINT_BYTES)
  return names
    ? `No tool matches. Try other words, or browse the servers: ${names}. ${HOW_TO_BROWSE}`
    : 'There are no servers.'
}

export async function waitForServers(state: ConversationState, request: RequestOptions): Promise<Result> {
  const { registry } = state
  const { host } = registry
  await host.settled({ timeoutMs: WAIT_FOR_SERVERS_MS, signal: request.signal })
  const lists = (state.lists = await registry.list(request))
  const { tools, leftOut } = registry.directory(lists)
  const trouble = problems(registry.servers(lists), leftOut, host.options.describeRemedy)
  return textResult([`${tools.length} tools are available.`, ...trouble].join('\n'))
}
