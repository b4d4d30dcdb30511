/** For all clients together. The servers are shared, so they cannot be paused for a client that does not read. */
const MAX_RESPONSE_BYTES = 256 * 1024 * 1024

interface Holder {
  /** Lets go of what it keeps for replay, or when that is nothing, of what is unread. */
  evict(): void
}

/** Caps what one gateway holds of its responses, unread or kept for replay. */
export class ResponseBudget {
  /** In the order in which their clients last took something. */
  readonly #held = new Map<Holder, number>()
  #total = 0

  /** Those that have stood still for longest make room. The new bytes never do, so an answer of any size can be sent. */
  add(holder: Holder, bytes: number): void {
    this.#held.set(holder, (this.#held.get(holder) ?? 0) + bytes)
    this.#total += bytes
    for (const other of this.#held.keys()) {
      if (this.#total <= MAX_RESPONSE_BYTES) return
      const spared = other === holder ? bytes : 0
      while (this.#total > MAX_RESPONSE_BYTES && (this.#held.get(other) ?? 0) > spared) other.evict()
    }
  }

  remove(holder: Holder, bytes: number): void {
    const left = (this.#held.get(holder) ?? 0) - bytes
    if (left > 0) this.#held.set(holder, left)
    else this.#held.delete(holder)
    this.#total -= bytes
  }

  noteProgress(holder: Holder): void {
    const held = this.#held.get(holder)
    if (held === undefined) return
    this.#held.delete(holder)
    this.#held.set(holder, held)
  }
}
