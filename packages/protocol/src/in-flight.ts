/**
 * Requests by id, for entries that come and go by the thousand. In a `Map`, each outgrown table keeps its entries and
 * points to the next, so once one is old, finished requests survive until a full collection: a fifth of a call's time.
 */
export class InFlight<Id extends string | number, Request> {
  readonly #byId = Object.create(null) as Partial<Record<Id, Request>>
  #size = 0

  get size(): number {
    return this.#size
  }

  get(id: Id): Request | undefined {
    return this.#byId[id]
  }

  set(id: Id, request: Request): void {
    if (this.#byId[id] === undefined) this.#size++
    this.#byId[id] = request
  }

  delete(id: Id): void {
    if (this.#byId[id] === undefined) return
    this.#size--
    delete this.#byId[id]
  }

  /** Those with a counting number for an id come in its order. */
  values(): Request[] {
    return Object.values(this.#byId) as Request[]
  }
}
