import type { Clock } from '@mcpmoor/protocol'
import { BoundedMap } from '@mcpmoor/protocol/internal'
import type { RequestOptions } from '../api.ts'

/** For this long after a client has given up a request, left, or been asked something, the server may still mean it. */
const LINGER_MS = 10_000

/** Works out whose business a server's message is, when several clients share one connection. */
export class Callers {
  readonly #clock: Clock
  readonly #lingering = new Map<string | undefined, number>()
  readonly #tasks = new BoundedMap<RequestOptions>()
  readonly #taskQuestions = new BoundedMap<true>()
  /** The requests with questions that are not answered: how many, and when the latest was asked. */
  readonly #asked = new WeakMap<RequestOptions, { open: number; since: number }>()
  /** Up to two of each, which is enough to tell one from several. */
  readonly #clients = new Set<string | undefined>()
  readonly #users = new Set<string | undefined>()

  constructor(clock: Clock) {
    this.#clock = clock
  }

  /** Notes a request. Work may go on after its answer, so its user counts for as long as the connection lasts. */
  began(clientId: string | undefined, userId: string | undefined): void {
    if (this.#clients.size < 2) this.#clients.add(clientId)
    if (this.#users.size < 2) this.#users.add(userId)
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
    const questions = this.#asked.get(caller) ?? { open: 0, since: 0 }
    this.#asked.set(caller, Object.assign(questions, { open: questions.open + 1, since: this.#clock.now() }))
    const closed = () => --questions.open === 0 && this.#asked.delete(caller)
    answered.then(closed, closed)
    caller.onQuestion?.(answered)
  }

  /** The one caller concerned; `undefined` when there is none, and `several` rather than a guess. */
  pick(inFlight: RequestOptions[], certain: boolean, taskId?: unknown): RequestOptions | undefined | 'several' {
    const owner = typeof taskId === 'string' ? this.#tasks.get(taskId) : undefined
    if (owner) return inFlight.findLast(({ client }) => client?.id === owner.client?.id) ?? owner
    if (certain && inFlight[0]) return inFlight[0]
    if (this.#users.size > 1) return 'several'
    const present = inFlight.filter((caller) => !this.#isAway(caller))
    const candidates = present.length > 0 ? present : inFlight
    const [first] = candidates
    if (!first) return undefined
    this.#expire()
    const clients = [...candidates.map(({ client }) => client?.id), ...this.#lingering.keys()]
    if (clients.some((id) => id !== first.client?.id)) return 'several'
    // A request that waits for one answer is the least likely to have asked again.
    return candidates.findLast((caller) => !this.#asked.has(caller)) ?? candidates.at(-1)
  }

  #isAway(caller: RequestOptions): boolean {
    const since = Math.min(caller.awaySince ?? Infinity, this.#asked.get(caller)?.since ?? Infinity)
    return this.#clock.now() - since >= LINGER_MS
  }

  #expire(): void {
    const now = this.#clock.now()
    for (const [client, until] of this.#lingering) if (until > now || !this.#lingering.delete(client)) break
  }
}
