import { McpmoorError } from '@mcpmoor/diagnostics'
import { RPC, RpcError, type Tool } from '@mcpmoor/protocol'
import { RawJson, stringify } from '@mcpmoor/raw-json'
import { DEFAULT_LIMITS, matchName, type ScriptToolName, type ScriptTools } from '@mcpmoor/script'
import { qualifiedName, toolSignature } from '@mcpmoor/tool-schema'
import { contextOf, type ContextOptions, type Listed, type RequestOptions } from '../api.ts'
import { maskedList } from '../masked-lists.ts'
import type { ConversationState } from './conversation-state.ts'
import type { ModelTool } from './directory.ts'
import { findTool, type Unresolved } from './find-tool.ts'
import { shapeKey, type ToolLists } from './registry.ts'
import type { Result } from './results.ts'
import { ScriptPermissions } from './script-permissions.ts'
import { found } from './search.ts'

/** A script needs room for a saved result's text, and for what it makes of it. */
const MAX_LOADED_BYTES = DEFAULT_LIMITS.memoryBytes / 4

/** What a script uses of the conversation that runs it. */
export interface ScriptContext extends ConversationState {
  checkSchema(listed: Listed<Tool>, changedAt: number | undefined, name: string): void
  /** Does to a server's result all that the conversation does, short of cutting it. */
  finish(tool: ModelTool, result: Result): Result
}

/** The tools of a conversation, for one run of a script. */
export class ConversationScriptTools implements ScriptTools {
  readonly #context: ScriptContext
  readonly #request: RequestOptions
  readonly #permissions: ScriptPermissions
  /** A changed schema is reported once. The script's other calls were written for the old one too. */
  readonly #changedSchemas = new Map<string, McpmoorError>()
  #lists: ToolLists
  #steps = 0

  constructor(context: ScriptContext, request: RequestOptions) {
    this.#context = context
    this.#request = request
    this.#lists = context.lists
    this.#permissions = new ScriptPermissions(context.registry.host, request)
  }

  async call(name: ScriptToolName, args: RawJson, signal: AbortSignal): Promise<Result> {
    const { registry } = this.#context
    const tool = await this.#find(name, signal)
    if ('error' in tool) {
      const operation = { method: 'tools/call', server: tool.server, name: tool.tool }
      return registry.host.refuse(operation, { name: tool.tool, arguments: args }, tool.error, this.#options(signal))
    }
    const own = tool.restoreArguments(args)
    try {
      const result = this.#context.finish(tool, await this.#send(tool, own, signal))
      registry.scripts.shapes.note(shapeKey(tool, this.#request), own, result)
      return result
    } catch (error) {
      if (!(error instanceof RpcError) || error.rpcCode !== RPC.urlElicitationRequired) throw error
      throw new McpmoorError('needs-auth', error.message, {
        hint: `the user has to act first: ${stringify(error.data)}`,
      })
    } finally {
      this.#report(tool.name)
    }
  }

  async search(query: string, limit: number, signal: AbortSignal) {
    const { search, shownSchemas } = this.#context
    const { hits, lists } = await search.find(query, limit, this.#asker(signal), shownSchemas)
    this.#lists = lists
    return hits.map(found)
  }

  async describe(name: ScriptToolName, signal: AbortSignal): Promise<string> {
    const { registry, shownSchemas } = this.#context
    const tool = await this.#find(name, signal)
    if ('error' in tool) throw tool.error
    registry.noteGiven([tool], shownSchemas)
    const listed = this.#lists?.get(tool.server)?.given ?? registry.host.knownTools(tool.server)
    // A model's definition has no output schema.
    const own = listed.filter(({ definition }) => definition.value.name === tool.tool)
    const outputSchema = maskedList(registry.host, own, 'model')[0]?.definition.value.outputSchema
    return toolSignature(
      tool.server,
      { ...tool.definition.value, outputSchema },
      registry.scripts.shapes.get(shapeKey(tool, this.#request)),
    )
  }

  async load(id: string, signal: AbortSignal): Promise<string> {
    const { registry, owner } = this.#context
    let text = ''
    for (let offset: number | undefined = 0; offset !== undefined && !signal.aborted;) {
      const page = await registry.results.read(owner, id, { offset, limit: MAX_LOADED_BYTES })
      if (!page)
        throw new McpmoorError('invalid-arguments', 'there is no saved result with that id; it may have expired')
      if (page.size > MAX_LOADED_BYTES)
        throw new McpmoorError(
          'limit-exceeded',
          `that result has ${page.size} bytes, and a script can load ${MAX_LOADED_BYTES}`,
        )
      text += page.text
      offset = page.nextOffset
    }
    return text
  }

  /** The verdict is on the tool as its connected server lists it. What is known before only lets the question come first. */
  async #send(tool: ModelTool, args: RawJson, signal: AbortSignal): Promise<Result> {
    const { host } = this.#context.registry
    const permissions = this.#permissions
    const known = host.knownTools(tool.server).find(({ definition }) => definition.value.name === tool.tool)
    let unasked = known && permissions.isOpen(known) ? known : undefined
    const checkTool: RequestOptions['checkTool'] = (listed, changedAt) => {
      this.#checkSchema(listed, changedAt, tool.name)
      this.#request.checkTool?.(listed, changedAt)
      if (permissions.isOpen(listed)) unasked = listed
      permissions.check(listed)
    }
    for (;;) {
      if (unasked && permissions.isOpen(unasked)) await permissions.ask(unasked, args, signal)
      unasked = undefined
      try {
        return await host.call(tool.server, tool.tool, args, this.#options(signal, tool.name, checkTool))
      } catch (error) {
        if (!unasked) throw error
      }
    }
  }

  #checkSchema(listed: Listed<Tool>, changedAt: number | undefined, name: string): void {
    const earlier = this.#changedSchemas.get(name)
    if (earlier) throw earlier
    try {
      this.#context.checkSchema(listed, changedAt, name)
    } catch (error) {
      if (error instanceof McpmoorError) this.#changedSchemas.set(name, error)
      throw error
    }
  }

  async #find(name: ScriptToolName, signal: AbortSignal): Promise<ModelTool | Unresolved> {
    const { registry } = this.#context
    const server =
      name.server && (matchName(name.server, registry.host.statuses(), (it) => it.name)?.name ?? name.server)
    const wholeName = server === undefined ? name.tool : qualifiedName(server, name.tool).slice('mcp__'.length)
    const lookUp = () => {
      const tool = registry.tool(wholeName, this.#lists)
      if (server === undefined || (tool?.server === server && tool.tool === name.tool)) return tool
      const own = registry.directory(this.#lists).tools.filter((tool) => tool.server === server)
      return matchName(name.tool, own, ({ tool }) => tool)
    }
    this.#lists = await registry.list(this.#asker(signal), this.#lists)
    const known = lookUp()
    if (known) return known
    const { found, lists } = await findTool(registry, wholeName, this.#asker(signal))
    this.#lists = lists
    return lookUp() ?? found
  }

  #asker(signal: AbortSignal): ContextOptions {
    return { ...contextOf(this.#request), signal }
  }

  #options(signal: AbortSignal, name = '', checkTool?: RequestOptions['checkTool']): RequestOptions {
    const request = this.#request
    const meta = request.params?.get('_meta')?.with({ progressToken: undefined })
    return {
      ...this.#asker(signal),
      checkTool,
      params: meta && RawJson.from({ _meta: meta }),
      timeoutMs: request.timeoutMs,
      onProgress: () => this.#report(name),
      onQuestion: (answered) => request.onQuestion?.(answered),
      // Both change when the script moves to the background.
      get audience() {
        return request.audience
      },
      get awaySince() {
        return request.awaySince
      },
    }
  }

  /** Progress has to rise, which that of several calls would not. */
  #report(message: string): void {
    this.#request.onProgress?.(RawJson.from({ progress: ++this.#steps, message }))
  }
}
