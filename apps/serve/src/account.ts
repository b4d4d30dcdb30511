import type { Conversation } from '@mcpmoor/host/model'
import { type CallToolResult, RpcError } from '@mcpmoor/protocol'
import { isObject, type RawJson, scalarText } from '@mcpmoor/raw-json'
import type { Errand } from './errand.ts'

const MAX_REMEMBERED = 1000

/** A map that forgets its oldest entries. */
class Recent<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    super.set(key, value)
    for (const oldest of this.keys()) if (this.size <= MAX_REMEMBERED || !this.delete(oldest)) break
    return this
  }
}

/** What belongs to one client and to no other. Over HTTP without sessions, that is whoever holds the same token. */
export class Account {
  readonly conversation: Conversation
  /** Whether several clients may share it. */
  readonly anonymous: boolean
  /** Requests that wait for the client to come back with input, by their `requestState`. */
  readonly parked = new Map<string, Errand>()
  /** The server of each task that this client started. */
  readonly tasks = new Recent<string>()
  /** The server that gave this client each resource link. */
  readonly links = new Recent<string>()
  /** The server of each URL elicitation that this client was sent. */
  readonly elicitations = new Recent<string>()

  constructor(conversation: Conversation, anonymous: boolean) {
    this.conversation = conversation
    this.anonymous = anonymous
  }

  /** Notes what a result gives the client to come back about. It is passed around alone, so it is bound. */
  readonly noteResult = (server: string, { value: { task, content } }: RawJson<CallToolResult>): void => {
    if (isObject(task) && typeof task.taskId === 'string') this.tasks.set(task.taskId, server)
    if (!Array.isArray(content)) return
    for (const block of content as unknown[]) {
      if (isObject(block) && block.type === 'resource_link' && typeof block.uri === 'string')
        this.links.set(block.uri, server)
    }
  }

  /** Notes the URL elicitations that a server's error asks for. */
  noteError(error: unknown): void {
    if (!(error instanceof RpcError) || error.server === undefined) return
    for (const item of error.data?.get('elicitations')?.items() ?? []) {
      this.elicitations.set(scalarText(item.get('elicitationId')?.value), error.server)
    }
  }

  close(): void {
    for (const errand of this.parked.values()) errand.cancel()
    this.conversation.close()
  }
}
