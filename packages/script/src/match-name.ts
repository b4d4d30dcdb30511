const asIdentifier = (name: string) => name.replace(/[^\w$]/g, '_')

/** The item with this name, or else the only one that a script would write so: `get_sum` for `get-sum`. */
export function matchName<T>(name: string, items: readonly T[], nameOf: (item: T) => string): T | undefined {
  const exact = items.find((item) => nameOf(item) === name)
  if (exact !== undefined) return exact
  const alike = items.filter((item) => asIdentifier(nameOf(item)) === name)
  return alike.length === 1 ? alike[0] : undefined
}
