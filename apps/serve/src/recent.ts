const MAX_REMEMBERED = 1000

/** A map that forgets its oldest entries. */
export class Recent<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    super.set(key, value)
    for (const oldest of this.keys()) if (this.size <= MAX_REMEMBERED || !this.delete(oldest)) break
    return this
  }
}
