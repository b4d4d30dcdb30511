import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Clock } from '@mcpmoor/protocol'
import { dateOf, sleep } from '@mcpmoor/protocol/internal'
import type { ServerState } from '../api.ts'

const MAX_PROCESSES = 100
const MAX_PROCESSES_EACH = 8
/** A process that has been used may hold state, so it makes room for another user's only after this long. */
const KEPT_MS = 60_000
/** How long a start waits for room, once no other process is on its way up. */
const WAIT_MS = 5000
const LOOK_MS = 50

/** What the limits have to know of a server. */
interface Program {
  readonly connection: { readonly state: ServerState; rest(state: ServerState): Promise<void> }
  readonly subscriptions: { readonly empty: boolean }
  readonly isChannel: boolean
  readonly inFlight: number
  readonly lastUsed: number
  readonly uses: number
}

interface Place {
  program: Program
  user: string
  stopping: boolean
}

const statusOf = ({ connection }: Program) => connection.state.status

/** Holds the processes of a host's users to a number for each and one for all. An idle one is stopped to make room. */
export class ProcessLimits {
  readonly #places = new Map<Program, Place>()
  readonly #clock: Clock
  readonly #total: number
  readonly #each: number

  constructor(clock: Clock, { maxProcesses = MAX_PROCESSES, maxProcessesEach = MAX_PROCESSES_EACH } = {}) {
    this.#clock = clock
    this.#total = maxProcesses
    this.#each = maxProcessesEach
  }

  /** Resolves when the program may start. It keeps its place for as long as it is connecting or connected. */
  async admit(program: Program, user: string): Promise<void> {
    this.#places.delete(program)
    let until = this.#clock.now() + WAIT_MS
    while (statusOf(program) === 'connecting') {
      const all = this.#taken()
      const own = all.filter((place) => place.user === user)
      const full = own.length >= this.#each ? own : all.length >= this.#total ? all : undefined
      if (!full) return void this.#places.set(program, { program, user, stopping: false })

      const idle = this.#leastNeeded(full, user)
      if (idle) {
        await this.#stop(idle)
        continue
      }
      if (full.some((place) => statusOf(place.program) === 'connecting')) until = this.#clock.now() + WAIT_MS
      if (this.#clock.now() >= until) {
        const limit = full === own ? `a user may run ${this.#each}` : `all users together may run ${this.#total}`
        throw new McpmoorError('limit-exceeded', `${limit} server processes, and that many are in use`, {
          hint: 'try again when one is idle',
        })
      }
      await sleep(this.#clock, LOOK_MS)
    }
  }

  #taken(): Place[] {
    for (const [program, { stopping }] of this.#places)
      if (!stopping && !['connecting', 'connected'].includes(statusOf(program))) this.#places.delete(program)
    return [...this.#places.values()]
  }

  #leastNeeded(places: Place[], user: string): Place | undefined {
    const idle = places.filter(
      ({ program, stopping }) =>
        !stopping &&
        statusOf(program) === 'connected' &&
        program.inFlight === 0 &&
        program.subscriptions.empty &&
        !program.isChannel,
    )
    const unused = idle.find(({ program }) => program.uses === 0)
    // One that was started only for its lists, or is on its way out, will soon make room at no cost.
    const isPassing = ({ program, stopping }: Place) =>
      stopping || (program.uses === 0 && statusOf(program) === 'connecting')
    if (unused || places.some(isPassing)) return unused
    return idle
      .filter((place) => place.user === user || this.#clock.now() - place.program.lastUsed >= KEPT_MS)
      .sort((a, b) => a.program.lastUsed - b.program.lastUsed)[0]
  }

  async #stop(place: Place): Promise<void> {
    const { connection } = place.program
    const { state } = connection
    place.stopping = true
    if (state.status === 'connected')
      await connection.rest({ status: 'cached', since: dateOf(this.#clock), details: state.details })
    place.stopping = false
  }
}
