import type { Clock } from '@mcpmoor/protocol'
import type { RequestOptions } from '../api.ts'

/** A server may work on after a request was given up, and what it then asks is still that client's business. */
const LINGER_MS = 10_000
const MAX_TASKS = 1000

/** Works out whose business a server's message is, when several clients share the server. */
export class Callers {
  readonly #clock: Clock
  readonly #lingering = new Map<unknown, number>()
  readonly #tasks = new Map<string, RequestOptions>()

  constructor(clock: Clock) {
    this.#clock = clock
  }

  gaveUp({ client }: RequestOptions): void {
    this.#expire()
    // Set anew, so that the map stays in order of expiry.
    this.#lingering.delete(client)
    this.#lingering.set(client, this.#clock.now() + LINGER_MS)
  }

  startedTask(taskId: string, caller: RequestOptions): void {
    this.#tasks.set(taskId, caller)
    for (const oldest of this.#tasks.keys()) {
      if (this.#tasks.size <= MAX_TASKS) break
      this.#tasks.delete(oldest)
    }
  }

  /** The one caller concerned; `undefined` when there is none, and `several` rather than a guess. */
  pick(inFlight: RequestOptions[], certain: boolean, taskId?: unknown): RequestOptions | undefined | 'several' {
    const owner = typeof taskId === 'string' ? this.#tasks.get(taskId) : undefined
    if (owner) return inFlight.findLast(({ client }) => client === owner.client) ?? owner
    const latest = inFlight.at(-1)
    if (!latest || certain) return latest
    this.#expire()
    const clients = [...inFlight.map(({ client }) => client), ...this.#lingering.keys()]
    return clients.every((client) => client === latest.client) ? latest : 'several'
  }

  #expire(): void {
    const now = this.#clock.now()
    for (const [client, until] of this.#lingering) if (until > now || !this.#lingering.delete(client)) break
  }
}
