import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Clock } from './clock.ts'

export interface TimeLimits {
  /** The most that a request may take. Progress does not extend it. */
  wallMs?: number
  /** The longest that it may go with no sign of life. */
  idleMs?: number
}

/** The request's own pipe or socket keeps the process alive, and Node sets such a timer much faster. */
const IN_BACKGROUND = { background: true }

/** Watches both limits of one request with a single timer, which a sign of life does not have to touch. */
export class Deadline {
  readonly #clock: Clock
  readonly #limits: TimeLimits
  readonly #expire: (error: McpmoorError) => void
  readonly #started: number
  #alive: number
  #cancel: (() => void) | undefined
  /** While above zero, the server waits for us, and so is not idle. */
  holds = 0

  constructor(clock: Clock, limits: TimeLimits, expire: (error: McpmoorError) => void) {
    this.#clock = clock
    this.#limits = limits
    this.#expire = expire
    this.#started = this.#alive = clock.now()
    this.#check(this.#started)
  }

  touch(): void {
    this.#alive = this.#clock.now()
  }

  clear(): void {
    this.#cancel?.()
  }

  #check(now: number): void {
    const { wallMs = Infinity, idleMs = Infinity } = this.#limits
    if (this.holds > 0) this.#alive = now
    const wallLeft = this.#started + wallMs - now
    const idleLeft = this.#alive + idleMs - now
    const left = Math.min(wallLeft, idleLeft)
    if (left === Infinity) return
    if (left > 0) this.#cancel = this.#clock.after(left, () => this.#check(this.#clock.now()), IN_BACKGROUND)
    else if (wallLeft <= 0) this.#expire(new McpmoorError('timeout', `timed out after ${wallMs / 1000} s`))
    else this.#expire(new McpmoorError('timeout', `timed out after ${idleMs / 1000} s with no answer or progress`))
  }
}
