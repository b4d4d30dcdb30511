/** Holds back the reading of every response of one connection. */
export class Gate {
  #waiting: Set<() => void> | undefined

  get shut(): boolean {
    return this.#waiting !== undefined
  }

  pause(): void {
    this.#waiting ??= new Set()
  }

  resume(): void {
    const waiting = this.#waiting
    this.#waiting = undefined
    waiting?.forEach((task) => task())
  }

  /** Runs `task` when a shut gate opens. */
  onOpen(task: () => void): void {
    this.#waiting?.add(task)
  }
}
