import type { ClientName, ClientTraits } from '@mcpmoor/clients/traits'
import type { McpmoorError } from '@mcpmoor/diagnostics'
import { DEFAULT_MAX_OUTPUT_TOKENS, type TextLimit } from '@mcpmoor/output-limits'
import { type Plan, variablesOf } from '@mcpmoor/scopes'
import { DEFAULT_MAX_DESCRIPTION_LENGTH, type SchemaProfile } from '@mcpmoor/tool-schema'
import { parseSearchSetting } from '@mcpmoor/tool-search'
import type { RequestOptions } from '../api.ts'
import { numberSetting, switchSetting } from '../variables.ts'

const BACKGROUND_MS = 2 * 60_000
/** An answer is sent this long before the agent would give up on it. */
const MARGIN_MS = 10_000
const GREETING_WAIT_MS = 1500
const LIST_WAIT_MS = 5000
const SERVER_WAIT_MS = 20_000
/** Of the time that an agent gives its servers to start, the rest goes to starting the gateway. */
const START_SHARE = 0.4
/** Left free in a result, for what the agent wraps it in and for our notes on background calls. */
const RESULT_MARGIN = { characters: 600, bytes: 600, lines: 20 }

export interface ModelOptions {
  /** The agent whose limits apply. By default it is told from the name that each request's client gives. */
  client?: ClientName
  /** Whose rules the tools' schemas must meet. By default, those of the agent's provider. */
  profile?: SchemaProfile
  /** Shows a sole server as it is: its tools under their own names, and its own instructions. */
  bareNames?: boolean
  /** With `false`, the original of an image is not saved. */
  saveImages?: boolean
  /** Is told what the user should know, such as that a result was large or a tool is left out. */
  warn?(message: string): void
  /** With `true`, a call throws this failure in place of giving it to the model, since the caller can mend it. */
  rethrows?(error: McpmoorError, request: RequestOptions): boolean
}

export interface ViewOptions extends ModelOptions {
  /** Settings that hold whatever the plan and the agent say. */
  fixed?: Partial<ModelSettings>
}

export interface ModelSettings {
  search: string | undefined
  /** Whether the size of all tools decides if they are listed. */
  searchIsAuto: boolean
  searchDenied: boolean
  waitForAll: boolean
  /** How long after a server's start the greeting waits for it, and the first list. */
  greetingWaitMs: number
  listWaitMs: number
  maxDescriptionLength: number
  /** Where the agent cuts the greeting's instructions. */
  maxInstructions: number
  maxTokens: number
  /** Where the agent cuts a result. */
  maxText: TextLimit | undefined
  saveImages: boolean
  /** Absent when calls never move to the background. */
  backgroundMs: number | undefined
}

/** The agent that a view is for. Nothing is known of most. */
export interface Agent extends Partial<ClientTraits> {
  name: ClientName | undefined
  /** Whether the view stands in for one server, in that server's own entry. */
  ownEntry: boolean
}

/** An agent guards an entry's tools by their names, so search is off in an entry that names its agent. */
export const isOwnEntry = (plan: Plan, servers: number, { bareNames, client }: ModelOptions): boolean =>
  bareNames === true &&
  servers <= 1 &&
  (client !== undefined || parseSearchSetting(variablesOf(plan).ENABLE_TOOL_SEARCH) === false)

function waits({ ownEntry, startTimeoutMs, firstRequestWaitMs = Infinity }: Agent, waitForAll: boolean) {
  // Alone in its entry, a slow server holds up no other, and the agent would have waited for it too.
  const alone = startTimeoutMs ? Math.min(startTimeoutMs - MARGIN_MS, SERVER_WAIT_MS) : LIST_WAIT_MS
  if (ownEntry) return { greetingWaitMs: alone, listWaitMs: alone }
  const most = firstRequestWaitMs * START_SHARE
  return {
    greetingWaitMs: Math.min(GREETING_WAIT_MS, most),
    listWaitMs: waitForAll ? LIST_WAIT_MS : Math.min(LIST_WAIT_MS, most),
  }
}

function backgroundMs(plan: Plan, options: ModelOptions, agent: Agent): number | undefined {
  const variables = variablesOf(plan)
  const given = numberSetting(variables, 'CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS')
  if (switchSetting(variables, 'CLAUDE_CODE_DISABLE_BACKGROUND_TASKS')) return undefined
  if (given !== undefined) return given || undefined
  const { ownEntry, callTimeoutMs } = agent
  if (ownEntry && agent.backgroundsCalls) return undefined
  if (callTimeoutMs === undefined) return BACKGROUND_MS
  if (!ownEntry) return Math.min(BACKGROUND_MS, callTimeoutMs - MARGIN_MS)
  // `install`, which names the client, has raised the agent's limit for this entry to the server's.
  const raised = (options.client && plan.servers[0]?.entry.timeout) ?? 0
  return Math.max(callTimeoutMs, raised) - MARGIN_MS
}

export const lessRoom = ({ characters, bytes, lines }: TextLimit, used: Required<TextLimit>): TextLimit => ({
  characters: characters && characters - used.characters,
  bytes: bytes && bytes - used.bytes,
  lines: lines && lines - used.lines,
})

/** Throws for a variable that is mistyped. */
export function modelSettings(
  plan: Plan,
  options: ViewOptions,
  agent: Agent = { name: undefined, ownEntry: false },
): ModelSettings {
  const variables = variablesOf(plan)
  const search = agent.ownEntry ? 'false' : variables.ENABLE_TOOL_SEARCH
  const waitForAll = switchSetting(variables, 'MCP_CONNECTION_NONBLOCKING') === false
  const maxLength = numberSetting(variables, 'CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH') || undefined
  const maxTokens = numberSetting(variables, 'MAX_MCP_OUTPUT_TOKENS') || undefined
  // Whoever has raised our limit has seen to the agent's.
  const isRaised = maxTokens !== undefined && maxTokens >= DEFAULT_MAX_OUTPUT_TOKENS
  return {
    search,
    searchIsAuto: typeof parseSearchSetting(search) === 'number',
    searchDenied: plan.permissions.deny.includes('ToolSearch'),
    waitForAll,
    ...waits(agent, waitForAll),
    maxDescriptionLength: maxLength ?? (agent.ownEntry ? Infinity : DEFAULT_MAX_DESCRIPTION_LENGTH),
    maxInstructions: agent.maxInstructions ? (maxLength ?? agent.maxInstructions) : Infinity,
    maxTokens: maxTokens ?? DEFAULT_MAX_OUTPUT_TOKENS,
    maxText: agent.maxResult && !isRaised ? lessRoom(agent.maxResult, RESULT_MARGIN) : undefined,
    saveImages: options.saveImages !== false && !switchSetting(variables, 'CLAUDE_CODE_SKIP_PROMPT_HISTORY'),
    backgroundMs: backgroundMs(plan, options, agent),
    ...options.fixed,
  }
}
