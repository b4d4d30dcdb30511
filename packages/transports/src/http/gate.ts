/** Holds back the reading of every response of one connection. */
export class Gate {
  readonly #waiting = new Set<() => void>()
  #paused = false
  #yielding = false

  get shut(): boolean {
    return this.#paused || this.#yielding
  }

  pause(): void {
    this.#paused = true
  }

  resume(): void {
    this.#paused = false
    this.#release()
  }

  /** Shuts it until the event loop has come round. */
  yieldTurn(): void {
    if (this.#yielding) return
    this.#yielding = true
    setImmediate(() => {
      this.#yielding = false
      this.#release()
    })
  }

  /** Runs `task` when a shut gate opens. */
  onOpen(task: () => void): void {
    if (this.shut) this.#waiting.add(task)
  }

  #release(): void {
    if (this.shut) return
    const tasks = [...this.#waiting]
    this.#waiting.clear()
    for (const task of tasks) task()
  }
}
