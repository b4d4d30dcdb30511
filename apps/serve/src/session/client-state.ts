import type { Principal, RequestOptions } from '@mcpmoor/host'
import type { Conversation, ModelView } from '@mcpmoor/host/model'
import type { CallToolResult } from '@mcpmoor/protocol'
import { BoundedMap } from '@mcpmoor/protocol/internal'
import { isObject, type RawJson, scalarText } from '@mcpmoor/raw-json'
import { type CalledTool, ServerTasks } from './server-tasks.ts'

let made = 0

/** A user, and the program that their token was issued to. */
export const holderOf = (principal: Principal | undefined): string =>
  principal ? JSON.stringify([principal.id, scalarText(principal.claims.client_id ?? principal.claims.azp)]) : ''

/** What belongs to one client and to no other. Over HTTP without sessions, that is whoever holds the same token. */
export class ClientState {
  readonly id = String(++made)
  readonly conversation: Conversation
  /** Whether several clients may share it. */
  readonly anonymous: boolean
  /** Requests that wait for the client to come back with input, by their `requestState`. */
  readonly parked = new Map<string, { cancel(): void }>()
  readonly tasks = new ServerTasks()
  /** The server that gave this client each resource link. */
  readonly links = new BoundedMap<string>()
  /** The server of each URL elicitation that this client was sent. */
  readonly elicitations = new BoundedMap<string>()
  /** The servers whose pages it has read, or has called a tool for. */
  readonly apps = new Map<string, 'fetched' | 'shown'>()
  /** For a client that renders apps and has listed the tools: the names in that list that are the model's. */
  modelTools: Set<string> | undefined
  /** The tools that it has been shown with arguments that it has to repeat in headers. */
  readonly shownHeaders = new Set<string>()
  /** For each open stream, what ends it with its closing result. */
  readonly streams = new Set<() => void>()
  readonly #bareNames: boolean

  /** A later state with the same `conversationId` can read this one's saved results. */
  constructor(
    { view, bareNames }: { view: ModelView; bareNames: boolean },
    anonymous: boolean,
    conversationId?: string,
  ) {
    this.#bareNames = bareNames
    this.conversation = view.conversation({ anonymous, id: conversationId, onResult: this.noteResult })
    this.anonymous = anonymous
  }

  /** Notes what a result gives the client to come back about. It is passed around alone, so it is bound. */
  readonly noteResult = (tool: CalledTool, result: RawJson<CallToolResult>): RawJson<CallToolResult> => {
    const { task, content, resultType, taskId: own } = result.value
    if (resultType === 'task' && typeof own === 'string') return result.with({ taskId: this.tasks.add(tool, own) })
    if (isObject(task) && typeof task.taskId === 'string') {
      const taskId = this.tasks.add(tool, task.taskId)
      if (taskId !== task.taskId) result = result.with({ task: result.get('task')?.with({ taskId }) })
    }
    if (!Array.isArray(content)) return result
    for (const block of content as unknown[]) {
      if (isObject(block) && block.type === 'resource_link' && typeof block.uri === 'string')
        this.links.set(block.uri, tool.server)
    }
    return result
  }

  /** Notes a result and cuts it to size. A page that is open gets its data whole, as no model reads that there. */
  async fitResult(tool: CalledTool, result: RawJson<CallToolResult>, request: RequestOptions): Promise<RawJson> {
    const limited = await this.conversation.limit(this.noteResult(tool, result), tool, request)
    const cut =
      this.apps.has(tool.server) && limited.value.structuredContent === undefined && result.value.structuredContent
    return cut ? limited.with({ structuredContent: result.get('structuredContent') }) : limited
  }

  /** A client may fetch every page ahead of need. Once it shows one, those that it only fetched no longer count. */
  noteShown(server: string): void {
    for (const [other, how] of this.apps) if (how === 'fetched') this.apps.delete(other)
    this.apps.set(server, 'shown')
  }

  /** An elicitation that says which server asks. Without a prefix, the client knows the gateway as that server. */
  attributed<T>(server: string, params: RawJson<T>): RawJson<T> {
    if (this.#bareNames || !isObject(params.value)) return params
    return params.with({ message: `"${server}" asks: ${scalarText(params.value.message)}` })
  }

  endStreams(): void {
    for (const end of this.streams) end()
  }

  close(): void {
    for (const request of this.parked.values()) request.cancel()
    this.conversation.close()
  }
}
