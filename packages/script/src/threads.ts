import { Worker } from 'node:worker_threads'
import type { ScriptLimits } from './limits.ts'
import type { ThreadData } from './messages.ts'

const MAX_WARM = 2
const WARM_MS = 5 * 60_000
/** Several times QuickJS's own stack, so that deep recursion ends in an error which has a line. */
const STACK_MB = 32

/** Gives each script a thread to itself, and keeps a few for the next ones. */
export class Threads {
  readonly #limits: ScriptLimits
  readonly #warm = new Map<Worker, NodeJS.Timeout>()
  readonly #waiting = new Set<(thread: Worker) => void>()
  #inUse = 0

  constructor(limits: ScriptLimits) {
    this.#limits = limits
  }

  /** Calls `use` as soon as it is its turn. Returns a function that gives up waiting. */
  take(use: (thread: Worker) => void): () => void {
    this.#waiting.add(use)
    queueMicrotask(() => this.#handOut())
    return () => this.#waiting.delete(use)
  }

  giveBack(thread: Worker, isReusable: boolean): void {
    this.#inUse--
    if (isReusable && this.#warm.size < MAX_WARM) {
      thread.unref()
      this.#warm.set(thread, setTimeout(() => this.#end(thread), WARM_MS).unref())
    } else this.#end(thread)
    queueMicrotask(() => this.#handOut())
  }

  /** Ends the threads that are not in use. */
  close(): void {
    for (const thread of this.#warm.keys()) this.#end(thread)
  }

  #handOut(): void {
    for (const use of this.#waiting) {
      if (this.#inUse >= this.#limits.parallelScripts) return
      this.#inUse++
      this.#waiting.delete(use)
      const [thread = this.#start()] = this.#warm.keys()
      this.#forget(thread)
      thread.ref()
      use(thread)
    }
  }

  #start(): Worker {
    const thread: Worker = new Worker(new URL('./worker.js', import.meta.url), {
      workerData: { limits: this.#limits } satisfies ThreadData,
      env: {},
      execArgv: [],
      resourceLimits: { stackSizeMb: STACK_MB },
    })
    return thread.on('error', () => this.#forget(thread))
  }

  #forget(thread: Worker): void {
    clearTimeout(this.#warm.get(thread))
    this.#warm.delete(thread)
  }

  #end(thread: Worker): void {
    this.#forget(thread)
    void thread.terminate()
  }
}
