import { McpmoorError } from '@mcpmoor/diagnostics'
import { limitResult } from '@mcpmoor/output-limits'
import { RPC, RpcError, type Signal } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import type { RequestOptions } from '../api.ts'
import { countArgument, innerArguments, textArgument } from './arguments.ts'
import { Background } from './background.ts'
import { instructionsOf, opening, problems } from './briefing.ts'
import type { ModelTool } from './directory.ts'
import { findTool } from './find-tool.ts'
import { OWN_NAMES } from './own-tools.ts'
import { failureResult, jsonResult, type Result, textResult } from './results.ts'
import { readResult, searchResult } from './saved-results.ts'
import { fitting } from './search.ts'
import type { Shared } from './shared.ts'

const SEARCH_LIMIT = 5
const MAX_SEARCH_LIMIT = 50
const WAIT_FOR_SERVERS_MS = 45_000

type CalledTool = Pick<ModelTool, 'name' | 'server' | 'maxChars'>

/** Sees a server's result before it is cut to size, and gives the result to go on with. */
type OnResult = (tool: CalledTool, result: Result) => Result

/** One model's dealings with the tools. Its saved results and background tasks are its own. */
export class Conversation {
  readonly #shared: Shared
  /** The ids of saved results are what cannot be guessed; this only has to differ between conversations. */
  readonly #owner = String(Math.random())
  readonly #anonymous: boolean
  readonly #background: Background
  /** The servers whose instructions this model has had. */
  readonly #told = new Set<string>()

  constructor(shared: Shared, anonymous: boolean) {
    this.#shared = shared
    this.#anonymous = anonymous
    this.#background = new Background(shared.host.clock)
  }

  /** What to tell the model at the start: the servers' instructions, and what is unavailable. It may be empty. */
  instructions(): string {
    const { host, settings, directory } = this.#shared
    const statuses = host.statuses().filter(({ state }) => state.status !== 'connecting')
    return opening(statuses, problems(statuses, directory.leftOut), settings.maxDescriptionLength, this.#told)
  }

  /**
   * Runs a tool by the name that the model knows. What the model can act on comes back as an `isError` result.
   * It throws only what the protocol calls errors: a name that is not listed, and a server's own error answer.
   */
  async call(name: string, args: object = {}, options: RequestOptions = {}, onResult?: OnResult): Promise<Result> {
    const own = OWN_NAMES.includes(name)
    try {
      if (own) return await this.#runOwn(name, RawJson.from(args), options, onResult)
      const tool = this.#shared.tool(name) ?? (await findTool(this.#shared, name, options.signal))
      return await this.#run(tool, RawJson.from(args), options, onResult)
    } catch (error) {
      if (error instanceof RpcError && (!own || error.rpcCode === RPC.urlElicitationRequired)) throw error
      if (!(error instanceof McpmoorError) || (!own && error.code === 'unknown-tool')) throw error
      return failureResult(error)
    }
  }

  /** Holds a result to the size that a model can take; what is cut is saved for this conversation. */
  limit(result: Result, tool?: CalledTool): Result | Promise<Result> {
    const { settings, results: store, options } = this.#shared
    const { maxTokens, saveImages } = settings
    const limited = limitResult(result, { maxTokens, maxChars: tool?.maxChars, store, owner: this.#owner, saveImages })
    if (limited instanceof RawJson) return limited
    return limited.then(({ result, warning }) => {
      if (warning) options.warn?.(`${tool?.name ?? 'a task'}: ${warning}`)
      return result
    })
  }

  /** Stops its background tasks. */
  close(): void {
    this.#background.close()
  }

  #run(tool: ModelTool, args: RawJson, options: RequestOptions, onResult?: OnResult): Promise<Result> {
    const { host, settings } = this.#shared
    const start = (request: RequestOptions) =>
      host
        .call(tool.server, tool.tool, tool.restoreArguments(args), request)
        .then((result) => this.limit(onResult?.(tool, result) ?? result, tool))
    return settings.backgroundMs
      ? this.#background.run(tool.name, settings.backgroundMs, options, start)
      : start(options)
  }

  async #runOwn(name: string, args: RawJson, options: RequestOptions, onResult?: OnResult): Promise<Result> {
    const { host, results, settings } = this.#shared
    if (name === 'search_tools') return this.#search(args, options.signal)
    if (name === 'background_task') return this.#task(args, options)
    if (name === 'read_result') return readResult(results, this.#owner, args, settings.maxTokens)
    if (name === 'search_result') return searchResult(results, this.#owner, args)
    if (name === 'wait_for_servers') {
      await host.settled({ timeoutMs: WAIT_FOR_SERVERS_MS, signal: options.signal })
      const { tools, leftOut } = this.#shared.directory
      return textResult([`${tools.length} tools are available.`, ...problems(host.statuses(), leftOut)].join('\n'))
    }
    const tool = await this.#chosen(textArgument(args, 'name'), name === 'call_readonly_tool', options.signal)
    return this.#run(tool, innerArguments(args), options, onResult)
  }

  async #chosen(name: string, readOnly: boolean, signal: Signal | undefined): Promise<ModelTool> {
    const find = async () => this.#shared.tool(name) ?? findTool(this.#shared, name, signal)
    let tool = await find()
    // A cached list cannot vouch that the tool still only reads.
    if (readOnly && tool.readOnly && this.#shared.host.status(tool.server).state.status !== 'connected') {
      await this.#shared.host.connect(tool.server, { signal })
      tool = await find()
    }
    if (readOnly && !tool.readOnly)
      throw new McpmoorError('denied', `${name} is not marked read-only`, { hint: 'use call_tool' })
    return tool
  }

  async #search(args: RawJson, signal: Signal | undefined): Promise<Result> {
    const { host, settings } = this.#shared
    const limit = Math.min(countArgument(args, 'limit') || SEARCH_LIMIT, MAX_SEARCH_LIMIT)
    const query = textArgument(args, 'query')
    const { tools, omitted } = fitting(await this.#shared.find(query, limit, signal), settings.maxTokens)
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
      this.#shared.directory.leftOut.filter(({ name, server }) => asked(name.slice(server.length + 2))),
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
    if (!this.#anonymous) return this.#background.list()
    throw new McpmoorError('denied', 'tasks cannot be listed here, as clients cannot be told apart', {
      hint: "use a task's id",
    })
  }
}
