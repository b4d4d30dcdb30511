import type { Conversation } from '@mcpmoor/host/model'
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

  close(): void {
    for (const errand of this.parked.values()) errand.cancel()
    this.conversation.close()
  }
}
