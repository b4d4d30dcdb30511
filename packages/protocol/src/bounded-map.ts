/** A map that forgets its oldest entries. */
export class BoundedMap<Value> extends Map<string, Value> {
  readonly #maxSize: number

  constructor(maxSize = 1000) {
    super()
    this.#maxSize = maxSize
  }

  override set(key: string, value: Value): this {
    super.set(key, value)
    for (const oldest of this.keys()) if (this.size <= this.#maxSize || !this.delete(oldest)) break
    return this
  }
}
