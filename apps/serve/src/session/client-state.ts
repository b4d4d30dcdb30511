import type { Conversation, ModelView } from '@mcpmoor/host/model'
import { type CallToolResult, RpcError } from '@mcpmoor/protocol'
import { BoundedMap } from '@mcpmoor/protocol/internal'
import { isObject, type RawJson, scalarText } from '@mcpmoor/raw-json'
import { type CalledTool, ServerTasks } from './server-tasks.ts'

let made = 0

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

  constructor(view: ModelView, anonymous: boolean) {
    this.conversation = view.conversation({ anonymous, onResult: this.noteResult })
    this.anonymous = anonymous
  }

  /** Notes what a result gives the client to come back about. It is passed around alone, so it is bound. */
  readonly noteResult = (tool: CalledTool, result: RawJson<CallToolResult>): RawJson<CallToolResult> => {
    const { task, content } = result.value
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

  /** Notes the URL elicitations that a server's error asks for. */
  noteError(error: unknown): void {
    if (!(error instanceof RpcError) || error.server === undefined) return
    for (const item of error.data?.get('elicitations')?.items() ?? []) {
      this.elicitations.set(scalarText(item.get('elicitationId')?.value), error.server)
    }
  }

  close(): void {
    for (const request of this.parked.values()) request.cancel()
    this.conversation.close()
  }
}
