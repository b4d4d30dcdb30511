/** Holds back the reading of every response of one connection. */
export class ReadThrottle {
  readonly #waiting = new Set<() => void>()
  #paused = false
  #yielding = false

  get blocked(): boolean {
    return this.#paused || this.#yielding
  }

  pause(): void {
    this.#paused = true
  }

  resume(): void {
    this.#paused = false
    this.#release()
  }

  /** Blocks reading until the event loop has come round. */
  yieldTurn(): void {
    if (this.#yielding) return
    this.#yielding = true
    setImmediate(() => {
      this.#yielding = false
      this.#release()
    })
  }

  /** Runs `task` when reading may go on. */
  onOpen(task: () => void): void {
    if (this.blocked) this.#waiting.add(task)
  }

  #release(): void {
    if (this.blocked) return
    const tasks = [...this.#waiting]
    this.#waiting.clear()
    for (const task of tasks) task()
  }
}
