const RENEW_AFTER = 512

/**
 * Requests by id, for entries that come and go by the thousand. In a `Map`, each outgrown table keeps its entries and
 * points to the next, so once one is old, finished requests survive until a full collection: a fifth of a call's time.
 * So the map is replaced now and then.
 */
export class InFlight<Id extends string | number, Request> {
  #byId = new Map<Id, Request>()
  #added = 0

  get size(): number {
    return this.#byId.size
  }

  get(id: Id): Request | undefined {
    return this.#byId.get(id)
  }

  set(id: Id, request: Request): void {
    if (++this.#added > RENEW_AFTER + this.#byId.size) [this.#byId, this.#added] = [new Map(this.#byId), 0]
    this.#byId.set(id, request)
  }

  delete(id: Id): void {
    this.#byId.delete(id)
  }

  /** In the order in which they came. */
  values(): Request[] {
    return [...this.#byId.values()]
  }
}
