import type { Clock } from './clock.ts'
import { RPC, type RpcError } from './rpc-error.ts'

/** How long a proper answer may still follow such an error; longer if the error may be about a notification. */
const [GRACE_MS, DOUBTFUL_GRACE_MS] = [250, 3000]
const MAX_WAITING = 100

/**
 * Finds the request that an error with no id is about, on a channel that all requests share. It is the one that stays
 * unanswered, of those in flight when the error came. Simple servers answer notifications with such errors too.
 */
export class UnaddressedErrors<Id> {
  readonly #clock: Clock
  readonly #inFlight: () => Id[]
  readonly #fail: (id: Id, error: RpcError) => void
  #waiting: { error: RpcError; suspects: Id[]; due: boolean }[] = []
  #notifications = 0
  /** Whether it has to be told of requests that end. */
  isWatching = false

  constructor(clock: Clock, inFlight: () => Id[], fail: (id: Id, error: RpcError) => void) {
    this.#clock = clock
    this.#inFlight = inFlight
    this.#fail = fail
  }

  /** Something was sent that should get no answer. */
  notified(): void {
    this.#notifications++
    this.isWatching = true
  }

  received(error: RpcError): void {
    const doubtful = this.#notifications > 0
    if (doubtful) this.#notifications--
    const unknownMethod =
      error.rpcCode === RPC.methodNotFound && !/(?:tools|prompts|resources)\//.test(error.serverMessage)
    if (/notification|\/initialized/i.test(error.serverMessage) || (doubtful && unknownMethod)) return
    const waiting = { error, suspects: this.#inFlight(), due: false }
    if (waiting.suspects.length === 0 || this.#waiting.length >= MAX_WAITING) return
    this.#waiting.push(waiting)
    this.isWatching = true
    const due = () => {
      waiting.due = true
      this.#settle()
    }
    this.#clock.after(doubtful ? DOUBTFUL_GRACE_MS : GRACE_MS, due, { background: true })
  }

  /** A request has ended. By then the server has read what was sent before it. */
  requestEnded(answered: boolean): void {
    if (answered) this.#notifications = 0
    if (this.#waiting.length > 0) this.#settle()
    this.isWatching = this.#notifications > 0 || this.#waiting.length > 0
  }

  #settle(): void {
    const inFlight = new Set(this.#inFlight())
    for (const waiting of this.#waiting) waiting.suspects = waiting.suspects.filter((id) => inFlight.has(id))
    this.#waiting = this.#waiting.filter(({ suspects }) => suspects.length > 0)
    // An earlier error's suspects are among a later one's, so with as many errors as suspects, all of those have failed.
    const last = this.#waiting.findIndex(({ suspects, due }, index) => due && suspects.length <= index + 1)
    const settled = this.#waiting.splice(0, last + 1)
    for (const [index, id] of settled.at(-1)?.suspects.entries() ?? []) {
      const error = settled[index]?.error
      if (error) this.#fail(id, error)
    }
  }
}
