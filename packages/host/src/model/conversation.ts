import { McpmoorError } from '@mcpmoor/diagnostics'
import { limitPrompt } from '@mcpmoor/output-limits'
import { type GetPromptResult, RPC, RpcError, type Tool } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import type { ContextOptions, RequestOptions } from '../api.ts'
import { ShownSchemas } from '../shown-schemas.ts'
import type { AgentView, AgentViews } from './agent-views.ts'
import { textArgument } from './arguments.ts'
import { Background } from './background.ts'
import { callScript, callTool } from './call-tool.ts'
import type { CalledTool, ConversationOptions, ConversationState } from './conversation-state.ts'
import type { ModelTool } from './directory.ts'
import { greet, type Greeting, instructionsFor } from './greeting.ts'
import { SCRIPT_TOOL } from './meta-tools.ts'
import { listResources, readResource } from './resources.ts'
import { failureResult, isTaskHandle, type Result, withNote } from './results.ts'
import { limited, readResult, searchResult } from './saved-results.ts'
import { answerSearch, waitForServers } from './search-answer.ts'

/** The errors of a server that ask something of the client, and so must reach it as errors. */
const FOR_THE_CLIENT: number[] = [RPC.urlElicitationRequired, RPC.missingCapability]

/** One model's dealings with the tools. Its saved results and background tasks are its own. */
export class Conversation {
  readonly #views: AgentViews
  readonly #options: ConversationOptions
  /** The ids of saved results are what cannot be guessed; this only has to differ between conversations. */
  readonly #owner: string
  readonly #background: Background
  readonly #states = new Map<AgentView, ConversationState>()
  #latest: ConversationState | undefined
  /** The client whose state that is. */
  #client: ContextOptions['client']

  constructor(views: AgentViews, options: ConversationOptions) {
    this.#views = views
    this.#options = options
    this.#owner = options.id ?? String(Math.random())
    this.#background = new Background(views.usual.registry.host, options.anonymous ?? false)
  }

  /**
   * What to tell the model at the start: the servers' instructions, and what is unavailable. It may be empty. With
   * middleware, it covers only the servers that this conversation has been given, so call `tools` first.
   */
  instructions(): string {
    return instructionsFor(this.#state())
  }

  /** The same for a gateway's client, after a short wait for the servers. The first line names them. */
  greet(request: ContextOptions = {}): Promise<Greeting> {
    return greet(this.#state(request), request)
  }

  /** The tools to give the model, as the view's `tools` gives them. */
  async tools(request: ContextOptions = {}): Promise<RawJson<Tool>[]> {
    const state = this.#state(request)
    const { tools, lists } = await state.list.give(request, state.shownSchemas, state.greetingBytes)
    state.lists = lists
    return tools
  }

  /** Every server's tool that this model can call, listed or behind search, as of the last call of `tools`. */
  callable(request?: ContextOptions): ModelTool[] {
    const { registry, lists } = this.#state(request)
    return registry.hasMiddleware && !lists ? [] : registry.directory(lists).tools
  }

  /**
   * Runs a tool by the name that the model knows. What the model can act on comes back as an `isError` result.
   * It throws only what the protocol calls errors: a name that is not listed, and a server's own error answer.
   */
  async call(name: string, args: object = {}, request: RequestOptions = {}): Promise<Result> {
    const state = this.#state(request)
    const { registry } = state
    const meta = registry.metaTool(name)
    let result: Result
    try {
      const given = RawJson.from(args)
      result = await (meta ? this.#runMeta(state, meta, given, request) : callTool(state, name, given, request))
    } catch (error) {
      if (error instanceof RpcError && (!meta || FOR_THE_CLIENT.includes(error.rpcCode))) throw error
      if (!(error instanceof McpmoorError) || (!meta && error.code === 'unknown-tool')) throw error
      if (registry.options.rethrows?.(error, request)) throw error
      result = await limited(state, failureResult(error, registry.host.options.describeRemedy))
    }
    const news = this.#background.hasNews && !isTaskHandle(result) && this.#background.takeNews(request)
    return news ? withNote(result, news, registry.agent) : result
  }

  /** Holds a result to the size that a model can take; what is cut is saved for this conversation. */
  limit(result: Result, tool?: CalledTool, request?: ContextOptions): Result | Promise<Result> {
    return limited(this.#state(request), result, tool)
  }

  /** The same for a prompt's messages. */
  limitPrompt(result: RawJson<GetPromptResult>, request?: ContextOptions) {
    const { settings, results: store, profile } = this.#state(request).registry
    return limitPrompt(result, { store, owner: this.#owner, saveImages: settings.saveImages, profile })
  }

  /** Lists a call among the background tasks, when its answer could not be delivered. */
  keep(tool: string, result: Result): void {
    if (tool === SCRIPT_TOOL.name || !this.#state().registry.metaTool(tool)) this.#background.keep(tool, result)
  }

  /** Stops its background tasks. */
  close(): void {
    this.#background.close()
  }

  /** A client need not give its name with every request. Unless it shares the conversation, it is still the same one. */
  #state(request?: ContextOptions): ConversationState {
    const isSame = !request || request.client === this.#client || (!request.client?.info && !this.#options.anonymous)
    if (this.#latest && isSame) return this.#latest
    this.#client = request?.client
    const view = this.#views.for(request?.client)
    let state = this.#states.get(view)
    if (!state) {
      const shared = { options: this.#options, owner: this.#owner, background: this.#background }
      const own = { shownSchemas: new ShownSchemas(), lists: undefined, greetingBytes: undefined }
      this.#states.set(view, (state = { ...view, ...shared, ...own, told: new Set() }))
    }
    return (this.#latest = state)
  }

  #runMeta(state: ConversationState, name: string, args: RawJson, request: RequestOptions): Result | Promise<Result> {
    if (name === 'search_tools') return answerSearch(state, args, request)
    if (name === 'run_script') return callScript(state, textArgument(args, 'code'), request)
    if (name === 'background_task') return this.#task(args, request)
    if (name === 'read_result') return readResult(state, args)
    if (name === 'search_result') return searchResult(state, args)
    if (name === 'list_resources') return listResources(state, args, request)
    if (name === 'read_resource') return readResource(state, args, request)
    if (name === 'wait_for_servers') return waitForServers(state, request)
    return callTool(state, textArgument(args, 'name'), args, request, name)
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
