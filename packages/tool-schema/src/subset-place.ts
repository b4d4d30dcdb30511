import type { Field, Place } from './restore-arguments.ts'

/** One of the objects that a value may be. */
export type Variant = Map<string, Field & { values?: unknown[] | undefined }>

/** What was changed at one place of a schema that was rewritten for a provider. */
export interface Changes {
  /** The kinds of value that arrive as JSON text, or may. */
  parsed: Set<'object' | 'array'>
  variants: Variant[]
  items?: Place
}

export function placeOf(changes: Changes): Place {
  return {
    parses: (kind) => changes.parsed.has(kind),
    item: () => changes.items,
    fields(object) {
      const variant = changes.variants.length > 1 ? closest(changes.variants, object) : changes.variants[0]
      return (name) => variant?.get(name)
    },
  }
}

/** The variant that the model was writing: the one with the fewest fields unknown, missing or of the wrong value. */
function closest(variants: Variant[], object: Record<string, unknown>): Variant | undefined {
  const distances = variants.map((variant) => {
    let distance = variant.size
    for (const [name, value] of Object.entries(object)) {
      const field = variant.get(name)
      if (!field || (value !== field.absent && field.values?.includes(value) === false)) distance += variant.size + 1
      else distance--
    }
    return distance
  })
  return variants[distances.indexOf(Math.min(...distances))]
}
