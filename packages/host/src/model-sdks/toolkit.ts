import { McpmoorError } from '@mcpmoor/diagnostics'
import { estimateTokens, type ModelContent, modelContent } from '@mcpmoor/output-limits'
import type { Tool } from '@mcpmoor/protocol'
import { ignore } from '@mcpmoor/protocol/internal'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import { variablesOf } from '@mcpmoor/scopes'
import type { SchemaProfile } from '@mcpmoor/tool-schema'
import { shouldDefer } from '@mcpmoor/tool-search'
import type { Host, RequestOptions } from '../api.ts'
import { AgentViews } from '../model/agent-views.ts'
import { Conversation } from '../model/conversation.ts'
import { failureResult } from '../model/results.ts'

/** OpenAI takes 128 tools in a request, and a program may have some of its own. */
const MAX_LISTED_TOOLS = 100

export interface ToolkitOptions extends Pick<RequestOptions, 'audience' | 'client' | 'trace' | 'timeoutMs'> {
  /**
   * With `true` the model starts with a few small tools and finds the others by search; with `false` it gets them all.
   * By default `ENABLE_TOOL_SEARCH` decides, and without that it gets them all unless they are many or large.
   */
  toolSearch?: boolean
  /** Ends the wait for the servers, and every later call. */
  signal?: AbortSignal
}

/** A host's tools for one conversation with a model. */
export interface Toolkit<Tools> {
  tools: Tools
  /** For the system prompt: the servers' instructions, and which servers are unavailable. Never empty, which APIs refuse. */
  instructions: string | undefined
}

export interface RunOptions {
  /** Cancels the calls at their servers. The promise then rejects with the signal's reason. */
  signal?: AbortSignal | null
}

/** A tool's result as a model should get it. */
export interface ToolOutput {
  content: ModelContent[]
  isError: boolean
}

/** Conversations share these for as long as their host lives, so a program has nothing else to close. */
const views = new WeakMap<Host, Map<string, AgentViews>>()

function viewOf(host: Host, profile: SchemaProfile, toolSearch: boolean): AgentViews {
  const known = views.get(host) ?? new Map<string, AgentViews>()
  const key = `${profile} ${toolSearch}`
  const made = known.get(key)
  if (made) return made

  // An SDK waits for a call as long as it takes, so none has to move to the background. It cuts no result either.
  const fixed = { search: String(toolSearch), backgroundMs: undefined, maxText: undefined }
  const view = new AgentViews(host, { profile, fixed })
  host.on((event) => view.observe(event))
  view.usual.registry.results.sweep().catch(ignore)
  views.set(host, known.set(key, view))
  return view
}

function needsSearch(host: Host, tools: RawJson<Tool>[]): boolean {
  const setting = variablesOf(host.plan).ENABLE_TOOL_SEARCH
  if (!setting && tools.length > MAX_LISTED_TOOLS) return true
  const definitionTokens = () => tools.reduce((sum, { text }) => sum + estimateTokens(text), 0)
  return shouldDefer({ setting: setting || 'auto', denied: false, definitionTokens })
}

/** OpenAI gives arguments as JSON text, which is passed on as written so that long numbers keep their digits. */
function argumentsOf(input: unknown): RawJson {
  const invalid = (cause?: unknown) =>
    new McpmoorError('invalid-arguments', 'the tool was not run, as its arguments are not a JSON object', { cause })
  let args: RawJson
  try {
    args = typeof input === 'string' ? RawJson.parse(input.trim() || '{}') : RawJson.from(input ?? {})
  } catch (error) {
    throw invalid(error)
  }
  if (!isObject(args.value)) throw invalid()
  return args
}

export const joinedText = (content: ModelContent[]): string =>
  content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n')

/** Some APIs refuse a failed result that holds anything but text, or none. */
export const failureMessage = (content: ModelContent[]): string => joinedText(content) || 'The tool failed.'

/** What the adapters have in common. `call` throws only when it is cancelled: a model can act on any other failure. */
export async function openToolkit(host: Host, profile: SchemaProfile, options: ToolkitOptions) {
  const { audience, client, trace, timeoutMs, signal: lifetime } = options
  const request = { audience, client, trace, timeoutMs, signal: lifetime }
  async function begin(toolSearch: boolean) {
    const conversation = new Conversation(viewOf(host, profile, toolSearch), {})
    return { conversation, tools: await conversation.tools(request) }
  }

  // An SDK is given its tools once, so a server that came up later would be missing for the whole conversation.
  host.start()
  await host.settled({ signal: lifetime })
  let begun = await begin(options.toolSearch ?? false)
  if (options.toolSearch === undefined && needsSearch(host, begun.tools)) begun = await begin(true)
  const { conversation, tools } = begun

  async function call(name: string, input: unknown, own?: AbortSignal | null): Promise<ToolOutput> {
    const signal = own && lifetime ? AbortSignal.any([own, lifetime]) : (own ?? lifetime)
    const run = async () => conversation.call(name, argumentsOf(input), { ...request, signal })
    const result = await run().catch((error: unknown) => conversation.limit(failureResult(error)))
    signal?.throwIfAborted()
    return { content: modelContent(result, profile), isError: result.value.isError === true }
  }

  return { tools: tools.map(({ value }) => value), instructions: conversation.instructions() || undefined, call }
}
