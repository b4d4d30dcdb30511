import type { Clock } from '@mcpmoor/protocol'
import { BoundedMap } from '@mcpmoor/protocol/internal'
import type { RequestOptions } from '../api.ts'

/** For this long after a client has given up a request or left, the server may still mean it. */
const LINGER_MS = 10_000

/** Works out whose business a server's message is, when several clients share one connection. */
export class Callers {
  readonly #clock: Clock
  readonly #lingering = new Map<string | undefined, number>()
  readonly #tasks = new BoundedMap<RequestOptions>()
  readonly #taskQuestions = new BoundedMap<true>()
  /** For each request, how many of its questions are not answered. */
  readonly #asked = new WeakMap<RequestOptions, number>()
  /** Up to two, which is enough to tell one from several. */
  readonly #clients = new Set<string | undefined>()
  readonly #users = new Set<string | undefined>()

  constructor(clock: Clock) {
    this.#clock = clock
  }

  /** Notes a request. Work may go on after its answer, so its user counts for as long as the connection lasts. */
  began(clientId: string | undefined, userId: string | undefined): void {
    if (this.#clients.size < 2) this.#clients.add(clientId)
    this.#users.add(userId)
  }

  /** The user's own connections have ended, long after their last request. */
  userLeft(userId: string | undefined): void {
    this.#users.delete(userId)
  }

  reconnected(): void {
    this.#users.clear()
    this.#clients.clear()
  }

  /** The id of the only client that has used the connection. */
  get soleClient(): string | undefined {
    return this.#clients.size === 1 ? [...this.#clients][0] : undefined
  }

  gaveUp({ client }: RequestOptions): void {
    this.#expire()
    // Set anew, so that the map stays in order of expiry.
    this.#lingering.delete(client?.id)
    this.#lingering.set(client?.id, this.#clock.now() + LINGER_MS)
  }

  startedTask(taskId: string, caller: RequestOptions): void {
    this.#tasks.set(taskId, caller)
  }

  /** A task repeats its open questions at each look. This says true once for each. */
  isNewQuestion(taskId: string, key: string): boolean {
    const id = JSON.stringify([taskId, key])
    return !this.#taskQuestions.has(id) && Boolean(this.#taskQuestions.set(id, true))
  }

  asked(caller: RequestOptions, answered: Promise<unknown>): void {
    const count = (change: number) => this.#asked.set(caller, (this.#asked.get(caller) ?? 0) + change)
    count(1)
    answered.then(
      () => count(-1),
      () => count(-1),
    )
    caller.onQuestion?.(answered)
  }

  /** The one caller concerned; `undefined` when there is none, and `several` rather than a guess. */
  pick(
    inFlight: RequestOptions[],
    certain: boolean,
    taskId: unknown,
    isQuestion: boolean,
  ): RequestOptions | undefined | 'several' {
    const owner = typeof taskId === 'string' ? this.#tasks.get(taskId) : undefined
    if (owner) return inFlight.findLast(({ client }) => client?.id === owner.client?.id) ?? owner
    if (certain && inFlight[0]) return inFlight[0]
    if (this.#users.size > 1) return 'several'
    // A question that is refused fails a call, while a log message is only lost.
    const present = isQuestion ? inFlight.filter((caller) => !this.#isAway(caller)) : inFlight
    const candidates = present.length > 0 ? present : inFlight
    const [first] = candidates
    if (!first) return undefined
    this.#expire()
    const clients = [...candidates.map(({ client }) => client?.id), ...this.#lingering.keys()]
    if (clients.some((id) => id !== first.client?.id)) return 'several'
    // A request that waits for one answer is the least likely to have asked again.
    return candidates.findLast((caller) => !this.#asked.get(caller)) ?? candidates.at(-1)
  }

  #isAway(caller: RequestOptions): boolean {
    return this.#clock.now() - (caller.awaySince ?? Infinity) >= LINGER_MS
  }

  #expire(): void {
    const now = this.#clock.now()
    for (const [client, until] of this.#lingering) if (until > now || !this.#lingering.delete(client)) break
  }
}
