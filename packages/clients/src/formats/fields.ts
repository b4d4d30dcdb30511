import { isObject } from '@mcpmoor/raw-json'

/** The fields of another client's entry. What no one takes is what could not be carried. */
export class Fields {
  readonly #left: Map<string, unknown>

  constructor(value: unknown) {
    this.#left = new Map(Object.entries(isObject(value) ? value : {}).filter(([, field]) => field !== null))
  }

  /** The first of these fields that is present. */
  take(...names: string[]): unknown {
    const name = names.find((candidate) => this.#left.has(candidate)) ?? ''
    const value = this.#left.get(name)
    this.#left.delete(name)
    return value
  }

  /** The names of the fields that were not taken, and that say something. */
  left(): string[] {
    return [...this.#left].filter(([, value]) => value !== false && !isEmpty(value)).map(([name]) => name)
  }
}

export const isEmpty = (value: unknown): boolean =>
  value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0)

/** Only for a number that parsing cannot have changed. Any other is left for the entry's check to refuse. */
export const asText = (value: unknown): unknown =>
  typeof value === 'boolean' || typeof value === 'bigint' || Number.isSafeInteger(value) ? String(value) : value

export const withoutEmpty = (fields: Record<string, unknown>): Record<string, unknown> =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)))
