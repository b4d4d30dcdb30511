import { type DescribeRemedy, McpmoorError } from '@mcpmoor/diagnostics'
import { limitPrompt, limitResult } from '@mcpmoor/output-limits'
import { type GetPromptResult, RPC, RpcError, type Tool } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import type { ContextOptions, Listed, RequestOptions } from '../api.ts'
import { withheldHintFor } from '../connection/upstream-server.ts'
import { CachedSchemas } from '../cached-schemas.ts'
import { countArgument, innerArguments, textArgument } from './arguments.ts'
import { Background } from './background.ts'
import { instructionsOf, opening, problems } from './instructions.ts'
import type { ModelTool } from './directory.ts'
import { findTool, type Unresolved } from './find-tool.ts'
import { ModelCall } from './model-call.ts'
import { META_TOOL_NAMES, SCRIPT_TOOL } from './meta-tools.ts'
import { failureResult, jsonResult, type Result, textResult, toldToModel } from './results.ts'
import { readResult, searchResult } from './saved-results.ts'
import type { ScriptContext } from './script-tools.ts'
import { fitting, found, type ToolSearch } from './search.ts'
import type { ToolLists, ToolRegistry } from './registry.ts'
import type { ToolList } from './tool-list.ts'

const SEARCH_LIMIT = 5
const MAX_SEARCH_LIMIT = 50
const WAIT_FOR_SERVERS_MS = 45_000

type CalledTool = Pick<ModelTool, 'name' | 'server' | 'maxChars'>

/** What all conversations of a view share. */
interface ViewParts {
  registry: ToolRegistry
  list: ToolList
  search: ToolSearch
}

export interface ConversationOptions {
  /**
   * Says that several clients may share the conversation. Ids, which cannot be guessed, then keep their saved results
   * and tasks apart, so tasks are not listed.
   */
  anonymous?: boolean
  /** Sees a server's result before it is cut to size, and gives the result to go on with. */
  onResult?(this: void, tool: CalledTool, result: Result): Result
}

/** One model's dealings with the tools. Its saved results and background tasks are its own. */
export class Conversation {
  readonly #registry: ToolRegistry
  readonly #view: ViewParts
  /** The ids of saved results are what cannot be guessed; this only has to differ between conversations. */
  readonly #owner = String(Math.random())
  readonly #options: ConversationOptions
  readonly #background: Background
  readonly #describeRemedy: DescribeRemedy | undefined
  /** The servers whose instructions this model has had. */
  readonly #told = new Set<string>()
  readonly #cachedSchemas = new CachedSchemas()
  /** The tools as middleware last gave them to this conversation. */
  #lists: ToolLists

  constructor(view: ViewParts, options: ConversationOptions) {
    this.#view = view
    this.#registry = view.registry
    this.#options = options
    this.#describeRemedy = view.registry.host.options.describeRemedy
    this.#background = new Background(view.registry.host.clock, this.#describeRemedy)
  }

  /** What to tell the model at the start: the servers' instructions, and what is unavailable. It may be empty. */
  instructions(): string {
    const { host, settings } = this.#registry
    const statuses = host.statuses().filter(({ state }) => state.status !== 'connecting')
    return opening(
      statuses,
      problems(statuses, this.#leftOut, this.#describeRemedy),
      settings.maxDescriptionLength,
      this.#told,
    )
  }

  /** The tools to give the model, as the view's `tools` gives them. */
  async tools(request: ContextOptions = {}): Promise<RawJson<Tool>[]> {
    const { tools, lists } = await this.#view.list.give(request, this.#cachedSchemas)
    this.#lists = lists
    return tools
  }

  /** Every server's tool that this model can call, listed or behind search, as of the last call of `tools`. */
  callable(_request?: ContextOptions): ModelTool[] {
    return this.#registry.hasMiddleware && !this.#lists ? [] : this.#registry.directory(this.#lists).tools
  }

  /**
   * Runs a tool by the name that the model knows. What the model can act on comes back as an `isError` result.
   * It throws only what the protocol calls errors: a name that is not listed, and a server's own error answer.
   */
  async call(name: string, args: object = {}, request: RequestOptions = {}): Promise<Result> {
    const isMeta = META_TOOL_NAMES.includes(name)
    try {
      const given = RawJson.from(args)
      return await (isMeta ? this.#runMeta(name, given, request) : this.#callTool(name, given, request))
    } catch (error) {
      if (error instanceof RpcError && (!isMeta || error.rpcCode === RPC.urlElicitationRequired)) throw error
      if (!(error instanceof McpmoorError) || (!isMeta && error.code === 'unknown-tool')) throw error
      return failureResult(error, this.#describeRemedy)
    }
  }

  /** Holds a result to the size that a model can take; what is cut is saved for this conversation. */
  limit(result: Result, tool?: CalledTool): Result | Promise<Result> {
    const { settings, results: store, options } = this.#registry
    const { maxTokens, saveImages } = settings
    const limited = limitResult(result, {
      maxTokens,
      maxChars: tool?.maxChars,
      store,
      owner: this.#owner,
      saveImages,
      profile: options.profile,
    })
    if (limited instanceof RawJson) return limited
    return limited.then(({ result, warning }) => {
      if (warning) options.warn?.(`${tool?.name ?? 'a task'}: ${warning}`)
      return result
    })
  }

  /** The same for a prompt's messages. */
  limitPrompt(result: RawJson<GetPromptResult>) {
    const { settings, results: store, options } = this.#registry
    return limitPrompt(result, { store, owner: this.#owner, saveImages: settings.saveImages, profile: options.profile })
  }

  /** Lists a call among the background tasks, when its answer could not be delivered. */
  keep(tool: string, result: Result): void {
    if (tool === SCRIPT_TOOL.name || !META_TOOL_NAMES.includes(tool)) this.#background.keep(tool, result)
  }

  /** Stops its background tasks. */
  close(): void {
    this.#background.close()
  }

  /** Only what middleware has given this conversation may be named to it. */
  get #leftOut() {
    return this.#registry.hasMiddleware && !this.#lists ? [] : this.#registry.directory(this.#lists).leftOut
  }

  /** `via` is the tool of ours that the model called it through. Its `args` then hold the tool's own. */
  #callTool(name: string, args: RawJson, request: RequestOptions, via?: string): Promise<Result> {
    const registry = this.#registry
    const known = !registry.hasMiddleware && registry.tool(name, undefined)
    if (known) return this.#run(known, args, request, via)
    const find = async () => {
      const lists = (this.#lists = await registry.list(request, this.#lists))
      const tool = registry.tool(name, lists)
      if (tool) return tool
      const outcome = await findTool(registry, name, request)
      this.#lists = outcome.lists
      return outcome.found
    }
    return find().then((tool) =>
      'error' in tool ? this.#refuse(tool, args, request, via) : this.#run(tool, args, request, via),
    )
  }

  async #refuse(
    { server, tool, error }: Unresolved,
    args: RawJson,
    request: RequestOptions,
    via?: string,
  ): Promise<Result> {
    const params = { name: tool, arguments: via ? args.get('arguments') : args }
    const operation = { method: 'tools/call', server, name: tool }
    return this.limit(await this.#registry.host.refuse(operation, params, error, request))
  }

  #run(tool: ModelTool, args: RawJson, request: RequestOptions, via?: string): Promise<Result> {
    const registry = this.#registry
    const { host, settings } = registry
    const { server } = tool
    const checkReadOnly = (readOnly: unknown) => {
      if (via === 'call_readonly_tool' && readOnly !== true)
        throw new McpmoorError('denied', `${tool.name} is not marked read-only`, { hint: 'use call_tool' })
    }
    let own: RawJson
    try {
      checkReadOnly(tool.readOnly)
      own = tool.restoreArguments(via ? innerArguments(args) : args)
    } catch (error) {
      if (!(error instanceof McpmoorError)) throw error
      return this.#refuse({ server, tool: tool.tool, error }, args, request, via)
    }
    // The model may know the tool from an earlier conversation, and so from the same cache.
    if (registry.isCached(server) && !this.#cachedSchemas.has(server, tool.tool))
      registry.noteGiven([tool], this.#cachedSchemas)
    const call = new ModelCall(request, (listed) => {
      checkReadOnly(listed.definition.value.annotations?.readOnlyHint)
      this.#checkSchema(listed, tool.name)
      request.checkTool?.(listed)
    })
    const result = host.call(server, tool.tool, own, call).then((result) => {
      result = this.#finish(tool, result)
      if (via) registry.scripts.noteResult(tool, request, own, result)
      return this.limit(result, tool)
    })
    return this.#background.run(tool.name, settings.backgroundMs, call, result)
  }

  #finish(tool: ModelTool, result: Result): Result {
    if (result.value.isError) result = this.#withHint(tool.server, result)
    return this.#options.onResult?.(tool, result) ?? result
  }

  #runScript(code: string, request: RequestOptions): Promise<Result> {
    const context: ScriptContext = {
      ...this.#view,
      owner: this.#owner,
      lists: this.#lists,
      cachedSchemas: this.#cachedSchemas,
      checkSchema: (listed, name) => this.#checkSchema(listed, name),
      finish: (tool, result) => this.#finish(tool, result),
    }
    const { name } = SCRIPT_TOOL
    const call = new ModelCall(request, request.checkTool)
    const result = import('./script-call.ts').then(async ({ runScript }) =>
      this.limit(await runScript(code, context, call), { name, server: '', maxChars: undefined }),
    )
    return this.#background.run(name, this.#registry.settings.backgroundMs, call, result)
  }

  #withHint(server: string, result: Result): Result {
    const { plan } = this.#registry.host
    const withheld = withheldHintFor(
      plan,
      plan.servers.find(({ name }) => name === server),
      result,
    )
    const text = withheld && toldToModel(withheld.hint, { remedy: withheld.remedy }, this.#describeRemedy)
    const content = result.get('content')?.items() ?? []
    return text && content.length > 0 ? result.with({ content: [...content, { type: 'text', text }] }) : result
  }

  #checkSchema(listed: Listed<Tool>, name: string): void {
    const registry = this.#registry
    const schema = () => registry.tool(name, undefined)?.definition.get('inputSchema')
    try {
      this.#cachedSchemas.check(listed, schema)
    } catch (error) {
      registry.cachedSchemas.note(listed.server, listed.definition.value.name, undefined)
      throw error
    }
    registry.cachedSchemas.check(listed, schema)
  }

  #runMeta(name: string, args: RawJson, request: RequestOptions): Result | Promise<Result> {
    const { results, settings } = this.#registry
    if (name === 'search_tools') return this.#search(args, request)
    if (name === 'run_script') return this.#runScript(textArgument(args, 'code'), request)
    if (name === 'background_task') return this.#task(args, request)
    if (name === 'read_result') return readResult(results, this.#owner, args, settings.maxTokens)
    if (name === 'search_result') return searchResult(results, this.#owner, args)
    if (name === 'wait_for_servers') return this.#waitForServers(request)
    return this.#callTool(textArgument(args, 'name'), args, request, name)
  }

  async #waitForServers(request: RequestOptions): Promise<Result> {
    const registry = this.#registry
    await registry.host.settled({ timeoutMs: WAIT_FOR_SERVERS_MS, signal: request.signal })
    const { tools, leftOut } = registry.directory((this.#lists = await registry.list(request)))
    return textResult(
      [
        `${tools.length} tools are available.`,
        ...problems(registry.host.statuses(), leftOut, this.#describeRemedy),
      ].join('\n'),
    )
  }

  async #search(args: RawJson, request: RequestOptions): Promise<Result> {
    const { host, settings } = this.#registry
    const limit = Math.min(countArgument(args, 'limit') || SEARCH_LIMIT, MAX_SEARCH_LIMIT)
    const query = textArgument(args, 'query')
    const { hits, lists } = await this.#view.search.find(query, limit, request, this.#cachedSchemas)
    const { tools, omitted } = fitting(hits.map(found), settings.maxTokens)
    this.#lists = lists
    const untold = [...new Set(tools.map(({ server }) => server))].filter((server) => !this.#told.has(server))
    const instructions = untold.flatMap((server) => {
      const text = instructionsOf(host.status(server), settings.maxDescriptionLength)
      if (text) this.#told.add(server)
      return text ? [[server, text] as const] : []
    })
    // Something nearly always matches, so a missing server or tool that the query names is reported beside the hits.
    const asked = (name: string) => tools.length === 0 || query.toLowerCase().includes(name.toLowerCase())
    const unavailable = problems(
      host
        .statuses()
        .filter(
          ({ name, toolCount, state }) => state.status === 'needs-auth' || (toolCount === undefined && asked(name)),
        ),
      this.#leftOut.filter(({ name, server }) => asked(name.slice(server.length + 2))),
      this.#describeRemedy,
    )
    return jsonResult({
      tools,
      ...(omitted.length > 0 && { omitted: `No room for ${omitted.join(', ')}. Search for one by its name.` }),
      ...(instructions.length > 0 && { instructions: Object.fromEntries(instructions) }),
      ...(unavailable.length > 0 && { unavailable }),
    })
  }

  #task(args: RawJson, options: RequestOptions): Result | Promise<Result> {
    const action = textArgument(args, 'action')
    if (action === 'wait') return this.#background.wait(textArgument(args, 'id'), options)
    if (action === 'stop') return this.#background.stop(textArgument(args, 'id'))
    if (action !== 'list') throw new McpmoorError('invalid-arguments', '"action" must be list, wait or stop')
    if (!this.#options.anonymous) return this.#background.list()
    throw new McpmoorError('denied', 'tasks cannot be listed here, as clients cannot be told apart', {
      hint: "use a task's id",
    })
  }
}
